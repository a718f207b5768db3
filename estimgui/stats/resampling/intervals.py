"""Five ways to turn replicates into a confidence interval, with the Monte Carlo error of each."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.stats.resampling.interval_inputs import (
    Each,
    IntervalInputs,
    ManyIntervalInputs,
    NoInterval,
)
from estimgui.stats.resampling.replicates import quantile_error

Ends = tuple[float, float]

_NORMAL = NormalDist()


@dataclass(frozen=True)
class IntervalMethod:
    """Both functions take the share left in each tail. `errors` is for ends that exist."""

    label: str
    _ends: Callable[[IntervalInputs | ManyIntervalInputs, float], tuple[Each, Each]]
    _errors: Callable[[IntervalInputs, float], Ends]
    needs_pivots: bool = False

    def interval(self, evidence: IntervalInputs, level: float) -> Ends:
        if evidence.replicates.count < 2:
            raise NoInterval("it takes at least two replicates")
        return self._ends(evidence, (1 - level) / 2)

    def intervals(self, study: ManyIntervalInputs, level: float) -> Floats:
        """A row for each bootstrap; NaN where it has no interval."""
        with np.errstate(invalid="ignore"):
            return np.column_stack(self._ends(study, (1 - level) / 2))

    def errors(self, evidence: IntervalInputs, level: float) -> Ends:
        """How far each end would move with other resamples of the same data, as an SD."""
        return self._errors(evidence, (1 - level) / 2)


def _percentile(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    return evidence.quantile(tail), evidence.quantile(1 - tail)


def _percentile_errors(evidence: IntervalInputs, tail: float) -> Ends:
    ordered = evidence.replicates.ordered
    return quantile_error(ordered, tail), quantile_error(ordered, 1 - tail)


def _basic(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    low, high = _percentile(evidence, tail)
    return 2 * evidence.estimate - high, 2 * evidence.estimate - low


def _basic_errors(evidence: IntervalInputs, tail: float) -> Ends:
    return _percentile_errors(evidence, tail)[::-1]


def _normal(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    reach = -_NORMAL.inv_cdf(tail) * evidence.standard_error
    return evidence.estimate - reach, evidence.estimate + reach


def _normal_errors(evidence: IntervalInputs, tail: float) -> Ends:
    error = -_NORMAL.inv_cdf(tail) * evidence.replicates.standard_error_error
    return error, error


def bca_shares(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    """The quantiles that BCa reads in place of `tail` and 1 − `tail`."""
    below: Each = evidence.share_below
    skew: Each = evidence.acceleration
    skew = evidence.only_if(~np.isnan(skew), skew, "the jackknife gives no acceleration (0/0)")
    is_inside = (below > 0) & (below < 1)
    below = evidence.only_if(is_inside, below, "every replicate lies on one side of the estimate")
    bias: Each = special.ndtri(below)
    z = _NORMAL.inv_cdf(tail)
    low, high = (1 - skew * (bias + end) for end in (z, -z))
    is_tame = (low > 0) & (high > 0)
    bias = evidence.only_if(is_tame, bias, "the acceleration is too large for this level")
    return special.ndtr(bias + (bias + z) / low), special.ndtr(bias + (bias - z) / high)


def _bca(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    low, high = bca_shares(evidence, tail)
    return evidence.quantile(low), evidence.quantile(high)


def _bca_errors(evidence: IntervalInputs, tail: float) -> Ends:
    below = evidence.share_below
    bias, z = _NORMAL.inv_cdf(below), _NORMAL.inv_cdf(tail)

    def error(end: float, share: float) -> float:
        # The bias correction is simulated too; `gain` is how far it moves the quantile read.
        stretch = 1 / (1 - evidence.acceleration * (bias + end))
        gain = _NORMAL.pdf(bias + (bias + end) * stretch) * (1 + stretch**2) / _NORMAL.pdf(bias)
        together = min(below, share) - below * share
        variance = share * (1 - share) + gain**2 * below * (1 - below) - 2 * gain * together
        return quantile_error(evidence.replicates.ordered, share, max(0.0, variance))

    low, high = map(float, bca_shares(evidence, tail))
    return error(z, low), error(-z, high)


def _studentized(evidence: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    ends: list[Each] = [
        evidence.estimate - evidence.pivot_error * evidence.pivot(p) for p in (1 - tail, tail)
    ]
    is_finite, why = np.isfinite(ends[1] - ends[0]), "too many resamples have a standard error of 0"
    return evidence.only_if(is_finite, ends[0], why), evidence.only_if(is_finite, ends[1], why)


def _studentized_errors(evidence: IntervalInputs, tail: float) -> Ends:
    low, high = (quantile_error(evidence.pivots.ordered, p) for p in (1 - tail, tail))
    return evidence.pivot_error * low, evidence.pivot_error * high


METHODS = {
    "percentile": IntervalMethod("percentile", _percentile, _percentile_errors),
    "basic": IntervalMethod("basic", _basic, _basic_errors),
    "normal": IntervalMethod("normal", _normal, _normal_errors),
    "bca": IntervalMethod("BCa", _bca, _bca_errors),
    "studentized": IntervalMethod(
        "studentized", _studentized, _studentized_errors, needs_pivots=True
    ),
}
