"""One bootstrap's numbers and notices, which every view starts from."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import TOO_FEW_RESAMPLES
from estimgui.model.view import Result
from estimgui.panels.bootstrap.common.compute.samples import KnownPopulation, ObservedData, run_of
from estimgui.panels.bootstrap.common.settings import BootstrapSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.inference.coverage import side_missed
from estimgui.stats.monte_carlo import FEW_REPEATS, sd_error
from estimgui.stats.progress import report
from estimgui.stats.resampling.incremental import IncrementalBootstrap
from estimgui.stats.resampling.interval_inputs import NO_PIVOTS, IntervalInputs, NoInterval
from estimgui.stats.resampling.intervals import METHODS, Ends, bca_shares
from estimgui.stats.resampling.replicates import Replicates
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count, percent

_FEWEST_IN_TAIL = 5
_SMALL_SAMPLE = 10
_LARGEST_NESTED = 200_000


@dataclass(frozen=True)
class BootstrapInterval:
    method: str
    ends: Ends
    errors: Ends

    @property
    def label(self) -> str:
        return METHODS[self.method].label

    @property
    def width(self) -> float:
        return self.ends[1] - self.ends[0]

    def holds(self, value: float) -> bool:
        return not side_missed(
            np.array(self.ends[:1]), np.array(self.ends[1:]), value, rounded=True
        )[0]


@dataclass(frozen=True, eq=False)
class BootstrapSummary:
    settings: BootstrapSettings
    data: ObservedData
    run: IncrementalBootstrap
    values: Floats
    """The replicates in the order of drawing."""
    inputs: IntervalInputs
    intervals: dict[str, BootstrapInterval | str]
    """By method: the interval, or why there is none."""

    @property
    def replicates(self) -> Replicates:
        return self.inputs.replicates

    @property
    def estimate(self) -> float:
        return self.run.bootstrap.estimate

    @property
    def standard_error_error(self) -> float:
        """A few replicates often lie close together by chance, which must not make it small."""
        error, repeats = self.replicates.standard_error_error, self.replicates.count
        if not (error > 0 and repeats < FEW_REPEATS and self.settings.chosen.is_average):
            return error
        return sd_error(error, self.run.bootstrap.ideal_error, repeats)

    def interval(self, method: str) -> BootstrapInterval | None:
        found = self.intervals.get(method)
        return found if isinstance(found, BootstrapInterval) else None

    def best(self, method: str) -> BootstrapInterval | None:
        """The method's interval; failing that, the percentile interval under its own name."""
        return self.interval(method) or self.interval("percentile")

    def quantities(self) -> dict[str, object]:
        replicates = self.replicates
        found: dict[str, object] = {
            "estimate": self.estimate,
            "standard_error": replicates.standard_error,
            "standard_error_mc_error": self.standard_error_error,
            "bias": replicates.bias,
            "bias_mc_error": replicates.bias_error,
            "share_at_estimate": replicates.share_at_estimate,
            "undefined_resamples": replicates.undefined,
        }
        if self.settings.chosen.formula:
            found["formula_standard_error"] = self.run.bootstrap.formula_error
        if self.settings.chosen.is_average:
            found["ideal_standard_error"] = self.run.bootstrap.ideal_error
        for method in self.intervals:
            interval = self.interval(method)
            found[f"{method}_interval"] = interval and interval.ends
            found[f"{method}_mc_error"] = interval and interval.errors
        return found

    def notices(self, shown: Iterable[str]) -> list[Notice]:
        """What to beware of, the gravest first; `shown` names the methods in sight."""
        statistic, replicates, found = self.settings.chosen, self.replicates, []
        if self.settings.is_unpaired:
            text = "Resampling x and y separately removes any relation between them."
            found.append(Notice("unpaired", text))
        if replicates.undefined:
            text = f"Left out {count(replicates.undefined, 'resample')} where "
            found.append(Notice("undefined_resamples", f"{text}{statistic.undefined_when}."))
        if replicates.count < 2:
            text = "A standard error or an interval needs at least two replicates."
            return [*found, Notice("one_replicate", text)]
        if statistic.extreme:
            text = (
                f"No resample can exceed the {statistic.label} of the sample, and "
                f"{percent(replicates.share_at_estimate)} of the resamples equal it."
            )
            found.append(Notice("extreme", text))
        elif replicates.standard_error == 0:
            text = "Every replicate is the same. That does not prove that the estimate is exact."
            found.append(Notice("no_spread", text))
        for method, why in self.intervals.items():
            if isinstance(why, str):
                text = f"There is no {METHODS[method].label} interval: {why}."
                found.append(Notice(f"no_{method}", text))
        if statistic.formula and math.isnan(self.run.bootstrap.formula_error):
            text = f"The formula {statistic.formula.text} needs a larger sample."
            found.append(Notice("no_formula", text))
        cautions = self._cautions(shown)
        errors = [e for each in map(self.interval, self.intervals) if each for e in each.errors]
        if any(map(math.isnan, [replicates.standard_error_error, *errors])):
            cautions.append(TOO_FEW_RESAMPLES)
        return found + cautions

    def _cautions(self, shown: Iterable[str]) -> list[Notice]:
        found = []
        if (n := min(map(len, self.data.columns))) < _SMALL_SAMPLE:
            text = f"With a sample of only {n} values, a bootstrap interval can be unreliable."
            found.append(Notice("small_sample", text))
        tail = (1 - self.settings.level) / 2
        below = above = tail
        if "bca" in shown and self.interval("bca"):
            low, high = bca_shares(self.inputs, tail)
            below, above = min(tail, low), min(tail, 1 - high)
        # Replicates that tie at an end, as they do for a maximum, all hold that end in place.
        ordered = self.replicates.ordered
        lowest = ordered.searchsorted(ordered[:1], "right").sum()
        highest = len(ordered) - ordered.searchsorted(ordered[-1:]).sum()
        fewest = min(max(below * len(ordered), lowest), max(above * len(ordered), highest))
        if fewest < _FEWEST_IN_TAIL:
            text = "An end of an interval depends on very few replicates. Draw more resamples."
            found.append(Notice("few_resamples", text))
        return found


