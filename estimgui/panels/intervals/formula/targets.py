"""What can be estimated: each target's intervals, and the steps that lead to the first of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from estimgui.stats.inference.critical_values import critical_t, critical_z
from estimgui.stats.inference.proportion_intervals import (
    PROPORTION_INTERVALS,
    Bounds,
    wilson_bounds,
)
from estimgui.stats.inference.textbook_intervals import (
    Summary,
    around,
    chi2_bounds,
    chi2_quantiles,
    difference_error,
    newcombe_bounds,
    welch_freedom,
)
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for

Groups = Sequence[Summary]


class WorkedStep(NamedTuple):
    label: str
    formula: str
    """With a `{}` for each of `numbers`."""
    numbers: Sequence[float]
    value: float


class TextbookMethod(NamedTuple):
    label: str
    bounds: Callable[[Groups, float], Bounds]


@dataclass(frozen=True)
class IntervalTarget:
    label: str
    name: str
    """As it stands inside a sentence."""
    estimate: Callable[[Groups], float]
    methods: dict[str, TextbookMethod]
    """The recommended one first."""
    steps: Callable[[Groups, float], list[WorkedStep]]
    two_groups: bool = False
    yes_no: bool = False


def written(step: WorkedStep, width: float) -> tuple[str, str, str]:
    """With enough digits to repeat the arithmetic for an interval of this width."""

    def number(value: float) -> str:
        return show(value, digits_for(value, width, 4))

    numbers = (f"({number(each)})" if each < 0 else number(each) for each in step.numbers)
    return step.label, step.formula.format(*numbers), number(step.value)


def _ends(centre: float, margin: float, formula: str, *numbers: float) -> list[WorkedStep]:
    return [
        WorkedStep("Margin of error", formula, numbers, margin),
        WorkedStep("Lower end", "{} − {}", (centre, margin), centre - margin),
        WorkedStep("Upper end", "{} + {}", (centre, margin), centre + margin),
    ]


def _mean_steps(groups: Groups, level: float) -> list[WorkedStep]:
    n, mean, variance = groups[0]
    error, t = math.sqrt(variance / n), critical_t(level, n - 1)
    return [
        WorkedStep("Sample mean", "x̄ = Σxᵢ / n = {} / {}", (mean * n, n), mean),
        WorkedStep("Standard error", "SE = s / √n = {} / √{}", (variance**0.5, n), error),
        WorkedStep("Critical value", "t, with degrees of freedom n − 1 = {}", (n - 1,), t),
        *_ends(mean, t * error, "t × SE = {} × {}", t, error),
    ]


def _variance_steps(groups: Groups, level: float) -> list[WorkedStep]:
    freedom, variance = groups[0].n - 1, groups[0].variance
    (low, high), squares = chi2_quantiles(level, freedom), freedom * variance
    critical = "The {} quantile of χ², with n − 1 = {}"
    return [
        WorkedStep(
            "Sample variance", "s² = Σ(xᵢ − x̄)² / (n − 1) = {} / {}", (squares, freedom), variance
        ),
        WorkedStep("Critical value a", critical, ((1 - level) / 2, freedom), low),
        WorkedStep("Critical value b", critical, ((1 + level) / 2, freedom), high),
        WorkedStep("Lower end", "(n − 1) s² / b = {} / {}", (squares, high), squares / high),
        WorkedStep("Upper end", "(n − 1) s² / a = {} / {}", (squares, low), squares / low),
    ]


def _proportion_steps(groups: Groups, level: float) -> list[WorkedStep]:
    (n, share, _), z = groups[0], critical_z(level)
    k = round(share * n)
    root, total = math.sqrt(k * (n - k) / n + z * z / 4), n + z * z
    centre = (k + z * z / 2) / total
    low, high = wilson_bounds(groups[0].successes, n, level)
    margin, lower, upper = _ends(
        centre, z * root / total, "z r / (n + z²) = {} / {}", z * root, total
    )
    return [
        WorkedStep("Sample proportion", "k / n = {} / {}", (k, n), share),
        WorkedStep("Critical value", "z, the {} quantile of the normal", ((1 + level) / 2,), z),
        WorkedStep("Centre", "(k + z²/2) / (n + z²) = {} / {}", (k + z * z / 2, total), centre),
        WorkedStep(
            "Square root r", "√(k(n − k)/n + z²/4) = √({} + {})", (k * (n - k) / n, z * z / 4), root
        ),
        margin,
        lower._replace(value=float(low)),
        upper._replace(value=float(high)),
    ]


def _difference(groups: Groups) -> float:
    return groups[0].mean - groups[1].mean


def _welch_steps(groups: Groups, level: float) -> list[WorkedStep]:
    error, freedom = difference_error(*groups), welch_freedom(*groups)
    t, (first, second) = critical_t(level, freedom), groups
    parts = first.variance, first.n, second.variance, second.n
    return [
        WorkedStep(
            "Difference", "x̄₁ − x̄₂ = {} − {}", (first.mean, second.mean), _difference(groups)
        ),
        WorkedStep("Standard error", "SE = √(s₁²/n₁ + s₂²/n₂) = √({}/{} + {}/{})", parts, error),
        WorkedStep("Critical value", "t, with Welch's degrees of freedom = {}", (freedom,), t),
        *_ends(_difference(groups), t * error, "t × SE = {} × {}", t, error),
    ]


def _newcombe_steps(groups: Groups, level: float) -> list[WorkedStep]:
    steps, difference = [], _difference(groups)
    for place, group in enumerate(groups, 1):
        low, high = map(float, wilson_bounds(group.successes, group.n, level))
        share = group.mean
        steps += [
            WorkedStep(
                f"Distance down, group {place}",
                "To its lower Wilson end: {} − {}",
                (share, low),
                share - low,
            ),
            WorkedStep(
                f"Distance up, group {place}",
                "To its upper Wilson end: {} − {}",
                (high, share),
                high - share,
            ),
        ]
    down1, up1, down2, up2 = (step.value for step in steps)
    low, high = map(float, newcombe_bounds(groups[0], groups[1], level))
    counts = [number for group in groups for number in (round(group.mean * group.n), group.n)]
    return [
        WorkedStep("Difference", "k₁/n₁ − k₂/n₂ = {}/{} − {}/{}", counts, difference),
        *steps,
        WorkedStep("Lower end", "{} − √({}² + {}²)", (difference, down1, up2), low),
        WorkedStep("Upper end", "{} + √({}² + {}²)", (difference, up1, down2), high),
    ]


def _t_bounds(groups: Groups, level: float) -> Bounds:
    n, mean, variance = groups[0]
    return around(mean, critical_t(level, n - 1) * math.sqrt(variance / n))


def _z_bounds(groups: Groups, level: float) -> Bounds:
    return around(groups[0].mean, critical_z(level) * math.sqrt(groups[0].variance_of_mean))


def _welch_bounds(groups: Groups, level: float) -> Bounds:
    margin = critical_t(level, welch_freedom(*groups)) * difference_error(*groups)
    return around(_difference(groups), margin)


def _wald_difference_bounds(groups: Groups, level: float) -> Bounds:
    error = math.sqrt(sum(group.mean * (1 - group.mean) / group.n for group in groups))
    low, high = around(_difference(groups), critical_z(level) * error)
    return low.clip(-1, 1), high.clip(-1, 1)


def _from_count(key: str) -> TextbookMethod:
    label, bounds = PROPORTION_INTERVALS[key]
    return TextbookMethod(
        label, lambda groups, level: bounds(groups[0].successes, groups[0].n, level)
    )


TARGETS = {
    "mean": IntervalTarget(
        "A mean",
        "population mean",
        lambda groups: groups[0].mean,
        {"t": TextbookMethod("t", _t_bounds), "z": TextbookMethod("z", _z_bounds)},
        _mean_steps,
    ),
    "variance": IntervalTarget(
        "A variance",
        "population variance",
        lambda groups: groups[0].variance,
        {"chi2": TextbookMethod("χ²", lambda g, level: chi2_bounds(g[0].variance, g[0].n, level))},
        _variance_steps,
    ),
    "proportion": IntervalTarget(
        "A proportion",
        "population proportion",
        lambda groups: groups[0].mean,
        {key: _from_count(key) for key in ("wilson", *PROPORTION_INTERVALS)},
        _proportion_steps,
        yes_no=True,
    ),
    "mean_difference": IntervalTarget(
        "A difference of means",
        "difference of the population means",
        _difference,
        {"t": TextbookMethod("Welch t", _welch_bounds)},
        _welch_steps,
        two_groups=True,
    ),
    "proportion_difference": IntervalTarget(
        "A difference of proportions",
        "difference of the population proportions",
        _difference,
        {
            "newcombe": TextbookMethod(
                "Newcombe", lambda g, level: newcombe_bounds(g[0], g[1], level)
            ),
            "wald": TextbookMethod("Wald", _wald_difference_bounds),
        },
        _newcombe_steps,
        two_groups=True,
        yes_no=True,
    ),
}
