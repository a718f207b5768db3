from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import require_usable_spread
from estimgui.model.common.simulation import level_setting, sample_size_setting
from estimgui.model.fields import AutoNumber, Choice, Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ORIGIN,
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    typed_columns,
)
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import group_rows
from estimgui.panels.intervals.common.settings import group_settings
from estimgui.panels.intervals.formula.targets import TARGETS, Groups, IntervalTarget
from estimgui.stats.arrays import Floats, Ints, Span
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.suitability import is_yes_no
from estimgui.stats.inference.textbook_intervals import Summary, needed_size
from estimgui.text.messages import InputError, Notice

OUT_OF_REACH = Notice(
    "margin_out_of_reach", "This margin needs over a billion observations; choose a larger margin."
)
_SOURCES = {"totals": "Totals", "typed": "Typed", "example": "Example", "table": "My data"}


def _suits(settings: "FormulaSettings", values: Floats) -> bool:
    return is_yes_no(values) == TARGETS[settings.target].yes_no


def _total(yes_no: bool | None, second: bool = False) -> Callable[["FormulaSettings"], bool]:
    """When a total is asked for: `yes_no` is the kind of data that it describes, if only one."""
    return lambda s: (
        s.source == "totals"
        and yes_no in (None, TARGETS[s.target].yes_no)
        and (TARGETS[s.target].two_groups or not second)
    )


def _totals(suffix: str, size: str, mean: float) -> tuple[Integer, Integer, Number, Number]:
    second = bool(suffix)
    return (
        sample_size_setting(
            25,
            Scale((2, 2000), (2, 10**8), log=True),
            f"Sample size n{suffix}",
            when=_total(None, second),
        ),
        Integer(
            lambda s: round(mean / 100 * getattr(s, size)),
            f"Successes k{suffix}",
            "How many of the observations are 1.",
            lambda s: Scale((0, getattr(s, size))),
            when=_total(True, second),
        ),
        Number(
            mean,
            f"Sample mean x̄{suffix}",
            "The mean of the observations.",
            Scale((0, 100), (-1e9, 1e9)),
            when=_total(False, second),
        ),
        Number(
            10,
            f"Sample SD s{suffix}",
            "The standard deviation of the observations, with divisor n − 1.",
            Scale((0.1, 100), (1e-6, 1e9), log=True),
            when=_total(False, second),
        ),
    )


class FormulaSettings(DataSettings):
    model_rule = ModelRule("target", "x", _suits, measurements="mean", yes_no="proportion")
    source = Choice("typed", "Data", "Where the numbers come from.", _SOURCES)
    example = example_choice("mice")
    typed = typed_columns(
        {
            "minutes": [18, 22, 25, 27, 31, 33, 14, 17, 20, 21, 24, 26],
            "late": [0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 0],
            "travel": ["bus"] * 6 + ["bicycle"] * 6,
        }
    )
    target = Choice(
        "mean",
        "Estimate",
        "The quantity of the population that the interval is for.",
        {key: target.label for key, target in TARGETS.items()},
    )
    x = ColumnChoice(
        "",
        "Values",
        "The column that holds the observations. For a proportion it holds 0 and 1, or yes and no.",
        prefer=_suits,
    )
    group, first, second = group_settings(lambda s: TARGETS[s.target].two_groups)
    n, successes, mean, sd = _totals("", "n", 60)
    second_n, second_successes, second_mean, second_sd = _totals("₂", "second_n", 52)
    level = level_setting(more=_total(None, second=True))
    margin = AutoNumber(
        None,
        "Wanted margin",
        "Half the width that you want the interval to have.",
        Scale((0.01, 10), (1e-110, 1e110), log=True),
        follows=("target", *ORIGIN),
        more=_total(None, second=True),
    )

    def uses_data(self) -> bool:
        return self.source != "totals"


