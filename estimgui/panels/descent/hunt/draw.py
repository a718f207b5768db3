"""Five learning rates side by side, each with its verdict."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.descent.common import wording
from estimgui.panels.descent.common.charts import history
from estimgui.panels.descent.common.charts.surface import (
    PARABOLA_REACH,
    path_marks,
    start_on_curve,
    widened,
)
from estimgui.panels.descent.hunt.findings import findings
from estimgui.panels.descent.hunt.model import NAMES, LearningRatesResult, LearningRatesSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import SERIES, Axis, Bundle, Chart, Handle, Mark, Move, Text
from estimgui.scene.scene import Grid, Scene, headline, row, stack
from estimgui.text.numbers import show

_HALF_LANE = 0.46
_ACROSS = np.linspace(-1, 1, 25)


def _parabolas(entries: list[history.LabelledRun]) -> Chart:
    """One parabola for each rate, each in a lane of its own."""
    first = entries[0][0]
    centre, start = float(first.problem.surface.minima[0][0]), float(first.path.positions[0, 0])
    reach = widened(PARABOLA_REACH, abs(start - centre))
    scale, top = _HALF_LANE / reach, reach**2
    lanes = np.arange(len(entries))[:, None]
    walls = np.tile(top * _ACROSS**2, (len(entries), 1))
    marks: list[Mark] = [Bundle(lanes + _HALF_LANE * _ACROSS, walls, role="data", opacity=0.8)]

    def mover(lane: int) -> Move:
        return lambda x, y: start_on_curve(centre + min(max((x - lane) / scale, -reach), reach), y)

    for lane, (run, role, name) in enumerate(entries):
        errors = run.path.positions[: run.now + 1, 0] - centre
        inside = errors[np.abs(errors) <= reach]
        x = lane + scale * inside
        marks += as_answer(path_marks(run, x, inside**2, role, "", line="solid"))
        if len(inside) < len(errors):
            marks.append(Text(lane, top, f"leaves at step {len(inside):,}", role=role, answer=True))
        marks.append(Handle(f"Start {name}", x[0], inside[0] ** 2, mover(lane), along="x"))
    names = [f"Run {name}" for _, _, name in entries]
    return Chart(
        "rates",
        "The same loss with five learning rates",
        Axis("", (-0.5, len(entries) - 0.5), categories=names),
        Axis("Loss", (-0.08 * top, 1.14 * top)),
        marks,
        hint="Drag a start",
    )


def draw(settings: LearningRatesSettings, sample: Sample, result: LearningRatesResult) -> Scene:
    runs = result.runs
    entries = list(zip(runs, SERIES, NAMES, strict=True))
    table = Grid(
        "table",
        f"After step {settings.steps:,}",
        ["Run", "1 − 2η", "Position", "Steps needed"],
        [
            [
                name,
                show(1 - 2 * run.tuning.rate, 5),
                wording.point(run.position, 4),
                wording.steps_needed(run, run.outcome.steps_to_converge),
            ]
            for run, _, name in entries
        ],
        answers=(1, 2, 3),
    )
    headlines = [
        headline(
            result,
            f"verdicts[{index}]",
            f"{name}: η = {show(run.tuning.rate, 6)}",
            write=wording.verdict_name,
            note=wording.verdict_note(run),
            role=role,
        )
        for index, (run, role, name) in enumerate(entries)
    ]
    return Scene(
        stack(_parabolas(entries), row(table, history.excess_chart(entries)), weights=(6, 5)),
        headlines,
        findings(runs),
        explains=["not_converged"],
        actions=history.step_actions(settings, runs[0].horizon),
        sliders={"rates": [history.rate_hint(run.outcome.rate_limit) for run in runs]},
        main_numbers=["verdicts[0]", "verdicts[2]", "verdicts[4]"],
    )
