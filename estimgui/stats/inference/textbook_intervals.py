"""The intervals of a first course, for a mean, a variance and the difference of two groups."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri

from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.proportion_intervals import Bounds, wilson_bounds

LARGEST_SIZE = 10**9


class Summary(NamedTuple):
    n: int
    mean: float
    variance: float
    """With divisor n − 1."""

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        varies = values.max() > values.min()
        return cls(len(values), float(values.mean()), float(values.var(ddof=1)) if varies else 0.0)

    @property
    def variance_of_mean(self) -> float:
        return self.variance / self.n

    @property
    def successes(self) -> Floats:
        return np.asarray(self.mean * self.n)


def around(centre: ArrayLike, margin: ArrayLike) -> Bounds:
    return np.subtract(centre, margin), np.add(centre, margin)


def chi2_quantiles(level: float, freedom: float) -> Span:
    return float(chdtri(freedom, (1 + level) / 2)), float(chdtri(freedom, (1 - level) / 2))


def chi2_bounds(variance: ArrayLike, n: int, level: float) -> Bounds:
    low, high = chi2_quantiles(level, n - 1)
    return np.multiply(variance, (n - 1) / high), np.multiply(variance, (n - 1) / low)


def difference_error(first: Summary, second: Summary) -> float:
    return math.sqrt(first.variance_of_mean + second.variance_of_mean)


def welch_freedom(first: Summary, second: Summary) -> float:
    share = first.variance_of_mean / (first.variance_of_mean + second.variance_of_mean)
    return 1 / (share**2 / (first.n - 1) + (1 - share) ** 2 / (second.n - 1))


def newcombe_bounds(first: Summary, second: Summary, level: float) -> Bounds:
    """For a difference of proportions, from each one's Wilson interval (Newcombe, 1998)."""
    low1, high1 = wilson_bounds(first.successes, first.n, level)
    low2, high2 = wilson_bounds(second.successes, second.n, level)
    difference = first.mean - second.mean
    return (
        difference - np.hypot(first.mean - low1, high2 - second.mean),
        difference + np.hypot(high1 - first.mean, second.mean - low2),
    )


def needed_size(margin_at: Callable[[int], float], wanted: float) -> int | None:
    """The smallest n from 2 whose margin is at most `wanted`; None beyond `LARGEST_SIZE`."""
    n = bisect_left(range(LARGEST_SIZE + 1), True, lo=2, key=lambda n: margin_at(n) <= wanted)
    return n if n <= LARGEST_SIZE else None
