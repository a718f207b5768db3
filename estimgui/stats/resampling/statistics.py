"""The statistics that can be resampled: one definition each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.samples import Samples, Summaries

DataShape = Literal["one", "pairs", "groups"]


@dataclass(frozen=True)
class StatisticOptions:
    """The numbers that some statistics take."""

    trim: float = 0.2
    quantile: float = 0.9
    lower_quantile: float = 0.1


@dataclass(frozen=True)
class StandardErrorFormula:
    """A textbook standard error. One that `assumes` nothing is used to studentize."""

    text: str
    value: Callable[[Sequence[Samples], StatisticOptions], Floats]
    assumes: str = ""


@dataclass(frozen=True)
class Statistic:
    """`value` takes x, or x and y, or the two groups, and gives NaN where it is undefined."""

    label: str
    value: Callable[[Sequence[Summaries], StatisticOptions], Floats]
    layout: DataShape = "one"
    formula: StandardErrorFormula | None = None
    option_keys: tuple[str, ...] = ()
    undefined_when: str = ""
    bounds: tuple[float, float] = (-math.inf, math.inf)
    binary: bool = False  # of values that are 0 or 1
    location: bool = False  # it has a place on the data's own axis
    by_rank: bool = False  # it reads only a few quantiles
    extreme: bool = False  # no resample can exceed the estimate
    divides_by: Literal["quantile", "spread"] | None = None  # a divisor that can make it unbounded
    each_group: "Statistic | None" = None  # what a difference is the difference of

    @property
    def is_average(self) -> bool:
        """A mean or a difference of means, whose standard error is known for any population."""
        return self.formula is not None and not self.formula.assumes


def _ratio(top: Floats, bottom: Floats) -> Floats:
    with np.errstate(all="ignore"):
        ratio = top / bottom
    return np.where(np.abs(ratio) < 1e150, ratio, np.nan)


def _quantile_ratio(columns: Sequence[Summaries], options: StatisticOptions) -> Floats:
    (x,) = columns
    return _ratio(x.quantile(options.quantile), x.quantile(options.lower_quantile))


def _correlation(columns: Sequence[Summaries], _: StatisticOptions) -> Floats:
    x, y = columns
    return _ratio(x.scatter(y), np.sqrt(x.scatter(x) * y.scatter(y))).clip(-1, 1)


def _slope(columns: Sequence[Summaries], _: StatisticOptions) -> Floats:
    x, y = columns
    return _ratio(x.scatter(y), x.scatter(x))


def _mean_error(columns: Sequence[Samples], _: StatisticOptions) -> Floats:
    return np.sqrt(sum([x.variance() / x.size for x in columns]))


def plug_in_error(columns: Sequence[Samples], _: StatisticOptions) -> Floats:
    """Of a mean or a difference of means, with divisor n."""
    return np.sqrt(sum([x.scatter(x) / x.size**2 for x in columns]))


def _sd_error(columns: Sequence[Samples], _: StatisticOptions) -> Floats:
    (x,) = columns
    return np.sqrt(x.variance() / (2 * (x.size - 1)))


def _correlation_error(columns: Sequence[Samples], options: StatisticOptions) -> Floats:
    spare = columns[0].size - 3
    unexplained = 1 - _correlation(columns, options) ** 2
    return np.where(unexplained < 2e-15, 0, unexplained) / (
        math.sqrt(spare) if spare > 0 else math.nan
    )


def _slope_error(columns: Sequence[Samples], options: StatisticOptions) -> Floats:
    x, y = columns
    residual = np.maximum(0, y.scatter(y) - _slope(columns, options) * x.scatter(y))
    return np.sqrt(_ratio(residual, x.scatter(x) * (x.size - 2)))


def _difference(
    label: str, of: Statistic, formula: StandardErrorFormula | None = None
) -> Statistic:
    return Statistic(
        label,
        lambda groups, options: of.value(groups[:1], options) - of.value(groups[1:], options),
        "groups",
        formula,
        bounds=(of.bounds[0] - of.bounds[1], of.bounds[1] - of.bounds[0]),
        binary=of.binary,
        by_rank=of.by_rank,
        each_group=of,
    )


_MEAN = Statistic(
    "mean",
    lambda c, _: c[0].mean(),
    formula=StandardErrorFormula("s/√n", _mean_error),
    location=True,
)
_MEDIAN = Statistic("median", lambda c, _: c[0].quantile(0.5), location=True, by_rank=True)
_PROPORTION = Statistic(
    "proportion",
    _MEAN.value,
    formula=StandardErrorFormula("√(p(1 − p)/n)", plug_in_error),
    bounds=(0, 1),
    binary=True,
    location=True,
)

STATISTICS = {
    "mean": _MEAN,
    "median": _MEDIAN,
    "sd": Statistic(
        "standard deviation",
        lambda c, _: np.sqrt(c[0].variance()),
        formula=StandardErrorFormula("s/√(2(n − 1))", _sd_error, "normal data"),
        bounds=(0, math.inf),
    ),
    "proportion": _PROPORTION,
    "trimmed_mean": Statistic(
        "trimmed mean", lambda c, t: c[0].trimmed_mean(t.trim), option_keys=("trim",), location=True
    ),
    "quantile": Statistic(
        "quantile",
        lambda c, t: c[0].quantile(t.quantile),
        option_keys=("quantile",),
        location=True,
        by_rank=True,
    ),
    "quantile_ratio": Statistic(
        "ratio of quantiles",
        _quantile_ratio,
        option_keys=("quantile", "lower_quantile"),
        undefined_when="the quantile in the denominator is 0",
        divides_by="quantile",
        by_rank=True,
    ),
    "maximum": Statistic(
        "maximum", lambda c, _: c[0].quantile(1), location=True, by_rank=True, extreme=True
    ),
    "correlation": Statistic(
        "correlation",
        _correlation,
        "pairs",
        StandardErrorFormula("(1 − r²)/√(n − 3)", _correlation_error, "normal data"),
        undefined_when="x or y does not vary",
        bounds=(-1, 1),
    ),
    "slope": Statistic(
        "slope",
        _slope,
        "pairs",
        StandardErrorFormula("s/√Σ(x − x̄)²", _slope_error, "equal variance"),
        undefined_when="x does not vary",
        divides_by="spread",
    ),
    "mean_difference": _difference(
        "difference of means", _MEAN, StandardErrorFormula("√(s₁²/n₁ + s₂²/n₂)", _mean_error)
    ),
    "median_difference": _difference("difference of medians", _MEDIAN),
    "proportion_difference": _difference(
        "difference of proportions",
        _PROPORTION,
        StandardErrorFormula("√Σp(1 − p)/n", plug_in_error),
    ),
}
