"""One optimizer, one update at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

from estimgui.model.fields import Choice, Toggle
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.descent.common.compute import OptimizerRun, explanations, optimum_of, run
from estimgui.panels.descent.common.settings.descent import ProblemFirst, ProblemSettings
from estimgui.panels.descent.common.settings.problems import build
from estimgui.stats.optimization.optimizers import OPTIMIZERS, Optimizer


class OptimizerNext(ProblemFirst):
    optimizer = Choice(
        "plain", "Optimizer", "The rule that turns gradients into steps.", lambda s: s.offered()
    )


class DescentSettings(ProblemSettings, OptimizerNext):
    arithmetic = Toggle(
        False,
        "Table of updates",
        "Show each step's arithmetic below the charts.",
        when=lambda s: len(s.start) > 1,
        more=True,
    )

    def running(self) -> Mapping[str, Optimizer]:
        return {self.optimizer: OPTIMIZERS[self.optimizer]}


@dataclass(frozen=True)
class DescentResult(Result):
    run: OptimizerRun


def compute(settings: DescentSettings, sample: Sample) -> DescentResult:
    kind = settings.kind
    problem = build(kind, sample, settings.standardize)
    optimizer, tuning = OPTIMIZERS[settings.optimizer], settings.tuning(settings.rate)
    done = run(problem, optimizer, tuning, settings.start, settings.steps, settings.horizon)
    quantities: dict[str, object] = {
        "position": done.position,
        "loss": done.loss,
        "gradient": None if done.has_overflowed else done.path.gradients[done.now],
        "optimum": optimum_of(done.problem),
        "distance_left": done.distance_left,
        "steps_to_converge": done.outcome.steps_to_converge,
        "verdict": done.outcome.verdict.value,
    }
    if optimizer.is_linear:
        quantities["rate_limit"] = done.outcome.rate_limit
    if kind.data and kind.data.has_classes:
        accuracy = None
        if (at := done.position) is not None:
            says_one = at[0] + at[1] * sample["x"] + at[2] * sample["x2"] > 0
            accuracy = float((says_one == sample["y"]).mean())
        quantities["accuracy"] = accuracy
    return DescentResult(done, quantities=quantities, notices=explanations({"The run": done}))


_HOURS = {"problem": "line", "source": "typed", "arithmetic": True}
_COPIES = {"problem": "valley", "gap": 1e-6}
PRESETS = [
    Preset("bowl", "Parabola: η = 0.1"),
    Preset("too_slow", "Slow: η = 0.01", {"rate": 0.01, "steps": 20}),
    Preset("overshoot", "Overshooting: η = 0.9", {"rate": 0.9, "steps": 6}),
    Preset("too_fast", "Diverging: η = 1.01", {"rate": 1.01, "steps": 20}),
    Preset("line", "Fitting a line", {"problem": "line"}),
    Preset("hours", "Study hours, by hand", {**_HOURS, "rate": 0.01, "steps": 2}),
    Preset(
        "hours_scaled", "Study hours, standardised", {**_HOURS, "rate": 0.1, "standardize": True}
    ),
    Preset(
        "minibatch",
        "Mini-batches",
        {"problem": "line", "optimizer": "minibatch", "rate": 0.1, "steps": 100},
    ),
    Preset("valley", "Correlated predictors", {"problem": "valley"}),
    Preset("copies", "Collinear, from zero", _COPIES),
    Preset("copies_elsewhere", "Collinear, from (5, −5)", {**_COPIES, "start": (5, -5)}),
    Preset("classes", "Two classes", {"problem": "classes", "start": (0, -1, 1.5), "steps": 1}),
    Preset("local_minimum", "A local minimum", {"problem": "landscape"}),
    Preset("typed_loss", "Type your own loss", {"problem": "custom"}),
    Preset(
        "typed_corner",
        "Typed: a loss with a corner",
        {"problem": "custom", "formula": "abs(x - 1)", "rate": 0.3, "steps": 10},
    ),
]
VIEW = View(
    "steps",
    "Gradient descent",
    "How do repeated small steps find the minimum of a loss?",
    DescentSettings,
    compute,
    PRESETS,
)
