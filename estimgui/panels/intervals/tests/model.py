from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import chdtrc

from estimgui.model.common.families import (
    family_choice,
    overdispersion_notices,
    peak_notices,
    truth_vector,
)
from estimgui.model.common.simulation import level_setting, samples_setting
from estimgui.model.fields import AutoNumber, Choice, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN, is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import fitted
from estimgui.panels.intervals.common.settings import FittedSettings
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import FAMILIES
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.inference.likelihood_tests import (
    TESTS,
    NullTests,
    null_tests,
    restricted_mle,
    score_interval,
)
from estimgui.stats.inference.null_distribution import null_statistics
from estimgui.stats.monte_carlo import share_error
from estimgui.stats.sampling.populations import FamilyPopulation
from estimgui.text.messages import InputError, Notice
from estimgui.text.precision import rounded_within

# The χ² theory needs a smooth log-likelihood, which these two lack.
_SMOOTH = [family for key, family in FAMILIES.items() if key not in ("uniform", "laplace")]
_TRUTHS = {"poisson": (4.7,), "bernoulli": (0.5,), "exponential": (0.8,)}
_PICTURES = {
    "curve": "Distances and slope",
    "parabolas": "Three vertical distances",
    "null": "Null distributions",
}
UNDEFINED = Notice(
    "test_undefined",
    "A test is undefined or infinite here: it needs a finite, positive information, and data "
    "that are possible at the null value.",
)
UNBOUNDED = Notice("score_unbounded", "The score test rejects no value on one side of the MLE.")


def _null_scale(settings: "NullSettings") -> Scale:
    parameter = settings.model.parameters[settings.index]
    low, high = parameter.limits
    low, high = max(low, -1e60), min(high, 1e60)
    limits = low + (abs(low) * 1e-9 or 1e-60), high - (abs(high) * 1e-9 or 1e-60)
    return Scale(parameter.usual, limits, log=parameter.is_scale)


class NullSettings(FittedSettings):
    family = family_choice("poisson", _SMOOTH)
    truth = truth_vector(is_simulated, _TRUTHS)
    null = AutoNumber(
        None,
        lambda s: f"Null value of {s.model.parameters[s.index].symbol}",
        "The value of the parameter that is tested.",
        _null_scale,
        follows=("family", "parameters", "parameter", *ORIGIN),
    )
    picture = Choice("curve", "Show", "Which picture of the tests to draw.", _PICTURES)
    level = level_setting(more=True)
    samples = samples_setting(
        lambda s: 100 if s.model.is_typed else 1000,
        Scale((100, 5000), (20, 100_000), log=True),
        when=lambda s: s.picture == "null",
        follows=("family",),
        more=True,
    )

    def reseed_label(self) -> str | None:
        return "New samples" if self.picture == "null" else super().reseed_label()


@dataclass(frozen=True)
class NullResult(Result):
    fit: LikelihoodFit
    null: float
    at_null: NullTests
    statistics: dict[str, float]
    cutoff: float
    intervals: dict[str, Span | None]
    simulated: Floats | None
    """A row of statistics for each test, from samples for which the null value is true."""
    error_rates: dict[str, float]
    rate_errors: dict[str, float]


_score_interval = lru_cache(maxsize=2)(score_interval)


def _first_null(settings: NullSettings, fit: LikelihoodFit) -> float:
    """For simulated data it does not depend on the sample. Otherwise it is near the MLE."""
    if is_simulated(settings):
        return fit.family.defaults[settings.index]
    low, high = fit.likelihood_interval(settings.index, 0.975)
    end = high if low == fit.mle[settings.index] else low
    step = min(abs(end - each) for each in (fit.mle[settings.index], *_null_scale(settings).bounds))
    return rounded_within(end, step, 2) if step > 0 else end


