"""Many samples' intervals against the truth, and each method's record."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import truth_marks
from estimgui.panels.bootstrap.coverage.model import CoverageResult, CoverageSettings
from estimgui.scene.common.stacked_intervals import stacked_intervals
from estimgui.scene.marks import Axis, Chart, Points, Rule, Segments
from estimgui.scene.scene import Action, Grid, Headline, Scene, row, stack
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.sampling.histogram import bins_for
from estimgui.text.numbers import count, percent, show
from estimgui.text.precision import level_name
from estimgui.text.sentences import capitalized

_SHOWN = 100


def _percent(tally: CoverageTally, side: int) -> str:
    return percent(tally.share(side), int(tally.samples > _SHOWN))


def _intervals(settings: CoverageSettings, result: CoverageResult) -> Chart:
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


def _record(settings: CoverageSettings, result: CoverageResult) -> Chart:
    methods = list(result.tallies)[::-1]
    shares = 100 * np.array([result.tallies[method].share(0) for method in methods])
    low, high = 100 * np.array([result.tallies[method].plausible for method in methods]).T
    lanes, level = np.arange(len(methods)), 100 * settings.level
    lowest = max(0, level - 15) if settings.samples >= _SHOWN else 0
    return Chart(
        "coverage",
        "Coverage, and its plausible range",
        Axis("Intervals that hold the truth, %", include=(lowest, 100)),
        Axis("", categories=[capitalized(METHODS[method].label) for method in methods]),
        [
            Rule(x=level, role="theory", label="Promised"),
            Segments(low, lanes, high, lanes, answer=True),
            Points(shares, lanes, role="estimate", answer=True),
        ],
        hint="Click a method",
        click=lambda x, y: {
            "method": methods[min(max(round(y), 0), len(methods) - 1)],
            "studentized": settings.studentize,
        },
    )


def _table(settings: CoverageSettings, result: CoverageResult) -> Grid:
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
        ["Method", "Holds", "Lies below", "Lies above"],
        rows,
        highlight=highlight,
        answers=(1, 2, 3),
    )


def _sentence(settings: CoverageSettings, tally: CoverageTally) -> str:
    label, promised = METHODS[settings.method].label, level_name(settings.level)
    if not tally.defined:
        return f"No sample gave a {label} interval."
    if tally.samples < _SHOWN:
        hits = tally.count(0)
        return (
            f"Each line is one sample's interval, and {hits} of {tally.samples} held the truth. "
            f"That is too few to test the promise of {promised}: add 1,000 samples."
        )
    start = f"The {promised} {label} interval held the truth in {_percent(tally, 0)} of samples"
    low, high = tally.plausible
    if low <= settings.level <= high:
        return f"{start}: within simulation error of its promise."
    if settings.level < low:
        return f"{start}: more than it promises, so it is wider than it needs to be."
    if (absent := 1 - tally.defined / tally.samples) > (1 - tally.share(0)) / 2:
        return f"{start}: less than it promises. In {percent(absent)} there was no interval at all."
    (fewer, _), (more, side) = sorted([(tally.share(-1), "below"), (tally.share(1), "above")])
    lean = f" {'Most misses lie' if fewer else 'Every miss lies'} {side} the truth."
    return f"{start}: less than it promises." + lean * (more > 2 * fewer)


def _add(more: int, settings: CoverageSettings) -> Action:
    return Action(
        f"+{count(more, 'sample')}",
        lambda now: {"samples": min(now.most_samples, now.samples + more)},
        enabled=settings.samples < settings.most_samples,
    )


def draw(settings: CoverageSettings, sample: Sample, result: CoverageResult) -> Scene:
    tally = result.tallies[settings.method]
    start_over = Action("Start over", lambda _: {"samples": 1}, settings.samples > 1)
    error = f"could be {' to '.join(map(percent, tally.plausible))}" if tally.defined else ""
    return Scene(
        row(
            _intervals(settings, result),
            stack(_record(settings, result), _table(settings, result), weights=(1.5, 1)),
        ),
        [
            Headline(
                "Truth",
                wording.near(result.truth, tally.median_width / 4),
                "in the population",
                "truth",
            ),
            Headline("Promised", level_name(settings.level), role="theory"),
            Headline("Coverage", _percent(tally, 0), error, "estimate"),
            Headline("Median width", show(tally.median_width)),
            Headline("Samples", f"{tally.samples:,}", f"each of size {settings.n:,}"),
        ],
        _sentence(settings, tally),
        actions=[*(_add(more, settings) for more in (1, 100, 1000)), start_over],
    )
