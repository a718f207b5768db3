"""The chain on the posterior, the histogram of its draws, and the working of one step."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.mcmc.common.charts import (
    acceptance_headline,
    density_axis,
    exact_curve,
    histogram_chart,
    mean_headline,
    parameter_axis,
    posterior_contours,
    start_handle,
)
from estimgui.panels.mcmc.walk.findings import findings_of
from estimgui.panels.mcmc.walk.model import MOST_STEPS, WalkResult, WalkSettings
from estimgui.panels.mcmc.walk.working import working
from estimgui.scene.common.buttons import step_buttons
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Role, Segments, Shape
from estimgui.scene.scene import Play, Scene, headline, row, stack
from estimgui.stats.arrays import Floats

_JOINED_STEPS = 40
_SHOWN_DRAWS = 300


def _places(result: WalkResult, points: Floats) -> tuple[Floats, Floats]:
    """With one parameter, a value is drawn at the height of the posterior there."""
    if result.posterior.size == 2:
        return points[:, 0], points[:, 1]
    marginal = result.posterior.exact.marginals[0]
    return points[:, 0], np.interp(points[:, 0], marginal.axis.values, marginal.densities, 0, 0)


def _newest_step(settings: WalkSettings, result: WalkResult) -> list[Mark]:
    x, y = _places(result, result.path)
    role: Role = "rival1" if result.is_accepted else "error"
    shape: Shape = "diamond" if result.is_accepted else "cross"
    label = "Proposal" if settings.method.step_size else "New value"
    return [
        Curve(x, y, role=role, line="solid", fit=False),
        Points(x[1:-1], y[1:-1], role=role, size=5, fit=False),
        Points(x[0], y[0], role="data", size=12, label="Current value"),
        Points(x[-1], y[-1], role=role, shape=shape, size=14, label=label, fit=False),
    ]


def _walk_chart(settings: WalkSettings, result: WalkResult) -> Chart:
    posterior, points = result.posterior, result.chain.points
    x, y = _places(result, points[-_SHOWN_DRAWS - 1 : -1])
    marks: list[Mark]
    if posterior.size == 2:
        up = parameter_axis(posterior, 1)
        joined = x[-_JOINED_STEPS:], y[-_JOINED_STEPS:]
        if settings.method.step_size is None:  # One parameter moves at a time.
            joined = joined[0].repeat(2)[1:], joined[1].repeat(2)[:-1]
        recent = Curve(*joined, weight="thin", opacity=0.6)
        marks = [posterior_contours(posterior), recent]
    else:
        up = density_axis(posterior, 0)
        marks = [exact_curve(posterior, 0), Segments(x, 0, x, y, weight="thin", opacity=0.25)]
    marks += [
        Points(x, y, role="estimate", size=5),
        *_newest_step(settings, result),
        start_handle(posterior, "Start", "start", points[0]),
    ]
    title = "The chain" if settings.step <= _SHOWN_DRAWS else f"The last {_SHOWN_DRAWS} steps"
    return Chart("walk", title, parameter_axis(posterior, 0), up, marks, hint="Drag the start")


def _trace_chart(settings: WalkSettings, result: WalkResult) -> Chart:
    values = result.chain.points[:, settings.index]
    steps = np.arange(len(values))[-2000:]
    marks = [Curve(steps, values[steps], weight="thin")]
    up = parameter_axis(result.posterior, settings.index)
    return Chart("trace", "Trace plot", Axis("Step number", whole=True), up, marks)


def draw(settings: WalkSettings, sample: Sample, result: WalkResult) -> Scene:
    posterior, index = result.posterior, settings.index
    histogram = histogram_chart(posterior, index, result.chain.points[1:, index])
    side = stack(histogram, _trace_chart(settings, result), weights=[6, 5])
    charts = row(_walk_chart(settings, result), side, weights=[3, 2])
    return Scene(
        stack(charts, working(settings, result), weights=[7, 3]),
        [
            headline(result, "acceptance_probability", "Probability to accept"),
            acceptance_headline(result),
            mean_headline(result, posterior, index),
        ],
        findings_of(settings, result),
        main=["walk", "histogram"],
        actions=[
            *step_buttons(settings, "step", 1, MOST_STEPS),
            Play("step", 1, 2000, per_second=2),
        ],
    )