@dataclass(frozen=True)
class BootstrapResult(Result):
    found: BootstrapSummary


@dataclass(frozen=True)
class KnownPopulationResult(BootstrapResult):
    source: KnownPopulation
    truth: float

    def drawn_sample(self) -> Table:
        return self.found.data.table()


def methods_for(studentize: bool) -> list[str]:
    return [key for key, method in METHODS.items() if studentize or not method.needs_pivots]


def _interval_of(inputs: IntervalInputs, method: str, level: float) -> BootstrapInterval | str:
    try:
        ends = METHODS[method].interval(inputs, level)
    except NoInterval as why:
        return str(why)
    return BootstrapInterval(method, ends, METHODS[method].errors(inputs, level))


def run_bootstrap(
    settings: BootstrapSettings,
    data: ObservedData,
    studentize: bool,
    finish: Callable[[BootstrapSummary], Result],
) -> Result:
    """Resample, showing `finish` of the replicates so far while a long run goes on."""
    run, statistic = run_of(settings, data), settings.chosen
    if math.isnan(run.bootstrap.estimate):
        raise InputError(
            f"The {statistic.label} of this sample is undefined, because "
            f"{statistic.undefined_when}; choose other data or another statistic."
        )
    if studentize and not statistic.is_average and sum(map(len, data.columns)) > _LARGEST_NESTED:
        raise InputError(
            f"Studentizing the {statistic.label} resamples every resample, which is limited to "
            f"{_LARGEST_NESTED:,} values; choose another interval."
        )

    def result(resamples: int, inputs: IntervalInputs) -> Result:
        methods = methods_for(inputs.pivots is not NO_PIVOTS)
        intervals = {method: _interval_of(inputs, method, settings.level) for method in methods}
        return finish(
            BootstrapSummary(settings, data, run, run.values(resamples), inputs, intervals)
        )

    def watch(share: float, ready: int) -> None:
        report(share, lambda: result(ready, run.interval_inputs(ready)))

    return result(settings.resamples, run.interval_inputs(settings.resamples, studentize, watch))
