"""The settings that the descent views have in common."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Self

import numpy as np

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.rows import on_example
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Choice, Integer, Number, Scale, Toggle, Vector
from estimgui.model.formula import Formula
from estimgui.model.settings import Changes, Settings
from estimgui.model.sources import (
    ORIGIN,
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    typed_columns,
)
from estimgui.panels.descent.common.settings.problems import (
    CUSTOM,
    CUSTOM_LABEL,
    LINE_DATA,
    PROBLEMS,
    ProblemDefinition,
    typed_definition,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families.suitability import is_yes_no
from estimgui.stats.optimization.optimizers import OPTIMIZERS, Optimizer, OptimizerOptions
from estimgui.tables.table import Table

MOST_STEPS = 10_000
RATES = Scale((0.001, 2), (1e-70, 1e6), log=True)
STARTS = (-1e65, 1e65)
PROBLEM = ("problem",)


def problem_choice(default: str) -> Choice:
    labels = {key: kind.label for key, kind in PROBLEMS.items()} | {CUSTOM: CUSTOM_LABEL}
    return Choice(default, "Problem", "The loss to minimise.", labels)


def steps_taken(default: Callable[["ProblemSettings"], int]) -> Integer:
    return Integer(
        default,
        "Steps taken",
        "How many updates have been made.",
        lambda s: Scale((0, s.horizon), (0, MOST_STEPS)),
        follows=PROBLEM,
    )


def _column(key: str, label: str, meaning: str) -> ColumnChoice:
    def default(settings: "ProblemSettings") -> str:
        data = settings.kind.data
        return (
            data.example_columns.get(key, "") if data and on_example(settings, data.example) else ""
        )

    def suits(settings: "ProblemSettings", values: Floats) -> bool:
        is_class = key == "y" and bool(settings.kind.data and settings.kind.data.has_classes)
        return bool(np.isin(values, (0, 1)).all()) == is_class

    return ColumnChoice(
        default,
        label,
        meaning,
        when=lambda s: key == "y" or key in s.kind.data.predictors,
        follows=(*ORIGIN, *PROBLEM),
        last=key == "y",
        prefer=suits,
    )


class ProblemFirst(Settings):
    """Inherited last, it puts its controls above those for the data."""

    problem = problem_choice("bowl")
    formula = Formula(
        "(1 - a)^2 + 10(b - a^2)^2",
        "Loss",
        "A formula in one or two letters. They go on the axes in alphabetical order.",
        Vocabulary(free=2),
        {
            "A curved valley": "(1 - a)^2 + 10(b - a^2)^2",
            "A narrow bowl": "a^2 + 20b^2",
            "Four equal minima": "((a^2 + b - 11)^2 + (a + b^2 - 7)^2) / 10",
            "A saddle point": "a^2 - b^2",
            "Two minima": "x^4 - 4x^2 + x",
            "A corner": "abs(x - 1)",
            "A flat bottom": "x^4",
            "A Poisson likelihood": "lambda - 3 log(lambda)",
        },
        when=lambda s: s.problem == CUSTOM,
    )


class ProblemSettings(DataSettings, ProblemFirst):
    """Subclasses say which optimizers run."""

    model_rule = ModelRule(
        "problem",
        column="y",
        suits=lambda s, values: is_yes_no(values) or not s.kind.data.has_classes,
        measurements="line",
    )
    example = example_choice(lambda s: (s.kind.data or LINE_DATA).example, PROBLEM)
    typed = typed_columns(lambda s: (s.kind.data or LINE_DATA).typed, PROBLEM)
    x = _column("x", "Predictor", "The column to predict from.")
    x2 = _column("x2", "Second predictor", "Another column to predict from.")
    y = _column("y", "Outcome", "The column to predict.")
    rate = Number(
        lambda s: s.kind.rate,
        "Learning rate η",
        "The number that scales every step. A larger rate gives longer steps.",
        RATES,
        when=lambda s: s.takes_rate(),
        follows=PROBLEM,
    )
    steps = steps_taken(lambda s: s.kind.steps)
    start = Vector(
        lambda s: s.kind.start,
        "Start",
        "Where the descent begins, in the data's own units.",
        lambda s: [Scale((-5, 5), STARTS, label=f"Start: {name}") for name in s.kind.parameters],
        more=lambda s: len(s.kind.parameters) > 1,
        follows=(*ORIGIN, *PROBLEM, "x", "x2", "y"),
    )
    momentum = Number(
        0.7,
        "Momentum β",
        "The share of the last step that is added to the next.",
        Scale((0, 0.99), (0, 0.9999)),
        when=lambda s: any(optimizer.uses_momentum for optimizer in s.running().values()),
        more=lambda s: len(s.running()) > 1,
    )
    batch_size = Integer(
        8,
        "Batch size",
        "How many rows each step uses. With n or more, it uses all of them.",
        Scale((1, 100), (1, 10_000), log=True),
        when=lambda s: any(optimizer.uses_batches for optimizer in s.running().values()),
        more=lambda s: len(s.running()) > 1,
    )
    standardize = Toggle(
        lambda s: s.source in ("example", "table"),
        "Standardise",
        "Rescale each predictor to mean 0 and SD 1 first. Results stay in the data's own units.",
        when=lambda s: s.uses_data(),
        follows=("source",),
    )
    gap = Number(
        0.1,
        "SD of x2 − x1",
        "x2 is x1 plus noise of this SD. At 0 it is an exact copy.",
        Scale((1e-6, 1), (0, 100), log=True),
        when=lambda s: s.is_simulated and s.kind.data.has_gap,
    )
    n = sample_size_setting(
        lambda s: s.kind.data.n if s.kind.data else 30,
        Scale((4, 300), (2, 100_000), log=True),
        when=lambda s: s.is_simulated,
        more=True,
        follows=PROBLEM,
    )

    @cached_property
    def kind(self) -> ProblemDefinition:
        if self.problem == CUSTOM:
            return typed_definition(ProblemFirst.formula.read(self))
        return PROBLEMS[self.problem]

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """An edited formula keeps the start, unless its number of variables changes."""
        if "formula" in changes and changes.get("problem", self.problem) == CUSTOM:
            start = type(self)({"problem": CUSTOM, "formula": changes["formula"]}).start
            if len(start) != len(self.start):
                changes = {"start": start, **changes}
        return super().changed(changes, fit=fit)

    @property
    def horizon(self) -> int:
        return self.kind.horizon

    @property
    def is_simulated(self) -> bool:
        return self.uses_data() and self.source == "simulated"

    def offered(self) -> dict[str, str]:
        """A formula has no rows to make batches of."""
        return {
            key: optimizer.label
            for key, optimizer in OPTIMIZERS.items()
            if self.uses_data() or not optimizer.uses_batches
        }

    def running(self) -> Mapping[str, Optimizer]:
        raise NotImplementedError

    def takes_rate(self) -> bool:
        return any(optimizer.uses_rate for optimizer in self.running().values())

    def tuning(self, rate: float) -> OptimizerOptions:
        return OptimizerOptions(rate, self.momentum, self.batch_size, self.seed)

    def uses_data(self) -> bool:
        return self.kind.data is not None

    def simulate(self) -> Table | None:
        data = self.kind.data
        return Table.from_columns(data.simulate(self.seed, self.n, self.gap)) if data else None

    def reseed_label(self) -> str | None:
        shuffles = any(optimizer.uses_batches for optimizer in self.running().values())
        return super().reseed_label() or ("New batches" if shuffles else None)
