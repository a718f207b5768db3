"""Families of waiting times and other positive amounts."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import (
    digamma,
    gammainc,
    gammainccinv,
    gammaincinv,
    gammaln,
    ndtr,
    ndtri,
    xlogy,
    zeta,
)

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
    log_gap_roots,
    mean_of,
)

_TINY = 1e-300


def _unless_zero(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


class NonNegative(Family):
    support = "never negative"
    no_maximum = "All values are 0, so the likelihood grows without limit."

    def allows(self, x: Floats) -> Bools:
        return x >= 0


class Exponential(NonNegative):
    key = "exponential"
    label = "exponential"
    parameters = (Parameter("rate", "λ", "rate", 0.5, (0.05, 20.0)),)
    moments_are_mle = True
    totals = ("total",)

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.asarray(xlogy(1, theta[0]) - theta[0] * x)

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return np.log1p(-u) / -theta[0]

    def unit_member(self, theta: Theta) -> tuple[tuple[float, ...], float, float]:
        return (1.0,), 0.0, 1 / theta[0]

    def mean(self, theta: Theta) -> float:
        return 1 / theta[0]

    def variance(self, theta: Theta) -> float:
        return 1 / theta[0] ** 2

    def kurtosis(self, theta: Theta) -> float:
        return 9.0

    def mle(self, samples: Floats) -> Floats:
        return 1 / _unless_zero(mean_of(samples))

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        mean = np.asarray(x.mean())
        return LogLikelihoodSurface(lambda theta: len(x) * self.log_density(mean, theta))

    def information(self, theta: Theta) -> Floats:
        return np.array([[1 / theta[0] ** 2]])

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        mean = theta[0] * n / (n - 1) if n > 1 else math.inf
        return ExactMoments(mean, mean**2 / (n - 2) if n > 2 else math.inf)

    def unbiasing_factor(self, index: int, n: int) -> float:
        return (n - 1) / n

    def exact_coverage(
        self, index: int, n: int, theta: Theta, z: float, cutoff: float
    ) -> tuple[float, float]:
        # The rate over its MLE is a gamma variable of shape n, divided by n.
        ratios = np.array([1 + z / math.sqrt(n) * np.array([-1, 1]), log_gap_roots(cutoff / n)])
        wald, likelihood = np.diff(gammainc(n, n * ratios.clip(0))).ravel().tolist()
        return wald, likelihood


class Uniform(NonNegative):
    key = "uniform"
    label = "uniform"
    parameters = (Parameter("theta", "θ", "upper end", 1.0, (0.1, 20.0)),)
    no_curvature = "The likelihood jumps from 0 to its maximum at the largest value."

    def drop_freedom(self, index: int) -> int:
        return 2

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        return np.where((x <= theta[0]) & (theta[0] > 0), -xlogy(1, theta[0]), -np.inf)

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return u * theta[0]

    def unit_member(self, theta: Theta) -> tuple[tuple[float, ...], float, float]:
        return (1.0,), 0.0, theta[0]

    def mean(self, theta: Theta) -> float:
        return theta[0] / 2

    def variance(self, theta: Theta) -> float:
        return theta[0] ** 2 / 12

    def kurtosis(self, theta: Theta) -> float:
        return 1.8

    def mle(self, samples: Floats) -> Floats:
        return _unless_zero(samples.max(axis=-1, keepdims=True))

    def moments(self, samples: Floats) -> Floats:
        return 2 * mean_of(samples)

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        largest = np.asarray(x.max())
        return LogLikelihoodSurface(lambda theta: len(x) * self.log_density(largest, theta))

    def information(self, theta: Theta) -> None:
        return None

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        if method == "moments":
            return ExactMoments(theta[0], theta[0] ** 2 / (3 * n))
        mean = theta[0] * n / (n + 1)
        return ExactMoments(mean, mean**2 / (n * (n + 2)))

    def unbiasing_factor(self, index: int, n: int) -> float:
        return (n + 1) / n

    def exact_coverage(
        self, index: int, n: int, theta: Theta, z: float, cutoff: float
    ) -> tuple[None, float]:
        return None, -math.expm1(-cutoff)


_SCORES = np.linspace(-8.25, 8.25, 265)
_SCORE_STEP = float(_SCORES[1] - _SCORES[0])


@lru_cache(maxsize=8)
def _log_quantile_cubics(shape: float) -> Floats:
    """Hermite cubics for a unit gamma's log quantile against the normal score, good to 1e-6."""
    lower, upper = _SCORES[_SCORES <= 0], _SCORES[_SCORES > 0]
    x = np.concatenate([gammaincinv(shape, ndtr(lower)), gammainccinv(shape, ndtr(-upper))])
    y = np.log(np.maximum(x, _TINY))
    log_slope = x - shape * y + gammaln(shape) - (_SCORES**2 + math.log(2 * math.pi)) / 2
    slope = np.exp(log_slope) * _SCORE_STEP
    rise, first, last = np.diff(y), slope[:-1], slope[1:]
    return np.array([first + last - 2 * rise, 3 * rise - 2 * first - last, first, y[:-1]])


