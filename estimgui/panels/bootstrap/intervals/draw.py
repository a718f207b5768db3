"""Five intervals beneath the replicates that they come from."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import replicate_bins
from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapResult, BootstrapSummary
from estimgui.panels.bootstrap.intervals.findings import findings
from estimgui.panels.bootstrap.intervals.model import BootstrapIntervalSettings
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import SERIES, Axis, Bars, Chart, Mark, Rule, Segments, Text
from estimgui.scene.scene import Grid, Scene, headline, stack
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.sampling.histogram import Histogram
from estimgui.text.numbers import count, show
from estimgui.text.precision import level_name, plus_minus
from estimgui.text.sentences import capitalized

ROLES = dict(zip(METHODS, SERIES, strict=True))
_HISTOGRAM_HEIGHT = 4.0


def _chart(settings: BootstrapIntervalSettings, found: BootstrapSummary) -> Chart:
    bins = replicate_bins(found, settings.bins)
    histogram, floor = Histogram.of(found.replicates.ordered, bins), len(found.intervals) - 0.2
    tops = floor + _HISTOGRAM_HEIGHT * histogram.counts / max(1, histogram.counts.max())
    marks: list[Mark] = [Bars(histogram.edges[:-1], histogram.edges[1:], tops, floor, role="data")]
    whiskers = []
    for lane, method in enumerate(reversed(found.intervals)):
        if interval := found.interval(method):
            marks.append(
                Bars(*interval.ends, lane + 0.27, lane - 0.27, role=ROLES[method], answer=True)
            )
            whiskers += [
                (end, error, lane)
                for end, error in zip(interval.ends, interval.errors, strict=True)
            ]
        else:
            marks.append(Text(found.estimate, lane, "undefined", "right"))
    ends, errors, lanes = np.array(whiskers).reshape(-1, 3).T
    marks += [
        Rule(x=found.estimate, label="Estimate", answer=True),
        Segments(
            ends - 2 * errors,
            lanes,
            ends + 2 * errors,
            lanes,
            role="theory",
            line="solid",
            label="± 2 Monte Carlo errors",
            fit=False,
            answer=True,
        ),
    ]
    made = count(found.replicates.count, "replicate")
    names = [capitalized(METHODS[method].label) for method in reversed(found.intervals)]
    return Chart(
        "intervals",
        f"{level_name(settings.level)} intervals from {made}{off_chart(histogram.beyond)}",
        Axis(wording.quantity_of(found), include=bins.frame),
        Axis("", (-0.7, floor + _HISTOGRAM_HEIGHT + 0.2), categories=names),
        marks,
    )


def _table(found: BootstrapSummary) -> Grid:
    scale, columns = found.replicates.standard_error, []
    for method in found.intervals:
        cells = ["undefined"] * 2
        if interval := found.interval(method):
            cells = [
                f"{wording.near(end, scale)} {plus_minus(error)}".rstrip()
                for end, error in zip(interval.ends, interval.errors, strict=True)
            ]
        columns.append(cells)
    header = ["End", *(capitalized(METHODS[method].label) for method in found.intervals)]
    rows = list(zip(("Lower", "Upper"), *columns, strict=True))
    return Grid(
        "ends", "The ends, ± Monte Carlo error", header, rows, answers=range(1, len(header))
    )


def draw(settings: BootstrapIntervalSettings, sample: Sample, result: BootstrapResult) -> Scene:
    found, replicates = result.found, result.found.replicates
    return Scene(
        stack(_chart(settings, found), _table(found), weights=(4.2, 1)),
        [
            wording.estimate_headline(result),
            wording.error_headline(result),
            *wording.formula_headlines(result),
            headline(
                result,
                "bias",
                "Bootstrap bias",
                write=lambda bias: show(bias, 2),
                note=wording.simulated_note(
                    replicates.bias_error, 0 if settings.chosen.is_average else math.nan
                ),
            ),
        ],
        findings(found),
    )
