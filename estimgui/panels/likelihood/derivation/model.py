"""The score and the information from the density, and Newton's steps to the score's zero."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import exercise_settings, family_choice
from estimgui.model.fields import AutoNumber, Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import (
    beyond_other_maxima,
    fit_notices,
    fit_quantities,
    fitted,
    plot_range,
    rounded_near,
    unfitted,
)
from estimgui.panels.likelihood.common.settings import GuessSettings, copies_integer, guess_scale
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.typed.library import BUILT_IN, EXERCISES
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.inference.score_function import ScoreFunction
from estimgui.text.messages import Notice
from estimgui.text.precision import without_residue

MOST_STEPS = 12


class DerivationSettings(GuessSettings):
    family = family_choice("exponential", [FAMILIES[key] for key in BUILT_IN])
    guess = AutoNumber(
        None,
        "Starting value",
        "Where Newton's method starts. Any other parameters are held at their MLEs.",
        lambda s: guess_scale(s.model.parameters[s.index]),
        follows=("family", "parameters", "density", "parameter", "x", *ORIGIN),
    )
    copies = copies_integer(1, more=True)
    steps = Integer(
        2, "Newton steps", "How many steps of Newton's method to take.", Scale((0, MOST_STEPS))
    )


@dataclass(frozen=True)
class DerivationResult(Result):
    """`path` starts at the starting value. If `has_failed`, the next step could not be taken."""

    fit: LikelihoodFit
    score: ScoreFunction
    span: Span
    grid: Floats
    scores: Floats
    path: Floats
    path_scores: Floats
    has_failed: bool


_scores: Memo[ScoreFunction] = Memo()
_curves: Memo[tuple[Floats, Floats]] = Memo()


def _curve(score: ScoreFunction, span: Span) -> tuple[Floats, Floats]:
    near = np.clip(score.fit.reach(score.index, 3), *span)
    grid = np.concatenate([np.linspace(*span, 90), np.linspace(near[0], near[1], 40), [score.mle]])
    grid = np.unique(grid)
    return grid, score(grid)[0]


def _first_start(score: ScoreFunction) -> float:
    """Below the MLE, from where the method converges for most scales and rates."""
    low, high = score.fit.reach(score.index, 0.7 if score.fit.mle[1:] else 2)
    is_usable = low < score.mle and math.isfinite(score(np.array([low]))[0][0])
    return rounded_near(score.fit, score.index, low if is_usable else high)


def compute(settings: DerivationSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["newton", "score", "information"])
    index = settings.index
    score = _scores.get((fit, index), lambda: ScoreFunction(fit, index))
    start = _first_start(score) if settings.guess is None else settings.guess
    path, path_scores = score.newton(start, settings.steps)
    span = plot_range(fit, index, 3, start, *beyond_other_maxima(fit, index))
    has_failed = len(path) <= settings.steps or math.isnan(path_scores[-1])
    notices = fit_notices(fit)
    if has_failed:
        notices.append(Notice("newton_stopped", "Newton's method could not continue."))
    quantities = {
        "start": start,
        "newton": path[-1],
        "newton_path": path,
        "score": without_residue(path_scores[-1], math.sqrt(score.information or 0)),
        "information": score.information,
    }
    return DerivationResult(
        fit,
        score,
        span,
        *_curves.get((score, span), lambda: _curve(score, span)),
        path,
        path_scores,
        has_failed,
        quantities=fit_quantities(fit) | quantities,
        notices=notices,
    )


VIEW = View(
    "derivation",
    "Deriving the MLE",
    "How is the MLE found from the density?",
    DerivationSettings,
    compute,
    [
        Preset("derive_exponential", "Exponential"),
        Preset("derive_bernoulli", "Bernoulli", {"family": "bernoulli"}),
        Preset("derive_normal", "Normal: the SD", {"family": "normal", "parameter": "sigma"}),
        *(
            Preset(f"derive_{key}", f"Typed: {each.label}", exercise_settings(key))
            for key, each in EXERCISES.items()
        ),
        Preset("newton_fails", "Newton's method fails", {"guess": 1.1}),
        Preset(
            "two_maxima",
            "Typed: two maxima",
            {
                "family": "custom",
                "density": "1 / (pi * (1 + (x - theta)^2))",
                "parameters": "theta",
                "support": "",
                "typed": {"x": [-3.2, -2.5, 2.4, 3.0, 3.5]},
                "guess": -2.2,
                "steps": 4,
            },
        ),
    ],
)
