"""The optimizers' paths on one map, and how fast each loss falls."""

from collections.abc import Sequence
from itertools import cycle

from estimgui.model.sample import Sample
from estimgui.panels.descent.common import wording
from estimgui.panels.descent.common.charts import history
from estimgui.panels.descent.common.charts.surface import contour_chart, trail, widened
from estimgui.panels.descent.common.compute import Run, in_a_list
from estimgui.panels.descent.common.settings.descent import RATES
from estimgui.panels.descent.race.model import RaceResult, RaceSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import SERIES
from estimgui.scene.scene import Grid, Headline, Scene, SliderHint, row, stack
from estimgui.stats.optimization.optimizers import OPTIMIZERS
from estimgui.text.numbers import count, show

_ROLES = dict(zip(OPTIMIZERS, cycle(SERIES)))


def draw(settings: RaceSettings, sample: Sample, result: RaceResult) -> Scene:
    entries = [(run, _ROLES[key], run.optimizer.label) for key, run in result.runs.items()]
    runs = list(result.runs.values())
    first = runs[0]
    if len(settings.start) == 1:
        course = history.position_chart(entries)
    else:
        paths = []
        for run, role, label in entries:
            x, y = run.path.positions[: run.now + 1, -2:].T
            paths += as_answer(trail(run, x, y, role, label, dots=False))
        course = contour_chart(settings, sample, first, paths)
    standings = Grid(
        "table",
        "Standings",
        ["Optimizer", "Verdict", "Steps needed"],
        [[run.optimizer.label, wording.verdict(run), wording.steps_needed(run)] for run in runs],
        answers=(1, 2),
    )
    losses = history.excess_chart([(run, role, "") for run, role, _ in entries], len(runs) > 2)
    limit = min((run.outcome.rate_limit for run in runs if run.outcome.rate_limit), default=None)
    arrived = sorted(
        (run for run in runs if run.outcome.steps_to_converge in range(run.horizon + 1)),
        key=lambda run: run.outcome.steps_to_converge or 0,
    )
    return Scene(
        row(course, stack(losses, standings, weights=(3, 2))),
        _headlines(runs, arrived, limit),
        _reading(runs, arrived),
        explains=["not_converged"],
        actions=history.transport(first),
        sliders={
            "rate": [history.rate_hint(limit)],
            "adam_rate": [_stride_hint(first)],
            "start": history.start_hints(first),
        },
    )


def _way_to_go(run: Run) -> float:
    """From the start to the best point, along the coordinate that has furthest to move."""
    best = run.problem.surface.optimum
    return 0.0 if best is None else float(abs(run.path.positions[0] - best).max())


def _stride_hint(run: Run) -> SliderHint:
    """A rate that is a length must be able to grow with the data's units."""
    low, high = RATES.span
    return SliderHint((low, widened(high, _way_to_go(run) / 10, 10)))


def _headlines(runs: Sequence[Run], arrived: Sequence[Run], limit: float | None) -> list[Headline]:
    def placed(label: str, rivals: Sequence[Run]) -> Headline:
        if not rivals:
            return Headline(label, "none")
        return Headline(label, rivals[0].optimizer.label, _took(rivals[0]))

    lowest = min((run.loss for run in runs if run.loss is not None), default=None)
    return [
        placed("First", arrived),
        placed("Second", arrived[1:]),
        Headline("Lowest loss", show(lowest), f"at step {runs[0].taken:,}"),
        *([Headline("Rate limit", show(limit), "the strictest here")] if limit else []),
    ]


def _took(run: Run) -> str:
    return count(run.outcome.steps_to_converge or 0, "step")


def _reading(runs: Sequence[Run], arrived: Sequence[Run]) -> str:
    if runs[0].problem.surface.optimum is None:
        return "There is no single best point here, so the race has no finish line."
    if not arrived:
        return f"None reaches the best point in {count(runs[0].horizon, 'step')}."
    winner = arrived[0]
    if winner.outcome.steps_to_converge == 0:
        return "They start at the bottom already. Move the start to make it a race."
    fewest = winner.outcome.steps_to_converge
    tied = [run.optimizer.label for run in arrived if run.outcome.steps_to_converge == fewest]
    verb = "gets there first" if len(tied) == 1 else "tie"
    text = f"{in_a_list(tied)} {verb}, in {_took(winner)}."
    for run in runs:
        if run.optimizer.rate_is_length and run.tuning.rate * run.horizon < _way_to_go(run):
            return (
                f"{text} {run.optimizer.label} moves only about {show(run.tuning.rate)} a step, "
                "too little for this distance: raise its rate under More."
            )
    if not winner.optimizer.uses_rate:
        return (
            text
            + " But each Newton step needs all the second derivatives: too many for a big model."
        )
    return text + " Another start or rate can change the order."
