"""The percentile interval as the resamples grow, and as the sample grows."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import (
    BootstrapSummary,
    KnownPopulationResult,
    run_bootstrap,
)
from estimgui.panels.bootstrap.common.compute.samples import (
    KnownPopulation,
    drawn,
    known,
    no_truth,
    run_key,
    selection_bias,
    short_run,
    shown_sample,
)
from estimgui.panels.bootstrap.common.settings import (
    KnownPopulationSettings,
    resamples_setting,
    size_setting,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.progress import report
from estimgui.stats.resampling.interval_inputs import IntervalInputs, NoInterval
from estimgui.stats.resampling.intervals import METHODS, Ends
from estimgui.stats.resampling.replicates import Replicates
from estimgui.text.messages import Notice

GROWTH = (1, 4, 16)
_RESAMPLES_OF_MORE_DATA = 500
_FIRST_COUNT = 20


class MoreSettings(KnownPopulationSettings):
    n = size_setting(20, (5, 50))
    resamples = resamples_setting(2000, (40, 20_000))


def _percentile(replicates: Replicates, level: float) -> Ends:
    try:
        return METHODS["percentile"].interval(IntervalInputs(replicates, math.nan), level)
    except NoInterval:
        return math.nan, math.nan


@dataclass(frozen=True)
class IntervalSeries:
    sizes: Floats
    estimates: Floats
    ends: Floats

    @classmethod
    def of(cls, sizes: list[int], steps: list[Replicates], level: float) -> "IntervalSeries":
        ends = [_percentile(step, level) for step in steps]
        estimates = [step.estimate for step in steps]
        return cls(np.array(sizes, dtype=float), np.array(estimates), np.array(ends))

    @property
    def widths(self) -> Floats:
        return self.ends[:, 1] - self.ends[:, 0]


@dataclass(frozen=True)
class MoreResult(KnownPopulationResult):
    by_resamples: IntervalSeries
    by_size: IntervalSeries
    selection_bias: float
    follows_square_root_rule: bool


_grown: Memo[list[Replicates]] = Memo(1)
_prefixes: Memo[list[Replicates]] = Memo(1)


def _grow(settings: MoreSettings, source: KnownPopulation, sizes: list[int]) -> list[Replicates]:
    largest = drawn(settings, source, sizes[-1]).columns
    found = []
    for n in sizes:
        run = short_run(settings, [column[:n] for column in largest], n, _RESAMPLES_OF_MORE_DATA)
        values = run.values(_RESAMPLES_OF_MORE_DATA, lambda *_: report(0))
        found.append(Replicates(values, run.bootstrap.estimate))
    return found


def _checkpoints(resamples: int) -> list[int]:
    """The same ones whatever the total, so that more resamples only lengthen the curve."""
    counts = (round(_FIRST_COUNT * 10 ** (step / 6)) for step in range(30))
    return [*(count for count in counts if count < resamples), resamples]


def compute(settings: MoreSettings, sample: Sample) -> Result:
    source = known(settings, sample)
    truth = source.population.truth(settings.chosen, settings.options)
    data = shown_sample(settings, source)
    sizes = [settings.n * factor for factor in GROWTH]
    grown = _grown.get((data, run_key(settings)), lambda: _grow(settings, source, sizes[1:]))

    def finish(found: BootstrapSummary) -> Result:
        counts = _checkpoints(len(found.values))
        steps = _prefixes.get(
            (data, run_key(settings), len(counts)),
            lambda: [Replicates(found.values[:count], found.estimate) for count in counts[:-1]],
        )
        by_resamples = IntervalSeries.of(counts, [*steps, found.replicates], settings.level)
        by_size = IntervalSeries.of(sizes, [found.replicates, *grown], settings.level)
        quantities = found.quantities() | {
            "truth": truth,
            "resample_counts": counts,
            "width_by_resamples": by_resamples.widths,
            "sample_sizes": sizes,
            "width_by_sample_size": by_size.widths,
        }
        notices = [*source.notices, *found.notices([])]
        if math.isnan(truth):
            notices.append(Notice("no_truth", no_truth(settings)))
        return MoreResult(
            found,
            source,
            truth,
            by_resamples,
            by_size,
            selection_bias(settings, source),
            math.isfinite(source.population.exact_error(settings.chosen, settings.n)),
            quantities=quantities,
            notices=notices,
        )

    return run_bootstrap(settings, data, False, finish)


VIEW = View(
    "more",
    "Resamples or data",
    "What makes the interval narrower: more resamples or more data?",
    MoreSettings,
    compute,
    [
        Preset("more_data", "More data make it narrower"),
        Preset("many_resamples", "100,000 resamples", {"resamples": 100_000}),
        Preset("more_biased_data", "More biased data", {"missed": 0.3}),
    ],
)
