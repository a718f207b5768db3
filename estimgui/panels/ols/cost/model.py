"""How much arithmetic the closed form and gradient descent need as predictors multiply."""

import math
from dataclasses import dataclass
from typing import TypeVar

from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.stats.arrays import Floats
from estimgui.text.messages import Notice

Width = TypeVar("Width", float, Floats)
PREDICTORS = (10, 100_000)
BYTES_A_NUMBER = 8


class CostSettings(Settings):
    p = Integer(100, "Predictors p", "How many columns the model has.", Scale(PREDICTORS, log=True))
    n = Integer(
        1_000_000,
        "Rows n",
        "How many rows the table has.",
        Scale((100, 10_000_000), limits=(10, 10**10), log=True),
    )
    steps = Integer(
        1_000,
        "Descent steps k",
        "How many steps descent needs. Collinear or unscaled columns need more.",
        Scale((1, 100_000), limits=(1, 10**8), log=True),
    )
    speed = Number(
        10.0,
        "Computer speed",
        "Billions of operations per second.",
        Scale((0.1, 10_000), log=True),
        more=True,
    )

    def closed_form(self, p: Width) -> Width:
        return self.n * p**2 + p**3

    def one_step(self, p: Width) -> Width:
        return self.n * p

    def descent(self, p: Width) -> Width:
        return self.steps * self.one_step(p)

    def seconds(self, operations: float) -> float:
        return operations / (self.speed * 1e9)


@dataclass(frozen=True)
class CostResult(Result):
    closed_form: float
    descent: float
    break_even: float


def compute(settings: CostSettings, sample: Sample) -> CostResult:
    p = float(settings.p)
    closed_form, descent = settings.closed_form(p), settings.descent(p)
    # The positive root of p² + np = kn, written so that nothing cancels.
    break_even = 2 * settings.steps / (1 + math.sqrt(1 + 4 * settings.steps / settings.n))
    quantities = {
        "closed_form_operations": closed_form,
        "step_operations": settings.one_step(p),
        "descent_operations": descent,
        "break_even_p": break_even,
        "xtx_bytes": BYTES_A_NUMBER * p**2,
    }
    notices = []
    if settings.p > settings.n:
        text = "With more predictors than rows, least squares has no single answer."
        notices.append(Notice("too_few_rows", text))
    return CostResult(closed_form, descent, break_even, quantities=quantities, notices=notices)


PRESETS = [
    Preset("hundred-predictors", "100 predictors"),
    Preset("ten-predictors", "10 predictors", {"p": 10}),
    Preset("huge-model", "100,000 predictors", {"p": 100_000}),
    Preset("slow-descent", "When descent is slow", {"p": 10_000, "steps": 100_000}),
]
VIEW = View(
    "cost",
    "Computational cost",
    "When is the formula too slow to use?",
    CostSettings,
    compute,
    PRESETS,
)