def _simulate(settings: NullSettings, fit: LikelihoodFit, null: float) -> Floats:
    theta = tuple(restricted_mle(fit, settings.index, np.array([null]))[0].tolist())
    for value, parameter in zip(theta, fit.family.parameters, strict=True):
        if not parameter.simulable[0] <= value <= parameter.simulable[1]:
            low, high = parameter.simulable
            raise InputError(
                f"Samples cannot be simulated at {parameter.symbol} = {value:.3g}; "
                f"it must be from {low:g} to {high:g}."
            )
    population = FamilyPopulation(fit.family, theta)
    return null_statistics(population, settings.index, fit.n, settings.samples, settings.seed)


def compute(settings: NullSettings, sample: Sample) -> NullResult:
    fit, index, level = fitted(settings, sample), settings.index, settings.level
    is_on_limit = any(at in p.limits for at, p in zip(fit.mle, fit.family.parameters, strict=True))
    if fit.expected is None and not (fit.family.discrete or is_on_limit):
        raise InputError("These tests need a smooth log-likelihood; choose another family.")
    null = _first_null(settings, fit) if settings.null is None else settings.null
    at_null, cutoff = null_tests(fit, index, np.array([null])), 2 * fit.cutoff(level)
    statistics = dict(zip(TESTS, at_null.statistics[:, 0].tolist(), strict=True))
    intervals = {
        "wald": fit.wald_interval(index, level),
        "score": (score := _score_interval(fit, index, level)),
        "likelihood_ratio": fit.likelihood_interval(index, level),
    }
    quantities: dict[str, object] = {
        "mle": fit.mle[index],
        "null_value": null,
        "critical_value": cutoff,
    }
    for key, value in statistics.items():
        quantities |= {
            key: value,
            f"{key}_p_value": float(chdtrc(1, value)),
            f"{key}_interval": intervals[key],
        }
    notices = [] if np.isfinite(at_null.statistics).all() else [UNDEFINED]
    if intervals["wald"] is None:
        notices = [Notice("no_curvature", f"There is no Wald test. {fit.family.no_curvature}")]
    notices += [] if np.isfinite(score).all() else [UNBOUNDED]
    notices += peak_notices(fit.family, fit.x)
    notices += overdispersion_notices(settings.source, fit.family, sample)
    simulated = _simulate(settings, fit, null) if settings.picture == "null" else None
    rates, errors = {}, {}
    for key, values in zip(TESTS, () if simulated is None else simulated, strict=False):
        rejections = int((values > cutoff).sum())
        rates[key], errors[key] = rejections / len(values), share_error(rejections, len(values))
        quantities |= {f"{key}_error_rate": rates[key], f"{key}_error_rate_mc_error": errors[key]}
    if simulated is not None and (lost := int(np.isnan(simulated).any(axis=0).sum())):
        text = f"In {lost:,} of the samples a test is undefined, and counts as not rejecting."
        notices.append(Notice("undefined_in_samples", text))
    parts = fit, null, at_null, statistics, cutoff, intervals, simulated, rates, errors
    return NullResult(*parts, quantities=quantities, notices=notices)


_COIN = {"source": "typed", "family": "bernoulli"}
_FEW = _COIN | {"typed": {"x": [1] + [0] * 14}, "null": 0.25}
PRESETS = [
    Preset("counts", "Is the rate 3?"),
    Preset(
        "parabolas",
        "The tests as three vertical distances",
        {"picture": "parabolas", "n": 8, "null": 1.8},
    ),
    Preset("large_sample", "A large sample: the tests agree", {"n": 400, "null": 4.55}),
    Preset("tests_disagree", "One success in 15: the tests disagree", _FEW),
    Preset(
        "no_wald_test", "No successes: there is no Wald test", _FEW | {"typed": {"x": [0] * 15}}
    ),
    Preset(
        "null_distributions",
        "The statistics when the null is true",
        {"picture": "null", "samples": 5000},
    ),
    Preset(
        "wald_rejects_too_often",
        "A small sample: Wald rejects too often",
        {"family": "normal", "parameter": "sigma", "n": 8, "picture": "null"},
    ),
]
VIEW = View(
    "tests",
    "Likelihood tests",
    "Which values of the parameter do the data reject?",
    NullSettings,
    compute,
    PRESETS,
)
