"""One optimizer's path, its effect on the data, and its arithmetic."""

from estimgui.model.sample import Sample
from estimgui.panels.descent.common import wording
from estimgui.panels.descent.common.charts import history
from estimgui.panels.descent.common.charts.surface import contour_chart, curve_chart, trail
from estimgui.panels.descent.common.compute import Run, optimum_of
from estimgui.panels.descent.steps.charts import FIT_CHARTS
from estimgui.panels.descent.steps.model import StepsResult, StepsSettings
from estimgui.scene.marks import Segments
from estimgui.scene.scene import Grid, Headline, PaneLayout, Scene, row, stack
from estimgui.text.numbers import percent, show

_PAGE = 25


def draw(settings: StepsSettings, sample: Sample, result: StepsResult) -> Scene:
    run = result.run
    return Scene(
        _layout(settings, sample, run),
        _headlines(result),
        wording.reading(run, can_standardize=settings.uses_data() and not settings.standardize),
        explains=["not_converged"],
        actions=history.transport(run),
        sliders={
            "rate": [history.rate_hint(run.outcome.rate_limit)],
            "start": history.start_hints(run),
        },
    )


def _layout(settings: StepsSettings, sample: Sample, run: Run) -> PaneLayout:
    is_scaled = settings.uses_data() and settings.standardize
    losses = history.loss_chart(run)
    if len(settings.start) == 1:
        positions = history.position_chart([(run, "estimate", "")])
        left = stack(curve_chart(run), _updates(run, is_scaled), weights=(7, 3))
        return row(left, stack(positions, losses), weights=(3, 2))
    x, y = run.path.positions[: run.now + 1, -2:].T
    across, up = run.path.steps[run.now, -2:]
    paths = [
        *trail(run, x, y, "estimate", "Path"),
        Segments(
            x[-1],
            y[-1],
            x[-1] + across,
            y[-1] + up,
            arrows=True,
            role="error",
            label="Next step",
            fit=False,
            answer=True,
        ),
    ]
    contours = contour_chart(settings, sample, run, paths)
    fit_chart = FIT_CHARTS.get(settings.problem)
    top = (
        row(contours, fit_chart(settings, sample, run))
        if fit_chart
        else row(contours, losses, weights=(3, 2))
    )
    if settings.arithmetic:
        return stack(top, _updates(run, is_scaled), weights=(2, 1))
    return stack(top, losses, weights=(7, 3)) if fit_chart else top


def _updates(run: Run, is_scaled: bool) -> Grid:
    """A page of rows at a time, ending at the current one."""
    path = run.path
    first = max(0, run.now + 1 - _PAGE)
    digits = 3 if path.positions.shape[1] > 2 else 4 if is_scaled else 5
    rows = [
        [
            f"{step:,}",
            wording.point(run.problem.in_units(path.positions[step]), digits),
            *([wording.point(path.positions[step], digits)] if is_scaled else []),
            wording.point(path.gradients[step], digits),
            wording.point(path.steps[step], digits),
            show(path.losses[step], digits),
        ]
        for step in range(first, run.now + 1)
    ]
    header = ["k", "Position", *["Standardised"] * is_scaled, "Gradient", "Step", "Loss"]
    title = f"The last {_PAGE} updates" if first else "Each update"
    if is_scaled:
        title += " (gradient and step are standardised)"
    return Grid(
        "updates", title, header, rows, highlight=len(rows) - 1, answers=(header.index("Step"),)
    )


def _headlines(result: StepsResult) -> list[Headline]:
    run = result.run
    best = optimum_of(run.problem)
    if "accuracy" in result.quantities:
        where = Headline("Classed correctly", percent(result.accuracy), role="estimate")
    else:
        note = "" if best is None else f"best {wording.point(best)}"
        where = Headline("Position", wording.point(run.position), note, "estimate")
    headlines = [
        where,
        Headline("Loss", show(run.loss), f"at step {run.taken:,}"),
        Headline("Verdict", *wording.headline(run)),
        Headline("Steps needed", wording.steps_needed(run), "to get 99% there"),
    ]
    if run.optimizer.is_linear:
        note = "stable below it" if run.problem.surface.is_quadratic else "at the best point"
        headlines.append(Headline("Rate limit", show(run.outcome.rate_limit), note))
    return headlines
