"""A prior of any shape, drawn with the mouse."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import AutoNumber, Numbers, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import NO_DATA, Evidence, evidence_of
from estimgui.panels.bayes.common.settings import AFRESH, TotalsSettings, without_data, zoom_toggle
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.grid_posterior import Tabulated, grid_posterior
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

KNOTS = 101
_ALONG = np.linspace(0, 1, KNOTS)


def _hump(centre: float, width: float) -> Floats:
    return np.exp(-0.5 * ((_ALONG - centre) / width) ** 2)


def _heights(values: Floats) -> tuple[float, ...]:
    return tuple(values.round(4).tolist())


def _end(index: int, label: str) -> AutoNumber:
    return AutoNumber(
        without_data(lambda words: words.drawing_range[index]),
        label,
        "The prior is zero beyond this end of the drawing.",
        lambda s: s.words.theta,
        when=lambda s: math.isinf(s.kind.prior_family.support[index]),
        more=True,
        follows=AFRESH,
    )


class FreehandSettings(TotalsSettings):
    heights = Numbers(
        _heights(0.03 + 0.9 * _hump(0.3, 0.07) + 0.45 * _hump(0.8, 0.06)),
        "Prior heights",
        "The drawn prior, at evenly spaced points. Only their ratios matter.",
        Scale((0, 1)),
        lengths=(2, 1_000),
        control=False,
    )
    left_end = _end(0, "Drawing starts at")
    right_end = _end(1, "Drawing ends at")
    zoom = zoom_toggle()


@dataclass(frozen=True)
class FreehandResult(Result):
    evidence: Evidence
    knots: Floats
    prior: Tabulated | None
    posterior: Tabulated | None


def _knots(settings: FreehandSettings, evidence: Evidence) -> Floats:
    low, high = (
        edge if math.isfinite(edge) else evidence.place(usual) if given is None else given
        for edge, usual, given in zip(
            evidence.model.prior_family.support,
            settings.words.drawing_range,
            (settings.left_end, settings.right_end),
            strict=True,
        )
    )
    if high - low <= max(1e-11 * abs(high), 1e-50):
        raise InputError(
            f"The drawing runs from {show(low)} to {show(high)}; make it end well after it starts."
        )
    return np.linspace(low, high, len(settings.heights))


def compute(settings: FreehandSettings, sample: Sample) -> FreehandResult:
    evidence = evidence_of(settings, sample)
    knots, heights = _knots(settings, evidence), np.array(settings.heights)
    notices = [*([] if evidence.n else [NO_DATA]), *evidence.notices]
    prior = posterior = None
    if heights.any():
        prior = Tabulated.scaled(knots, heights / heights.max())
        posterior = grid_posterior(prior, evidence.likelihood)
        if posterior.mode is None:
            notices.append(Notice("no_single_mode", "The posterior has no single highest point."))
    else:
        notices.append(Notice("empty_prior", "A prior that is zero everywhere has no posterior."))
    if evidence.mle is not None and not knots[0] <= evidence.mle <= knots[-1]:
        text = f"The MLE, {show(evidence.mle)}, is off the drawing; widen it under “More”."
        notices.append(Notice("off_the_drawing", text))
    quantities = {
        "prior_mean": prior and prior.mean,
        "posterior_mean": posterior and posterior.mean,
        "posterior_median": posterior and posterior.median,
        "posterior_mode": posterior and posterior.mode,
        "credible_interval": posterior and posterior.central(settings.level),
        "mle": evidence.mle,
    }
    return FreehandResult(evidence, knots, prior, posterior, quantities=quantities, notices=notices)


FLAT = {"heights": (0.5,) * KNOTS}
PRESETS = [
    Preset("two-humps", "A trick coin, either way"),
    Preset("blank-page", "Flat, to draw on", FLAT),
    Preset("probably-fair", "Probably fair", {"heights": _heights(0.04 + 0.9 * _hump(0.5, 0.025))}),
    Preset(
        "ruled-out",
        "The truth ruled out",
        {"heights": _heights(np.where(_ALONG < 0.495, 0.7, 0)), "trials": 100, "successes": 70},
    ),
]
VIEW = View(
    "freehand",
    "Draw a prior",
    "What if my belief has no formula?",
    FreehandSettings,
    compute,
    PRESETS,
)
