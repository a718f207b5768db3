"""One run's loss, and the data with the model that the current step stands for."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.descent.common.charts.history import over_time, step_axis, still_to_come
from estimgui.panels.descent.common.charts.surface import (
    PARABOLA_REACH,
    path_marks,
    start_on_curve,
    widened,
)
from estimgui.panels.descent.common.compute import OptimizerRun, optimum_of
from estimgui.panels.descent.common.settings.descent import ProblemSettings
from estimgui.panels.descent.common.settings.problems import CUSTOM
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import (
    Area,
    Axis,
    Chart,
    Curve,
    Handle,
    Mark,
    Points,
    Role,
    Segments,
    Shape,
)
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.optimization.optimizers import RUNAWAY

_MOST_POINTS = 1000


def curve_chart(settings: ProblemSettings, run: OptimizerRun) -> Chart:
    """A loss of one number, with the steps so far, the tangent and the next step."""
    surface, path, now = run.problem.surface, run.path, run.now
    xs, losses = path.positions[:, 0], path.losses
    best, is_typed = surface.optimum, settings.problem == CUSTOM
    centre = 0.0 if best is None else float(best[0])
    distances = np.abs(xs[: now + 1] - centre)
    needed = min(distances.max(), 2 * distances[0])
    reach = widened(2, 1.1 * needed) if is_typed else widened(PARABOLA_REACH, needed)
    grid = np.linspace(centre - reach, centre + reach, 161 if is_typed else 81)
    heights = surface.loss(grid[:, None])
    x, loss, move = float(xs[now]), float(losses[now]), float(path.steps[now, 0])
    arm = np.array([-0.35, 0.35]) * reach
    marks: list[Mark] = [
        Curve(grid, heights, role="data"),
        *(
            Points(at, surface.loss(at[None]), role="truth", shape="star", size=13, label="Minimum")
            for at in ([] if best is None else [best])
        ),
        Curve(
            x + arm, loss + path.gradients[now, 0] * arm, role="theory", label="Tangent", fit=False
        ),
        *path_marks(run, xs[: now + 1], losses[: now + 1], "estimate", "Path"),
        Segments(
            x,
            loss,
            x + move,
            loss,
            arrows=True,
            role="error",
            label="Next step",
            fit=False,
            answer=True,
        ),
        Handle("Start", float(xs[0]), float(losses[0]), start_on_curve, along="x"),
    ]
    drawn = np.append(heights[np.abs(heights) < RUNAWAY], losses[0])
    bottom, top = float(drawn.min()), float(drawn.max())
    if is_typed:
        # A steep wall at the edge would flatten the part where the run is.
        top = min(top, max(np.median(drawn), bottom + 1.5 * (losses[0] - bottom)))
    height = (top - bottom) or abs(top) or 1.0
    return Chart(
        "surface",
        settings.kind.loss_name if is_typed else "Loss (x − 3)²",
        Axis(settings.kind.parameters[0], (centre - reach, centre + reach)),
        Axis("Loss", (bottom - 0.08 * height, bottom + height)),
        marks,
        hint="Drag the start",
        click=start_on_curve,
    )


def loss_chart(run: OptimizerRun) -> Chart:
    losses = run.path.losses
    explodes = bool(losses.max() > 30 * losses[0] and losses.min() >= 0 < losses[0])
    marks = [still_to_come(run, losses), *over_time((run, "estimate", ""), losses, fit=True)]
    y_axis = Axis("Loss", log=True) if explodes else Axis("Loss", include=[0])
    return Chart(
        "loss", "Loss, on a log scale" if explodes else "Loss", step_axis(run), y_axis, marks
    )


def _points(
    settings: ProblemSettings,
    sample: Sample,
    up: str,
    rows: Ints,
    role: Role = "data",
    shape: Shape = "circle",
    label: str = "",
) -> Points:
    def move(index: int, x: float, y: float) -> Changes:
        changes = dropped(sample, int(rows[index]), x=x, **{up: y})
        # Moving a point makes the data typed, which must not restart the descent.
        return {**changes, "start": settings.start, "standardize": settings.standardize}

    return Points(
        sample["x"][rows],
        sample[up][rows],
        role=role,
        shape=shape,
        label=label,
        size=7,
        move=move if sample.is_editable else None,
        observations=sample.rows[rows],
    )


def line_chart(settings: ProblemSettings, sample: Sample, run: OptimizerRun) -> Chart:
    x = sample["x"]
    ends = np.array([x.min(), x.max()])
    ends += np.array([-1, 1]) * (np.ptp(ends) or 1.0)
    marks: list[Mark] = [_points(settings, sample, "y", np.arange(len(sample)))]
    if (best := optimum_of(run.problem)) is not None:
        heights = best[0] + best[1] * ends
        marks.append(Curve(ends, heights, role="theory", label="Best fit", answer=True, fit=False))
    if (now := run.position) is not None:
        marks.append(
            Curve(ends, now[0] + now[1] * ends, label="This step", weight="thick", fit=False)
        )
    y_axis = Axis(sample.name("y"), include=[0])
    return Chart("fit", "The line at this step", Axis(sample.name("x")), y_axis, marks)


def predictions_chart(settings: ProblemSettings, sample: Sample, run: OptimizerRun) -> Chart:
    y = sample["y"]
    ends = [y.min(), y.max()]
    marks: list[Mark] = [Curve(ends, ends, role="theory", label="Perfect")]
    if (slopes := run.position) is not None:
        signal = slopes[0] * sample["x"] + slopes[1] * sample["x2"]
        marks.append(
            Points(
                y,
                y.mean() + signal - signal.mean(),
                role="estimate",
                size=5,
                fit=False,
                observations=sample.rows,
            )
        )
    name = sample.name("y")
    return Chart(
        "fit", "Predictions at this step", Axis(f"Actual {name}"), Axis("Predicted"), marks
    )


def classes_chart(settings: ProblemSettings, sample: Sample, run: OptimizerRun) -> Chart:
    marks: list[Mark] = []
    if (now := run.position) is not None and (side := _side_of_ones(now, sample)) is not None:
        marks.append(Area(*side, role="rival2", opacity=0.1, label="Predicts 1", fit=False))
        marks.append(Curve(*side[:, :2], label="This step", fit=False))
    best = optimum_of(run.problem)
    if best is not None and (side := _side_of_ones(best, sample)) is not None:
        marks.append(Curve(*side[:, :2], role="theory", label="Best fit", answer=True, fit=False))
    # One density would hide the other, so many rows are thinned evenly within each class.
    stride = -(-len(sample) // _MOST_POINTS)
    zeros, ones = (np.flatnonzero(sample["y"] == label)[::stride] for label in (0, 1))
    title = "The boundary at this step" if stride == 1 else f"The boundary, and 1 row in {stride:,}"
    marks.append(_points(settings, sample, "x2", zeros, label="0"))
    marks.append(_points(settings, sample, "x2", ones, "rival2", "triangle", "1"))
    return Chart("fit", title, Axis(sample.name("x")), Axis(sample.name("x2")), marks)


def _side_of_ones(coefficients: Floats, sample: Sample) -> Floats | None:
    """Rows x and y of a large rectangle where class 1 is likelier, starting with the boundary."""
    columns = (sample["x"], sample["x2"])
    middle = np.array([column.mean() for column in columns])
    spread = np.array([np.ptp(column) or 1.0 for column in columns])
    normal = coefficients[1:] * spread
    if not (length := np.hypot(*normal)):
        return None
    normal /= length
    offset = np.clip(-(coefficients[0] + coefficients[1:] @ middle) / length, -4, 4)
    along = np.outer([-5, 5, 5, -5], [-normal[1], normal[0]])
    corners: Floats = middle + spread * (np.outer([offset, offset, 5, 5], normal) + along)
    return corners.T


FIT_CHARTS = {"line": line_chart, "valley": predictions_chart, "classes": classes_chart}
