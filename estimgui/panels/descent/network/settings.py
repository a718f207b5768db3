"""The data, the network, and how it is trained."""

from collections.abc import Callable

import numpy as np

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.rows import on_example
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Choice, Integer, Number, Scale, Toggle
from estimgui.model.formula import Formula
from estimgui.model.settings import Settings
from estimgui.model.sources import (
    ORIGIN,
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    is_simulated,
    typed_columns,
)
from estimgui.panels.descent.common.settings.descent import MOST_STEPS
from estimgui.stats.arrays import Floats
from estimgui.stats.families.suitability import is_yes_no
from estimgui.stats.optimization.network import ACTIVATIONS
from estimgui.stats.optimization.optimizers import OPTIMIZERS
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

HORIZON = 300
_TASK = ("task",)
_LOG_ODDS: dict[str, tuple[str, Callable[[Floats, Floats], Floats]]] = {
    "circle": ("A circle", lambda a, b: 12 * (0.55 - a * a - b * b)),
    "corners": ("Opposite corners", lambda a, b: 30 * a * b),
    "wave": ("A wave", lambda a, b: 10 * (b - 0.6 * np.sin(4 * a))),
    "line": ("A straight line", lambda a, b: 4 * (a + b)),
}
_TYPED = {
    "curve": {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 6, 3]},
    "classes": {"x": [0, 0, 1, 1], "x2": [0, 1, 0, 1], "y": [0, 1, 1, 0]},
}
_PENGUINS = {"x": "bill_depth_mm", "x2": "body_mass_g", "y": "sex"}


def _column(key: str, label: str, meaning: str) -> ColumnChoice:
    return ColumnChoice(
        lambda s: _PENGUINS[key] if s.classifies and on_example(s, "penguins") else "",
        label,
        meaning,
        when=lambda s: key != "x2" or s.classifies,
        follows=(*ORIGIN, *_TASK),
        last=key == "y",
        prefer=lambda s, values: is_yes_no(values) or not (key == "y" and s.classifies),
    )


class TaskFirst(Settings):
    """Inherited last, it puts its control above those for the data."""

    task = Choice(
        "curve",
        "Problem",
        "A curve is fitted by squared error, and two classes by cross-entropy.",
        {"curve": "A curve", "classes": "Two classes"},
    )


class NetworkSettings(DataSettings, TaskFirst):
    model_rule = ModelRule(
        "task",
        column="y",
        suits=lambda s, values: is_yes_no(values) == s.classifies,
        measurements="curve",
        yes_no="classes",
        implied=(("x2", "classes"),),
    )
    example = example_choice(lambda s: "penguins" if s.classifies else "motorcycle", _TASK)
    typed = typed_columns(lambda s: _TYPED[s.task], _TASK)
    x = _column("x", "Predictor", "The column to predict from.")
    x2 = _column("x2", "Second predictor", "Another column to predict from.")
    y = _column("y", "Outcome", "The column to predict.")
    formula = Formula(
        "sin(3x)",
        "True curve",
        "The height of the true curve, for x from −1 to 1.",
        Vocabulary(("x",)),
        {"A wave": "sin(3x)", "A corner": "abs(x)", "A jump": "if(x < 0, 0, 1)", "A line": "2x"},
        when=lambda s: is_simulated(s) and not s.classifies,
        more=True,
    )
    pattern = Choice(
        "circle",
        "True boundary",
        "Where the two classes are equally likely.",
        {key: label for key, (label, _) in _LOG_ODDS.items()},
        when=lambda s: is_simulated(s) and s.classifies,
    )
    hidden = Integer(
        3,
        "Hidden units",
        "With none, the network is linear regression or logistic regression.",
        Scale((0, 16)),
    )
    steps = Integer(
        HORIZON,
        "Steps taken",
        "How many updates have been made.",
        lambda s: Scale((0, s.horizon), (0, MOST_STEPS)),
    )
    horizon = Integer(
        HORIZON,
        "Length of the run",
        "How many steps Play and the loss chart cover.",
        Scale((100, 3000), (10, MOST_STEPS), log=True),
        more=True,
    )
    rate = Number(
        0.05,
        "Learning rate η",
        "The number that scales every step. A larger rate gives longer steps.",
        Scale((0.001, 2), (1e-9, 1e3), log=True),
        more=lambda s: s.source == "example",
    )
    activation = Choice(
        "tanh",
        "Activation",
        "The function that each hidden unit applies.",
        {key: each.label for key, each in ACTIVATIONS.items()},
        when=lambda s: s.hidden > 0,
        more=True,
    )
    optimizer = Choice(
        "adam",
        "Optimizer",
        "The rule that turns gradients into steps. Momentum is 0.9, and a batch has 8 rows.",
        {key: each.label for key, each in OPTIMIZERS.items() if not each.uses_hessian},
        more=True,
    )
    held_out = Number(
        lambda s: 0.3 if s.source in ("simulated", "example") else 0,
        "Share held out",
        "About this share of the rows is kept out of training, to test the network on.",
        Scale((0, 0.6)),
        follows=("source",),
        more=True,
    )
    arithmetic = Toggle(
        False, "Backpropagation", "Show the arithmetic of the next step for one row.", more=True
    )
    row = Integer(
        1,
        "Training row",
        "Which of the training rows the tables work through.",
        Scale((1, 20), (1, 10**7)),
        when=lambda s: s.arithmetic,
        more=True,
    )
    n = sample_size_setting(
        lambda s: 200 if s.classifies else 60,
        Scale((10, 500), (2, 100_000), log=True),
        when=is_simulated,
        more=True,
        follows=_TASK,
    )
    noise_sd = Number(
        0.2,
        "Noise SD σ",
        "The SD of the outcomes around the true curve.",
        Scale((0, 1), (0, 1e6)),
        when=lambda s: is_simulated(s) and not s.classifies,
        more=True,
    )

    @property
    def classifies(self) -> bool:
        return self.task == "classes"

    def true_curve(self, x: Floats) -> Floats:
        return np.broadcast_to(NetworkSettings.formula.read(self)({"x": x}), x.shape).astype(float)

    def true_log_odds(self, x: Floats, x2: Floats) -> Floats:
        return _LOG_ODDS[self.pattern][1](x, x2)

    def simulate(self) -> Table:
        x = 2 * uniforms(self.seed, self.n, "x") - 1
        if self.classifies:
            x2 = 2 * uniforms(self.seed, self.n, "x2") - 1
            chance = 1 / (1 + np.exp(-self.true_log_odds(x, x2)))
            y = (uniforms(self.seed, self.n) < chance).astype(float)
            return Table.from_columns({"x": x, "x2": x2, "y": y})
        truth = self.true_curve(x)
        if not (finite := np.isfinite(truth)).all():
            raise InputError(
                f"The true curve has no finite value at x = {show(x[finite.argmin()])}; "
                "type a formula that has one for every x from −1 to 1."
            )
        return Table.from_columns({"x": x, "y": truth + self.noise_sd * normals(self.seed, self.n)})

    def reseed_label(self) -> str | None:
        is_random = self.hidden or OPTIMIZERS[self.optimizer].uses_batches
        return super().reseed_label() or ("New random start" if is_random else None)
