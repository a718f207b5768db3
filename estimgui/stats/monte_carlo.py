"""Monte Carlo errors that stay sound when there are only a few repeats.

The usual error of a variance comes from how much the squared deviations differ. Two repeats lie
equally far from their mean, so it would be 0. Each error here is therefore at least what theory
gives, and is NaN where the repeats say nothing about it.
"""

import math
from typing import TypeVar

import numpy as np

from estimgui.stats.arrays import Floats

_Reals = TypeVar("_Reals", float, Floats)

FEW_REPEATS = 30
"""Fewer repeats than this cannot show the shape of their distribution."""


def _least_relative_error(count: int) -> float:
    """Of a variance: a normal population's for a few repeats, else the least of any population."""
    return math.sqrt(2 / (count - 1) / (1 if count < FEW_REPEATS else count))


def variance_error(observed: _Reals, variance: _Reals, count: int) -> _Reals:
    """`observed` is the standard error of the mean of `count` squared deviations."""
    error: _Reals = np.maximum(observed, variance * _least_relative_error(count))
    return error


def sd_error(observed: float, sd: float, count: int) -> float:
    """`observed` is the delta method's error, from the fourth moment of the repeats."""
    return max(observed, sd * _least_relative_error(count) / 2)


def sd_with_error(repeats: Floats) -> tuple[float, float]:
    """The SD of two or more repeats, and its Monte Carlo error."""
    if not (scale := float(np.ptp(repeats))):
        return 0.0, 0.0
    squares = ((repeats - repeats.mean()) / scale) ** 2
    sd = math.sqrt(squares.sum() / (len(repeats) - 1))
    observed = float(squares.std()) / math.sqrt(len(repeats)) / (2 * sd)
    return scale * sd, scale * sd_error(observed, sd, len(repeats))


def mse_error(observed: float, variance: float, bias: float, count: int) -> float:
    """`observed` is the standard error of the mean of `count` squared errors."""
    # A normal error's square has variance 2σ²(σ² + 2·bias²).
    scale = math.sqrt(variance) * math.sqrt(variance + 2 * bias**2)
    return max(observed, scale * _least_relative_error(count))


def share_error(hits: int, count: int) -> float:
    """Of a share. Two hits and two misses are added, so it is above 0 even at 0% or 100%."""
    adjusted = (hits + 2) / (count + 4)
    return math.sqrt(adjusted * (1 - adjusted) / (count + 4))


def no_spread_error(count: int) -> float:
    """The error of any summary of equal repeats. A few may well be equal by chance."""
    return math.nan if count < FEW_REPEATS else 0.0


def sorted_quantile(ordered: Floats, share: float) -> float:
    """numpy's default quantile, of values that are already in order."""
    position = share * (len(ordered) - 1)
    rank = int(position)
    low = ordered.item(rank)
    if position == rank:
        return low
    return low + (position - rank) * (ordered.item(rank + 1) - low)


def quantile_error(ordered: Floats, share: float, variance: float | None = None) -> float:
    """The Monte Carlo SD of a quantile. `variance` is one draw's part in its rank's variance.

    It is NaN for a few repeats, which say little about the density there.
    """
    count = len(ordered)
    if count < FEW_REPEATS:
        return math.nan
    if count * min(share, 1 - share) < 1:
        # The quantile is then the extreme repeat. In an exponential tail, that has an SD of
        # about 0.6 times its distance from the fifth most extreme.
        return 0.6 * float(np.ptp(ordered[:5] if share < 0.5 else ordered[-5:]))
    reach = 2 * math.sqrt((share * (1 - share) if variance is None else variance) / count)
    low, high = max(0, share - reach), min(1, share + reach)
    return (sorted_quantile(ordered, high) - sorted_quantile(ordered, low)) / 4
