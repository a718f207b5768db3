"""A typed loss of the residual: the line that it fits, and the noise that it implies."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.fields import Number, Scale
from estimgui.model.formula import Formula
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes, Settings
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.losses.common.compute import coefficients, fitted, require_usable_rows
from estimgui.panels.losses.common.settings import (
    LossesSettings,
    add_outliers,
    measurements,
    outliers_setting,
)
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.regression.noise_models import PERFECT_FIT, is_perfect, no_slope
from estimgui.stats.regression.typed_loss import (
    NO_SCALE,
    ImpliedNoise,
    ResidualLoss,
    fit_typed_loss,
    implied_noise,
)
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

HUBER = "if(abs(e) <= k, e^2 / 2, k (abs(e) - k / 2))"
QUANTILE = "max(k e, (k - 1) e)"
CAPPED = "min(e^2, k^2)"
_EXAMPLES = {
    "Huber loss": HUBER,
    "Quantile loss": QUANTILE,
    "Squared error": "e^2",
    "Absolute error": "abs(e)",
    "Fourth power": "e^4",
    "Cauchy loss": "log(1 + (e / k)^2)",
    "Capped squared error": CAPPED,
}


class FormulaFirst(Settings):
    """Inherited last, it puts its controls above those for the data."""

    formula = Formula(
        HUBER,
        "Loss",
        "The loss of one residual e, the outcome minus its prediction. The letter k gets a slider.",
        Vocabulary(("e", "k")),
        _EXAMPLES,
    )
    k = Number(
        lambda s: 0.9 if s.formula == QUANTILE else 1.345,
        "Constant k",
        "The value of k in the formula.",
        lambda s: Scale((0.02, 0.98) if s.formula == QUANTILE else (0.05, 10), (-1e50, 1e50)),
        when=lambda s: s.formula == HUBER or "k" in s.loss.expression.names,
    )

    @property
    def loss(self) -> ResidualLoss:
        return ResidualLoss(FormulaFirst.formula.read(self), self.k)

    def validate(self) -> None:
        if self.formula != HUBER and "e" not in self.loss.expression.names:
            raise InputError("The loss does not depend on the residual; use e in it, as in e^2.")


class TypedLossSettings(LossesSettings, FormulaFirst):
    outliers = outliers_setting(4, when=is_simulated)

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """The quantile loss needs a k below 1."""
        if changes.get("formula") == QUANTILE != self.formula and not 0 < self.k < 1:
            changes = {"k": type(self)({"formula": QUANTILE}).k, **changes}
        return super().changed(changes, fit=fit)

    def simulate(self) -> Table:
        x = 10 * uniforms(self.seed, self.n, "x")
        y = add_outliers(x, measurements(x, self.seed), self.outliers)
        return Table.from_columns({"x": x, "y": y})


@dataclass(frozen=True)
class TypedLossResult(Result):
    line: Line | None
    least_squares: Line | None
    noise: ImpliedNoise | Notice
    """The noise around the line, or why there is none."""


def compute(settings: TypedLossSettings, sample: Sample) -> TypedLossResult:
    require_usable_rows(sample)
    x, y, loss = sample["x"], sample["y"], settings.loss
    least_squares = fitted("normal", sample).line
    line, notices = (
        fit_typed_loss(loss, x, y)
        if least_squares
        else (None, [no_slope(len(x), sample.name("x"))])
    )
    quantities: dict[str, object] = {
        "coefficients": coefficients(line),
        "slope": line and line.slope,
        "least_squares_coefficients": coefficients(least_squares),
        **dict.fromkeys(("mean_loss", "max_loglik", "loss_scale")),
    }
    if line is None:
        return TypedLossResult(
            None, least_squares, notices[0], quantities=quantities, notices=notices
        )
    is_exact = is_perfect(line, x, y)
    residuals = 0 * y if is_exact else y - line.at(x)
    quantities["mean_loss"] = float(loss(residuals).mean())
    noise = PERFECT_FIT if is_exact else implied_noise(loss, residuals)
    if not is_exact and least_squares and is_perfect(least_squares, x, y):
        noise = NO_SCALE  # Equal residuals differ only by rounding.
    if isinstance(noise, Notice):
        notices.insert(0, noise)
    else:
        quantities["max_loglik"] = float(np.sum(noise.log_density(residuals)))
        quantities["loss_scale"] = noise.scale
    return TypedLossResult(line, least_squares, noise, quantities=quantities, notices=notices)


VIEW = View(
    "typed",
    "Your own loss",
    "What noise does my own loss function assume?",
    TypedLossSettings,
    compute,
    [
        Preset("huber", "Huber loss"),
        Preset("quantile", "Quantile loss", {"formula": QUANTILE, "outliers": 0, "n": 40}),
        Preset("fourth_power", "Fourth power, with outliers", {"formula": "e^4"}),
        Preset("capped", "A loss with no density", {"formula": CAPPED, "k": 2}),
    ],
)
