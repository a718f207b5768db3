"""The loss surface, drawn so that paths can be laid over it."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.settings.descent import ProblemSettings
from estimgui.panels.descent.common.settings.problems import CUSTOM, VALLEY_TRUTH
from estimgui.scene.marks import (
    Axis,
    Bundle,
    Chart,
    Contours,
    Curve,
    Handle,
    LineStyle,
    Mark,
    Points,
    Role,
    Weight,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.optimizers import RUNAWAY
from estimgui.stats.optimization.problems import Problem
from estimgui.stats.optimization.surfaces import Quadratic
from estimgui.stats.optimization.typed_loss import TypedLoss
from estimgui.text.precision import rounded_within

_ANGLES = np.linspace(0, 2 * np.pi, 49)
_RINGS = 2.2 * 0.62 ** np.arange(8)
_MOST_DOTS = 40
_MOST_TURNS = 8
_UNSEEN = 0.002
PARABOLA_REACH = 6.0


def widened(reach: float, needed: float, jump: float = 1.5) -> float:
    """In big jumps, so that the frame seldom changes."""
    return reach * math.pow(jump, math.ceil(math.log(max(1.0, needed / reach), jump)))


def start_on_curve(x: float, y: float) -> Changes:
    return {"start": (round(x, 2),)}


def stroke(
    run: OptimizerRun, is_crowded: bool, line: LineStyle | None = None
) -> tuple[LineStyle | None, Weight]:
    """A crowded, jittery or very long path reads best as a fine unbroken line."""
    is_fine = is_crowded or run.optimizer.uses_batches or run.now > 200
    return ("solid", "thin") if is_fine else (line, "normal")


def is_zigzag(x: Floats) -> bool:
    """Whether it turns back so often that lines of normal weight would run together."""
    moves = np.sign(np.diff(x))
    return bool(np.count_nonzero(moves[1:] * moves[:-1] < 0) > _MOST_TURNS)


def path_marks(
    run: OptimizerRun,
    x: Floats,
    y: Floats,
    role: Role,
    label: str,
    dots: bool = True,
    line: LineStyle | None = None,
) -> list[Mark]:
    """A path, with a dot for each of its first steps and a large one where it is now."""
    if run.outcome.steps_to_converge is not None:
        # The last steps of a settled run all lie under the large dot.
        gaps = np.hypot(x - x[-1], y - y[-1])
        last = np.flatnonzero(gaps > _UNSEEN * gaps[0]).max(initial=0) + 2
        x, y = np.append(x[:last], x[-1]), np.append(y[:last], y[-1])
    line, weight = stroke(run, dots and is_zigzag(x), line)
    return [
        Curve(x, y, role=role, label=label, fit=False, weight=weight, line=line),
        *([Points(x[:_MOST_DOTS], y[:_MOST_DOTS], role=role, size=5, fit=False)] if dots else []),
        Points(x[-1], y[-1], role=role, size=11, fit=False),
    ]


def contour_chart(
    settings: ProblemSettings,
    sample: Sample,
    run: OptimizerRun,
    paths: Sequence[Mark],
    through: Floats | None = None,
) -> Chart:
    """The last two coordinates, as the optimizer sees them, so steps cross contours squarely.

    A loss of more coordinates has contours only on the slice `through` a point, if one is given.
    """
    problem, start = run.problem, run.path.positions[0]
    best = problem.surface.optimum
    middle, reach = _frame(settings, problem, start[-2:])

    def start_at(x: float, y: float) -> Changes:
        working = np.array([*start[:-2], rounded_within(x, reach), rounded_within(y, reach)])
        return {"start": tuple(problem.in_units(working).tolist())}

    title = settings.kind.loss_name
    marks: list[Mark] = []
    if len(start) == 2:
        marks.append(_level_lines(problem, middle, reach, ()))
    elif through is None:
        title = "Paths of the two slopes"
    else:
        title = f"{title} at this step's intercept"
        # Rounded, so that the contours are reused once the intercept has settled.
        marks.append(_level_lines(problem, middle, reach, tuple(through[:-2].round(2).tolist())))
    if others := problem.surface.other_minima:
        x, y = np.array(others).T
        label = "Other minimum" if settings.problem == CUSTOM else "Local minimum"
        marks.append(Points(x, y, shape="cross", label=label, answer=True, fit=False))
    if settings.is_simulated and settings.kind.data and settings.kind.data.has_gap:
        x, y = problem.working(np.array(VALLEY_TRUTH))
        marks.append(Points(x, y, role="truth", shape="diamond", size=11, label="Truth"))
    marks += paths
    if best is not None:
        marks.append(
            Points(*best[-2:], role="theory", shape="star", size=12, label="Minimum", answer=True)
        )
    marks.append(Handle("Start", float(start[-2]), float(start[-1]), start_at))
    x_axis, y_axis = (
        Axis(label, (centre - reach, centre + reach))
        for label, centre in zip(_axis_names(settings, sample), middle, strict=True)
    )
    return Chart(
        "surface",
        title,
        x_axis,
        y_axis,
        marks,
        equal=True,
        hint="Click to move the start",
        click=start_at,
    )


def _axis_names(settings: ProblemSettings, sample: Sample) -> list[str]:
    data = settings.kind.data
    if data is None:
        return list(settings.kind.parameters)
    names = [sample.name(key) for key in data.predictors]
    if settings.standardize:
        return [f"Prediction at mean {names[0]}", *(f"Slope per SD of {name}" for name in names)][
            -2:
        ]
    return ["Intercept", *(f"Slope of {name}" for name in names)][-2:]


def _frame(
    settings: ProblemSettings, problem: Problem, start: Floats
) -> tuple[tuple[float, float], float]:
    """The middle and half-width of a square that holds the origin, the bottom and the start."""
    surface, data = problem.surface, settings.kind.data
    if settings.problem == CUSTOM:
        best = np.zeros(2) if surface.optimum is None else surface.optimum
        middle, reach = np.zeros(2), widened(2, 1.3 * float(np.abs(best).max()))
    elif data is None:
        middle, reach = np.zeros(2), 4.5
    elif settings.is_simulated and data.has_gap:
        # The best point of near-copies can be thousands away, so the frame is set on the truth.
        middle, reach = np.array([2.5, -1.5]), 4.2
    else:
        bottom = surface.centre if isinstance(surface, Quadratic) else surface.optimum
        if bottom is None:
            middle, reach = np.zeros(2), 6.0
        else:
            # Rounded, so that the frame holds still while the data change a little.
            reach = 1.25 ** math.ceil(math.log(float(np.abs(bottom[-2:]).max()) or 1.0, 1.25))
            middle = np.round(2 * bottom[-2:] / reach) * reach / 4
    x, y = middle.tolist()
    return (x, y), widened(reach, float(np.abs(start - middle).max()))


@lru_cache(maxsize=2)
def _level_lines(
    problem: Problem, middle: tuple[float, float], reach: float, held: tuple[float, ...]
) -> Mark:
    surface = problem.surface
    if isinstance(surface, Quadratic) and surface.rank:
        return _ellipses(surface, np.array(middle), reach)
    is_bumpy, is_typed = len(surface.minima) > 1, isinstance(surface, TypedLoss)
    ticks = np.linspace(-1, 1, 55 if is_typed else 37 if is_bumpy else 19)
    x, y = (centre + reach * ticks for centre in middle)
    points = np.tile([*held, 0.0, 0.0], (len(y), len(x), 1))
    points[..., -2], points[..., -1] = np.meshgrid(x, y)
    z = problem.sketch.loss(points.reshape(x.size * y.size, -1)).reshape(len(y), len(x))
    if is_typed:
        # A formula can have any shape, so each level encloses a set share of the chart.
        z[~(np.abs(z) < RUNAWAY)] = np.nan
        heights = np.nan_to_num(z[:1, 0]) if np.isnan(z).all() else z[~np.isnan(z)]
        levels = np.unique(np.quantile(heights, np.linspace(0.08, 0.95, 9) ** 2))
        return Contours(x, y, z, levels, fit=False, filled=True)
    low, high = z.min(), np.quantile(z, 0.95)
    # A convex loss climbs fast, so its levels crowd near the bottom; valleys need even ones.
    shares = np.linspace(0.06, 1, 10) if is_bumpy else np.linspace(0.2, 1, 7) ** 2.5
    levels = low + (high - low) * shares
    return Contours(x, y, z, levels, fit=False, filled=True)


def _ellipses(surface: Quadratic, middle: Floats, reach: float) -> Mark:
    """Exact at any thinness. A valley that runs far past the frame is drawn as parallel lines."""
    steep = surface.axes[0]
    flat = np.array([-steep[1], steep[0]])
    curvatures = surface.curvatures
    stretch = (curvatures[0] / curvatures[1]) ** 0.5 if len(curvatures) > 1 and curvatures[1] else 0
    radii = reach * _RINGS[:, None]
    if 0 < stretch < 3000:
        centre, across, along = surface.centre, np.sin(_ANGLES), stretch * np.cos(_ANGLES) * radii
    else:
        centre = surface.centre + flat * (flat @ (middle - surface.centre))
        across, along = np.array([1, 1, -1, -1, 1]), 9 * reach * np.array([-1, 1, 1, -1, -1])
    x, y = (centre[i] + radii * across * steep[i] + along * flat[i] for i in range(2))
    return Bundle(x, y, fit=False, filled=True)
