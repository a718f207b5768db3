"""The prior predictive probability of a total no more probable than the one observed.

Evans and Moshonov (2006), Checking for prior-data conflict.
"""

import math
from bisect import bisect_left

from scipy import special

from estimgui.stats.bayesian.predictive import beta_binomial_probabilities

_TIE = 1e-7
"""Probabilities that differ by less than this share differ only by rounding."""


def beta_binomial_conflict(trials: int, successes: int, a: float, b: float) -> float:
    chances = beta_binomial_probabilities(trials, a, b)
    return min(1.0, float(chances[chances <= chances[successes] * (1 + _TIE)].sum()))


def negative_binomial_conflict(periods: int, events: int, shape: float, rate: float) -> float:
    """There is one peak, so the totals that count are two tails, whose ends bisection finds."""

    def log_kernel(k: int) -> float:
        log_choices = -float(special.betaln(k + 1, shape)) - math.log(k + shape)
        return log_choices - k * math.log1p(rate / periods)

    limit = log_kernel(events) + _TIE
    mode = max(0, math.floor((shape - 1) * periods / rate))
    if log_kernel(mode) <= limit:
        return 1.0
    reach = 1
    while log_kernel(mode + reach) > limit:
        reach *= 2
    # The totals from `first` up to but not including `end` are more probable.
    first = bisect_left(range(mode), True, key=lambda k: log_kernel(k) > limit)
    end = mode + bisect_left(range(reach), True, key=lambda k: log_kernel(mode + k) <= limit)
    below = special.betainc(shape, first, rate / (rate + periods)) if first else 0.0
    return min(1.0, float(below + special.betainc(end, shape, periods / (rate + periods))))
