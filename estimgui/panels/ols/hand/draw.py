"""Draws the line, the same line as a point among RSS contours, and the table of sums."""

from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.ols.hand.findings import choose_findings
from estimgui.panels.ols.hand.model import HandCalculation, HandResult, HandSettings
from estimgui.scene.common.cell_edits import cell_number, cell_text, listed, listing_title
from estimgui.scene.common.hand_line import HandFit, line_changes
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Handle, Mark, Points, Segments
from estimgui.scene.scene import Action, Grid, Headline, Scene, headline, row, stack
from estimgui.stats.regression.least_squares import Line
from estimgui.text.numbers import show

# Contour radii, where 1 passes through a line that is as bad as a flat one can be.
_RADII = np.array([0.25, 0.5, 0.75, 1, 1.25, 1.5])


def draw(settings: HandSettings, sample: Sample, result: HandResult) -> Scene:
    calculation, best, hand = (
        result.calculation,
        result.calculation.best,
        HandFit(sample, result.guess),
    )
    x, y = sample["x"], sample["y"]
    marks: list[Mark] = []
    if sample.is_editable:
        marks.append(
            Segments(
                x,
                y,
                x,
                result.guess.at(x),
                role="error",
                weight="thin",
                fit=False,
                observations=sample.rows,
            )
        )
    if best:
        marks.append(hand.across(best, "estimate", "Least squares", answer=True))
    line_chart = hand.chart("The line", marks)
    charts = row(line_chart, _rss_contours(result, best)) if best else line_chart
    return Scene(
        stack(charts, _table(hand, calculation), weights=(5, 3)),
        _headlines(result),
        choose_findings(result),
        actions=[
            Action("Go to the minimum", lambda _: line_changes(best or result.guess), bool(best))
        ],
        sliders=hand.sliders(),
        main_numbers=["guess_sse", "sse"],
    )


def _rss_contours(result: HandResult, best: Line) -> Chart:
    calculation, guess = result.calculation, result.guess
    depth = calculation.fit.total_squares or calculation.sxx
    intercepts, slopes = calculation.contours(depth * _RADII**2, corners=48)
    yours = calculation.contours(np.array([max(0.0, result.guess_sse - calculation.fit.sse)]))
    marks = [
        Bundle(intercepts, slopes, filled=True),
        Curve(
            yours[0][0],
            yours[1][0],
            role="guess",
            label="Same RSS as yours",
            weight="thin",
            fit=False,
        ),
        Points(best.intercept, best.slope, role="estimate", label="Minimum", size=9, answer=True),
        Handle(
            "Your intercept and slope",
            guess.intercept,
            guess.slope,
            lambda intercept, slope: line_changes(Line(intercept, slope)),
        ),
    ]
    return Chart(
        "surface",
        "Contours of RSS",
        Axis("Intercept β₀"),
        Axis("Slope β₁"),
        marks,
        hint="Drag the point",
        click=lambda intercept, slope: line_changes(Line(intercept, slope)),
        slide=True,
    )


def _table(hand: HandFit, calculation: HandCalculation) -> Grid:
    sample = hand.sample
    rows = [
        [
            str(sample.rows[index] + 1),
            cell_text(sample["x"][index]),
            cell_text(sample["y"][index]),
            *(show(value, 4) for value in (across, up, across * up, across**2)),
        ]
        for index, across, up in zip(
            listed(sample), calculation.across, calculation.up, strict=False
        )
    ]

    def edit(index: int, column: int, text: str) -> Changes:
        return hand.holding_line(sample.moved(index, **{"xy"[column - 1]: cell_number(text)}))

    means = f"x̄ = {show(calculation.x_mean, 5)} and ȳ = {show(calculation.y_mean, 5)}"
    totals = (
        len(sample) * calculation.x_mean,
        len(sample) * calculation.y_mean,
        0,
        0,
        calculation.sxy,
        calculation.sxx,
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
        observations=sample.rows,
    )


def _headlines(result: HandResult) -> list[Headline]:
    calculation, best = result.calculation, result.calculation.best
    slope = f"{show(calculation.sxy, 4)} ÷ {show(calculation.sxx, 4)}"
    intercept = ""
    if best:
        factors = [
            f"({show(v, 4)})" if v < 0 else show(v, 4) for v in (best.slope, calculation.x_mean)
        ]
        intercept = f"{show(calculation.y_mean, 4)} − {' × '.join(factors)}"
    write, r2 = partial(show, digits=4), f"R² is {show(calculation.fit.r2)}"
    return [
        headline(
            result,
            "guess_sse",
            "Your RSS",
            write=write,
            note="sum of squared residuals",
            role="guess",
        ),
        headline(result, "coefficients[1]", "Best slope", write=write, note=slope, role="estimate"),
        headline(
            result,
            "coefficients[0]",
            "Best intercept",
            write=write,
            note=intercept,
            role="estimate",
        ),
        headline(result, "sse", "Lowest RSS", write=write, note=r2, role="estimate"),
    ]
