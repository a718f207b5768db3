"""A prior of any shape, drawn with the mouse."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import AutoNumber, Numbers, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import (
    NO_DATA,
    PRIOR_FROM_DATA,
    ConjugateData,
    observed_data,
)
from estimgui.panels.bayes.common.settings import (
    DATA_ORIGIN,
    TotalsSettings,
    without_data,
    zoom_toggle,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.grid_posterior import Tabulated, grid_posterior
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

KNOTS = 101
_ALONG = np.linspace(0, 1, KNOTS)


def _peak(centre: float, width: float) -> Floats:
    return np.exp(-0.5 * ((_ALONG - centre) / width) ** 2)


def _heights(values: Floats) -> tuple[float, ...]:
    return tuple(values.round(4).tolist())


def _end(index: int, label: str) -> AutoNumber:
    return AutoNumber(
        without_data(lambda wording: wording.drawing_range[index]),
        label,
        "The prior is zero beyond this end of the drawing.",
        lambda s: s.wording.theta,
        when=lambda s: math.isinf(s.kind.prior_family.support[index]),
        more=lambda s: not s.has_table,
        follows=DATA_ORIGIN,
    )


class FreehandSettings(TotalsSettings):
    heights = Numbers(
        _heights(0.03 + 0.9 * _peak(0.3, 0.07) + 0.45 * _peak(0.8, 0.06)),
        "Prior heights",
        "The drawn prior, at evenly spaced points. Only their ratios matter.",
        Scale((0, 1)),
        lengths=(2, 1_000),
        control=False,
    )
    left_end = _end(0, "Drawing starts at")
    right_end = _end(1, "Drawing ends at")
    zoom = zoom_toggle()

    @property
    def prior_has_units(self) -> bool:
        return not self.kind.is_yes_no


@dataclass(frozen=True)
class FreehandResult(Result):
    observed: ConjugateData
    knots: Floats
    prior: Tabulated | None
    posterior: Tabulated | None


def _knots(settings: FreehandSettings, observed: ConjugateData) -> Floats:
    low, high = (
        edge if math.isfinite(edge) else observed.place(usual) if given is None else given
        for edge, usual, given in zip(
            observed.model.prior_family.support,
            settings.wording.drawing_range,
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
    observed = observed_data(settings, sample)
    knots, heights = _knots(settings, observed), np.array(settings.heights)
    notices = [*([] if observed.n else [NO_DATA]), *observed.notices]
    is_unplaced = settings.right_end is None or (
        settings.left_end is None and settings.kind.needs_sigma
    )
    if is_unplaced and settings.has_table and not settings.kind.is_yes_no:
        if not settings.prior_from_data:
            raise InputError(
                "The drawing needs a range in the units of your data; set where it starts and "
                "ends, or turn on “Place the prior near the data” (prior_from_data)."
            )
        notices.append(PRIOR_FROM_DATA)
    prior = posterior = None
    if heights.any():
        prior = Tabulated.scaled(knots, heights / heights.max())
        posterior = grid_posterior(prior, observed.likelihood)
        if posterior.mode is None:
            notices.append(Notice("no_single_mode", "The posterior has no single highest point."))
    else:
        notices.append(Notice("empty_prior", "A prior that is zero everywhere has no posterior."))
    if observed.mle is not None and not knots[0] <= observed.mle <= knots[-1]:
        text = f"The MLE, {show(observed.mle)}, is outside the drawing; move its ends."
        notices.append(Notice("off_the_drawing", text))
    quantities = {
        "prior_mean": prior and prior.mean,
        "posterior_mean": posterior and posterior.mean,
        "posterior_median": posterior and posterior.median,
        "posterior_mode": posterior and posterior.mode,
        "credible_interval": posterior and posterior.central(settings.level),
        "mle": observed.mle,
    }
    return FreehandResult(observed, knots, prior, posterior, quantities=quantities, notices=notices)


FLAT = {"heights": (0.5,) * KNOTS}
PRESETS = [
    Preset("two-humps", "A prior with two peaks"),
    Preset("blank-page", "Flat, to draw on", FLAT),
    Preset("probably-fair", "Probably fair", {"heights": _heights(0.04 + 0.9 * _peak(0.5, 0.025))}),
    Preset(
        "ruled-out",
        "A prior that excludes the MLE",
        {"heights": _heights(np.where(_ALONG < 0.495, 0.7, 0)), "trials": 100, "successes": 70},
    ),
]
VIEW = View(
    "freehand",
    "Draw a prior",
    "What if my prior has no formula?",
    FreehandSettings,
    compute,
    PRESETS,
)
