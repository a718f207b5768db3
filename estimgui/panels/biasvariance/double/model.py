"""Double descent: minimum-norm polynomials carried far past the point of interpolation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, View
from estimgui.panels.biasvariance.common.compute.repeated_fits import (
    ErrorParts,
    RepeatedFitsResult,
    defined,
    exact_errors,
    fit_repeatedly,
)
from estimgui.panels.biasvariance.common.settings.complexity import log_spaced_integers, lowest
from estimgui.panels.biasvariance.common.settings.population import CurveSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.smoothers import SpectralSmoothers, minimum_norm_polynomials
from estimgui.text.messages import Notice

MOST_TERMS = 120
# High degrees wiggle fastest near the ends, where these points crowd.
_PLOTTED = -np.cos(np.linspace(0, np.pi, 180))
_SHOWN_FITS = 5


class DoubleSettings(CurveSettings):
    n = sample_size_setting(15, Scale((6, 30), limits=(3, 40)))
    terms = Integer(
        40,
        "Coefficients",
        "How many coefficients the polynomial has: its degree plus one.",
        Scale((2, MOST_TERMS), log=True),
    )
    ridge = Number(
        0.0,
        "Ridge penalty λ",
        "The penalty on large coefficients. At 0, the fit passes through every point if it can.",
        Scale((1e-4, 10), limits=(0, 1e6), log=True),
    )


@dataclass(frozen=True)
class DoubleResult(RepeatedFitsResult):
    terms: Floats
    errors: ErrorParts
    unpenalised: ErrorParts
    chosen: int
    at_n: int
    best: int | None


# Enough to remember a whole sweep of the n slider.
_candidate_fits: Memo[Callable[[float], SpectralSmoothers]] = Memo(25)
_errors: Memo[ErrorParts] = Memo(50)


def compute(settings: DoubleSettings, sample: Sample) -> DoubleResult:
    population = settings.population(sample)
    n = settings.n
    experiment = settings.experiment(population, n)
    candidates = np.union1d(np.arange(2.0, n + 5), log_spaced_integers(n + 5, MOST_TERMS, 8))
    design = experiment.x.tobytes()
    candidate_fits = _candidate_fits.get(
        design, lambda: minimum_norm_polynomials(experiment.x, candidates - 1)
    )
    own = minimum_norm_polynomials(experiment.x, np.array([settings.terms - 1.0]))

    def errors_with(penalty: float) -> tuple[Floats, ErrorParts]:
        usual = _errors.get(
            (design, penalty, population.noise, population.key),
            lambda: exact_errors(candidate_fits(penalty), population, experiment),
        )
        mine = exact_errors(own(penalty), population, experiment)
        return usual.including(candidates, settings.terms, mine)

    terms, errors = errors_with(settings.ridge)
    unpenalised = errors_with(0.0)[1] if settings.ridge else errors
    chosen, best = int(np.searchsorted(terms, settings.terms)), lowest(errors.error)
    at_n = int(np.searchsorted(terms, n))
    notices = list(population.notices)
    if np.isnan(errors.error).any():
        text = (
            "Near n coefficients these x values are too crowded to compute the fit reliably, so "
            "it is left out; add a little ridge."
        )
        notices.append(Notice("lost_to_rounding", text))
    fits = own(settings.ridge)
    quantities = errors.quantities(chosen, population.noise) | {
        "effective_parameters": defined(fits.freedom[0]),
        "error_at_interpolation": defined(errors.error[at_n]),
        "error_at_most_terms": defined(errors.error[-1]),
        "best_terms": None if best is None else int(terms[best]),
        "best_error": None if best is None else errors.error[best],
    }
    # Drawing through the design too shows that the fit meets every point.
    at = np.union1d(_PLOTTED, experiment.x)
    return DoubleResult(
        fit_repeatedly(fits, population, experiment, at, _SHOWN_FITS),
        terms,
        errors,
        unpenalised,
        chosen,
        at_n,
        best,
        quantities=quantities,
        notices=notices,
    )


VIEW = View(
    "double",
    "Double descent",
    "What if there are more coefficients than points?",
    DoubleSettings,
    compute,
    [
        Preset("past-peak", "Past the peak"),
        Preset("before-peak", "Before the peak", {"terms": 4}),
        Preset("peak", "The peak: n coefficients", {"terms": 15}),
        Preset("ridge-peak", "Ridge removes the peak", {"terms": 15, "ridge": 0.5}),
    ],
)
