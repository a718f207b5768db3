"""Five ways to turn replicates into a confidence interval, with the Monte Carlo error of each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.replicates import Replicates, quantile_error, sorted_quantile

Ends = tuple[float, float]

_NORMAL = NormalDist()


class NoInterval(Exception):
    """The message says why, as a clause."""


@dataclass(frozen=True)
class Pivots:
    """Each replicate's distance from the estimate in its own standard errors, in order."""

    ordered: Floats
    standard_error: float

    @classmethod
    def of(cls, values: Floats, errors: Floats, among: Replicates, error: float) -> "Pivots":
        gaps = values - among.estimate
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            pivots = np.where(np.abs(gaps) <= among.tolerance, 0.0, gaps / errors)
        # Infinite pivots stay: dropping them would cut off the very tail that sets an end.
        return cls(np.sort(pivots[~np.isnan(pivots)]), error)


@dataclass(frozen=True)
class Evidence:
    """All that the methods need, so that a new level or method takes no resampling."""

    replicates: Replicates
    acceleration: float
    pivots: Pivots | None = None


@dataclass(frozen=True)
class Method:
    """Both functions take the share left in each tail. `errors` is for ends that exist."""

    label: str
    _ends: Callable[[Evidence, float], Ends]
    _errors: Callable[[Evidence, float], Ends]
    needs_pivots: bool = False

    def interval(self, evidence: Evidence, level: float) -> Ends:
        if evidence.replicates.count < 2:
            raise NoInterval("it takes at least two replicates")
        return self._ends(evidence, (1 - level) / 2)

    def errors(self, evidence: Evidence, level: float) -> Ends:
        """How far each end would move with other resamples of the same data, as an SD."""
        return self._errors(evidence, (1 - level) / 2)


def _percentile(evidence: Evidence, tail: float) -> Ends:
    ordered = evidence.replicates.ordered
    return sorted_quantile(ordered, tail), sorted_quantile(ordered, 1 - tail)


def _percentile_errors(evidence: Evidence, tail: float) -> Ends:
    ordered = evidence.replicates.ordered
    return quantile_error(ordered, tail), quantile_error(ordered, 1 - tail)


def _basic(evidence: Evidence, tail: float) -> Ends:
    low, high = _percentile(evidence, tail)
    return 2 * evidence.replicates.estimate - high, 2 * evidence.replicates.estimate - low


def _basic_errors(evidence: Evidence, tail: float) -> Ends:
    return _percentile_errors(evidence, tail)[::-1]


def _normal(evidence: Evidence, tail: float) -> Ends:
    reach = -_NORMAL.inv_cdf(tail) * evidence.replicates.standard_error
    return evidence.replicates.estimate - reach, evidence.replicates.estimate + reach


def _normal_errors(evidence: Evidence, tail: float) -> Ends:
    error = -_NORMAL.inv_cdf(tail) * evidence.replicates.standard_error_error
    return error, error


def _share_below(replicates: Replicates) -> float:
    return (replicates.below + replicates.ties / 2) / replicates.count


def bca_shares(evidence: Evidence, tail: float) -> Ends:
    """The quantiles that BCa reads in place of `tail` and 1 − `tail`."""
    below = _share_below(evidence.replicates)
    if math.isnan(evidence.acceleration):
        raise NoInterval("the jackknife gives no acceleration (0/0)")
    if not 0 < below < 1:
        raise NoInterval("every replicate lies on one side of the estimate")
    bias, z = _NORMAL.inv_cdf(below), _NORMAL.inv_cdf(tail)
    low, high = (1 - evidence.acceleration * (bias + end) for end in (z, -z))
    if min(low, high) <= 0:
        raise NoInterval("the acceleration is too large for this level")
    return _NORMAL.cdf(bias + (bias + z) / low), _NORMAL.cdf(bias + (bias - z) / high)


def _bca(evidence: Evidence, tail: float) -> Ends:
    low, high = bca_shares(evidence, tail)
    ordered = evidence.replicates.ordered
    return sorted_quantile(ordered, low), sorted_quantile(ordered, high)


def _bca_errors(evidence: Evidence, tail: float) -> Ends:
    below = _share_below(evidence.replicates)
    bias, z = _NORMAL.inv_cdf(below), _NORMAL.inv_cdf(tail)

    def error(end: float, share: float) -> float:
        # The bias correction is simulated too; `gain` is how far it moves the quantile read.
        stretch = 1 / (1 - evidence.acceleration * (bias + end))
        gain = _NORMAL.pdf(bias + (bias + end) * stretch) * (1 + stretch**2) / _NORMAL.pdf(bias)
        together = min(below, share) - below * share
        variance = share * (1 - share) + gain**2 * below * (1 - below) - 2 * gain * together
        return quantile_error(evidence.replicates.ordered, share, max(0.0, variance))

    low, high = bca_shares(evidence, tail)
    return error(z, low), error(-z, high)


def _pivots(evidence: Evidence) -> Pivots:
    if evidence.pivots is None or len(evidence.pivots.ordered) < 2:
        raise NoInterval("too few resamples have a standard error of their own")
    return evidence.pivots


def _studentized(evidence: Evidence, tail: float) -> Ends:
    pivots = _pivots(evidence)
    low, high = (
        evidence.replicates.estimate - pivots.standard_error * sorted_quantile(pivots.ordered, p)
        for p in (1 - tail, tail)
    )
    if not math.isfinite(high - low):
        raise NoInterval("too many resamples have a standard error of 0")
    return low, high


def _studentized_errors(evidence: Evidence, tail: float) -> Ends:
    pivots = _pivots(evidence)
    low, high = (quantile_error(pivots.ordered, p) for p in (1 - tail, tail))
    return pivots.standard_error * low, pivots.standard_error * high


METHODS = {
    "percentile": Method("percentile", _percentile, _percentile_errors),
    "basic": Method("basic", _basic, _basic_errors),
    "normal": Method("normal", _normal, _normal_errors),
    "bca": Method("BCa", _bca, _bca_errors),
    "studentized": Method("studentized", _studentized, _studentized_errors, needs_pivots=True),
}
