"""The posterior for a typed prior and any family with one parameter."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.tree import Number, walk
from estimgui.model.common.families import exercise_settings, overdispersion_notices
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.typed.settings import TypedPriorSettings, parameter_names
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.adaptive_grid import GridDensity, LogDensity, first_grid, on_grid
from estimgui.stats.bayesian.landmarks import landmarks_of
from estimgui.stats.families import Family
from estimgui.stats.progress import in_batches
from estimgui.stats.transforms import OpenRange
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

_ORDINARY = 1e8
"""Beyond this, a prior that is undefined has probably only overflowed."""


@dataclass(frozen=True)
class TypedPriorResult(Result):
    prior: GridDensity
    log_likelihood: LogDensity
    posterior: GridDensity | None
    """None where it is improper."""
    mle: float | None


_log_of = lru_cache(2)(Expression.log)
_priors: Memo[tuple[GridDensity, Floats]] = Memo(1)
_likelihoods: Memo[tuple[LogDensity, float | None]] = Memo(1)
_posteriors: Memo[GridDensity | None] = Memo(1)


def _prior(settings: TypedPriorSettings, formula: Expression) -> tuple[GridDensity, Floats]:
    """The prior, and the values near which it may have a narrow peak."""
    log, names = _log_of(formula), parameter_names(settings)
    parameter = settings.model.parameters[0]
    constants = {"a": settings.a, "b": settings.b}

    def log_density(theta: Floats) -> Floats:
        return np.asarray(log(constants | dict.fromkeys(names, theta)))

    typed = [node.value for node in walk(formula.tree) if isinstance(node, Number)]
    landmarks = np.r_[typed, settings.a, settings.b, landmarks_of(formula, names, constants)]
    limits = OpenRange(*parameter.limits)
    tried = first_grid(limits, landmarks)
    tried = tried[(np.abs(tried) < _ORDINARY) & (np.abs(tried) > 1 / _ORDINARY)]
    is_faulty = ~(log_density(tried) < np.inf)
    if len(faulty := tried[1:][is_faulty[1:] & is_faulty[:-1]]):
        raise InputError(
            f"The prior is negative or undefined at {parameter.symbol} = "
            f"{show(faulty[len(faulty) // 2])}; make it 0 there, as in max(0, 1 − theta)."
        )
    marks = landmarks[(limits.low < landmarks) & (landmarks < limits.high)]
    below, at, above = (log_density(np.nextafter(marks, marks + side)) for side in (-1, 0, 1))
    if len(spikes := marks[np.isfinite(at) & (at > np.maximum(below, above) + 0.01)]):
        raise InputError(
            f"A density gives no probability to the single value {show(spikes[0])}; use a narrow "
            "range, such as abs(theta − 0.5) < 0.01."
        )
    if (prior := on_grid(log_density, limits, landmarks)) is None:
        raise InputError(
            f"The prior is 0 at every value of {parameter.symbol} that was tried; make it positive "
            "on a wider range."
        )
    # Subtracting the greatest height of a prior such as exp(mu) would round its shape away.
    return prior if prior.is_proper else replace(prior, log_density=log_density), landmarks


def _likelihood(family: Family, sample: Sample) -> tuple[LogDensity, float | None]:
    if not len(x := sample["x"]):
        raise InputError("There are no observations; add a row.")
    family.check(x, sample.rows)
    mle = float(family.mle(x[None])[0, 0])
    if math.isfinite(mle) and not family.is_typed:
        height = family.surface(x).height
        return lambda theta: height([theta]), mle
    values, counts = np.unique(x, return_counts=True)

    def log_likelihood(theta: Floats) -> Floats:
        return in_batches(
            lambda at: family.log_density(values, [at]) @ counts, theta[:, None], len(values)
        )

    return log_likelihood, mle if math.isfinite(mle) else None


def _posterior(
    prior: GridDensity, landmarks: Floats, log_likelihood: LogDensity, mle: float | None
) -> GridDensity | None:
    """None where it is improper."""
    posterior = on_grid(
        lambda theta: prior.log_density(theta) + log_likelihood(theta),
        prior.limits,
        np.append(landmarks, [] if mle is None else [mle]),
    )
    if posterior is None:
        raise InputError(
            "The prior is 0 wherever these data are possible, so there is no posterior; use a "
            "wider prior."
        )
    # However small the likelihood is at a pole of the prior, the area there stays infinite.
    keeps_pole = prior.pole is not None and log_likelihood(np.array([prior.pole]))[0] > -np.inf
    if keeps_pole or not posterior.is_proper:
        return None
    if not posterior.is_resolved:
        raise InputError(
            "Too much of the posterior lies at the very end of the parameter's range to compute "
            "it; use a prior that is lower there, or more data."
        )
    low, high = posterior.table.central(0.998)
    if high - low <= 1e-12 * abs(high):
        raise InputError(
            f"The posterior is too narrow near {show(high)} to compute; the prior may be infinite "
            "there, so use one that is finite."
        )
    return posterior


def compute(settings: TypedPriorSettings, sample: Sample) -> TypedPriorResult:
    family, formula = settings.checked_model(), TypedPriorSettings.prior.read(settings)
    prior, landmarks = _priors.get(
        (family, formula, settings.a, settings.b), lambda: _prior(settings, formula)
    )
    log_likelihood, mle = _likelihoods.get((family, sample), lambda: _likelihood(family, sample))
    found = _posteriors.get(
        (prior, log_likelihood), lambda: _posterior(prior, landmarks, log_likelihood, mle)
    )
    quantities = {
        "prior_mean": prior.mean,
        "posterior_mean": found and found.mean,
        "posterior_median": found and found.table.median,
        "posterior_mode": found and found.mode,
        "credible_interval": found and found.table.central(settings.level),
        "mle": mle,
    }
    reasons = (
        (found is None, "improper_posterior", "The posterior has an infinite area."),
        (not prior.is_proper, "improper_prior", "The prior has an infinite area, and so no mean."),
        (
            prior.is_proper and prior.mean is None,
            "no_prior_mean",
            "The prior has no mean that can be computed.",
        ),
        (
            found and found.mean is None,
            "no_posterior_mean",
            "The posterior has such a heavy tail that it has no mean.",
        ),
        (
            found and found.mode is None,
            "no_single_mode",
            "The posterior has no single highest point.",
        ),
        (mle is None, "no_mle", "The likelihood of these data has no maximum."),
    )
    notices = [Notice(name, text) for applies, name, text in reasons if applies]
    notices += overdispersion_notices(settings.source, settings.model, sample)
    return TypedPriorResult(
        prior, log_likelihood, found, mle, quantities=quantities, notices=notices
    )


_NORMAL = {"density": "exp(-(x - mu)^2 / 2)", "parameters": "mu", "support": ""}
VIEW = View(
    "typed",
    "Type a prior",
    "What is the posterior for a prior with any formula?",
    TypedPriorSettings,
    compute,
    [
        Preset("typed_two_peaks", "A coin, with two peaks"),
        Preset("typed_beta", "A beta prior, typed", {"prior": "theta^(a - 1) (1 - theta)^(b - 1)"}),
        Preset("typed_uniform", "The upper end of a uniform", {"family": "uniform"}),
        Preset("typed_rayleigh", "A typed family too", exercise_settings("rayleigh")),
        Preset(
            "typed_cauchy",
            "A prior with heavy tails",
            {"family": "custom", **_NORMAL, "prior": "1 / (1 + mu^2)", "truth": [5], "n": 2},
        ),
        Preset(
            "typed_improper",
            "Failure: no posterior",
            {"prior": "1 / (theta (1 - theta))", "source": "typed", "typed": {"x": [1, 1, 1, 1]}},
        ),
    ],
)
