"""Draws the line, the same line as a point in the SSE bowl, and the table that finds the bottom."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.ols.hand.model import HandResult, HandSettings, Working
from estimgui.scene.common.cell_edits import cell_number, cell_text, listed, listing_title
from estimgui.scene.common.hand_line import HandFit, line_changes
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Handle, Mark, Points, Segments
from estimgui.scene.scene import Action, Grid, Headline, Scene, row, stack
from estimgui.stats.regression.least_squares import Line
from estimgui.text.numbers import show

# Contour radii, where 1 passes through a line that is as bad as a flat one can be.
_RINGS = np.array([0.25, 0.5, 0.75, 1, 1.25, 1.5])


def draw(settings: HandSettings, sample: Sample, result: HandResult) -> Scene:
    working, best, hand = result.working, result.working.best, HandFit(sample, result.guess)
    x, y = sample["x"], sample["y"]
    marks: list[Mark] = []
    if sample.is_editable:
        marks.append(Segments(x, y, x, result.guess.at(x), role="error", weight="thin", fit=False))
    if best:
        marks.append(hand.across(best, "estimate", "Least squares", answer=True))
    line_chart = hand.chart("The line", marks)
    charts = row(line_chart, _bowl(result, best)) if best else line_chart
    return Scene(
        stack(charts, _table(hand, working), weights=(5, 3)),
        _headlines(result),
        _sentence(result),
        actions=[
            Action("Go to the bottom", lambda _: line_changes(best or result.guess), bool(best))
        ],
        sliders=hand.sliders(),
    )


def _bowl(result: HandResult, best: Line) -> Chart:
    working, guess = result.working, result.guess
    depth = working.fit.total_squares or working.sxx
    intercepts, slopes = working.contours(depth * _RINGS**2, corners=48)
    yours = working.contours(np.array([max(0.0, result.guess_sse - working.fit.sse)]))
    marks = [
        Bundle(intercepts, slopes, role="data", opacity=0.5),
        Curve(
            yours[0][0],
            yours[1][0],
            role="guess",
            label="As good as yours",
            weight="thin",
            fit=False,
        ),
        Points(best.intercept, best.slope, role="estimate", label="Bottom", size=9, answer=True),
        Handle(
            "Your line in the bowl",
            guess.intercept,
            guess.slope,
            lambda intercept, slope: line_changes(Line(intercept, slope)),
        ),
    ]
    return Chart(
        "surface",
        "The SSE bowl",
        Axis("Intercept a"),
        Axis("Slope b"),
        marks,
        hint="Drag the point",
        click=lambda intercept, slope: line_changes(Line(intercept, slope)),
        slide=True,
    )


def _table(hand: HandFit, working: Working) -> Grid:
    sample = hand.sample
    rows = [
        [
            str(sample.rows[index] + 1),
            cell_text(sample["x"][index]),
            cell_text(sample["y"][index]),
            *(show(value, 4) for value in (across, up, across * up, across**2)),
        ]
        for index, across, up in zip(listed(sample), working.across, working.up, strict=False)
    ]

    def edit(index: int, column: int, text: str) -> Changes:
        return hand.holding_line(sample.moved(index, **{"xy"[column - 1]: cell_number(text)}))

    means = f"x̄ = {show(working.x_mean, 5)} and ȳ = {show(working.y_mean, 5)}"
    totals = (
        len(sample) * working.x_mean,
        len(sample) * working.y_mean,
        0,
        0,
        working.sxy,
        working.sxx,
    )
    return Grid(
        "table",
        f"{listing_title(sample, 'The means')}: {means}",
        ["Row", "x", "y", "x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)", "(x − x̄)²"],
        rows,
        footer=["Sum", *(show(total, 5) for total in totals)],
        answers=(5, 6),
        editable=(1, 2) if sample.is_editable else (),
        edit=edit if sample.is_editable else None,
        remove=hand.remove if sample.is_editable else None,
    )


def _headlines(result: HandResult) -> list[Headline]:
    working, best = result.working, result.working.best
    slope = f"{show(working.sxy, 4)} ÷ {show(working.sxx, 4)}"
    intercept = ""
    if best:
        factors = [f"({show(v, 4)})" if v < 0 else show(v, 4) for v in (best.slope, working.x_mean)]
        intercept = f"{show(working.y_mean, 4)} − {' × '.join(factors)}"
    return [
        Headline("Best slope b", show(best.slope if best else None, 4), slope, "estimate"),
        Headline(
            "Best intercept a", show(best.intercept if best else None, 4), intercept, "estimate"
        ),
        Headline(
            "Lowest SSE", show(working.fit.sse, 4), f"R² is {show(working.fit.r2)}", "estimate"
        ),
        Headline("Your SSE", show(_your_sse(result), 4), "sum of squared errors", "guess"),
    ]


def _is_at_bottom(result: HandResult) -> bool:
    fit = result.working.fit
    return result.guess_sse <= fit.sse * (1 + 1e-9) + 1e-20 * fit.total_squares


def _your_sse(result: HandResult) -> float:
    return result.working.fit.sse if _is_at_bottom(result) else result.guess_sse


def _sentence(result: HandResult) -> str:
    least = result.working.fit.sse
    if result.working.best is None:
        return "Every x is the same, so Σ(x − x̄)² is 0 and the slope would be a division by 0."
    if _is_at_bottom(result):
        return (
            "You are at the bottom of the bowl: any other line has a larger SSE. The table finds "
            "this point in one go, with no searching."
        )
    standing = "Your SSE could fall to 0."
    if least:
        ratio = result.guess_sse / least
        standing = f"Your SSE is {show(ratio)} times the lowest."
        standing = "Your SSE is within 1% of the lowest." if ratio < 1.01 else standing
    return f"Each point in the bowl is one line, and each ring joins equally good ones. {standing}"
