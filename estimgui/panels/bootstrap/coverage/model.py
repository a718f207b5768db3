"""How often each method's interval holds the truth, over many samples."""

import math
from dataclasses import dataclass

from estimgui.model.common.simulation import level_setting, samples_setting
from estimgui.model.fields import Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import methods_for
from estimgui.panels.bootstrap.common.compute.samples import (
    KnownPopulation,
    known,
    no_truth,
    run_key,
    short_run,
)
from estimgui.panels.bootstrap.common.settings import (
    KnownPopulationSettings,
    method_setting,
    resamples_setting,
    size_setting,
    studentized_setting,
)
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.progress import report
from estimgui.stats.resampling.indices import block_rows
from estimgui.stats.resampling.interval_inputs import IntervalInputs, ManyIntervalInputs
from estimgui.stats.resampling.intervals import METHODS
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_USUAL_RESAMPLES = 1000
_QUICK_PICKS = 800_000
MOST_SAMPLES = 10_000
MOST_KEPT = 5_000_000  # replicates held, so that another level needs no resampling


class BootstrapCoverageSettings(KnownPopulationSettings):
    n = size_setting(10)
    resamples = resamples_setting(_USUAL_RESAMPLES, (100, 2000), most=5000)
    level = level_setting(more=True)
    # Sliders stay quick because they start the simulation again, with a few samples.
    samples = samples_setting(
        lambda s: min(10, max(2, _QUICK_PICKS // (s.n * s.resamples))),
        Scale((1, MOST_SAMPLES)),
        control=False,
        follows=(
            *("n", "resamples", "missed", "p", "second_p", "gap", "rho"),
            *("trim", "quantile", "lower_quantile"),
        ),
    )
    method = method_setting(more=False)
    studentized = studentized_setting()

    @property
    def studentize(self) -> bool:
        return self.studentized or METHODS[self.method].needs_pivots

    @property
    def most_samples(self) -> int:
        return min(MOST_SAMPLES, MOST_KEPT // self.resamples)

    def reseed_label(self) -> str | None:
        return "New samples"


@dataclass(frozen=True)
class BootstrapCoverageResult(Result):
    source: KnownPopulation
    truth: float
    tallies: dict[str, CoverageTally]


_bootstraps: Memo[dict[int, IntervalInputs]] = Memo(1)
_combined: Memo[ManyIntervalInputs] = Memo(1)


def _result(
    settings: BootstrapCoverageSettings,
    source: KnownPopulation,
    truth: float,
    bootstraps: ManyIntervalInputs,
) -> BootstrapCoverageResult:
    samples = len(bootstraps.estimate)
    tallies = {
        method: CoverageTally.of(
            METHODS[method].intervals(bootstraps, settings.level), truth, rounded=True
        )
        for method in methods_for(settings.studentize)
    }
    quantities: dict[str, object] = {
        "truth": truth,
        "confidence_level": settings.level,
        "sample_count": samples,
    }
    lacking = []
    for method, tally in tallies.items():
        quantities |= tally.quantities(f"{method}_")
        quantities[f"{method}_undefined"] = samples - tally.defined
        if tally.defined < samples:
            lacking.append(f"{samples - tally.defined:,} for {METHODS[method].label}")
    notices = list(source.notices)
    if lacking:
        text = f"Of {count(samples, 'sample')}, those with no interval count as not covered: "
        notices.append(Notice("no_interval", f"{text}{', '.join(lacking)}."))
    return BootstrapCoverageResult(source, truth, tallies, quantities=quantities, notices=notices)


def compute(settings: BootstrapCoverageSettings, sample: Sample) -> BootstrapCoverageResult:
    source, samples, n = known(settings, sample), settings.samples, settings.n
    truth = source.population.truth(settings.chosen, settings.options)
    if math.isnan(truth):
        raise InputError(f"{no_truth(settings)} Choose another population or statistic.")
    if samples > settings.most_samples:
        raise InputError(
            f"{samples:,} samples of {settings.resamples:,} resamples each are more than "
            f"{MOST_KEPT:,} in all; lower one of the two."
        )
    key = source, run_key(settings), n, settings.missed, settings.resamples, settings.studentize
    done = _bootstraps.get(key, dict)

    def so_far() -> BootstrapCoverageResult:
        return _result(settings, source, truth, ManyIntervalInputs(list(done.values())))

    def watch(share: float, _: int) -> None:
        report((len(done) + share) / samples, so_far if done else None)

    for start in range(len(done), samples, block_rows(n)):
        batch = range(start, min(samples, start + block_rows(n)))
        drawn = source.population.draw(settings.seed, batch, n, settings.missed)
        for index, *columns in zip(batch, *drawn, strict=True):
            run = short_run(settings, columns, index, _USUAL_RESAMPLES)
            done[index] = run.interval_inputs(settings.resamples, settings.studentize, watch)
    bootstraps = _combined.get(
        (key, samples), lambda: ManyIntervalInputs([done[i] for i in range(samples)])
    )
    return _result(settings, source, truth, bootstraps)


def _preset(id: str, label: str, **changes: object) -> Preset:
    return Preset(id, label, {"samples": 1000, **changes})


VIEW = View(
    "coverage",
    "Bootstrap coverage",
    "How often does the interval contain the true value?",
    BootstrapCoverageSettings,
    compute,
    [
        Preset("first_samples", "The first ten samples"),
        _preset("ten_normal", "n = 10, normal"),
        _preset("ten_skewed", "n = 10, skewed", family="exponential"),
        _preset(
            "studentize",
            "Studentizing helps",
            family="exponential",
            method="studentized",
            studentized=True,
        ),
        _preset("hundred", "n = 100, skewed", family="exponential", n=100),
        _preset("tiny_coverage", "Failure: only 3 values", n=3),
        _preset("maximum_coverage", "Failure: the maximum", statistic="maximum", family="uniform"),
        _preset("biased_coverage", "Failure: a biased sample", n=50, missed=0.3),
    ],
)