def _stirling_gap(shape: Floats) -> Floats:
    """shape·log(shape) − shape − lgamma(shape), whose terms cancel when the shape is large."""
    large = np.maximum(shape, 1e3)
    series = np.log(large / (2 * np.pi)) / 2 - 1 / (12 * large)
    return np.where(shape > 1e3, series, xlogy(shape, shape) - shape - gammaln(shape))


def _trigamma(x: Floats) -> Floats:
    """To 12 digits, for the slope of a Newton step. On many values, scipy's is much slower."""
    if np.size(x) < 200:
        return np.asarray(zeta(2, x))
    near = (1 / np.add.outer(np.arange(10), x) ** 2).sum(axis=0)
    t = 1 / (x + 10)
    s = t * t
    return np.asarray(near + t + s * (1 / 2 + t * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s / 30)))))


def _inverse_digamma(wanted: Floats) -> Floats:
    steep = -1 / (np.minimum(wanted, -2.22) + np.euler_gamma)
    shape = np.where(wanted >= -2.22, np.exp(wanted) + 0.5, steep)
    for _ in range(5):
        shape = shape - (digamma(shape) - wanted) / _trigamma(shape)
    return shape


class Gamma(Family):
    key = "gamma"
    label = "gamma"
    parameters = (
        Parameter("shape", "α", "shape", 3.0, (0.2, 30.0), simulable=(0.1, 1e5)),
        Parameter("rate", "β", "rate", 1.0, (0.05, 20.0)),
    )
    support = "above 0"
    no_maximum = "The values are equal, or so close that the shape would exceed 100 million."

    def allows(self, x: Floats) -> Bools:
        return x > 0

    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        shape, rate = theta
        return np.asarray(xlogy(shape, rate) + xlogy(shape - 1, x) - rate * x - gammaln(shape))

    def quantile(self, u: Floats, theta: Theta) -> Floats:
        return np.asarray(gammaincinv(theta[0], u) / theta[1])

    def sample(self, uniforms: Floats, theta: Theta) -> Floats:
        """Interpolates the quantile function, which is many times slower to invert."""
        along = (ndtri(uniforms) - _SCORES[0]) / _SCORE_STEP
        piece = np.clip(along.astype(np.intp), 0, len(_SCORES) - 2)
        along -= piece
        logs = np.zeros_like(along)
        for coefficients in _log_quantile_cubics(theta[0]):
            logs *= along
            logs += coefficients.take(piece)
        return np.asarray(np.exp(logs) / theta[1])

    def mean(self, theta: Theta) -> float:
        return theta[0] / theta[1]

    def variance(self, theta: Theta) -> float:
        return theta[0] / theta[1] ** 2

    def kurtosis(self, theta: Theta) -> float:
        return 3 + 6 / theta[0]

    def mle(self, samples: Floats) -> Floats:
        mean = mean_of(samples)
        gap = mean_of(log_gap(samples / mean))
        gap = np.where(gap > 5e-9, gap, np.nan)
        # Minka's start is within 1.5%, and each of his Newton steps on 1/shape squares the error.
        shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(3):
            residual = np.log(shape) - digamma(shape) - gap
            shape = shape / (1 + residual / (1 - shape * _trigamma(shape)))
        return np.concatenate([shape, shape / mean], axis=-1)

    def moments(self, samples: Floats) -> Floats:
        mean = mean_of(samples)
        rate = mean / _unless_zero(mean_of((samples - mean) ** 2))
        return np.concatenate([rate * mean, rate], axis=-1)

    def surface(self, x: Floats) -> LogLikelihoodSurface:
        n, mean = len(x), float(x.mean())
        gap = float(log_gap(x / mean).mean())
        mean_log = math.log(mean) - gap

        def height(theta: Thetas) -> Floats:
            shape = np.maximum(theta[0], 1e-100)
            misfit = shape * (gap + log_gap(theta[1] * mean / shape))
            return np.asarray(n * (_stirling_gap(shape) - misfit - mean_log))

        def conditional_mle(index: int, values: Floats) -> Floats:
            if index == 0:
                return values / mean
            return _inverse_digamma(np.log(np.maximum(values, _TINY)) + mean_log)

        return LogLikelihoodSurface(height, conditional_mle)

    def best_other(self, samples: Floats, index: int, value: float) -> Floats:
        if index:
            return _inverse_digamma(np.log(value * samples).mean(axis=1))
        return np.asarray(value / samples.mean(axis=1))

    def unit_member(self, theta: Theta) -> tuple[tuple[float, ...], float, float]:
        return (theta[0], 1.0), 0.0, 1 / theta[1]

    def similar_member(self, theta: Theta) -> tuple[float, ...]:
        # Coverage does not depend on the rate, and changes very slowly with the shape.
        return 2.0 ** min(max(round(math.log2(theta[0])), -3), 6), 1.0

    def information(self, theta: Theta) -> Floats:
        shape, rate = theta
        return np.array([[zeta(2, shape), -1 / rate], [-1 / rate, shape / rate**2]])

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        # Estimates blow up like 1/χ²(n − 1) on close-knit samples, and the rate's like 1/Σx too.
        finite_below = min((n - 1) / 2, n * theta[0] if index else math.inf)
        return ExactMoments(*(None if power < finite_below else math.inf for power in (1, 2)))
