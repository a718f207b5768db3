"""Families of whole numbers."""

import math
from abc import abstractmethod

import numpy as np
from scipy.special import gammaln, ndtri, pdtr, xlog1py, xlogy

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.families.base import (
    ExactMoments,
    Family,
    FitMethod,
    LogLikelihoodSurface,
    Parameter,
    Theta,
    Thetas,
    log_gap,
    mean_of,
)

LARGEST_SUMMED_SD = 2000
_CELLS = 2048


def binomial_log_probability(k: Floats, n: int, p: float | Floats) -> Floats:
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.asarray(ways + xlogy(k, p) + xlog1py(n - k, -p))


def _places(cumulative: Floats, u: Floats) -> Ints:
    """`searchsorted`. For many values, a table of equal cells settles nearly all of them."""
    if np.size(u) < _CELLS:
        return cumulative.searchsorted(u)
    edges = cumulative.searchsorted(np.arange(_CELLS + 2) / _CELLS)
    places = np.where(edges[:-1] == edges[1:], edges[:-1], -1).take((u * _CELLS).astype(np.intp))
    is_open = places < 0
    places[is_open] = cumulative.searchsorted(u[is_open])
    return places


class Counts(Family):
    """The one parameter is the mean, and the sample mean estimates it."""

    discrete = True
    moments_are_mle = True

    def mean(self, theta: Theta) -> float:
        return theta[0]

    def mle(self, samples: Floats) -> Floats:
        return mean_of(samples)

    def information(self, theta: Theta) -> Floats | None:
        variance = self.variance(theta)
        return np.array([[1 / variance]]) if variance else None

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        return self.mean_moments(n, theta)

    @abstractmethod
    def total_log_probability(self, totals: Floats, n: int, mean: float) -> Floats:
        """Of the sum of n observations."""

    @abstractmethod
    def variances(self, means: Floats) -> Floats: ...

    def variance(self, theta: Theta) -> float:
        return float(self.variances(np.asarray(theta[0])))

    def exact_coverage(
        self, index: int, n: int, theta: Theta, z: float, cutoff: float
    ) -> tuple[float, float] | None:
        mean, sd = theta[0], math.sqrt(n * self.variance(theta))
        if sd > LARGEST_SUMMED_SD:
            return None
        last = min(n * mean + 8 * sd + 25, n * self.parameters[0].limits[1])
        totals = np.arange(max(0, math.floor(n * mean - 8 * sd - 25)), last + 0.5, dtype=float)
        probabilities, means = np.exp(self.total_log_probability(totals, n, mean)), totals / n
        wald = (means - mean) ** 2 <= z * z * self.variances(means) / n
        drops = n * (self.log_density(means, [means]) - self.log_density(means, theta))
        return float(probabilities @ wald), float(probabilities @ (drops <= cutoff))


class Bernoulli(Counts):
    key = "bernoulli"
    label = "Bernoulli"
    parameters = (
        Parameter("p", "p", "probability", 0.3, (0.01, 0.99), (0.0, 1.0), (1e-4, 0.9999)),
    )
    support = "0 or 1"
    totals = ("successes",)
    totals_fix_values = True

    def allows(self, x: Floats) -> Bools:
        return np.isin(x, (0, 1))

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.asarray(xlogy(x, theta[0]) + xlog1py(1 - x, -theta[0]))

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return (u > 1 - theta[0]).astype(float)

    def variances(self, means: Floats) -> Floats:
        return means * (1 - means)

    def total_log_probability(self, totals: Floats, n: int, mean: float) -> Floats:
        return binomial_log_probability(totals, n, mean)

    def sample_with_totals(self, n: int, *totals: float) -> tuple[Floats, float]:
        return (np.arange(n) < totals[0]).astype(float), 0.0

    def kurtosis(self, theta: Theta) -> float | None:
        variance = self.variance(theta)
        return 1 / variance - 3 if variance else None

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        share = np.asarray(x.mean())
        return LogLikelihoodSurface(lambda theta: len(x) * self.log_density(share, theta))


class Poisson(Counts):
    key = "poisson"
    label = "Poisson"
    parameters = (Parameter("rate", "λ", "rate", 3.0, (0.1, 50.0)),)
    support = "whole numbers from 0 to a billion"
    totals = ("events",)

    def allows(self, x: Floats) -> Bools:
        return np.asarray((x >= 0) & (x <= 1e9) & (x == np.floor(x)))

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.asarray(xlogy(x, theta[0]) - theta[0] - gammaln(x + 1))

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        rate = theta[0]
        if rate > 1e5:
            # The table below grows with the rate, while this Cornish–Fisher form grows exact.
            z = ndtri(u)
            return np.asarray(np.round(rate + z * math.sqrt(rate) + (z * z - 1) / 6))
        reach = 9 * math.sqrt(rate) + 25
        counts = np.arange(max(0, math.floor(rate - reach)), rate + reach, dtype=float)
        return np.asarray(counts[0] + _places(np.asarray(pdtr(counts, rate)), u))

    def variances(self, means: Floats) -> Floats:
        return means

    def total_log_probability(self, totals: Floats, n: int, mean: float) -> Floats:
        return self.log_density(totals, [n * mean])

    def sample_with_totals(self, n: int, *totals: float) -> tuple[Floats, float]:
        """The constant in the counts' log-likelihood is unknown, so that of their total is used."""
        total, mean = np.asarray(totals[0]), totals[0] / n
        own = n * self.log_density(np.asarray(mean), [mean])
        return np.full(n, mean), float(self.total_log_probability(total, n, mean) - own)

    def kurtosis(self, theta: Theta) -> float | None:
        return 3 + 1 / theta[0] if theta[0] else None

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, mean = len(x), float(x.mean())
        if mean == 0:
            return LogLikelihoodSurface(lambda theta: -n * np.asarray(theta[0]))
        top = self.log_density(x, [mean]).sum()
        return LogLikelihoodSurface(lambda theta: top - n * mean * log_gap(theta[0] / mean))
