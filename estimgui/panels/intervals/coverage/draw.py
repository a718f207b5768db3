from functools import lru_cache

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.intervals.coverage.findings import findings
from estimgui.panels.intervals.coverage.model import CoverageResult, CoverageSettings, Rival
from estimgui.scene.common.stacked_intervals import stacked_intervals
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Role, Rule
from estimgui.scene.scene import Grid, Headline, Scene, headline, row, stack
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.coverage import TOO_HIGH, TOO_LOW
from estimgui.stats.inference.proportion_intervals import coverage_at
from estimgui.stats.inference.rival_intervals import RivalInterval
from estimgui.text.numbers import percent, show
from estimgui.text.sentences import capitalized

SHOWN = 50
ROLES: tuple[Role, Role] = ("estimate", "rival2")
_CHANCES = np.linspace(0.002, 0.998, 250)


def _share(value: float | None) -> str:
    return percent(value, 1)


def _span(rivals: list[Rival], truth: float) -> Span:
    ends = np.concatenate([rival.tally.ends[:SHOWN] for rival in rivals])
    ends = np.sort(ends, axis=0)
    spare = len(ends) // 30
    low, high = min(ends[spare, 0], truth), max(ends[-1 - spare, 1], truth)
    margin = 0.05 * (high - low) or abs(truth) or 1.0
    return low - margin, high + margin


def _stack_chart(
    settings: CoverageSettings, truth: float, rival: Rival, side: int, span: Span
) -> Chart:
    ends = rival.tally.ends[:SHOWN]
    marks = [
        *stacked_intervals(ends[:, 0], ends[:, 1], ~rival.tally.hits[:SHOWN], "estimate"),
        Rule(x=truth, role="truth", label="Truth"),
    ]
    return Chart(
        ("left", "right")[side],
        f"The {rival.method.label} interval",
        Axis(capitalized(settings.target), include=span),
        Axis(f"The first {len(ends)} samples", (0, len(ends) + 1), whole=True),
        marks,
    )


@lru_cache(maxsize=4)
def _coverage_curve(method: RivalInterval, n: int, level: float) -> Floats:
    return coverage_at(_CHANCES, method.every_count(n, level))


def _exact_chart(settings: CoverageSettings, truth: float, rivals: list[Rival]) -> Chart:
    marks: list[Mark] = [Rule(y=100 * settings.level, role="theory")]
    for rival, role in zip(rivals, ROLES, strict=True):
        curve = 100 * _coverage_curve(rival.method, settings.n, settings.level)
        marks.append(
            Curve(
                _CHANCES,
                curve,
                role=role,
                label=rival.method.label,
                line="solid",
                weight="thin",
                answer=True,
            )
        )
    if settings.source == "simulated":
        marks.append(Handle("True proportion", truth, None, lambda x, y: {"truth": [round(x, 3)]}))
    axes = (
        Axis("True proportion", (0, 1)),
        Axis("Coverage (%)", (max(0, 100 * settings.level - 25), 100)),
    )
    return Chart("exact", "Exact coverage", *axes, marks)


def _table(result: CoverageResult) -> Grid:
    rows = [
        (
            method.label,
            _share(tally.coverage),
            "not known" if exact is None else _share(exact),
            _share(tally.share(TOO_LOW)),
            _share(tally.share(TOO_HIGH)),
            show(tally.median_width),
        )
        for method, tally, exact in result.rivals.values()
    ]
    header = "Interval", "Coverage", "Exact", "Too low", "Too high", "Median width"
    return Grid("methods", "Every method, on the same samples", header, rows, answers=range(1, 5))


def _coverage_headline(result: CoverageResult, key: str, exact: bool) -> Headline:
    method, tally, _ = result.rivals[key]
    note = f"± {_share(tally.error)}"
    return headline(
        result,
        f"{key}.exact_coverage" if exact else f"{key}.coverage",
        f"Coverage of {method.label}",
        write=_share,
        note=f"simulated {_share(tally.coverage)} {note}" if exact else note,
    )


def draw(settings: CoverageSettings, sample: Sample, result: CoverageResult) -> Scene:
    keys = settings.method, settings.rival
    rivals = [result.rivals[key] for key in keys]
    span, exact = _span(rivals, result.truth), all(rival.exact is not None for rival in rivals)
    charts = [
        _stack_chart(settings, result.truth, each, side, span) for side, each in enumerate(rivals)
    ]
    if settings.target == "proportion":
        charts.append(_exact_chart(settings, result.truth, rivals))
    headlines = [
        *(_coverage_headline(result, key, exact) for key in keys),
        headline(result, "level", "Confidence level", write=_share),
    ]
    layout = stack(row(*charts), _table(result), weights=[2, 1])
    return Scene(layout, headlines, findings(settings, result), main=("left", "right"))
