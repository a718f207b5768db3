"""Five learning rates on the parabola at once."""

from dataclasses import dataclass, replace

from estimgui.model.fields import Integer, Scale, Vector
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.panels.descent.common.compute import OptimizerRun, compared, explanations, run
from estimgui.panels.descent.common.settings.descent import MOST_STEPS, RATES, STARTS
from estimgui.panels.descent.common.settings.problems import PROBLEMS
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions
from estimgui.stats.optimization.problems import PARABOLA

NAMES = "ABCDE"
_HORIZON = PROBLEMS["bowl"].horizon


class LearningRatesSettings(Settings):
    rates = Vector(
        (0.001, 0.05, 0.5, 1.0, 1.05),
        "Learning rates",
        "Each rate makes its own run from the same start.",
        [replace(RATES, label=f"Rate {name}") for name in NAMES],
    )
    steps = Integer(
        _HORIZON,
        "Steps taken",
        "How many updates each run has made.",
        Scale((0, _HORIZON), (0, MOST_STEPS)),
    )
    start = Vector(
        (0.0,), "Start", "Where every run begins.", [Scale((-3, 9), STARTS, label="Start: x")]
    )


@dataclass(frozen=True)
class LearningRatesResult(Result):
    runs: list[OptimizerRun]


def compute(settings: LearningRatesSettings, sample: Sample) -> LearningRatesResult:
    runs = [
        run(
            PARABOLA,
            OPTIMIZERS["plain"],
            OptimizerOptions(rate),
            settings.start,
            settings.steps,
            _HORIZON,
        )
        for rate in settings.rates
    ]
    notices = explanations({f"Run {name}": each for name, each in zip(NAMES, runs, strict=True)})
    needed = [steps for each in runs if (steps := each.outcome.steps_to_converge) is not None]
    quantities = {
        **compared(runs),
        "fewest_steps": min(needed, default=None),
        "rate_limit": runs[0].outcome.rate_limit,
    }
    return LearningRatesResult(runs, quantities=quantities, notices=notices)


PRESETS = [
    Preset("hunt", "From too small to too large"),
    Preset("hunt_mirror", "Pairs around 0.5", {"rates": (0.1, 0.3, 0.5, 0.7, 0.9)}),
    Preset("hunt_edge", "Close to the limit", {"rates": (0.9, 0.97, 0.99, 1.0, 1.01)}),
]
VIEW = View(
    "hunt",
    "Learning rates",
    "Which learning rate converges fastest?",
    LearningRatesSettings,
    compute,
    PRESETS,
)
