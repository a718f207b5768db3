"""Many samples' intervals against the truth, and each method's coverage."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import truth_marks
from estimgui.panels.bootstrap.coverage.findings import findings
from estimgui.panels.bootstrap.coverage.model import (
    BootstrapCoverageResult,
    BootstrapCoverageSettings,
)
from estimgui.scene.common.buttons import add_buttons
from estimgui.scene.common.stacked_intervals import stacked_intervals
from estimgui.scene.marks import Axis, Chart, Points, Rule, Segments
from estimgui.scene.scene import Grid, Scene, headline, row, stack
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.sampling.histogram import bins_for
from estimgui.text.numbers import count, percent
from estimgui.text.precision import level_name
from estimgui.text.sentences import capitalized

_SHOWN = 100


def _percent(tally: CoverageTally, side: int) -> str:
    return percent(tally.share(side), int(tally.samples > _SHOWN))


def _intervals(settings: BootstrapCoverageSettings, result: BootstrapCoverageResult) -> Chart:
    tally = result.tallies[settings.method]
    ends, sides = tally.ends[:_SHOWN], tally.sides[:_SHOWN]
    marks = stacked_intervals(ends[:, 0], ends[:, 1], np.abs(sides) == 1, "estimate")
    shown = np.sort(np.append(ends[np.isfinite(ends)], result.truth))
    return Chart(
        "intervals",
        f"The first {count(len(ends), METHODS[settings.method].label + ' interval')}",
        Axis(
            wording.quantity(settings, result.source.names, result.source.groups),
            include=bins_for(shown, 1).frame,
        ),
        Axis("Sample", (0, max(20, len(ends)) + 1), whole=True),
        marks + truth_marks(result.truth),
    )


def _coverage_chart(settings: BootstrapCoverageSettings, result: BootstrapCoverageResult) -> Chart:
    methods = list(result.tallies)[::-1]
    shares = 100 * np.array([result.tallies[method].share(0) for method in methods])
    low, high = 100 * np.array([result.tallies[method].plausible for method in methods]).T
    lanes, level = np.arange(len(methods)), 100 * settings.level
    lowest = max(0, level - 15) if settings.samples >= _SHOWN else 0
    return Chart(
        "coverage",
        "Coverage, and its plausible range",
        Axis("Intervals that contain the true value, %", include=(lowest, 100)),
        Axis("", categories=[capitalized(METHODS[method].label) for method in methods]),
        [
            Rule(x=level, role="theory", label="Confidence level"),
            Segments(low, lanes, high, lanes, answer=True),
            Points(shares, lanes, role="estimate", answer=True),
        ],
        hint="Click a method",
        click=lambda x, y: {
            "method": methods[min(max(round(y), 0), len(methods) - 1)],
            "studentized": settings.studentize,
        },
    )


def _table(settings: BootstrapCoverageSettings, result: BootstrapCoverageResult) -> Grid:
    rows = [
        (
            capitalized(METHODS[method].label),
            *(_percent(tally, side) for side in (0, -1, 1)),
        )
        for method, tally in result.tallies.items()
    ]
    highlight = list(result.tallies).index(settings.method)
    return Grid(
        "summary",
        "",
        ["Method", "Contains", "Too low", "Too high"],
        rows,
        highlight=highlight,
        answers=(1, 2, 3),
    )


def draw(
    settings: BootstrapCoverageSettings, sample: Sample, result: BootstrapCoverageResult
) -> Scene:
    tally = result.tallies[settings.method]
    error = f"could be {' to '.join(map(percent, tally.plausible))}" if tally.defined else ""
    return Scene(
        row(
            _intervals(settings, result),
            stack(_coverage_chart(settings, result), _table(settings, result), weights=(1.5, 1)),
        ),
        [
            headline(
                result,
                f"{settings.method}_coverage",
                "Coverage",
                write=lambda share: percent(share, int(tally.samples > _SHOWN)),
                note=error,
                role="estimate",
            ),
            headline(
                result, "confidence_level", "Confidence level", write=level_name, role="theory"
            ),
            headline(
                result,
                "sample_count",
                "Samples",
                write="{:,}".format,
                note=f"each of size {settings.n:,}",
            ),
            wording.truth_headline(result, tally.median_width / 4),
            headline(result, f"{settings.method}_median_width", "Median width"),
        ],
        findings(tally, METHODS[settings.method].label, settings.level),
        actions=add_buttons(settings, "samples", (1, 100, 1000), settings.most_samples),
    )
