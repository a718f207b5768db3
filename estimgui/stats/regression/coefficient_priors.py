"""Priors on regression slopes, and the penalties that they amount to."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import erfc, erfcx, softmax

from estimgui.stats.arrays import Floats
from estimgui.stats.regression.penalised import PenalisedProblem

_ANGLES = np.linspace(0, math.tau, 73)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_QUADRANTS = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)


@dataclass(frozen=True, eq=False)
class PenalisedQuadratic:
    """f(b) = bᵀ·curvature·b − 2·linear·b + l1_penalty·‖b‖₁ over two slopes, lowest at `minimum`."""

    curvature: Floats
    linear: Floats
    l1_penalty: float
    minimum: Floats

    def rise_to(self, point: Floats) -> float:
        step = point - self.minimum
        smooth = step @ self.curvature @ step + 2 * step @ self._gradient
        return max(
            0.0, float(smooth + self.l1_penalty * np.sum(np.abs(point) - np.abs(self.minimum)))
        )

    def contours(self, rises: Floats) -> Floats:
        """Closed curves, shaped (rise, point, slope), on which f is that far above its lowest.

        f is the highest of four quadratics, one a quadrant, so a ray ends at its nearest root.
        """
        # Rays are spread evenly after whitening, so that a long thin contour is traced too.
        shape = self.curvature
        if self.l1_penalty:
            shape = shape + np.diag(self.l1_penalty**2 / float(rises.max()) * (self.minimum == 0))
        first, second = shape.diagonal().tolist()
        across, up = (
            math.sqrt(each if each > 0 else first + second or 1) for each in (first, second)
        )
        stiffness, axes = np.linalg.eigh(shape / [[across**2, across * up], [across * up, up**2]])
        rays = _CIRCLE @ (axes / np.sqrt(np.maximum(stiffness, 1e-12)) @ axes.T / (across, up))
        # The floor closes a valley that has no end, very far away.
        bend = np.maximum(np.vecdot(rays @ self.curvature, rays), 1e-12)
        climb = (self._gradient + self.l1_penalty / 2 * _QUADRANTS) @ rays.T
        slack = self.l1_penalty * (np.abs(self.minimum).sum() - _QUADRANTS @ self.minimum)
        room = (rises[:, None] + slack)[..., None]
        root = np.sqrt(climb**2 + bend * room) + np.abs(climb)
        reach = np.where(climb > 0, room / root, root / bend).min(axis=1)
        return np.asarray(self.minimum + reach[..., None] * rays)

    def mean(self, variance: float) -> Floats:
        """The mean of the density exp(−f/(2·variance)). Both diagonal curvatures are positive."""
        if not self.l1_penalty:
            return self.minimum
        edge = self.contours(np.array([50 * variance]))[0]
        return np.array([self._mean_of(j, edge[:, j], 2 * variance) for j in (0, 1)])

    def _mean_of(self, j: int, edge: Floats, temperature: float) -> float:
        """The other slope is integrated out exactly, and this one on each side of zero."""
        cuts = np.array([edge.min(), np.clip(0, edge.min(), edge.max()), edge.max()])
        halves = np.diff(cuts)[:, None] / 2
        b = (cuts[:2, None] + halves * (1 + _NODES)).ravel()
        own = self.curvature[j, j] * b * b - 2 * self.linear[j] * b + self.l1_penalty * np.abs(b)
        linear = self.linear[1 - j] - self.curvature[0, 1] * b
        z = (self.l1_penalty / 2 + np.array([linear, -linear])) / math.sqrt(
            self.curvature[1 - j, 1 - j] * temperature
        )
        below = np.minimum(z, 0)
        sides = np.where(z > 0, np.log(erfcx(np.abs(z))), below**2 + np.log(erfc(below)))
        weights = softmax(np.logaddexp(*sides) - own / temperature) * (halves * _WEIGHTS).ravel()
        return float(weights @ b / weights.sum()) if weights.any() else float(self.minimum[j])

    @property
    def _gradient(self) -> Floats:
        return self.curvature @ self.minimum - self.linear


class SlopePrior(ABC):
    """Independent priors of one scale, centred on 0. The MAP minimises RSS + λ·penalty."""

    label: str
    method: str
    formula: str
    """For λ."""
    scale_label = "Prior scale"
    shrinks = True
    selects = False
    """Whether it sets slopes to exactly 0."""

    @abstractmethod
    def penalty(self, sigma: float, scale: float) -> float: ...

    @abstractmethod
    def scale(self, sigma: float, penalty: float) -> float: ...

    @abstractmethod
    def solve(self, problem: PenalisedProblem, penalties: Floats) -> Floats:
        """One row of MAP slopes for each λ."""

    @abstractmethod
    def penalty_span(self, problem: PenalisedProblem) -> tuple[float, float]:
        """From a λ that changes next to nothing to one that leaves next to nothing."""

    @abstractmethod
    def objective(
        self, curvature: Floats, linear: Floats, penalty: float, minimum: Floats
    ) -> PenalisedQuadratic:
        """A quadratic with this prior's penalty added."""


class NormalPrior(SlopePrior):
    label = "Normal (ridge)"
    method = "ridge"
    formula = "σ² / τ²"
    scale_label = "Prior SD τ"

    def penalty(self, sigma: float, scale: float) -> float:
        return (sigma / scale) ** 2

    def scale(self, sigma: float, penalty: float) -> float:
        return sigma / math.sqrt(penalty)

    def solve(self, problem: PenalisedProblem, penalties: Floats) -> Floats:
        return problem.ridge(penalties)

    def penalty_span(self, problem: PenalisedProblem) -> tuple[float, float]:
        squares = problem.singular_values**2
        return (squares[-1] / 50, squares[0] * 50) if len(squares) else (0.01, 100.0)

    def objective(
        self, curvature: Floats, linear: Floats, penalty: float, minimum: Floats
    ) -> PenalisedQuadratic:
        return PenalisedQuadratic(curvature + penalty * np.eye(2), linear, 0.0, minimum)


class LaplacePrior(SlopePrior):
    label = "Laplace (lasso)"
    method = "lasso"
    formula = "2σ² / b"
    scale_label = "Prior scale b"
    selects = True

    def penalty(self, sigma: float, scale: float) -> float:
        return 2 * sigma**2 / scale

    def scale(self, sigma: float, penalty: float) -> float:
        return 2 * sigma**2 / penalty

    def solve(self, problem: PenalisedProblem, penalties: Floats) -> Floats:
        return problem.lasso(penalties)

    def penalty_span(self, problem: PenalisedProblem) -> tuple[float, float]:
        knots = problem.lasso_knots
        if len(knots) == 1:
            return 0.01, 100.0
        return min(knots[1] / 3, knots[-1] / 300), knots[-1] * 1.5

    def objective(
        self, curvature: Floats, linear: Floats, penalty: float, minimum: Floats
    ) -> PenalisedQuadratic:
        return PenalisedQuadratic(curvature, linear, penalty, minimum)


class FlatPrior(NormalPrior):
    """The normal prior as its SD grows without limit."""

    label = "Flat (least squares)"
    method = "least squares"
    formula = "no penalty"
    shrinks = False

    def penalty(self, sigma: float, scale: float) -> float:
        return 0.0

    def solve(self, problem: PenalisedProblem, penalties: Floats) -> Floats:
        return problem.ridge(np.zeros_like(penalties))


SLOPE_PRIORS: dict[str, SlopePrior] = {
    "normal": NormalPrior(),
    "laplace": LaplacePrior(),
    "flat": FlatPrior(),
}
