"""One optimizer's path, its effect on the data, and its arithmetic."""

from functools import lru_cache, partial

from estimgui.formulas.expression import Expression
from estimgui.formulas.latex import latex
from estimgui.formulas.tree import Name
from estimgui.formulas.vocabulary import GREEK
from estimgui.model.sample import Sample
from estimgui.panels.descent.common import wording
from estimgui.panels.descent.common.charts import history
from estimgui.panels.descent.common.charts.surface import contour_chart, path_marks
from estimgui.panels.descent.common.compute import OptimizerRun, optimum_of
from estimgui.panels.descent.common.findings import NoLowestPointFound
from estimgui.panels.descent.steps.charts import FIT_CHARTS, curve_chart, loss_chart
from estimgui.panels.descent.steps.findings import findings
from estimgui.panels.descent.steps.model import DescentResult, DescentSettings
from estimgui.scene.equations import Equation, Equations, equations
from estimgui.scene.marks import Curve, Mark, Points, Segments
from estimgui.scene.scene import Grid, Headline, PaneLayout, Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import percent, show

_PAGE = 25


def draw(settings: DescentSettings, sample: Sample, result: DescentResult) -> Scene:
    run = result.run
    found = findings(run)
    layout = _layout(settings, sample, run)
    if isinstance(loss := settings.kind.source, Expression):
        layout = stack(layout, _gradient(loss), weights=(8, 1 + len(loss.names)))
    return Scene(
        layout,
        _headlines(result),
        found,
        explains=["not_converged", *["no_lowest_point"] * (NoLowestPointFound in map(type, found))],
        actions=history.step_actions(settings, run.horizon),
        sliders={
            "rate": [history.rate_hint(run.outcome.rate_limit)],
            "start": history.start_hints(run),
        },
        main=[
            "surface",
            "fit",
            "gradient",
            *["updates"] * (settings.arithmetic and len(settings.start) > 1),
        ],
    )


@lru_cache(maxsize=4)
def _gradient(loss: Expression) -> Equations:
    sign = "d" if len(loss.names) == 1 else r"\partial "
    lines = [
        Equation(
            f"Slope along {GREEK.get(name, name)}",
            rf"{sign}J / {sign}{latex(Name(name))} =",
            loss.derivative(name).latex(),
        )
        for name in loss.names
    ]
    return equations("gradient", "The exact gradient of your loss J", lines)


def _layout(settings: DescentSettings, sample: Sample, run: OptimizerRun) -> PaneLayout:
    is_scaled = settings.uses_data() and settings.standardize
    losses = loss_chart(run)
    if len(settings.start) == 1:
        positions = history.position_chart([(run, "estimate", "")], settings.kind.parameters[0])
        left = stack(curve_chart(settings, run), _updates(run, is_scaled), weights=(7, 3))
        return row(left, stack(positions, losses), weights=(3, 2))
    x, y = run.path.positions[: run.now + 1, -2:].T
    across, up = run.path.steps[run.now, -2:]
    paths = [
        *(
            _on_slice(x, y)
            if len(settings.start) > 2
            else path_marks(run, x, y, "estimate", "Path")
        ),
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
    contours = contour_chart(settings, sample, run, paths, through=run.path.positions[run.now])
    fit_chart = FIT_CHARTS.get(settings.problem)
    top = (
        row(contours, fit_chart(settings, sample, run))
        if fit_chart
        else row(contours, losses, weights=(3, 2))
    )
    if settings.arithmetic:
        return stack(top, _updates(run, is_scaled), weights=(2, 1))
    return stack(top, losses, weights=(7, 3)) if fit_chart else top


def _on_slice(x: Floats, y: Floats) -> list[Mark]:
    """Only the current point lies on the slice, so the earlier ones are a faint projection."""
    return [
        Curve(x, y, label="Earlier steps", line="dash", weight="thin", opacity=0.6, fit=False),
        Points(x[-1], y[-1], role="estimate", size=11, label="This step", fit=False),
    ]


def _updates(run: OptimizerRun, is_scaled: bool) -> Grid:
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


def _headlines(result: DescentResult) -> list[Headline]:
    run = result.run
    best = optimum_of(run.problem)
    if "accuracy" in result.quantities:
        where = headline(result, "accuracy", "Accuracy", write=percent, role="estimate")
    else:
        note = "" if best is None else f"minimum {wording.point(best)}"
        where = headline(
            result, "position", "Position", write=wording.point, note=note, role="estimate"
        )
    headlines = [
        where,
        headline(result, "loss", "Loss", note=f"at step {run.taken:,}"),
        headline(
            result, "verdict", "Verdict", write=wording.verdict_name, note=wording.verdict_note(run)
        ),
        headline(
            result,
            "steps_to_converge",
            "Steps needed",
            write=partial(wording.steps_needed, run),
            note="" if run.outcome.steps_to_converge is None else "for 99% of the way",
        ),
    ]
    if run.optimizer.is_linear:
        note = "stable below it" if run.problem.surface.is_quadratic else "near the minimum"
        headlines.append(headline(result, "rate_limit", "Learning rate limit", note=note))
    return headlines
