"""The usual families' log-likelihoods and their gradients at one point, for a chain's loop.

Arrays cost ten times as much as plain floats there, so these are written out, up to a constant.
A point is always a pair; with one parameter, its second number is not used. Each also takes the
powers `j` and `k` of a prior aʲ·bᵏ, which costs nothing as part of it.
"""

from collections.abc import Callable, Sequence
from math import exp, lgamma, log, log1p
from typing import NamedTuple

import numpy as np
from scipy.special import digamma

from estimgui.stats.arrays import Floats

Point = tuple[float, float]
_LONGEST_PLAIN_LOOP = 100


def as_point(values: Sequence[float]) -> Point:
    return float(values[0]), float(values[1]) if len(values) > 1 else 0.0


class PointDensity(NamedTuple):
    log: Callable[[float, float], float]
    """At the parameters as named."""
    gradient: Callable[[float, float], Point]
    """At the unconstrained parameters, of the log density that has the Jacobian as a factor."""


def _bernoulli(x: Floats, j: float, k: float) -> PointDensity:
    ones, zeros = float(x.sum()) + j, float((1 - x).sum())
    return PointDensity(
        lambda p, _: ones * log(p) + zeros * log1p(-p),
        lambda u, _: (ones + 1 - (ones + zeros + 2) / (1 + exp(-u)), 0.0),
    )


def _rate(events: float, exposure: float) -> PointDensity:
    return PointDensity(
        lambda rate, _: events * log(rate) - exposure * rate,
        lambda u, _: (events + 1 - exposure * exp(u), 0.0),
    )


def _normal(x: Floats, j: float, k: float) -> PointDensity:
    n, mean, variance = float(len(x)), float(x.mean()), float(x.var())
    power, half, tilt = k - n, n / 2, k - n + 1

    def height(mu: float, sigma: float) -> float:
        gap = mean - mu
        return power * log(sigma) - half * (variance + gap * gap) / sigma / sigma

    def gradient(mu: float, v: float) -> Point:
        gap, precision = mean - mu, n * exp(-2.0 * v)
        return gap * precision, (variance + gap * gap) * precision + tilt

    return PointDensity(height, gradient)


def _gamma(x: Floats, j: float, k: float) -> PointDensity:
    n, total, mean_log = float(len(x)), float(x.sum()), float(np.log(x).mean())
    across, up = j + 1, k + 1

    def height(shape: float, rate: float) -> float:
        v = log(rate)
        return n * (shape * (v + mean_log) - lgamma(shape)) - rate * total + j * log(shape) + k * v

    def gradient(u: float, v: float) -> Point:
        shape = exp(u)
        weight = n * shape
        return weight * (v + mean_log - float(digamma(shape))) + across, weight - total * exp(
            v
        ) + up

    return PointDensity(height, gradient)


def _cauchy(x: Floats, j: float, k: float) -> PointDensity | None:
    values, power = x.tolist(), k - len(x)

    def height(location: float, scale: float) -> float:
        total = power * log(scale)
        for value in values:
            z = (value - location) / scale
            total -= log1p(z * z)
        return total

    def gradient(location: float, v: float) -> Point:
        scale, across, up = exp(v), 0.0, power + 1
        for value in values:
            z = (value - location) / scale
            influence = 2.0 * z / (1.0 + z * z)
            across, up = across + influence, up + influence * z
        return across / scale, up

    return PointDensity(height, gradient) if len(x) <= _LONGEST_PLAIN_LOOP else None


WRITTEN_OUT: dict[str, Callable[[Floats, float, float], PointDensity | None]] = {
    "bernoulli": _bernoulli,
    "poisson": lambda x, j, k: _rate(float(x.sum()) + j, float(len(x))),
    "exponential": lambda x, j, k: _rate(len(x) + j, float(x.sum())),
    "normal": _normal,
    "gamma": _gamma,
    "cauchy": _cauchy,
}
