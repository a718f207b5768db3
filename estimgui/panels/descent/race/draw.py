"""The optimizers' paths on one map, and how fast each loss falls."""

from itertools import cycle

from estimgui.model.sample import Sample
from estimgui.panels.descent.common import wording
from estimgui.panels.descent.common.charts import history
from estimgui.panels.descent.common.charts.surface import contour_chart, path_marks, widened
from estimgui.panels.descent.common.compute import OptimizerRun
from estimgui.panels.descent.common.settings.descent import RATES
from estimgui.panels.descent.race.findings import findings
from estimgui.panels.descent.race.model import (
    OptimizersResult,
    OptimizersSettings,
    longest_distance,
)
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import SERIES
from estimgui.scene.scene import Grid, Headline, Scene, SliderHint, headline, row, stack
from estimgui.stats.optimization.optimizers import OPTIMIZERS
from estimgui.text.numbers import count

_ROLES = dict(zip(OPTIMIZERS, cycle(SERIES)))


def draw(settings: OptimizersSettings, sample: Sample, result: OptimizersResult) -> Scene:
    entries = [(run, _ROLES[key], run.optimizer.label) for key, run in result.runs.items()]
    runs = list(result.runs.values())
    first = runs[0]
    if len(settings.start) == 1:
        course = history.position_chart(entries, settings.kind.parameters[0])
    else:
        paths = []
        for run, role, label in entries:
            x, y = run.path.positions[: run.now + 1, -2:].T
            paths += as_answer(path_marks(run, x, y, role, label, dots=False))
        course = contour_chart(settings, sample, first, paths)
    table = Grid(
        "table",
        "Convergence",
        ["Optimizer", "Verdict", "Steps needed"],
        [
            [
                run.optimizer.label,
                wording.verdict_name(run.outcome.verdict),
                wording.steps_needed(run, run.outcome.steps_to_converge),
            ]
            for run in runs
        ],
        answers=(1, 2),
    )
    losses = history.excess_chart([(run, role, "") for run, role, _ in entries], len(runs) > 2)
    limit = min((run.outcome.rate_limit for run in runs if run.outcome.rate_limit), default=None)
    return Scene(
        row(course, stack(losses, table, weights=(3, 2))),
        _headlines(result, settings.steps),
        findings(result),
        explains=["not_converged", "no_lowest_point"],
        actions=history.step_actions(settings, first.horizon),
        sliders={
            "rate": [history.rate_hint(limit)],
            "adam_rate": [_step_length_hint(first)],
            "start": history.start_hints(first),
        },
        main_numbers=["ranking[0]", "ranking[1]"],
    )


def _step_length_hint(run: OptimizerRun) -> SliderHint:
    """A rate that is a length must be able to grow with the data's units."""
    low, high = RATES.span
    return SliderHint((low, widened(high, longest_distance(run) / 10, 10)))


def _headlines(result: OptimizersResult, taken: int) -> list[Headline]:
    steps = [f"in {count(run.arrival or 0, 'step')}" for run in result.ranking]
    headlines = [
        headline(
            result,
            f"ranking[{place}]",
            label,
            write=lambda name: name or "not known",
            note=steps[place] if place < len(steps) else "",
        )
        for place, label in enumerate(["Fastest", "Next fastest"][: len(result.runs)])
    ]
    headlines.append(headline(result, "lowest_loss", "Lowest loss", note=f"at step {taken:,}"))
    if limit := result.quantities.get("rate_limit"):
        strictest = next(run for run in result.runs.values() if run.outcome.rate_limit == limit)
        headlines.append(
            headline(
                result, "rate_limit", "Learning rate limit", note=f"for {strictest.optimizer.label}"
            )
        )
    return headlines
