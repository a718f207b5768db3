"""Several optimizers from one start."""

from collections.abc import Mapping
from dataclasses import dataclass

from estimgui.model.fields import Choices, Number
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.descent.common.compute import Run, compared, explanations, optimum_of, run
from estimgui.panels.descent.common.settings.descent import (
    RATES,
    ProblemSettings,
    problem_choice,
    steps_taken,
)
from estimgui.panels.descent.common.settings.problems import build
from estimgui.stats.optimization.optimizers import OPTIMIZERS, Optimizer

_SPRINT = 50


class RaceSettings(ProblemSettings):
    problem = problem_choice("line")
    steps = steps_taken(lambda s: 30 if s.uses_data() else s.horizon)
    adam_rate = Number(
        0.3,
        "Adam's rate",
        "About how far Adam moves each coordinate in one step, whatever the gradient's size.",
        RATES,
        when=lambda s: any(optimizer.rate_is_length for optimizer in s.running().values()),
        more=True,
    )
    optimizers = Choices(
        lambda s: tuple(s.offered()),
        "Runners",
        "The optimizers that race.",
        lambda s: s.offered(),
        follows=("problem",),
    )

    @property
    def horizon(self) -> int:
        """Short on data, where five longer paths would bury each other."""
        return _SPRINT if self.uses_data() else max(_SPRINT, self.kind.horizon)

    def running(self) -> Mapping[str, Optimizer]:
        return {key: OPTIMIZERS[key] for key in self.optimizers}

    def takes_rate(self) -> bool:
        return any(each.uses_rate and not each.rate_is_length for each in self.running().values())


@dataclass(frozen=True)
class RaceResult(Result):
    runs: Mapping[str, Run]


def compute(settings: RaceSettings, sample: Sample) -> RaceResult:
    problem = build(settings.kind, sample, settings.standardize)
    runs = {
        key: run(
            problem,
            optimizer,
            settings.tuning(settings.adam_rate if optimizer.rate_is_length else settings.rate),
            settings.start,
            settings.steps,
            settings.horizon,
        )
        for key, optimizer in settings.running().items()
    }
    notices = explanations({each.optimizer.label: each for each in runs.values()})
    quantities = {"optimum": optimum_of(problem), **compared(list(runs.values()))}
    quantities |= {f"{key}_steps": each.outcome.steps_to_converge for key, each in runs.items()}
    return RaceResult(runs, quantities=quantities, notices=notices)


PRESETS = [
    Preset("race", "Five ways to fit a line"),
    Preset("race_valley", "Along a narrow valley", {"problem": "valley", "gap": 0.3, "rate": 0.3}),
    Preset("race_classes", "To a boundary", {"problem": "classes"}),
    Preset(
        "race_landscape",
        "Across many valleys",
        {"problem": "landscape", "momentum": 0.9, "start": (-4, 2)},
    ),
]
VIEW = View(
    "race", "Race", "Which optimizer gets to the bottom first?", RaceSettings, compute, PRESETS
)
