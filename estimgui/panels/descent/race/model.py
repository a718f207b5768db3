"""Several optimizers from one start."""

from collections.abc import Mapping
from dataclasses import dataclass

from estimgui.model.fields import Choices, Number
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.descent.common.compute import (
    OptimizerRun,
    compared,
    explanations,
    optimum_of,
    run,
)
from estimgui.panels.descent.common.settings.descent import (
    RATES,
    ProblemSettings,
    problem_choice,
    steps_taken,
)
from estimgui.panels.descent.common.settings.problems import build
from estimgui.stats.optimization.optimizers import OPTIMIZERS, Optimizer
from estimgui.text.sentences import in_a_list

_SHORTEST_RUN = 50
_WITH_STEP_LENGTH = [each.label for each in OPTIMIZERS.values() if each.rate_is_length]


class OptimizersSettings(ProblemSettings):
    problem = problem_choice("line")
    steps = steps_taken(lambda s: 30 if s.uses_data() else s.horizon)
    adam_rate = Number(
        0.3,
        f"η for {in_a_list(_WITH_STEP_LENGTH)}",
        "This learning rate is the length of the first step in each parameter.",
        RATES,
        when=lambda s: any(optimizer.rate_is_length for optimizer in s.running().values()),
        more=True,
    )
    optimizers = Choices(
        lambda s: tuple(s.offered()),
        "Optimizers",
        "The optimizers to compare.",
        lambda s: s.offered(),
        follows=("problem",),
    )

    @property
    def horizon(self) -> int:
        """Short on data, where five longer paths would bury each other."""
        return _SHORTEST_RUN if self.uses_data() else max(_SHORTEST_RUN, self.kind.horizon)

    def running(self) -> Mapping[str, Optimizer]:
        return {key: OPTIMIZERS[key] for key in self.optimizers}

    def takes_rate(self) -> bool:
        return any(each.uses_rate and not each.rate_is_length for each in self.running().values())


@dataclass(frozen=True)
class OptimizersResult(Result):
    runs: Mapping[str, OptimizerRun]
    ranking: list[OptimizerRun]
    """The runs that converge, fastest first, as far as their order is certain."""


def longest_distance(run: OptimizerRun) -> float:
    """From the start to the minimum, along the coordinate that has furthest to move."""
    best = run.problem.surface.optimum
    return 0.0 if best is None else float(abs(run.path.positions[0] - best).max())


def _ranking(runs: list[OptimizerRun]) -> list[OptimizerRun]:
    unconfirmed = [step for each in runs if (step := each.unconfirmed_arrival) is not None]
    before = min(unconfirmed, default=runs[0].horizon + 1)
    certain = [each for each in runs if each.arrival is not None and each.arrival < before]
    return sorted(certain, key=lambda each: each.arrival or 0)


def compute(settings: OptimizersSettings, sample: Sample) -> OptimizersResult:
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
    first = next(iter(runs.values()))
    quantities = {"optimum": optimum_of(first.problem), **compared(list(runs.values()))}
    quantities |= {f"{key}_steps": each.outcome.steps_to_converge for key, each in runs.items()}
    ranking = _ranking(list(runs.values()))
    limits = [each.outcome.rate_limit for each in runs.values() if each.outcome.rate_limit]
    quantities |= {
        "ranking": [each.optimizer.label for each in ranking],
        "lowest_loss": min(
            (each.loss for each in runs.values() if each.loss is not None), default=None
        ),
        **({"rate_limit": min(limits)} if limits else {}),
    }
    return OptimizersResult(runs, ranking, quantities=quantities, notices=notices)


PRESETS = [
    Preset("race", "Fitting a line"),
    Preset("race_valley", "Correlated predictors", {"problem": "valley", "gap": 0.3, "rate": 0.3}),
    Preset("race_classes", "Two classes", {"problem": "classes"}),
    Preset(
        "race_landscape",
        "Several minima",
        {"problem": "landscape", "momentum": 0.9, "start": (-4, 2)},
    ),
    Preset("race_typed", "Type your own loss", {"problem": "custom", "momentum": 0.85}),
]
VIEW = View(
    "race",
    "Optimizers",
    "Which optimizer reaches the minimum in the fewest steps?",
    OptimizersSettings,
    compute,
    PRESETS,
)
