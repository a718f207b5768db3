"""Loss surfaces for an optimizer to descend."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats, Ints


class Objective(ABC):
    """All that an optimizer needs, unless it uses the Hessian."""

    @abstractmethod
    def loss(self, points: Floats) -> Floats:
        """The loss at each row of `points`."""

    @abstractmethod
    def gradient(self, point: Floats) -> Floats: ...

    @property
    def rows(self) -> int:
        """How many rows of data the loss is the mean of."""
        return 0

    def batch_gradient(self, point: Floats, rows: Ints) -> Floats:
        """The gradient that these rows alone give. A formula has no rows to leave out."""
        return self.gradient(point)


class LossSurface(Objective):
    """An objective whose curvature and minima are known."""

    is_quadratic = False
    is_convex = True
    has_minimum = True

    @abstractmethod
    def hessian(self, point: Floats) -> Floats: ...

    @cached_property
    @abstractmethod
    def minima(self) -> tuple[Floats, ...]:
        """The isolated minima, lowest first."""

    @property
    def optimum(self) -> Floats | None:
        return self.minima[0] if self.minima else None

    @property
    def other_minima(self) -> tuple[Floats, ...]:
        return self.minima[self.optimum is not None :]

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        if self.optimum is None:
            return np.empty(0), np.empty((0, 0))
        values, vectors = np.linalg.eigh(self.hessian(self.optimum))
        return values[::-1], vectors.T[::-1]

    @property
    def curvatures(self) -> Floats:
        """The Hessian's eigenvalues at the best point, largest first, flat directions left out."""
        return self._spectrum[0]

    @property
    def axes(self) -> Floats:
        """One unit row for each of `curvatures`."""
        return self._spectrum[1]

    def newton_step(self, point: Floats, gradient: Floats) -> Floats:
        """To the level point of the local parabola; infinite where there is no curvature."""
        try:
            return -np.linalg.solve(self.hessian(point), gradient).astype(float)
        except np.linalg.LinAlgError:
            return np.full_like(point, np.inf)


@dataclass(frozen=True, eq=False)
class Quadratic(LossSurface):
    """floor + ‖root · (point − centre)‖². A step costs the same however many rows there are."""

    root: Floats
    centre: Floats
    floor: float
    rank: int
    is_quadratic = True

    def loss(self, points: Floats) -> Floats:
        errors = (points - self.centre) @ self.root.T
        squares: Floats = (errors * errors).sum(axis=1)
        return self.floor + squares

    @cached_property
    def _hessian(self) -> Floats:
        return 2 * self.root.T @ self.root

    def gradient(self, point: Floats) -> Floats:
        gradient: Floats = self._hessian.dot(point - self.centre)
        return gradient

    def hessian(self, point: Floats) -> Floats:
        return self._hessian

    @cached_property
    def minima(self) -> tuple[Floats, ...]:
        return (self.centre,) if self.rank == len(self.centre) else ()

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        # Squaring singular values keeps the small curvatures that the Hessian rounds away.
        _, values, vectors = np.linalg.svd(self.root)
        return 2 * values[: self.rank] ** 2, vectors[: self.rank]

    def newton_step(self, point: Floats, gradient: Floats) -> Floats:
        """Straight to the nearest lowest point."""
        way = self.centre - point
        return way if self.minima else way @ self.axes.T @ self.axes


@dataclass(frozen=True, eq=False)
class SquaredError(Quadratic):
    """The mean squared error of a linear model, against its coefficients."""

    design: Floats
    y: Floats

    @classmethod
    def around(cls, design: Floats, y: Floats, best: Floats, rank: int) -> "SquaredError":
        """`best` is any least-squares solution."""
        residuals = y - design @ best
        root = np.linalg.qr(design, mode="r") / np.sqrt(len(y))
        return cls(root, best, float(residuals @ residuals) / len(y), rank, design, y)

    @property
    def rows(self) -> int:
        return len(self.y)

    def batch_gradient(self, point: Floats, rows: Ints) -> Floats:
        design = self.design.take(rows, axis=0)
        total: Floats = (design.dot(point) - self.y[rows]).dot(design)
        return total * (2 / len(rows))


@dataclass(frozen=True, eq=False)
class Valleys(LossSurface):
    """height + bend · ‖point‖², on a plane, less a round Gaussian function at each of `centres`."""

    height: float
    bend: float
    centres: Floats
    depths: Floats
    width: float
    is_convex = False

    def _gaussians(self, offsets: Floats) -> Floats:
        gaussians: Floats = self.depths * np.exp(np.vecdot(offsets, offsets) / (-2 * self.width**2))
        return gaussians

    def loss(self, points: Floats) -> Floats:
        gaussians = self._gaussians(points[:, None] - self.centres).sum(axis=1)
        losses: Floats = self.height + self.bend * (points * points).sum(axis=1) - gaussians
        return losses

    @cached_property
    def _as_floats(self) -> list[tuple[list[float], float]]:
        return list(zip(self.centres.tolist(), self.depths.tolist(), strict=True))

    def gradient(self, point: Floats) -> Floats:
        """In plain floats, which for two coordinates are faster than arrays."""
        a, b = point.tolist()
        across, up, variance = 2 * self.bend * a, 2 * self.bend * b, self.width**2
        for (centre_a, centre_b), depth in self._as_floats:
            da, db = a - centre_a, b - centre_b
            weight = depth / variance * math.exp((da * da + db * db) / (-2 * variance))
            across, up = across + weight * da, up + weight * db
        return np.array((across, up))

    def hessian(self, point: Floats) -> Floats:
        offsets = (point - self.centres) / self.width
        weights = self._gaussians(point - self.centres) / self.width**2
        hessian: Floats = (2 * self.bend + weights.sum()) * np.eye(len(point))
        return hessian - (offsets.T * weights) @ offsets

    @cached_property
    def minima(self) -> tuple[Floats, ...]:
        """One in each valley, which must be deep and far enough from the others to hold one."""
        found = self.centres.copy()
        for point in found:
            for _ in range(12):
                point += self.newton_step(point, self.gradient(point))
        return tuple(found[np.argsort(self.loss(found))])
