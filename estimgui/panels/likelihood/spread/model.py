"""The log-likelihoods of many samples, and how far their peaks scatter."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import (
    NO_CRAMER_RAO_BOUND,
    FamilySettings,
    family_choice,
    parameter_choice,
    true_member,
    truth_vector,
    typed_family_settings,
)
from estimgui.model.common.simulation import sample_size_setting, samples_setting
from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import Parameter
from estimgui.stats.inference.likelihood import profile_point
from estimgui.stats.progress import report
from estimgui.stats.sampling.estimators import target_of
from estimgui.stats.sampling.histogram import bulk
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.stats.sampling.repeated_sampling import (
    Score,
    SimulatedScore,
    exact_score,
    simulate,
    simulated_score,
)
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count


class SpreadSettings(FamilySettings):
    family = family_choice("exponential")
    density, parameters, support = typed_family_settings()
    truth = truth_vector()
    parameter = parameter_choice()
    n = sample_size_setting(30, Scale((4, 500), (3, 2000), log=True))
    samples = samples_setting(
        500,
        Scale((50, 5000), (50, 100_000), log=True),
    )
    curves = Integer(
        12, "Curves shown", "How many log-likelihood curves are drawn.", Scale((1, 40)), more=True
    )

    def reseed_label(self) -> str:
        return "New samples"


@dataclass(frozen=True)
class SpreadResult(Result):
    """`grids` and `drops` have a row for each curve; `peaks` are sorted, and finite."""

    parameter: Parameter
    truth: float
    span: Span
    grids: Floats
    drops: Floats
    shown_peaks: Floats
    peaks: Floats
    simulated: SimulatedScore
    exact: Score
    bound_sd: float | None


def _curves(
    settings: SpreadSettings, population: FamilyPopulation, index: int, span: Span, spread: float
) -> tuple[Floats, Floats, Floats]:
    family, (floor, ceiling) = population.family, population.family.parameters[index].limits
    rows = draw(population, settings.seed, range(settings.curves), settings.n)
    # A typed family's surface is built around the maximum that it finds for that row alone.
    mles = np.vstack([family.mle(x[None]) for x in rows]) if family.is_typed else family.mle(rows)
    defined = np.isfinite(mles).all(axis=1)
    rows, mles = rows[defined], mles[defined]
    # Steps crowd towards each peak, which is a grid point, so that a jump is drawn upright.
    steps = np.linspace(-1, 1, 33)
    steps = np.insert(steps * (0.3 + 0.7 * np.abs(steps)), 16, -1e-6)
    margin = 1e-6 * (span[1] - span[0])
    grids = np.clip(mles[:, index, None] + 6 * spread * steps, floor + margin, ceiling - margin)
    grids[:, 17] = mles[:, index]
    drops = np.empty_like(grids)
    for row, (x, grid) in enumerate(zip(rows, grids, strict=True)):
        surface = family.surface(x)
        heights = surface.height(profile_point(surface, index, grid))
        drops[row] = np.maximum(heights - heights[17], -1e3)
        report(row / len(rows))
    return grids, drops, mles[:, index]


def compute(settings: SpreadSettings, sample: Sample) -> SpreadResult:
    population, index = true_member(settings), settings.index
    parameter, target = settings.model.parameters[index], target_of(population, "parameter", index)
    estimates = simulate(target, ["mle"], [settings.n], settings.samples, settings.seed)[0, 0]
    peaks = np.sort(estimates[np.isfinite(estimates)])
    if len(peaks) < 2:
        raise InputError(f"Samples of {settings.n} from this family have no MLE; raise n.")
    exact = exact_score(target.estimators["mle"].exact_moments(settings.n), target.truth)
    simulated = simulated_score(peaks, target.truth, exact)
    bound = target.bound(settings.n)
    bound_sd = None if bound is None else math.sqrt(bound)
    low, high = bulk(peaks)
    spread = max(bound_sd or 0, (high - low) / 7)
    # The frame suits a sample of about 20, so that larger ones are seen to sharpen inside it.
    frame = 3.3 * math.sqrt(target.bound(max(20, settings.n // 16)) or 0)
    span = (
        max(min(min(low, target.truth) - spread, target.truth - frame), parameter.limits[0]),
        min(max(max(high, target.truth) + spread, target.truth + frame), parameter.limits[1]),
    )
    notices = []
    if bound is None:
        notices.append(NO_CRAMER_RAO_BOUND)
    if exact.sd == math.inf:
        text = (
            "The variance of the MLE is infinite at this n, so the simulated SD does not converge."
        )
        notices.append(Notice("infinite_variance", text))
    if missing := settings.samples - len(peaks):
        notices.append(Notice("no_maximum", f"Left out {count(missing, 'sample')} with no MLE."))
    quantities = {
        "peak_mean": simulated.score.mean,
        "peak_sd": simulated.score.sd,
        "peak_sd_error": simulated.sd_error,
        "cramer_rao": bound,
        "bound_sd": bound_sd,
    }
    if exact.sd is not None:
        quantities["exact_sd"] = exact.sd
    return SpreadResult(
        parameter,
        target.truth,
        span,
        *_curves(settings, population, index, span, spread),
        peaks,
        simulated,
        exact,
        bound_sd,
        quantities=quantities,
        notices=notices,
    )


VIEW = View(
    "spread",
    "Cramér–Rao bound",
    "How much does the MLE vary from sample to sample?",
    SpreadSettings,
    compute,
    [
        Preset("peaks", "Thirty waiting times"),
        Preset("sharper-peaks", "Four times the data", {"n": 120}),
        Preset("on-the-bound", "A proportion reaches the bound", {"family": "bernoulli", "n": 100}),
        Preset("small-samples", "Small samples: above the bound", {"n": 6}),
        Preset("cliffs", "Uniform: there is no bound", {"family": "uniform", "n": 10}),
    ],
)
