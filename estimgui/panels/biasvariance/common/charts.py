"""The charts and marks that several views draw."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.biasvariance.common.compute.holdout import Holdout
from estimgui.panels.biasvariance.common.compute.repeated_fits import Errors, Picture
from estimgui.panels.biasvariance.common.settings.complexity import Dial
from estimgui.panels.biasvariance.common.settings.population import (
    KNOTS,
    PLOTTED,
    Frame,
    Population,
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
from estimgui.scene.scene import Headline
from estimgui.stats.arrays import Bools, Floats
from estimgui.text.numbers import count, show
from estimgui.text.precision import with_error

_BACKDROP_ROWS = 600
ERROR = "Mean squared error"
TOO_FEW = "Too few points pin this model down. Raise n or choose a simpler model."


def x_axis(frame: Frame) -> Axis:
    low, high = frame.outward(np.array([-1.05, 1.05]))
    return Axis(frame.x_name, (low, high))


def _truth_curve(population: Population) -> Curve:
    x = population.frame.outward(PLOTTED)
    return Curve(x, population.truth(PLOTTED), role="truth", label="Truth")


def _y_axis(population: Population) -> Axis:
    """Room for the truth and nearly all its noise, so that a new sample leaves the axis still."""
    truth, margin = population.truth(PLOTTED), 2.5 * population.noise
    return Axis(population.frame.y_name, include=(truth.min() - margin, truth.max() + margin))


def _point_size(points: int) -> float:
    return 8 if points <= 60 else 5


def _rows(sample: Sample, rows: Bools, role: Role, label: str, editable: bool) -> Points:
    x, y, index = sample["x"][rows], sample["y"][rows], np.flatnonzero(rows)
    points = Points(x, y, role=role, label=label, size=_point_size(len(sample)))
    if not editable:
        return points
    return replace(
        points,
        move=lambda i, x, y: sample.moved(index[i], x=x, y=y),
        remove=lambda i: sample.removed(index[i]),
    )


def _drawable(chart: Chart, population: Population) -> Chart:
    """Only a truth that the student chose to draw can be drawn over."""

    def stroke(x: Floats, y: Floats) -> Changes:
        drawn = drawn_over(KNOTS, population.truth(KNOTS), x, y)
        return {} if drawn is None else {"drawn": drawn.round(3).tolist()}

    return replace(chart, hint="Draw the truth", stroke=stroke) if population.is_drawn else chart


def fits_chart(picture: Picture, sample: Sample, own_fit: Weight | None = "thin") -> Chart:
    """Fits to many samples, their average and the truth. `own_fit` draws the dots' own fit."""
    population = picture.population
    frame, x = population.frame, population.frame.outward(picture.at)
    design = frame.outward(picture.experiment.x)
    marks: list[Mark] = [Bundle(x, picture.curves[1 if own_fit else 0 :], label="Fits", fit=False)]
    if own_fit:
        marks.append(Curve(x, picture.curves[0], role="data", weight=own_fit, fit=False))
    marks += [
        Points(design, picture.y, label="One sample", size=_point_size(len(design))),
        Curve(x, picture.mean_fit, label="Average fit", fit=False),
        _truth_curve(population),
    ]
    if len(sample):
        # The table is only a backdrop here, so a large one is thinned to keep frames quick.
        stride = math.ceil(len(sample) / _BACKDROP_ROWS)
        label = "Table" if stride == 1 else f"1 row in {stride:,}"
        rows = sample["x"][::stride], sample["y"][::stride]
        table = Points(*rows, role="muted", label=label, size=5, fit=False)
        marks.insert(0, table)
    title = f"Fits to {len(picture.curves)} samples"
    chart = Chart("fits", title, x_axis(frame), _y_axis(population), marks)
    return chart if len(sample) else _drawable(chart, population)


def holdout_chart(title: str, holdout: Holdout, sample: Sample) -> Chart:
    frame, population, held = holdout.frame, holdout.population, holdout.held
    # Moving a simulated point would cut it loose from the truth; there the truth is what is drawn.
    editable = sample.is_editable and population is None
    marks: list[Mark] = [
        _rows(sample, ~held, "data", "Training", editable),
        replace(_rows(sample, held, "rival2", "Held out", editable), shape="diamond"),
        Curve(frame.outward(PLOTTED), holdout.curve, label="Fit", fit=False),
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
            Chart("data", title, x_axis(frame), _y_axis(population), marks), population
        )

    def add(x: float, y: float) -> Changes:
        return sample.added(x=x, y=y)

    return Chart(
        "data",
        title,
        Axis(frame.x_name),
        Axis(frame.y_name),
        marks,
        hint="Drag the points" if editable else "",
        click=add if sample.is_typed and editable else None,
    )