@dataclass(frozen=True)
class FormulaResult(Result):
    target: IntervalTarget
    groups: Groups
    rows: tuple[Ints, ...]
    """Where each group stands in the sample; empty for totals."""
    estimate: float
    intervals: dict[str, Span]
    margin_at: Callable[[int], float]
    wanted: float
    needed: int | None

    @property
    def method(self) -> str:
        return next(iter(self.intervals))


def _from_totals(s: FormulaSettings, target: IntervalTarget) -> Groups:
    if target.yes_no:
        counts = (s.n, s.successes), (s.second_n, s.second_successes)
        groups = [Summary(n, k / n, k * (n - k) / n / (n - 1)) for n, k in counts]
    else:
        groups = [Summary(s.n, s.mean, s.sd**2), Summary(s.second_n, s.second_mean, s.second_sd**2)]
    return groups[: 1 + target.two_groups]


def _rows(settings: FormulaSettings, sample: Sample, target: IntervalTarget) -> tuple[Ints, ...]:
    fewest = 1 if target.yes_no else 2
    if len(sample) < fewest:
        raise InputError(f"There are too few values; this interval needs {fewest} or more.")
    rows = group_rows(settings, sample, fewest) if target.two_groups else (np.arange(len(sample)),)
    used = np.concatenate(rows)
    require_usable_spread(values := sample["x"][used])
    if target.yes_no and len(wrong := used[~FAMILIES["bernoulli"].allows(values)]):
        raise InputError(
            f"Row {sample.rows[wrong[0]] + 1:,} holds {sample['x'][wrong[0]]:.15g}, but a "
            "proportion needs 0 or 1; choose another column or estimate a mean."
        )
    return rows


def compute(settings: FormulaSettings, sample: Sample) -> FormulaResult:
    target, level = TARGETS[settings.target], settings.level
    rows = _rows(settings, sample, target) if settings.uses_data() else ()
    groups = [Summary.of(sample["x"][each]) for each in rows] or _from_totals(settings, target)
    if not (target.yes_no or any(group.variance for group in groups)):
        raise InputError("The values do not vary, so they give no interval; add a different value.")
    intervals = {}
    for key, method in target.methods.items():
        low, high = method.bounds(groups, level)
        intervals[key] = float(low), float(high)
    best = next(iter(target.methods.values()))

    def margin_of(summaries: Groups) -> float:
        # A mean far from 0 would round the width of its interval.
        centred = [each if target.yes_no else each._replace(mean=0.0) for each in summaries]
        low, high = best.bounds(centred, level)
        return float(high - low) / 2

    def margin_at(n: int) -> float:
        return margin_of([group._replace(n=n) for group in groups])

    margin, estimate = margin_of(groups), target.estimate(groups)
    wanted = settings.margin or float(f"{margin / 2:.1g}")
    needed = needed_size(margin_at, wanted)
    quantities = {
        "n": sum(group.n for group in groups),
        "estimate": estimate,
        **{f"{key}_interval": ends for key, ends in intervals.items()},
        "margin_of_error": margin,
        "wanted_margin": wanted,
        "needed_n": needed,
    }
    parts = target, groups, rows, estimate, intervals, margin_at, wanted, needed
    return FormulaResult(*parts, quantities=quantities, notices=[] if needed else [OUT_OF_REACH])


_COUNTS = {"source": "totals", "target": "proportion"}
PRESETS = [
    Preset("a_mean", "The mean travel time"),
    Preset("a_variance", "The variance of the travel time", {"target": "variance"}),
    Preset(
        "a_poll", "A poll: 520 of 1,000", _COUNTS | {"n": 1000, "successes": 520, "margin": 0.02}
    ),
    Preset("no_successes", "No successes: the Wald interval fails", _COUNTS | {"successes": 0}),
    Preset("two_means", "Two groups of mice", {"source": "example", "target": "mean_difference"}),
    Preset("two_proportions", "Two proportions", _COUNTS | {"target": "proportion_difference"}),
]
VIEW = View(
    "formula",
    "Confidence intervals",
    "How is a confidence interval worked out?",
    FormulaSettings,
    compute,
    PRESETS,
)
