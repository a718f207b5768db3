"""Regression's line beside classification's boundary."""

import numpy as np
from scipy.special import expit

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.losses.boundary.model import BoundaryResult, BoundarySettings
from estimgui.panels.losses.common.charts import across, data_points
from estimgui.scene.common.cell_edits import dropped, snapped
from estimgui.scene.common.hand_line import equation
from estimgui.scene.marks import Axis, Band, Chart, Curve, Handle, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, SliderHint, row
from estimgui.text.numbers import percent, show


def draw(settings: BoundarySettings, sample: Sample, result: BoundaryResult) -> Scene:
    y, line = sample["y"], result.regression
    passes = int(result.passed.sum())
    span = (float(y.min()), float(y.max())) if np.ptp(y) else None
    return Scene(
        row(_regression(sample, result), _classification(sample, result)),
        [
            Headline("Regression line", equation(line) if line else show(None), role="estimate"),
            Headline("Pass", f"{passes:,}", f"of {len(sample):,}", "rival2"),
            Headline("Boundary", show(result.boundary), "where the chance is ½", "theory"),
            Headline("Classed correctly", percent(result.accuracy)),
        ],
        _reading(sample, result),
        sliders={"pass_mark": [SliderHint(span, result.pass_mark)]},
        explains=[notice.id for notice in result.notices],
    )


def _regression(sample: Sample, result: BoundaryResult) -> Chart:
    def move(index: int, x: float, y: float) -> Changes:
        return {**dropped(sample, index, x=x, y=y), "pass_mark": result.pass_mark}

    marks: list[Mark] = []
    if result.regression:
        ends = across(sample)
        heights = result.regression.at(ends)
        marks.append(Curve(ends, heights, weight="thick", label="Line", answer=True))
    marks.append(data_points(sample, move))
    marks.append(
        Handle(
            "Pass mark",
            None,
            result.pass_mark,
            lambda x, y: {"pass_mark": snapped(y, sample["y"])},
            label="Pass mark",
        )
    )
    return Chart(
        "regression",
        "Regression: how much?",
        Axis(sample.name("x")),
        Axis(sample.name("y")),
        marks,
        hint="Drag the pass mark",
    )


def _classification(sample: Sample, result: BoundaryResult) -> Chart:
    x, passed = sample["x"], result.passed
    marks: list[Mark] = []
    if line := result.log_odds:
        grid = across(sample, 101)
        if (boundary := result.boundary) is not None:
            beyond = grid[0] - np.ptp(x), grid[-1] + np.ptp(x)
            side = sorted([np.clip(boundary, *beyond), beyond[line.slope > 0]])
            marks += [
                Band(side, np.inf, -np.inf, role="rival2", opacity=0.1, answer=True, fit=False),
                Rule(x=boundary, role="theory", label="Boundary", answer=True, fit=False),
            ]
        marks.append(Curve(grid, expit(line.at(grid)), weight="thick", label="Chance", answer=True))
    marks += [
        Points(x[~passed], 0, size=7, label="Fail"),
        Points(x[passed], 1, role="rival2", shape="triangle", label="Pass"),
    ]
    y_axis = Axis("Chance of a pass", (-0.08, 1.08))
    return Chart(
        "classification", "Classification: which side?", Axis(sample.name("x")), y_axis, marks
    )


def _reading(sample: Sample, result: BoundaryResult) -> str:
    if result.log_odds is None or result.boundary is None:
        return f"{result.notices[0].text} Move the pass mark or a point."
    side = "above" if result.log_odds.slope > 0 else "below"
    return (
        f"Regression learns a line that predicts the amount. Classification learns a boundary: "
        f"where {sample.name('x')} is {side} {show(result.boundary)}, a pass is likelier."
    )
