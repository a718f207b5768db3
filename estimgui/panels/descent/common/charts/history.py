"""Runs against the step number, and the buttons that move along it."""

from collections.abc import Sequence

import numpy as np

from estimgui.model.settings import Settings
from estimgui.panels.descent.common.charts.surface import is_zigzag, start_on_curve, stroke, widened
from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.settings.descent import MOST_STEPS, RATES
from estimgui.scene.common.answers import as_answer
from estimgui.scene.common.buttons import step_buttons
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule
from estimgui.scene.scene import Action, Play, SliderHint
from estimgui.stats.arrays import Floats

LabelledRun = tuple[OptimizerRun, Role, str]
"""A run, its colour and its name in the legend."""
_DECADES_DOWN, _DECADES_UP = 5, 2


def over_time(
    entry: LabelledRun, values: Floats, fit: bool, is_crowded: bool = False
) -> list[Mark]:
    """The curve so far, then a dot at its end."""
    run, role, label = entry
    steps = np.arange(run.now + 1)
    line, weight = stroke(run, fit and is_zigzag(values[steps]))
    weight = "thin" if is_crowded else weight
    return [
        Curve(steps, values[steps], role=role, label=label, line=line, weight=weight, fit=fit),
        Points(run.now, values[run.now], role=role, fit=fit),
    ]


def step_axis(run: OptimizerRun) -> Axis:
    return Axis("Step", (-0.02 * run.horizon, 1.03 * run.horizon), whole=True)


def still_to_come(run: OptimizerRun, values: Floats) -> Mark:
    steps = np.arange(run.now, run.path.length + 1)
    return Curve(steps, values[steps], weight="thin", opacity=0.4, fit=False, answer=True)


def position_chart(entries: Sequence[LabelledRun], name: str) -> Chart:
    """For a loss of one number. Several runs share a fixed frame, which a runaway leaves."""
    run, is_alone = entries[0][0], len(entries) == 1
    start, optimum = float(run.path.positions[0, 0]), run.problem.surface.optimum
    best = start if optimum is None else float(optimum[0])
    marks: list[Mark] = [] if optimum is None else [Rule(y=best, role="truth")]
    if is_alone:
        marks.append(still_to_come(run, run.path.positions[:, 0]))
    for entry in entries:
        course = over_time(entry, entry[0].path.positions[:, 0], fit=is_alone)
        marks += course if is_alone else as_answer(course)
    reach = (abs(start - best) or 1.0) * (1 if is_alone else 2)
    y_axis = Axis(name, include=(best - reach, best + reach))
    if not is_alone:
        marks.append(Handle("Start", 0, start, lambda x, y: start_on_curve(y, x), along="y"))
    return Chart("position", "Position", step_axis(run), y_axis, marks)


def excess_chart(entries: Sequence[LabelledRun], is_crowded: bool = False) -> Chart:
    """The loss above its minimum, on a log axis; a run that arrives drops out at the bottom."""
    run = entries[0][0]
    surface = run.problem.surface
    lowest = 0.0 if surface.optimum is None else float(surface.loss(surface.optimum[None])[0])
    if surface.optimum is None and not surface.is_convex:
        # It may be negative, and there is no minimum to measure it from.
        curves = [over_time(each, each[0].path.losses, True, is_crowded)[0] for each in entries]
        return Chart("excess", "Loss", step_axis(run), Axis("Loss"), as_answer(curves))
    first = float(run.path.losses[0]) - lowest
    top = 10.0 ** np.ceil(np.log10(first)) if first > 0 else 1.0
    floor = top / 10**_DECADES_DOWN
    marks = [
        over_time(entry, np.maximum(entry[0].path.losses - lowest, floor / 1e3), False, is_crowded)[
            0
        ]
        for entry in entries
    ]
    explodes = any(each.path.losses.max() - lowest > top for each, _, _ in entries)
    span = (floor, top * 10**_DECADES_UP if explodes else top * 2)
    title = "Loss" if lowest == 0 else "Loss above its minimum"
    return Chart(
        "excess", title, step_axis(run), Axis("Loss (log scale)", span, log=True), as_answer(marks)
    )


def step_actions(settings: Settings, horizon: int) -> list[Action | Play]:
    return [
        *step_buttons(settings, "steps", 0, MOST_STEPS),
        Play("steps", 0, horizon, per_second=horizon / 8),
    ]


def rate_hint(limit: float | None) -> SliderHint:
    """Marks the stability limit, and moves the slider's reach if it would not show it."""
    if limit is None:
        return SliderHint()
    low, high = RATES.span
    decade = 10.0 ** np.ceil(np.log10(1.2 * limit))
    span = None if 20 * low <= limit <= high / 1.2 else (decade / 1e4, decade)
    return SliderHint(span, landmark=(limit, "limit"))


def start_hints(run: OptimizerRun) -> list[SliderHint]:
    """Each slider reaches well past the best point."""
    best = run.problem.surface.optimum
    if best is None:
        return [SliderHint()] * len(run.problem.to_units)
    reaches = [widened(5, 2 * abs(value), 2) for value in run.problem.in_units(best).tolist()]
    return [SliderHint((-reach, reach)) for reach in reaches]
