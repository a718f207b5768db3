"""Five learning rates side by side, each with its verdict."""

from dataclasses import replace

from estimgui.messages import show
from estimgui.panels.descent import history, wording
from estimgui.panels.descent.hunt_model import NAMES, HuntResult, HuntSettings
from estimgui.panels.descent.runs import Run
from estimgui.session.sample import Sample
from estimgui.ui.plot.marks import SERIES, Handle
from estimgui.ui.scene import Grid, Headline, Scene, row, stack


def draw(settings: HuntSettings, sample: Sample, result: HuntResult) -> Scene:
    runs = result.runs
    entries = list(zip(runs, SERIES, NAMES, strict=True))
    positions = history.position_chart(entries)
    start = Handle("Start", 0, settings.start[0], lambda x, y: {"start": (round(y, 2),)}, along="y")
    positions = replace(positions, marks=[*positions.marks, start], hint="Drag the start")
    table = Grid(
        f"After step {settings.steps:,}",
        ["Run", "Rate η", "Error factor 1 − 2η", "Position", "Loss", "Steps needed"],
        [
            [
                name,
                show(run.tuning.rate, 5),
                show(1 - 2 * run.tuning.rate, 5),
                wording.point(run.position, 4),
                show(run.loss),
                wording.steps_needed(run),
            ]
            for run, _, name in entries
        ],
    )
    headlines = [
        Headline(
            f"{name}: η = {show(run.tuning.rate)}", *wording.VERDICTS[run.outcome.verdict], role
        )
        for run, role, name in entries
    ]
    return Scene(
        stack(row(positions, history.excess_chart(entries)), table, weights=(5, 3)),
        headlines,
        _reading(runs),
        actions=history.transport(runs[0]),
        sliders={"rates": [history.rate_hint(run.outcome.rate_limit) for run in runs]},
    )


def _reading(runs: list[Run]) -> str:
    rule = "Each step multiplies the error by 1 − 2η"
    quickest = min(runs, key=lambda run: abs(1 - 2 * run.tuning.rate))
    if quickest.never_arrives:
        return f"{rule}, and none of these rates makes it smaller. Try one below 1."
    return (
        f"{rule}. The closer that is to 0, the faster it converges: "
        f"no rate here beats {show(quickest.tuning.rate)}."
    )
