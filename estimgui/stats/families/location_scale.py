"""Symmetric families with a centre and a spread."""

import math
from abc import abstractmethod
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import chdtr, gammaln, ndtri, stdtr

from estimgui.stats.arrays import Floats
from estimgui.stats.families.base import (
    ExactMoments,
    Family,
    FitMethod,
    LogLikelihoodSurface,
    Parameter,
    Theta,
    Thetas,
    log_gap_roots,
    mean_of,
    unless_constant,
)
from estimgui.stats.sampling.sample_median import continuous_median

LOCATION = Parameter(
    "location", "μ", "location", 0.0, (-10.0, 10.0), (-math.inf, math.inf), (-1e6, 1e6)
)
_LOG_ROOT_TAU = math.log(2 * math.pi) / 2


def row_medians(samples: Floats) -> Floats:
    """Each row's median. Sorting short rows is several times quicker than `np.median`."""
    ordered, n = np.sort(samples, axis=-1), samples.shape[-1]
    return (ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2


class LocationScale(Family):
    """A standard shape, shifted and stretched. Scales are above 0."""

    unit_information: tuple[float, float]
    unit_variance: float | None = None
    unit_kurtosis: float | None = None

    @abstractmethod
    def unit_log_density(self, z: Floats) -> Floats: ...

    @abstractmethod
    def unit_quantile(self, u: Floats) -> Floats: ...

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.asarray(self.unit_log_density((x - theta[0]) / theta[1]) - np.log(theta[1]))

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return theta[0] + theta[1] * self.unit_quantile(u)

    def mean(self, theta: Theta) -> float | None:
        return None if self.unit_variance is None else theta[0]

    def variance(self, theta: Theta) -> float | None:
        return None if self.unit_variance is None else self.unit_variance * theta[1] ** 2

    def kurtosis(self, theta: Theta) -> float | None:
        return self.unit_kurtosis

    def moments(self, samples: Floats) -> Floats | None:
        if self.unit_variance is None:
            return None
        mean = mean_of(samples)
        scale = np.sqrt(mean_of((samples - mean) ** 2) / self.unit_variance)
        return np.concatenate([mean, scale], axis=-1)

    def information(self, theta: Theta) -> Floats:
        return np.diag(self.unit_information) / theta[1] ** 2

    def unit_member(self, theta: Theta) -> tuple[tuple[float, ...], float, float]:
        return (0.0, 1.0), theta[0], theta[1]

    def similar_member(self, theta: Theta) -> tuple[float, ...]:
        return self.defaults

    def median_moments(self, n: int, theta: Theta) -> ExactMoments:
        return ExactMoments(theta[0], theta[1] ** 2 * _unit_median_variance(self, n))


@lru_cache(maxsize=256)
def _unit_median_variance(family: LocationScale, n: int) -> float:
    return continuous_median(family.unit_quantile, n)[1]


class Normal(LocationScale):
    key = "normal"
    label = "normal"
    parameters = (
        replace(LOCATION, key="mu", label="mean"),
        Parameter("sigma", "σ", "SD", 2.0, (0.1, 10.0)),
    )
    moments_are_mle = True
    totals = ("mean", "sd")
    unit_information = (1.0, 2.0)
    unit_variance = 1.0
    unit_kurtosis = 3.0

    def unit_log_density(self, z: Floats) -> Floats:
        return -z * z / 2 - _LOG_ROOT_TAU

    def unit_quantile(self, u: Floats) -> Floats:
        return np.asarray(ndtri(u))

    def mle(self, samples: Floats) -> Floats:
        return unless_constant(samples, np.asarray(self.moments(samples)))

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, mean, sd = len(x), float(x.mean()), float(x.std())

        def height(theta: Thetas) -> Floats:
            return n * self.log_density(np.hypot(sd, mean - theta[0]), (0.0, theta[1]))

        def conditional_mle(index: int, values: Floats) -> Floats:
            return np.full_like(values, mean) if index else np.hypot(sd, values - mean)

        return LogLikelihoodSurface(height, conditional_mle)

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        factor = self.unbiasing_factor(index, n)
        if factor is None:
            return self.mean_moments(n, theta)
        return ExactMoments(theta[1] / factor, theta[1] ** 2 * ((n - 1) / n - factor**-2))

    def unbiasing_factor(self, index: int, n: int) -> float | None:
        if index == 0:
            return None
        return math.sqrt(n / 2) * math.exp(gammaln((n - 1) / 2) - gammaln(n / 2))

    def sample_with_totals(self, n: int, *totals: float) -> tuple[Floats, float]:
        mean, sd = totals
        steps = np.arange(n) - (n - 1) / 2
        return mean + sd * steps / math.sqrt(n * (n + 1) / 12), 0.0

    def exact_coverage(
        self, index: int, n: int, theta: Theta, z: float, cutoff: float
    ) -> tuple[float, float]:
        if index == 0:  # Each interval contains μ when Student's t is small enough.
            limits = np.sqrt((n - 1) * np.array([z * z / n, math.expm1(2 * cutoff / n)]))
            shares = 2 * stdtr(n - 1, limits) - 1
        else:  # n·σ̂²/σ² is χ² on n − 1 degrees of freedom.
            margin = z / math.sqrt(2 * n)
            wald = (1 + margin) ** -2, (1 - margin) ** -2 if margin < 1 else math.inf
            shares = np.diff(chdtr(n - 1, n * np.array([wald, log_gap_roots(2 * cutoff / n)])))
        return shares.item(0), shares.item(1)


class Laplace(LocationScale):
    key = "laplace"
    label = "Laplace"
    parameters = (LOCATION, Parameter("scale", "b", "scale", 1.0, (0.1, 10.0)))
    no_curvature = "The log-likelihood has a corner at every observation."
    unit_information = (1.0, 1.0)
    unit_variance = 2.0
    unit_kurtosis = 6.0

    def unit_log_density(self, z: Floats) -> Floats:
        return -np.abs(z) - math.log(2)

    def unit_quantile(self, u: Floats) -> Floats:
        return np.asarray(np.copysign(np.log(2 * np.minimum(u, 1 - u)), u - 0.5))

    def mle(self, samples: Floats) -> Floats:
        median = row_medians(samples)[..., None]
        scale = mean_of(np.abs(samples - median))
        return unless_constant(samples, np.concatenate([median, scale], axis=-1))

    def flat_top(self, x: Floats) -> tuple[float, float] | None:
        low, high = np.sort(x)[[(len(x) - 1) // 2, len(x) // 2]]
        return (low, high) if low < high else None

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, median = len(x), float(row_medians(x))
        ordered = np.sort(x) - median
        totals = np.concatenate([[0.0], np.cumsum(ordered)])

        def mean_distance(location: float | Floats) -> Floats:
            offset = np.asarray(location) - median
            below = np.searchsorted(ordered, offset)
            return np.asarray((offset * (2 * below - n) + totals[-1] - 2 * totals[below]) / n)

        def conditional_mle(index: int, values: Floats) -> Floats:
            return np.full_like(values, median) if index else mean_distance(values)

        return LogLikelihoodSurface(
            lambda theta: n * self.log_density(mean_distance(theta[0]), (0.0, theta[1])),
            conditional_mle,
        )

    def best_other(self, samples: Floats, index: int, value: float) -> Floats:
        return row_medians(samples) if index else np.abs(samples - value).mean(axis=1)

    def observed_information(self, x: Floats, mle: Theta) -> None:
        return None

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        if index:
            return ExactMoments()
        return self.median_moments(n, theta) if method == "mle" else self.mean_moments(n, theta)
