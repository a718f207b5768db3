"""Regression's line beside classification's boundary."""

import numpy as np
from scipy.special import expit

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.losses.boundary.findings import findings
from estimgui.panels.losses.boundary.model import BoundaryResult, BoundarySettings
from estimgui.panels.losses.common.charts import across, data_points
from estimgui.scene.common.cell_edits import dropped, snapped
from estimgui.scene.common.hand_line import equation
from estimgui.scene.marks import Axis, Band, Chart, Curve, Handle, Mark, Points, Rule
from estimgui.scene.scene import Scene, SliderHint, headline, row
from estimgui.stats.regression.least_squares import Line
from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for


def draw(settings: BoundarySettings, sample: Sample, result: BoundaryResult) -> Scene:
    y = sample["y"]
    span = (float(y.min()), float(y.max())) if np.ptp(y) else None
    return Scene(
        row(_regression(sample, result), _classification(sample, result)),
        [
            headline(result, "line", "Regression line", write=_equation, role="estimate"),
            headline(
                result,
                "boundary",
                "Decision boundary",
                write=lambda at: show(at, digits_for(at or 0, float(np.ptp(sample["x"])))),
                note="" if result.boundary is None else "fitted probability ½",
                role="theory",
            ),
            headline(result, "accuracy", "Accuracy", write=percent),
            headline(result, "passed", "Rows that pass", note=f"of {len(sample):,}", role="rival2"),
        ],
        findings(sample, result),
        sliders={"pass_mark": [SliderHint(span, result.pass_mark)]},
        explains=[notice.id for notice in result.notices],
        main=["regression", "classification"],
    )


def _equation(coefficients: list[float] | None) -> str:
    return equation(Line(*coefficients)) if coefficients else show(None)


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
        marks.append(
            Curve(grid, expit(line.at(grid)), weight="thick", label="Probability", answer=True)
        )
    marks += [
        Points(x[~passed], 0, size=7, label="Fail", observations=sample.rows[~passed]),
        Points(
            x[passed],
            1,
            role="rival2",
            shape="triangle",
            label="Pass",
            observations=sample.rows[passed],
        ),
    ]
    y_axis = Axis("Probability of a pass", (-0.08, 1.08))
    return Chart(
        "classification", "Classification: which class?", Axis(sample.name("x")), y_axis, marks
    )
