"""Early stopping: the number of steps of gradient descent controls the flexibility."""

from dataclasses import dataclass

from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.biasvariance.common.compute.holdout import Holdout, HoldoutSettings, hold_out
from estimgui.panels.biasvariance.common.settings.complexity import (
    MOST_STEPS,
    SHRUNK_DEGREE,
    STEPS,
    lowest,
)

# One row in three is held out.
_PARTS = 3


class StoppingSettings(HoldoutSettings):
    steps = Integer(
        20,
        "Steps",
        f"How long gradient descent trains a polynomial of degree {SHRUNK_DEGREE}.",
        Scale((1, MOST_STEPS), limits=(1, 10**9), log=True),
    )


@dataclass(frozen=True)
class StoppingResult(Result):
    holdout: Holdout
    best: int


def compute(settings: StoppingSettings, sample: Sample) -> StoppingResult:
    candidates = STEPS.candidates(len(sample), SHRUNK_DEGREE)
    holdout = hold_out(settings, sample, STEPS, candidates, settings.steps, _PARTS, None)
    best = lowest(holdout.validation) or 0
    quantities = holdout.quantities() | {
        "best_steps": STEPS.setting(holdout.levels, best),
        "best_validation_error": holdout.validation[best],
    }
    return StoppingResult(holdout, best, quantities=quantities)


VIEW = View(
    "stopping",
    "Early stopping",
    "When should training stop?",
    StoppingSettings,
    compute,
    [
        Preset("stopping", "Stopped in time"),
        Preset("too-soon", "Stopped too soon", {"steps": 2}),
        Preset("too-late", "Trained too long", {"steps": MOST_STEPS}),
        Preset("stopping-data", "Plenty of data", {"steps": MOST_STEPS, "n": 200}),
    ],
)
