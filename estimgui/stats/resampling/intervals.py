"""Five ways to turn replicates into a confidence interval, with the Monte Carlo error of each."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.stats.monte_carlo import quantile_error
from estimgui.stats.resampling.interval_inputs import (
    Each,
    IntervalInputs,
    ManyIntervalInputs,
    NoInterval,
)

Ends = tuple[float, float]

_NORMAL = NormalDist()


@dataclass(frozen=True)
class IntervalMethod:
    """Both functions take the share left in each tail. `errors` is for ends that exist."""

    label: str
    _ends: Callable[[IntervalInputs | ManyIntervalInputs, float], tuple[Each, Each]]
    _errors: Callable[[IntervalInputs, float], Ends]
    needs_pivots: bool = False

    def interval(self, inputs: IntervalInputs, level: float) -> Ends:
        if inputs.replicates.count < 2:
            raise NoInterval("it takes at least two replicates")
        return self._ends(inputs, (1 - level) / 2)

    def intervals(self, study: ManyIntervalInputs, level: float) -> Floats:
        """A row for each bootstrap; NaN where it has no interval."""
        with np.errstate(invalid="ignore"):
            return np.column_stack(self._ends(study, (1 - level) / 2))

    def errors(self, inputs: IntervalInputs, level: float) -> Ends:
        """How far each end would move with other resamples of the same data, as an SD."""
        return self._errors(inputs, (1 - level) / 2)


def _percentile(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    return inputs.quantile(tail), inputs.quantile(1 - tail)


def _percentile_errors(inputs: IntervalInputs, tail: float) -> Ends:
    ordered = inputs.replicates.ordered
    return quantile_error(ordered, tail), quantile_error(ordered, 1 - tail)


def _basic(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    low, high = _percentile(inputs, tail)
    return 2 * inputs.estimate - high, 2 * inputs.estimate - low


def _basic_errors(inputs: IntervalInputs, tail: float) -> Ends:
    return _percentile_errors(inputs, tail)[::-1]


def _normal(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    reach = -_NORMAL.inv_cdf(tail) * inputs.standard_error
    return inputs.estimate - reach, inputs.estimate + reach


def _normal_errors(inputs: IntervalInputs, tail: float) -> Ends:
    error = -_NORMAL.inv_cdf(tail) * inputs.replicates.standard_error_error
    return error, error


def bca_shares(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    """The quantiles that BCa reads in place of `tail` and 1 − `tail`."""
    below: Each = inputs.share_below
    skew: Each = inputs.acceleration
    skew = inputs.only_if(~np.isnan(skew), skew, "the jackknife gives no acceleration (0/0)")
    is_inside = (below > 0) & (below < 1)
    below = inputs.only_if(is_inside, below, "every replicate lies on one side of the estimate")
    bias: Each = special.ndtri(below)
    z = _NORMAL.inv_cdf(tail)
    low, high = (1 - skew * (bias + end) for end in (z, -z))
    is_monotone = (low > 0) & (high > 0)
    bias = inputs.only_if(is_monotone, bias, "the acceleration is too large for this level")
    return special.ndtr(bias + (bias + z) / low), special.ndtr(bias + (bias - z) / high)


def _bca(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    low, high = bca_shares(inputs, tail)
    return inputs.quantile(low), inputs.quantile(high)


def _bca_errors(inputs: IntervalInputs, tail: float) -> Ends:
    below = inputs.share_below
    bias, z = _NORMAL.inv_cdf(below), _NORMAL.inv_cdf(tail)

    def error(end: float, share: float) -> float:
        # The bias correction is simulated too; `gain` is how far it moves the quantile read.
        stretch = 1 / (1 - inputs.acceleration * (bias + end))
        gain = _NORMAL.pdf(bias + (bias + end) * stretch) * (1 + stretch**2) / _NORMAL.pdf(bias)
        together = min(below, share) - below * share
        variance = share * (1 - share) + gain**2 * below * (1 - below) - 2 * gain * together
        return quantile_error(inputs.replicates.ordered, share, max(0.0, variance))

    low, high = map(float, bca_shares(inputs, tail))
    return error(z, low), error(-z, high)


def _studentized(inputs: IntervalInputs | ManyIntervalInputs, tail: float) -> tuple[Each, Each]:
    ends: list[Each] = [
        inputs.estimate - inputs.pivot_error * inputs.pivot(p) for p in (1 - tail, tail)
    ]
    is_finite, why = np.isfinite(ends[1] - ends[0]), "too many resamples have a standard error of 0"
    return inputs.only_if(is_finite, ends[0], why), inputs.only_if(is_finite, ends[1], why)


def _studentized_errors(inputs: IntervalInputs, tail: float) -> Ends:
    low, high = (quantile_error(inputs.pivots.ordered, p) for p in (1 - tail, tail))
    return inputs.pivot_error * low, inputs.pivot_error * high


METHODS = {
    "percentile": IntervalMethod("percentile", _percentile, _percentile_errors),
    "basic": IntervalMethod("basic", _basic, _basic_errors),
    "normal": IntervalMethod("normal", _normal, _normal_errors),
    "bca": IntervalMethod("BCa", _bca, _bca_errors),
    "studentized": IntervalMethod(
        "studentized", _studentized, _studentized_errors, needs_pivots=True
    ),
}
