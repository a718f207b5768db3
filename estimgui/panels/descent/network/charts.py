"""The fit, what each unit adds to it, and the two losses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.descent.network.model import NetworkResult
from estimgui.panels.descent.network.settings import NetworkSettings
from estimgui.scene.marks import (
    SERIES,
    Axis,
    Bundle,
    Chart,
    Contours,
    Curve,
    Mark,
    Points,
    Rule,
    Segments,
)
from estimgui.stats.arrays import Bools, Floats, Span

MOST_DOTS = 1000
_CHANCES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Fixed levels, so that an unsure network looks unsure."""


def _span(values: Floats) -> Span:
    margin = 0.06 * float(np.ptp(values)) or abs(float(values[0])) / 2 or 1
    return float(values.min() - margin), float(values.max() + margin)


def _points(settings: NetworkSettings, sample: Sample, rows: Bools, **look: Any) -> list[Mark]:
    up = "x2" if settings.classifies else "y"
    at = np.flatnonzero(rows)[:: 1 + len(sample) // (MOST_DOTS + 1)]

    def move(index: int, x: float, y: float) -> Changes:
        return {**sample.moved(int(at[index]), x=x, **{up: y}), "held_out": settings.held_out}

    moving: Callable[[int, float, float], Changes] | None = move if sample.is_editable else None
    return [Points(sample["x"][at], sample[up][at], move=moving, **look)] if len(at) else []


def _title(sample: Sample, result: NetworkResult) -> str:
    if len(sample) > MOST_DOTS:
        return f"The fit at step {result.now:,}, and some of the rows"
    return f"The fit at step {result.now:,}"


def _worked_row(settings: NetworkSettings, sample: Sample, result: NetworkResult) -> list[Mark]:
    if not settings.arithmetic:
        return []
    at = np.flatnonzero(~result.training.is_held)[settings.row - 1]
    x, y = sample["x"][at], sample["x2" if settings.classifies else "y"][at]
    return [Points(x, y, role="guess", size=18, hollow=True, label="This row")]


def curve_charts(
    settings: NetworkSettings, sample: Sample, result: NetworkResult
) -> tuple[Chart, Chart]:
    training, across = result.training, Axis(sample.name("x"), _span(sample["x"]))
    grid = np.linspace(*_span(sample["x"]), 120)
    marks = _worked_row(settings, sample, result)
    if settings.source == "simulated":
        inside = np.linspace(-1, 1, 120)
        marks.append(
            Curve(inside, settings.true_curve(inside), role="truth", label="Truth", fit=False)
        )
    fit = training.output(result.now, grid[:, None])
    marks += [
        *_points(settings, sample, ~training.is_held, label="Training"),
        *_points(settings, sample, training.is_held, label="Held out", role="error", hollow=True),
        Curve(grid, fit, label="Network", weight="thick", fit=False, answer=True),
    ]
    units = training.network.forward(result.weights, training.inputs(grid[:, None]))[0]
    parts = training.scales[-1] * training.network.layers(result.weights)[1][1:, None] * units
    each: list[Mark] = [Bundle(grid, parts, opacity=0.7, answer=True)]
    if 0 < settings.hidden < len(SERIES):
        each = [
            Curve(grid, part, role=SERIES[unit + 1], label=str(unit + 1), answer=True)
            for unit, part in enumerate(parts)
        ]
    title = "What each unit adds" if settings.hidden else "What the predictor adds"
    return (
        Chart("fit", _title(sample, result), across, Axis(sample.name("y")), marks),
        Chart("units", title, across, Axis(sample.name("y")), each),
    )


def class_charts(
    settings: NetworkSettings, sample: Sample, result: NetworkResult
) -> tuple[Chart, Chart]:
    training = result.training
    across, up = (Axis(sample.name(key), _span(sample[key])) for key in ("x", "x2"))
    x, y = (np.linspace(*_span(sample[key]), 48) for key in ("x", "x2"))
    grid = np.stack(np.meshgrid(x, y), axis=-1)
    output = training.output(result.now, grid.reshape(-1, 2)).reshape(grid.shape[:2])
    boundary = Contours(x, y, output, [0], weight="normal", label="Boundary", answer=True)
    marks: list[Mark] = [
        Contours(
            x,
            y,
            training.network.prediction(-output),
            _CHANCES,
            filled=True,
            answer=True,
            readout="",
        ),
        *_worked_row(settings, sample, result),
    ]
    if settings.source == "simulated":
        truth = settings.true_log_odds(grid[..., 0], grid[..., 1])
        marks.append(Contours(x, y, truth, [0], role="truth", label="Truth"))
    for value, look in enumerate([{"role": "rival2", "shape": "triangle"}, {"role": "estimate"}]):
        rows = sample["y"] == value
        name = str(sample.labels("y")[rows.argmax()])
        label = name if not sample.table.column(sample.name("y")).is_numeric else f"Class {value}"
        marks += _points(settings, sample, rows & ~training.is_held, label=label, **look)
        label = "Held out" * value
        marks += _points(
            settings, sample, rows & training.is_held, label=label, hollow=True, **look
        )
    lines = [boundary, *_unit_lines(result)]
    return (
        Chart("fit", _title(sample, result), across, up, [*marks, boundary]),
        Chart("units", "Where each unit's sum z is 0", across, up, lines),
    )


def _unit_lines(result: NetworkResult) -> list[Mark]:
    training = result.training
    first = training.network.layers(result.weights)[0]
    if not len(first):
        return []
    lengths = np.hypot(first[:, 1], first[:, 2])[:, None]
    normal = first[:, 1:] / lengths
    reach = 2 * abs(training.inputs(training.predictors)).max()
    nearest, along = -first[:, :1] / lengths * normal, reach * normal[:, ::-1] * (1, -1)
    start, end = (
        (training.centres[:-1] + training.scales[:-1] * (nearest + side * along)).T
        for side in (-1, 1)
    )
    return [
        Segments(
            start[0],
            start[1],
            end[0],
            end[1],
            role="data",
            weight="thin",
            label="Units",
            answer=True,
        )
    ]


def loss_chart(result: NetworkResult) -> Chart:
    training = result.training
    steps, unit = training.checked, training.loss_unit
    # A diverging run would flatten everything before it.
    top = 1.2 * max(training.path.losses[0], *training.held_losses[:1], 1e-9)
    ceiling = 10 * top
    marks: list[Mark] = [
        Rule(x=result.now, role="muted"),
        Curve(steps, unit * training.path.losses[steps].clip(max=ceiling), label="Training"),
    ]
    if training.held.rows:
        held = training.held_losses.clip(max=ceiling)
        marks.append(Curve(steps, unit * held, role="error", label="Held out", answer=True))
        top = max(top, min(1.1 * held[-1], 4 * top))
    return Chart(
        "losses",
        "The loss at each step",
        Axis("Step", (0, training.horizon), whole=True),
        Axis("Cross-entropy" if training.network.classifies else "MSE", (0, unit * top)),
        marks,
        click=lambda x, y: {"steps": min(x, training.horizon)},
        slide=True,
    )
