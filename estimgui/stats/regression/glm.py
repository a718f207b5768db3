"""Logistic and Poisson regression: losses with no closed form, fitted by Newton's method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.optimization.surfaces import LossSurface
from estimgui.stats.progress import in_batches, report
from estimgui.stats.regression.least_squares import qr_triangle

_MOST_ITERATIONS = 200


@dataclass(frozen=True)
class Link:
    """A loss for outcome y at the linear predictor η, with its first two derivatives in η."""

    loss: Callable[[Floats, Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]
    curvature: Callable[[Floats], Floats]
    # +1 or −1 where a row's loss falls for ever as η goes that way, else 0.
    escape: Callable[[Floats], Floats]
    first_guess: Callable[[Floats], float]


def _cross_entropy(y: Floats, eta: Floats) -> Floats:
    wrongness = (1 - 2 * y) * eta
    return np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(wrongness)))


def _logit_slope(y: Floats, eta: Floats) -> Floats:
    """p − y, without subtracting p from 1."""
    sign = 1 - 2 * y
    return sign * special.expit(sign * eta)


def _deviance(y: Floats, eta: Floats) -> Floats:
    # Written in the log ratio, which keeps its digits for large counts.
    ratio = eta - special.xlogy(y > 0, y)
    return 2 * np.where(y > 0, y * (np.expm1(ratio) - ratio), np.exp(ratio))


IDENTITY = Link(
    loss=lambda y, eta: (y - eta) ** 2,
    slope=lambda y, eta: 2 * (eta - y),
    curvature=lambda eta: np.full_like(eta, 2.0),
    escape=np.zeros_like,
    first_guess=lambda y: float(y.mean()),
)
LOGIT = Link(
    loss=_cross_entropy,
    slope=_logit_slope,
    curvature=lambda eta: special.expit(eta) * special.expit(-eta),
    escape=lambda y: 2 * y - 1,
    first_guess=lambda y: 0.0,
)
LOG = Link(
    loss=_deviance,
    slope=lambda y, eta: 2 * (np.exp(eta) - y),
    curvature=lambda eta: 2 * np.exp(eta),
    escape=lambda y: np.where(y == 0, -1.0, 0.0),
    first_guess=lambda y: float(np.log(y.mean() or 1.0)),
)


def fit_glm(link: Link, predictors: Floats, y: Floats) -> Floats | None:
    """The intercept and slopes of least loss; None when no finite ones exist.

    The predictors must be independent of each other and of the intercept.
    """
    centre = np.median(predictors, axis=0)
    scale = np.abs(predictors - centre).mean(axis=0)
    design = np.vstack([np.ones(len(y)), ((predictors - centre) / scale).T]).T
    escape = link.escape(y)
    weights = np.zeros(design.shape[1])
    weights[0] = link.first_guess(y)
    eta = design @ weights
    loss = link.loss(y, eta).mean()
    for iteration in range(_MOST_ITERATIONS):
        report(iteration / (iteration + 4))
        root = qr_triangle(design * np.sqrt(link.curvature(eta))[:, None])
        if not root.diagonal().all():
            return None
        step = -np.linalg.solve(root, np.linalg.solve(root.T, link.slope(y, eta) @ design))
        change = design @ step
        if (np.abs(change) <= 1e-7 * (1 + np.abs(eta))).all():
            weights += step
            slopes = weights[1:] / scale
            return np.concatenate([[weights[0] - slopes @ centre], slopes])
        if _escapes(escape, change) or _escapes(escape, eta):
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(60):
                lower = link.loss(y, eta + change).mean()
                if lower <= loss + 1e-12 * (1 + loss):
                    break
                step, change = step / 2, change / 2
        weights, eta, loss = weights + step, eta + change, lower
    return None


def _escapes(escape: Floats, change: Floats) -> bool:
    """Whether moving on in this direction helps some rows for ever and harms none."""
    harm = np.where(escape == 0, np.abs(change), -escape * change)
    return bool(harm.max() < 1e-12 * np.abs(change).max())


def _mean_gradient(signed: Floats, point: Floats) -> Floats:
    """Each row is weighted by the probability given to its wrong class."""
    gradient: Floats = special.expit(signed.dot(point)).dot(signed)
    return gradient / len(signed)


@dataclass(frozen=True, eq=False)
class CrossEntropy(LossSurface):
    """The mean loss of a logistic model, against its coefficients."""

    design: Floats
    y: Floats
    minima: tuple[Floats, ...] = ()
    # Otherwise the loss falls for ever in some direction, as it does for separable classes.
    has_minimum: bool = True
    # Each row's share of the mean, where rows stand for groups of different sizes.
    shares: Floats | None = None

    @property
    def rows(self) -> int:
        return len(self.y)

    def loss(self, points: Floats) -> Floats:
        def mean_loss(part: Floats) -> Floats:
            each = LOGIT.loss(self.y, part @ self.design.T)
            return np.asarray(each.mean(axis=1) if self.shares is None else each @ self.shares)

        return in_batches(mean_loss, points, self.rows)

    @cached_property
    def _signed(self) -> Floats:
        """The design with the rows of class 1 negated, so that a positive η is always wrong."""
        return self.design * (1 - 2 * self.y)[:, None]

    def gradient(self, point: Floats) -> Floats:
        return _mean_gradient(self._signed, point)

    def batch_gradient(self, point: Floats, rows: Ints) -> Floats:
        return _mean_gradient(self._signed[rows], point)

    def hessian(self, point: Floats) -> Floats:
        return (self.design.T * LOGIT.curvature(self.design @ point)) @ self.design / self.rows
