"""Families of whole numbers."""

import math

import numpy as np
from scipy.special import gammaln, ndtri, pdtr, xlog1py, xlogy

from estimgui.stats.arrays import Bools, Floats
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


class Bernoulli(Counts):
    key = "bernoulli"
    label = "Bernoulli"
    parameters = (Parameter("p", "p", "chance", 0.3, (0.01, 0.99), (0.0, 1.0), (1e-4, 0.9999)),)
    support = "0 or 1"

    def allows(self, x: Floats) -> Bools:
        return np.isin(x, (0, 1))

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.asarray(xlogy(x, theta[0]) + xlog1py(1 - x, -theta[0]))

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return (u > 1 - theta[0]).astype(float)

    def variance(self, theta: Theta) -> float:
        return theta[0] * (1 - theta[0])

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
        return np.asarray(counts[0] + np.searchsorted(pdtr(counts, rate), u))

    def variance(self, theta: Theta) -> float:
        return theta[0]

    def kurtosis(self, theta: Theta) -> float | None:
        return 3 + 1 / theta[0] if theta[0] else None

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, mean = len(x), float(x.mean())
        if mean == 0:
            return LogLikelihoodSurface(lambda theta: -n * np.asarray(theta[0]))
        top = self.log_density(x, [mean]).sum()
        return LogLikelihoodSurface(lambda theta: top - n * mean * log_gap(theta[0] / mean))
