"""The charts and marks that several views draw."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from estimgui.model.evaluate import quantity_named
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.panels.biasvariance.common.compute.holdout import Holdout
from estimgui.panels.biasvariance.common.compute.repeated_fits import ErrorParts, RepeatedFits
from estimgui.panels.biasvariance.common.settings.complexity import Complexity
from estimgui.panels.biasvariance.common.settings.population import (
    KNOTS,
    PLOTTED,
    CurvePopulation,
    PredictorScale,
)
from estimgui.scene.common.answers import as_answer
from estimgui.scene.common.freehand import drawn_over
from estimgui.scene.marks import (
    Axis,
    Band,
    Bundle,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Role,
    Segments,
    Weight,
)
from estimgui.scene.scene import Headline, headline
from estimgui.stats.arrays import Bools, Floats
from estimgui.text.numbers import count, show
from estimgui.text.precision import rounded_within, with_error

_BACKDROP_ROWS = 600
ERROR = "Mean squared error"


def x_axis(x_scale: PredictorScale) -> Axis:
    low, high = x_scale.to_data(np.array([-1.05, 1.05]))
    return Axis(x_scale.x_name, (low, high))


def _truth_curve(population: CurvePopulation) -> Curve:
    x = population.x_scale.to_data(PLOTTED)
    return Curve(x, population.truth(PLOTTED), role="truth", label="True curve")


def _y_axis(population: CurvePopulation) -> Axis:
    """Room for the truth and nearly all its noise, so that a new sample leaves the axis still."""
    truth, margin = population.truth(PLOTTED), 2.5 * population.noise
    return Axis(population.x_scale.y_name, include=(truth.min() - margin, truth.max() + margin))


def _point_size(points: int) -> float:
    return 8 if points <= 60 else 5


def _rows(sample: Sample, rows: Bools, role: Role, label: str, editable: bool) -> Points:
    x, y, index = sample["x"][rows], sample["y"][rows], np.flatnonzero(rows)
    points = Points(
        x, y, role=role, label=label, size=_point_size(len(sample)), observations=sample.rows[rows]
    )
    if not editable:
        return points
    return replace(
        points,
        move=lambda i, x, y: sample.moved(index[i], x=x, y=y),
        remove=lambda i: sample.removed(index[i]),
    )


def _drawable(chart: Chart, population: CurvePopulation) -> Chart:
    """Only a truth that the student chose to draw can be drawn over."""

    def stroke(x: Floats, y: Floats) -> Changes:
        drawn = drawn_over(KNOTS, population.truth(KNOTS), x, y)
        return {} if drawn is None else {"drawn": drawn.round(3).tolist()}

    return (
        replace(chart, hint="Draw the true curve", stroke=stroke) if population.is_drawn else chart
    )


def fits_chart(repeated: RepeatedFits, sample: Sample, own_fit: Weight | None = "thin") -> Chart:
    """Fits to many samples, their average and the truth. `own_fit` draws the dots' own fit."""
    population = repeated.population
    x_scale, x = population.x_scale, population.x_scale.to_data(repeated.at)
    design = x_scale.to_data(repeated.experiment.x)
    marks: list[Mark] = [Bundle(x, repeated.curves[1 if own_fit else 0 :], label="Fits", fit=False)]
    if own_fit:
        marks.append(Curve(x, repeated.curves[0], role="data", weight=own_fit, fit=False))
    marks += [
        Points(design, repeated.y, label="One sample", size=_point_size(len(design))),
        Curve(x, repeated.mean_fit, label="Average fit", fit=False),
        _truth_curve(population),
    ]
    if len(sample):
        # The table is only a backdrop here, so a large one is thinned to keep frames quick.
        stride = math.ceil(len(sample) / _BACKDROP_ROWS)
        label = "Table" if stride == 1 else f"1 row in {stride:,}"
        rows = sample["x"][::stride], sample["y"][::stride]
        table = Points(*rows, role="muted", label=label, size=5, fit=False)
        marks.insert(0, table)
    title = f"Fits to {len(repeated.curves)} samples"
    chart = Chart("fits", title, x_axis(x_scale), _y_axis(population), marks)
    return chart if len(sample) else _drawable(chart, population)


