"""The charts and marks that several views draw."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from estimgui.messages import count, show
from estimgui.panels.biasvariance.dials import Dial
from estimgui.panels.biasvariance.holdout import Holdout
from estimgui.panels.biasvariance.population import PLOTTED, Frame, Population, redrawn
from estimgui.panels.biasvariance.study import Errors, Picture
from estimgui.session.sample import Sample
from estimgui.session.settings import Changes
from estimgui.stats.arrays import Bools, Floats
from estimgui.ui.plot.marks import (
    Axis,
    Band,
    Bundle,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Role,
)
from estimgui.ui.scene import Headline

ERROR = "Mean squared error"
TOO_FEW = "Too few points pin this model down. Raise n or choose a simpler model."


def x_axis(frame: Frame) -> Axis:
    low, high = frame.outward(np.array([-1.05, 1.05]))
    return Axis(frame.x_name, (low, high))


def _truth_curve(population: Population) -> Curve:
    x = population.frame.outward(PLOTTED)
    return Curve(x, population.truth(PLOTTED), role="truth", label="Truth")


def _y_axis(frame: Frame, population: Population | None) -> Axis:
    """Room for the truth and nearly all its noise, so that a new sample leaves the axis still."""
    if population is None:
        return Axis(frame.y_name)
    truth, margin = population.truth(PLOTTED), 2.5 * population.noise
    return Axis(frame.y_name, include=(truth.min() - margin, truth.max() + margin))


def _point_size(points: int) -> float:
    return 8 if points <= 60 else 5


def _rows(sample: Sample, rows: Bools, role: Role, label: str) -> Points:
    """Some rows of the sample, to drag or remove where there are few enough."""
    x, y, index = sample["x"][rows], sample["y"][rows], np.flatnonzero(rows)
    points = Points(x, y, role=role, label=label, size=_point_size(len(sample)))
    if not sample.is_editable:
        return points
    return replace(
        points,
        move=lambda i, x, y: sample.moved(index[i], x=x, y=y),
        remove=lambda i: sample.removed(index[i]),
    )


def fits_chart(picture: Picture, sample: Sample, extra: Sequence[Mark] = ()) -> Chart:
    """The fits to many samples, their average and the truth, which can be redrawn by hand."""
    population = picture.population
    frame, x = population.frame, population.frame.outward(picture.at)
    if len(sample):
        points = Points(sample["x"], sample["y"], role="muted", label="Table", size=5, fit=False)
    else:
        points = Points(
            picture.experiment.x, picture.y, label="One sample", size=_point_size(len(picture.y))
        )
    marks = [
        Bundle(x, picture.curves, label="Fits", fit=False),
        points,
        Curve(x, picture.mean_fit, label="Average fit", weight="thick", fit=False),
        _truth_curve(population),
        *extra,
    ]
    title = f"Fits to {len(picture.curves)} samples"
    chart = Chart(title, x_axis(frame), _y_axis(frame, population), marks)
    if len(sample):
        return chart
    return replace(chart, hint="Draw your own truth", stroke=partial(redrawn, population))


def holdout_chart(title: str, holdout: Holdout, sample: Sample) -> Chart:
    frame = holdout.frame
    marks: list[Mark] = [
        Curve(frame.outward(PLOTTED), holdout.curve, label="Fit", weight="thick", fit=False),
        *([_truth_curve(holdout.population)] if holdout.population else []),
        _rows(sample, ~holdout.held, "data", "Training"),
        replace(_rows(sample, holdout.held, "rival2", "Held out"), shape="diamond"),
    ]

    def add(x: float, y: float) -> Changes:
        return sample.added(x=x, y=y)

    # A fixed x axis would chase an end point as it is dragged.
    return Chart(
        title,
        Axis(frame.x_name),
        _y_axis(frame, holdout.population),
        marks,
        hint="Drag the points" if sample.is_editable else "",
        click=add if sample.is_typed and sample.is_editable else None,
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
            weight="thin" if validation_is_faint else "thick",
            fit=False,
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
    return Axis(ERROR, include=(0, top if top > 0 else guessing))


def stacked_bands(x: Floats, errors: Errors, noise2: float | None) -> list[Mark]:
    """Bias², variance on top of it, and then the noise."""
    total = errors.error
    marks: list[Mark] = [
        Band(x, errors.bias2, role="bias", label="Bias²", opacity=0.7, fit=False),
        Band(x, total, errors.bias2, role="variance", label="Variance", opacity=0.7, fit=False),
    ]
    if noise2 is not None:
        marks.append(Band(x, total + noise2, total, role="muted", label="Noise", fit=False))
    return marks


def dial_axis(dial: Dial, levels: Floats) -> Axis:
    low, high = levels[0], levels[-1]
    span = (low / 1.15, high * 1.15) if dial.log else (low - 0.6, high + 0.6)
    return Axis(dial.axis, span, log=dial.log, whole=not dial.log)


def dial_handle(dial: Dial, level: float) -> Handle:
    return Handle(dial.axis, level, None, lambda x, y: {dial.key: x})


def best_star(x: float, y: float) -> Points:
    return Points(x, y, role="theory", label="Best", shape="star", size=14, answer=True, fit=False)


def simulated_note(value: float, standard_error: float) -> str:
    """`sim. 0.018 ± 0.001`, to the digits that the Monte Carlo error leaves."""
    if not np.isfinite(value) or standard_error <= 0:
        return ""
    digits = int(
        np.floor(np.log10(abs(value) or standard_error)) - np.floor(np.log10(standard_error))
    )
    return f"sim. {show(value, min(max(digits + 1, 1), 4))} ± {show(standard_error, 1)}"
