"""Noise models for y around a curve in x: the loss that each implies, and the fit that it gives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.base import Family
from estimgui.stats.optimization.problems import separation
from estimgui.stats.regression.absolute_loss import fit_absolute_line
from estimgui.stats.regression.glm import IDENTITY, LOG, LOGIT, fit_glm
from estimgui.stats.regression.least_squares import Line, fit_line
from estimgui.text.messages import InputError, Notice
from estimgui.text.precision import without_residue

_ROUNDING = 1e-14
_LARGEST_LOG = 300.0
Found = tuple[Line | None, Notice | None]


@dataclass(frozen=True)
class NoiseFit:
    """`line` gives the linear predictor η. Whatever is None has a notice."""

    line: Line | None
    mean_loss: float | None = None
    spread: float | None = None
    max_loglik: float | None = None
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class NoiseModel:
    family: Family
    loss_name: str
    # Of y and η. It is minus the log density, rescaled and shifted by what η does not affect.
    loss: Callable[[Floats, Floats], Floats]
    # From η to the centre of y's distribution.
    centre: Callable[[Floats], Floats]
    best_line: Callable[[Floats, Floats, str], Found]
    # From the mean loss to the most likely scale; None where the centre fixes the spread.
    spread: Callable[[float], float] | None = None
    # Without a spread, the loss is this many times the log density that a prediction gives up.
    loss_factor: float = 1.0

    def require(self, y: Floats, name: str, rows: Ints) -> None:
        for index in np.flatnonzero(~self.family.allows(y))[:1]:
            raise InputError(
                f"Row {rows[index] + 1:,} of {name!r} holds {y[index]:.15g}, but "
                f"{self.family.label} outcomes are {self.family.support}; "
                "change that value or choose another column."
            )

    def theta(self, eta: Floats, spread: float | None) -> list[Floats | float]:
        """The family's parameters where the linear predictor is `eta`."""
        return [self.centre(eta)] if spread is None else [self.centre(eta), spread]

    def fit(self, x: Floats, y: Floats, names: tuple[str, str]) -> NoiseFit:
        """Maximum likelihood, for outcomes that `require` accepts."""
        if x.max() == x.min():
            return NoiseFit(None, notices=(no_slope(len(x), names[0]),))
        line, remark = self.best_line(x, y, names[1])
        notices = (remark,) if remark else ()
        if line is None:
            return NoiseFit(None, notices=notices)
        eta = line.at(x)
        if self.spread and is_perfect(line, x, y):
            return NoiseFit(line, 0.0, notices=(*notices, PERFECT_FIT))
        loss = float(self.loss(y, eta).mean())
        if self.spread is None:
            loss = without_residue(loss, float(y.mean()), 1e-24)
            # From the loss, which keeps its digits where a fitted chance rounds to 0 or 1.
            saturated = float(self.family.log_density(y, [y]).sum())
            return NoiseFit(line, loss, None, saturated - len(y) * loss / self.loss_factor, notices)
        spread = self.spread(loss)
        loglik = float(self.family.log_density(y, self.theta(eta, spread)).sum())
        return NoiseFit(line, loss, spread, loglik, notices)


PERFECT_FIT = Notice(
    "perfect_fit",
    "The line passes through every point, so there is no noise to measure "
    "and the likelihood grows without limit as the spread shrinks.",
)


def is_perfect(line: Line, x: Floats, y: Floats) -> bool:
    """Whether every residual is only rounding."""
    size = abs(line.intercept) + abs(line.slope) * np.abs(x).max()
    return bool(np.abs(y - line.at(x)).max() <= _ROUNDING * size)


def no_slope(rows: int, name: str) -> Notice:
    if rows < 2:
        return Notice("too_few_rows", "One row cannot fix a slope; add at least one more.")
    return Notice(
        "constant_column",
        f"{name} is constant, so the data cannot show what changing it does and there is no fit.",
    )


def _absolute(x: Floats, y: Floats, name: str) -> Found:
    line = fit_absolute_line(x, y)
    tie = Notice("tied_lines", "Other lines have exactly the same absolute error; this is one.")
    return line, None if line is None or line.unique else tie


def _logistic(x: Floats, y: Floats, name: str) -> Found:
    best = fit_glm(LOGIT, x[:, None], y)
    return (None, separation(y, name)) if best is None else (Line(*best.tolist()), None)


def _log_linear(x: Floats, y: Floats, name: str) -> Found:
    best = fit_glm(LOG, x[:, None], y)
    if best is not None:
        return Line(*best.tolist()), None
    where = "except at one end of the data, so a steeper" if y.any() else "in every row, so a lower"
    text = f"{name} is 0 {where} curve always fits better and there are no best coefficients."
    return None, Notice("zero_counts", text)


NOISE_MODELS = {
    "normal": NoiseModel(
        FAMILIES["normal"],
        "squared error",
        IDENTITY.loss,
        lambda eta: eta,
        lambda x, y, name: (fit_line(x, y), None),
        spread=lambda loss: loss**0.5,
    ),
    "laplace": NoiseModel(
        FAMILIES["laplace"],
        "absolute error",
        lambda y, eta: np.abs(y - eta),
        lambda eta: eta,
        _absolute,
        spread=lambda loss: loss,
    ),
    "bernoulli": NoiseModel(
        FAMILIES["bernoulli"], "cross-entropy", LOGIT.loss, lambda eta: expit(eta), _logistic
    ),
    "poisson": NoiseModel(
        FAMILIES["poisson"],
        "deviance",
        LOG.loss,
        lambda eta: np.exp(np.minimum(eta, _LARGEST_LOG)),
        _log_linear,
        loss_factor=2.0,
    ),
}
