"""A sample's log-likelihood and score at one point, for a chain's loop.

Arrays cost ten times as much as plain floats there, so the usual families are written out, up to
a constant. A point is always a pair; with one parameter, its second number is not used.
"""

from collections.abc import Callable, Sequence
from math import lgamma, log, log1p
from typing import NamedTuple

import numpy as np
from scipy.special import digamma

from estimgui.stats.arrays import Floats
from estimgui.stats.families import Family

Point = tuple[float, float]
_LONGEST_PLAIN_LOOP = 100


def as_point(values: Sequence[float]) -> Point:
    return float(values[0]), float(values[1]) if len(values) > 1 else 0.0


class PointLikelihood(NamedTuple):
    log: Callable[[float, float], float]
    score: Callable[[float, float], Point]


def _bernoulli(x: Floats) -> PointLikelihood:
    ones, zeros = float(x.sum()), float((1 - x).sum())
    return PointLikelihood(
        lambda p, _: ones * log(p) + zeros * log1p(-p),
        lambda p, _: (ones / p - zeros / (1 - p), 0.0),
    )


def _rate(events: float, exposure: float) -> PointLikelihood:
    return PointLikelihood(
        lambda rate, _: events * log(rate) - exposure * rate,
        lambda rate, _: (events / rate - exposure, 0.0),
    )


def _normal(x: Floats) -> PointLikelihood:
    n, mean, variance = len(x), float(x.mean()), float(x.var())

    def height(mu: float, sigma: float) -> float:
        gap = mean - mu
        return -n * (log(sigma) + (variance + gap * gap) / sigma / sigma / 2)

    def score(mu: float, sigma: float) -> Point:
        gap = mean - mu
        return n * gap / sigma / sigma, n * ((variance + gap * gap) / sigma / sigma - 1) / sigma

    return PointLikelihood(height, score)


def _gamma(x: Floats) -> PointLikelihood:
    n, mean, mean_log = len(x), float(x.mean()), float(np.log(x).mean())
    return PointLikelihood(
        lambda shape, rate: n * (shape * (log(rate) + mean_log) - rate * mean - lgamma(shape)),
        lambda shape, rate: (
            n * (log(rate) + mean_log - float(digamma(shape))),
            n * (shape / rate - mean),
        ),
    )


def _cauchy(x: Floats) -> PointLikelihood | None:
    values = x.tolist()

    def height(location: float, scale: float) -> float:
        total = -len(values) * log(scale)
        for value in values:
            z = (value - location) / scale
            total -= log1p(z * z)
        return total

    def score(location: float, scale: float) -> Point:
        across = up = 0.0
        for value in values:
            z = (value - location) / scale
            influence = 2 * z / (1 + z * z)
            across, up = across + influence, up + influence * z - 1
        return across / scale, up / scale

    return PointLikelihood(height, score) if len(x) <= _LONGEST_PLAIN_LOOP else None


_WRITTEN_OUT: dict[str, Callable[[Floats], PointLikelihood | None]] = {
    "bernoulli": _bernoulli,
    "poisson": lambda x: _rate(float(x.sum()), len(x)),
    "exponential": lambda x: _rate(len(x), float(x.sum())),
    "normal": _normal,
    "gamma": _gamma,
    "cauchy": _cauchy,
}


def _from_surface(family: Family, x: Floats, widths: Floats) -> PointLikelihood:
    """The score is a central difference. A sampler stays exact with an approximate one."""
    height, size = family.surface(x).height, len(family.parameters)
    nudges = 1e-4 * widths
    moves = np.hstack([np.diag(nudges), -np.diag(nudges)])

    def score(*point: float) -> Point:
        heights = height(list(np.array(point[:size])[:, None] + moves))
        slopes = (heights[:size] - heights[size:]) / (2 * nudges)
        return as_point(np.where(np.isfinite(slopes), slopes, 0).tolist())

    return PointLikelihood(lambda *point: float(height(point[:size])), score)


def point_likelihood(family: Family, x: Floats, widths: Floats) -> PointLikelihood:
    """`widths` are the sizes of a small change in each parameter."""
    written = _WRITTEN_OUT.get(family.key)
    return (written and written(x)) or _from_surface(family, x, widths)