def holdout_curves(holdout: Holdout, validation_is_faint: bool) -> list[Mark]:
    levels = holdout.levels
    marks: list[Mark] = [
        Curve(levels, holdout.training, role="data", label="Training", fit=False),
        Curve(
            levels,
            holdout.validation,
            role="rival2",
            label="Validation",
            line="solid",
            weight="thin" if validation_is_faint else "normal",
            fit=False,
            answer=True,
        ),
    ]
    if holdout.actual is not None:
        marks.append(Curve(levels, holdout.actual, role="truth", label="New data", fit=False))
    return marks


def holdout_headlines(holdout: Holdout) -> list[Headline]:
    chosen, held = holdout.chosen, int(holdout.held.sum())
    kept = count(len(holdout.held) - held, "point")
    headlines = [
        Headline("Training error", show(holdout.training[chosen]), kept, "data"),
        Headline(
            "Validation error", show(holdout.validation[chosen]), f"{held:,} held out", "rival2"
        ),
    ]
    if holdout.actual is not None:
        actual = show(holdout.actual[chosen])
        headlines.append(Headline("Error on new data", actual, "needs the truth", "truth"))
    return headlines


def holdout_axis(holdout: Holdout, errors: Floats, sample: Sample) -> Axis:
    """Room for the valley. Errors far worse than guessing the mean leave through the top."""
    guessing = float(sample["y"].var())
    finite = errors[np.isfinite(errors)]
    floor = float(finite.min()) if len(finite) else guessing
    chosen = np.fmin(errors[holdout.chosen], 1.5 * guessing)
    stiffest = np.fmax.reduce(holdout.training, initial=0)
    top = max(3 * floor, chosen, min(stiffest, 5 * floor))
    return Axis(ERROR, include=(0, 1.15 * top if top > 0 else guessing))


def stacked_bands(x: Floats, errors: Errors, noise2: float | None) -> list[Mark]:
    """Bias², variance on top of it, and then the noise."""
    total = errors.error
    marks: list[Mark] = [
        Band(x, errors.bias2, role="bias", label="Bias²", opacity=0.7, fit=False),
        Band(x, total, errors.bias2, role="variance", label="Variance", opacity=0.7, fit=False),
    ]
    if noise2 is not None:
        marks.append(Band(x, total + noise2, total, role="muted", label="Noise", fit=False))
    return as_answer(marks)


def dial_axis(dial: Dial, levels: Floats) -> Axis:
    low, high = levels[0], levels[-1]
    span = (low / 1.15, high * 1.15) if dial.log else (low - 0.6, high + 0.6)
    return Axis(dial.axis, span, log=dial.log, whole=not dial.log)


def dial_handle(dial: Dial, level: float) -> Handle:
    return Handle(dial.axis, level, None, lambda x, y: {dial.key: x})


def dial_chart(title: str, x: Axis, y: Axis, marks: Sequence[Mark], handle: Handle) -> Chart:
    """A click anywhere on it moves the handle too."""
    return Chart("errors", title, x, y, marks, hint="Drag the line", click=handle.move, slide=True)


def best_star(x: float, y: float) -> Points:
    return Points(x, y, role="theory", label="Best", shape="star", size=14, answer=True, fit=False)


def bias_headline(label: str, part: float, whole: float, note: str = "") -> Headline:
    """A bias, to three digits of the whole that it is part of, so a speck looks like one."""
    if 0 < abs(part) < whole / 100:
        rounded = round(float(part), 2 - math.floor(math.log10(whole)))
        value = show(rounded) if rounded else "≈ 0"
        return Headline(label, value, note or f"exact {show(part)}", "bias")
    return Headline(label, show(part), note or "exact", "bias")


def simulated_note(value: float, standard_error: float) -> str:
    return f"sim. {with_error(value, standard_error)}" if np.isfinite(value) else ""
