"""Draws predictions beside what happened, and each row's share of the error."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.scoreboard.common.charts import (
    FEW_ROWS,
    Rounding,
    error_marks,
    row_axis,
)
from estimgui.panels.scoreboard.numbers.findings import choose_findings
from estimgui.panels.scoreboard.numbers.model import NumbersResult, NumbersSettings
from estimgui.scene.common.cell_edits import (
    LISTED_ROWS,
    cell_number,
    cell_text,
    listed,
    listing_title,
    room_to_drag,
    snapped,
)
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Points, Rule
from estimgui.scene.scene import Action, Grid, Scene, headline, row, stack
from estimgui.stats.regression.scores import ErrorScores
from estimgui.text.numbers import show


def draw(settings: NumbersSettings, sample: Sample, result: NumbersResult) -> Scene:
    scores = result.scores
    editable = sample.is_editable and not settings.is_fitted
    if len(sample) <= FEW_ROWS:
        charts = row(_by_row(sample, result, editable), _shares(sample, scores), weights=(4, 3))
    else:
        charts = row(_scatter(sample, result), _running_shares(scores))
    headlines = [
        headline(result, "mae", "Mean absolute error", note="MAE", role="rival4"),
        headline(result, "rmse", "Root mean squared error", note="RMSE"),
        headline(result, "r2", "R²", note="the mean gives 0"),
        headline(result, "mse", "Mean squared error", note="MSE", role="rival2"),
    ]
    centre = snapped(float(sample["actual"].mean()), sample["actual"])
    add = Action(
        "Add a row",
        lambda _: sample.added(actual=centre, predicted=centre),
        editable and len(sample) < LISTED_ROWS,
    )
    layout = stack(charts, _table(sample, result, editable), weights=(5, 3))
    return Scene(layout, headlines, choose_findings(settings, sample, scores), actions=[add])


def _by_row(sample: Sample, result: NumbersResult, editable: bool) -> Chart:
    both = np.concatenate([sample["actual"], result.predicted])
    rounding: Rounding = dict.fromkeys(("actual", "predicted"), lambda y: snapped(y, both))
    marks = [
        Rule(y=float(sample["actual"].mean()), role="theory", label="Mean", weight="thin"),
        *error_marks(
            sample, result.predicted, ("Predicted", "Actual"), rounding if editable else None
        ),
    ]
    up = Axis("Value", include=room_to_drag(both) if editable else ())
    hint = "Drag a point" if editable else ""
    return Chart("errors", "The error in each row", row_axis(sample, "Row"), up, marks, hint=hint)


def _shares(sample: Sample, scores: ErrorScores) -> Chart:
    places, sizes = np.arange(len(sample)), np.abs(scores.errors)
    absolute, squared = (100 * part / (part.sum() or 1) for part in (sizes, sizes**2))
    marks = [
        Bars(
            places - 0.38,
            places,
            absolute,
            role="rival4",
            label="|error|",
            answer=True,
            observations=sample.rows,
        ),
        Bars(
            places,
            places + 0.38,
            squared,
            role="rival2",
            label="error²",
            answer=True,
            observations=sample.rows,
        ),
    ]
    return Chart(
        "shares",
        "Each row’s share of the error",
        row_axis(sample, "Row"),
        Axis("% of total", (0, 100)),
        marks,
    )


def _scatter(sample: Sample, result: NumbersResult) -> Chart:
    actual = sample["actual"]
    ends = [actual.min(), actual.max()]
    marks = [
        Points(result.predicted, actual, size=4, observations=sample.rows),
        Curve(ends, ends, role="theory", label="Perfect predictions"),
    ]
    return Chart(
        "errors",
        "Actual and predicted values",
        Axis("Predicted"),
        Axis(sample.name("actual")),
        marks,
    )


def _running_shares(scores: ErrorScores) -> Chart:
    sizes = np.sort(np.abs(scores.errors))[::-1]
    taken = np.unique(np.round(np.linspace(0, 1, 50) ** 2 * len(sizes)).astype(int))
    absolute, squared = (
        100 * np.concatenate([[0], np.cumsum(part)])[taken] / (part.sum() or 1)
        for part in (sizes, sizes**2)
    )
    marks = [
        Curve(100 * taken / len(sizes), absolute, role="rival4", label="|error|", answer=True),
        Curve(100 * taken / len(sizes), squared, role="rival2", label="error²", answer=True),
    ]
    across, up = Axis("% of rows, largest error first", (0, 100)), Axis("% of total", (0, 102))
    return Chart("shares", "Cumulative share of the error", across, up, marks)


def _table(sample: Sample, result: NumbersResult, editable: bool) -> Grid:
    scores = result.scores
    rows = [
        [
            str(sample.rows[index] + 1),
            cell_text(sample["actual"][index]),
            cell_text(result.predicted[index]) if editable else show(result.predicted[index], 4),
            *(show(value, 4) for value in (error, abs(error), error**2)),
        ]
        for index, error in zip(listed(sample), scores.errors, strict=False)
    ]

    def edit(index: int, column: int, text: str) -> Changes:
        return sample.moved(index, **{"actual" if column == 1 else "predicted": cell_number(text)})

    means = (sample["actual"].mean(), result.predicted.mean(), scores.errors.mean())
    # Values that cancel have a mean of 0, not of their rounding.
    rounding = 1e-15 * (float(np.abs(sample["actual"]).mean()) + scores.mae)
    return Grid(
        "table",
        listing_title(sample, "The values and their errors"),
        ["Row", "Actual", "Predicted", "Error", "|Error|", "Error²"],
        rows,
        footer=[
            "Mean",
            *(show(mean * (abs(mean) > rounding), 4) for mean in means),
            show(scores.mae, 4),
            show(scores.mse, 4),
        ],
        answers=(3, 4, 5),
        editable=(1, 2) if editable else (),
        edit=edit if editable else None,
        hint="Type over a value to change it",
        remove=sample.removed if editable and len(sample) > 1 else None,
        observations=sample.rows,
    )
