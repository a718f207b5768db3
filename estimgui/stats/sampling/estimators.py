"""What can be estimated about a population, and the estimators that compete for each."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.stats.arrays import Floats
from estimgui.stats.families import ExactMoments, Theta
from estimgui.stats.families.location_scale import row_medians
from estimgui.stats.inference.likelihood import inverse
from estimgui.stats.sampling.populations import FamilyPopulation, Population
from estimgui.text.messages import InputError


@dataclass(frozen=True, eq=False)
class Estimator:
    """`factor(n)` times a `statistic` of each row, whose exact moments are `statistic_moments`."""

    label: str
    statistic: Callable[[Floats], Floats]
    statistic_moments: Callable[[int], ExactMoments]
    factor: Callable[[int], float] = lambda n: 1.0
    short_label: str = ""
    """For an axis, where `label` is too long."""

    def exact_moments(self, n: int) -> ExactMoments:
        (mean, variance), factor = self.statistic_moments(n), self.factor(n)
        return ExactMoments(
            None if mean is None else factor * mean,
            None if variance is None else factor**2 * variance,
        )


@dataclass(frozen=True, eq=False)
class Target:
    """`unit_bound` is the Cramér–Rao bound for one observation. One estimator may have two keys."""

    population: Population
    name: str
    truth: float
    estimators: Mapping[str, Estimator]
    unit_bound: float | None

    @property
    def distinct_estimators(self) -> dict[str, Estimator]:
        """Each different estimator once."""
        keys = {estimator: key for key, estimator in reversed(list(self.estimators.items()))}
        return {key: item for key, item in self.estimators.items() if keys[item] == key}

    def bound(self, n: int) -> float | None:
        return None if self.unit_bound is None else self.unit_bound / n


def _unit_bound(
    population: Population, of: Callable[[FamilyPopulation], float | None]
) -> float | None:
    """∇gᵀ I₁⁻¹ ∇g, for the function g of a family's parameters that is being estimated."""
    if not isinstance(population, FamilyPopulation):
        return None
    family, theta = population.family, population.theta
    if (information := family.information(theta)) is None:
        return None

    def at(index: int, value: float) -> float:
        moved: Theta = [*theta[:index], value, *theta[index + 1 :]]
        return of(FamilyPopulation(family, tuple(moved))) or 0.0

    covariance, slopes = inverse(information), []
    for index, value in enumerate(theta):
        share = 1e-4 if family.is_typed else 1e-6  # Numerical integrals have fewer digits.
        step = share * math.sqrt(covariance[index, index]) + 1e-9 * abs(value)
        low, high = value - step, value + step
        slopes.append((at(index, high) - at(index, low)) / (high - low))
    # Central differences are good to about ten digits.
    return float(f"{np.array(slopes) @ covariance @ slopes:.9g}")


def _centre(population: Population) -> float:
    return population.median if population.mean is None else population.mean


def _mean_target(population: Population, index: int) -> Target:
    estimators = {
        "mean": Estimator(
            "Sample mean",
            lambda rows: rows.mean(axis=1),
            population.mean_moments,
            short_label="mean",
        ),
        "median": Estimator(
            "Sample median",
            row_medians,
            # The median of two values is their mean, whose moments need no integration.
            lru_cache(64)(
                lambda n: (population.median_moments if n > 2 else population.mean_moments)(n)
            ),
            short_label="median",
        ),
    }
    name = "centre" if population.mean is None else "mean"
    return Target(
        population, name, _centre(population), estimators, _unit_bound(population, _centre)
    )


def _scatter(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(np.einsum("ij,ij->i", centred, centred))


def _variance_target(population: Population, index: int) -> Target:
    variance, kurtosis = population.variance, population.kurtosis
    if variance is None or kurtosis is None:
        raise InputError(
            "This population's tails are so heavy that it has no variance; "
            "estimate something else, or choose another family."
        )

    def scatter_moments(n: int) -> ExactMoments:
        spread = (kurtosis - (n - 3) / (n - 1)) / n
        return ExactMoments((n - 1) * variance, ((n - 1) * variance) ** 2 * spread)

    estimators = {
        "var_n_minus_1": Estimator(
            "Divisor n − 1", _scatter, scatter_moments, lambda n: 1 / (n - 1), "n − 1"
        ),
        "var_n": Estimator("Divisor n", _scatter, scatter_moments, lambda n: 1 / n, "n"),
        "var_n_plus_1": Estimator(
            "Divisor n + 1", _scatter, scatter_moments, lambda n: 1 / (n + 1), "n + 1"
        ),
    }
    bound = _unit_bound(population, lambda member: member.variance)
    return Target(population, "variance", variance, estimators, bound)


def _parameter_target(population: Population, index: int) -> Target:
    if not isinstance(population, FamilyPopulation):
        raise InputError("A table has no parameters; estimate its mean or its variance.")
    family, theta = population.family, population.theta
    mle = Estimator(
        "MLE = moments" if family.moments_are_mle else "MLE",
        lambda rows: family.mle(rows)[:, index],
        lambda n: family.estimator_moments("mle", index, n, theta),
    )
    estimators = {"mle": mle}
    if family.moments_are_mle:
        estimators["moments"] = mle
    elif family.has_moment_estimates:
        estimators["moments"] = Estimator(
            "Moments",
            lambda rows: np.asarray(family.moments(rows))[:, index],
            lambda n: family.estimator_moments("moments", index, n, theta),
        )
    if family.unbiasing_factor(index, 2):
        estimators["corrected"] = Estimator(
            "Corrected MLE",
            mle.statistic,
            mle.statistic_moments,
            lambda n: family.unbiasing_factor(index, n) or 1.0,
            "Corrected",
        )
    parameter, information = family.parameters[index], family.information(theta)
    bound = None if information is None else float(inverse(information)[index, index])
    return Target(
        population, f"{parameter.label} {parameter.symbol}", theta[index], estimators, bound
    )


TARGETS = {"mean": _mean_target, "variance": _variance_target, "parameter": _parameter_target}


@lru_cache(maxsize=8)
def target_of(population: Population, kind: str, index: int = 0) -> Target:
    """`index` picks the parameter. Asking again gives the same object, so it can be a cache key."""
    return TARGETS[kind](population, index)


TYPED_KEY, TYPED_LABEL = "custom", "Your estimator"
_LARGEST_ESTIMATE = 1e70
"""Its fourth power, which a Monte Carlo error needs, is still a float."""


@lru_cache(maxsize=8)
def with_typed_estimator(target: Target, formula: Expression) -> Target:
    """`formula` is a statistic of the sample `x`."""

    def statistic(rows: Floats) -> Floats:
        estimates = np.asarray(formula({"x": rows}), float)
        estimates = np.where(np.isfinite(estimates), estimates, np.nan)
        if (np.abs(estimates) > _LARGEST_ESTIMATE).any():
            raise InputError("Your estimator gives values beyond 10⁷⁰; correct its formula.")
        return estimates

    typed = Estimator(TYPED_LABEL, statistic, lambda n: ExactMoments(), short_label="yours")
    return replace(target, estimators={**target.estimators, TYPED_KEY: typed})