def holdout_chart(title: str, holdout: Holdout, sample: Sample) -> Chart:
    x_scale, population, held = holdout.x_scale, holdout.population, holdout.held
    # Moving a simulated point would cut it loose from the truth; there the truth is what is drawn.
    editable = sample.is_editable and population is None
    marks: list[Mark] = [
        _rows(sample, ~held, "data", "Training", editable),
        replace(_rows(sample, held, "rival2", "Held out", editable), shape="diamond"),
        Curve(x_scale.to_data(PLOTTED), holdout.curve, label="Fit", fit=False),
        *([_truth_curve(population)] if population else []),
    ]
    if len(holdout.predicted):
        x, y = sample["x"][held], sample["y"][held]
        marks.insert(
            0,
            Segments(
                x, y, x, holdout.predicted, role="rival2", line="solid", weight="thin", fit=False
            ),
        )
    if population:
        return _drawable(
            Chart("data", title, x_axis(x_scale), _y_axis(population), marks), population
        )

    def add(x: float, y: float) -> Changes:
        return sample.added(x=x, y=y)

    return Chart(
        "data",
        title,
        Axis(x_scale.x_name),
        Axis(x_scale.y_name),
        marks,
        hint="Drag the points" if editable else "",
        click=add if sample.is_typed and editable else None,
    )


def holdout_curves(holdout: Holdout, held_out: Curve) -> list[Mark]:
    """The error on held-out points, between the training error and the error on new data."""
    levels = holdout.levels
    training = Curve(levels, holdout.training, role="data", label="Training", fit=False)
    marks: list[Mark] = [training, replace(held_out, line="solid", fit=False, answer=True)]
    if holdout.actual is not None:
        marks.append(Curve(levels, holdout.actual, role="truth", label="New data", fit=False))
    return marks


def holdout_headlines(result: Result, holdout: Holdout) -> list[Headline]:
    held = int(holdout.held.sum())
    kept = count(len(holdout.held) - held, "point")
    headlines = [
        headline(result, "training_error", "Training error", note=kept, role="data"),
        headline(
            result, "validation_error", "Validation error", note=f"{held:,} held out", role="rival2"
        ),
    ]
    if holdout.actual is not None:
        note = "from the true curve"
        headlines.append(
            headline(result, "new_data_error", "Error on new data", note=note, role="truth")
        )
    return headlines


def holdout_axis(holdout: Holdout, errors: Floats, sample: Sample) -> Axis:
    """Errors far worse than those of guessing the mean leave through the top."""
    guessing = float(sample["y"].var())
    finite = errors[np.isfinite(errors)]
    floor = float(finite.min()) if len(finite) else guessing
    chosen = np.fmin(errors[holdout.chosen], 1.5 * guessing)
    least_flexible = np.fmax.reduce(holdout.training, initial=0)
    top = max(3 * floor, chosen, min(least_flexible, 5 * floor))
    return Axis(ERROR, include=(0, 1.15 * top if top > 0 else guessing))


def stacked_bands(x: Floats, errors: ErrorParts, noise2: float | None) -> list[Mark]:
    """Bias², variance on top of it, and then the noise."""
    total = errors.error
    marks: list[Mark] = [
        Band(x, errors.bias2, role="bias", label="Bias²", opacity=0.7, fit=False),
        Band(x, total, errors.bias2, role="variance", label="Variance", opacity=0.7, fit=False),
    ]
    if noise2 is not None:
        marks.append(Band(x, total + noise2, total, role="muted", label="Noise", fit=False))
    return as_answer(marks)


def complexity_axis(complexity: Complexity, levels: Floats) -> Axis:
    low, high = levels[0], levels[-1]
    span = (low / 1.15, high * 1.15) if complexity.log else (low - 0.6, high + 0.6)
    return Axis(complexity.axis, span, log=complexity.log, whole=not complexity.log)


def complexity_handle(complexity: Complexity, level: float) -> Handle:
    return Handle(complexity.axis, level, None, lambda x, y: {complexity.key: x})


def slider_chart(title: str, x: Axis, y: Axis, marks: Sequence[Mark], handle: Handle) -> Chart:
    """A click anywhere on it moves the handle too."""
    return Chart("errors", title, x, y, marks, hint="Drag the line", click=handle.move, slide=True)


def best_star(x: float, y: float) -> Points:
    return Points(x, y, role="theory", label="Best", shape="star", size=14, answer=True, fit=False)


def bias_headline(
    result: Result, quantity: str, label: str, whole: float, note: str = ""
) -> Headline:
    """A bias, to three digits of the whole that it is part of, so that a tiny one looks tiny."""
    part = quantity_named(result.quantities, quantity)
    if part is None or not 0 < abs(part) < whole / 100:
        return headline(result, quantity, label, note=note or "exact", role="bias")

    def write(value: float) -> str:
        rounded = rounded_within(value, whole)
        return show(rounded) if rounded else "≈ 0"

    note = note or f"exact {show(part)}"
    return headline(result, quantity, label, write=write, note=note, role="bias")


def new_data_headline(result: Result, noise2: float) -> Headline:
    return headline(result, "new_data_error", "Error on new data", note=f"adds σ² = {show(noise2)}")


def simulated_note(value: float, standard_error: float) -> str:
    return f"simulated {with_error(value, standard_error)}" if np.isfinite(value) else ""
