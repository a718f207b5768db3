"""A density that is known only by its logarithm, on a grid that is refined where the mass lies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.grid_posterior import Tabulated
from estimgui.stats.optimization.roots import highest_point
from estimgui.stats.progress import report
from estimgui.stats.transforms import OpenRange
from estimgui.text.precision import without_residue

LogDensity = Callable[[Floats], Floats]
_CELLS = 1500
_OUTER = np.arange(16.0, 232, 4)
_START = np.concatenate([-_OUTER[::-1], np.arange(-15, 15.01, 0.125), _OUTER])


@np.errstate(all="ignore")
def first_grid(limits: OpenRange, landmarks: Floats) -> Floats:
    """`landmarks` are values near which a narrow peak or window may lie."""
    marks = np.unique(np.concatenate([landmarks, -landmarks]))
    marks = np.concatenate([marks, (marks[1:] + marks[:-1]) / 2])
    theta = np.union1d(limits.value(_START), marks[np.abs(marks) < 1e99])
    return theta[(limits.low < theta) & (theta < limits.high)]


@dataclass(frozen=True, eq=False)
class GridDensity:
    """`logs` are heights at `theta`, with the highest at 0."""

    limits: OpenRange
    theta: Floats
    logs: Floats
    log_density: LogDensity
    """With the constant that `logs` have."""

    @cached_property
    def table(self) -> Tabulated:
        return Tabulated.scaled(self.theta, np.exp(self.logs))

    @cached_property
    def log_area(self) -> float:
        return math.log(np.trapezoid(np.exp(self.logs), self.theta))

    @cached_property
    @np.errstate(all="ignore")
    def _tails(self) -> tuple[Floats, Floats]:
        """Near each end, outermost last: θ, and the log of the mass per stretched unit."""
        stretched = self.limits.stretched(self.theta)
        first, last = stretched.searchsorted([stretched[0] + 8, stretched[-1] - 8])
        places = np.array([[first, 0], [last - 1, -1]])
        return self.theta[places], self.logs[places] + self.limits.log_stretch(stretched[places])

    def _fades(self, logs: Floats) -> bool:
        # So far below the top, rounding hides whether the tail falls.
        return bool(((logs[:, 1] < -1e12) | (logs[:, 1] < logs[:, 0] - 1e-4)).all())

    @cached_property
    @np.errstate(all="ignore")
    def pole(self) -> float | None:
        """An inner point with an infinite area around it, as 1/|θ| has at 0."""
        best = int(self.logs.argmax())
        if best in (0, len(self.theta) - 1):
            return None
        at, gap = float(self.theta[best]), self.theta[best + 1] - self.theta[best - 1]
        near = at + gap * np.outer([-1, 1], [16, 64, 256])
        is_inside = self.limits.low < near.min() and near.max() < self.limits.high
        if gap > 1e-9 * max(abs(at), 1) or not is_inside:
            return None
        # A pole falls as the same power of the distance at each scale. A narrow peak does not.
        inner, outer = -np.diff(self.log_density(near.ravel()).reshape(2, 3).mean(axis=0))
        return at if inner > 0.99 * math.log(4) and abs(outer / inner - 1) < 0.01 else None

    @cached_property
    def is_proper(self) -> bool:
        return self._fades(self._tails[1]) and self.pole is None

    @cached_property
    def is_resolved(self) -> bool:
        """Whether the mass beyond the ends of the grid is too small to matter."""
        return self.is_proper and self._tails[1][:, 1].max() < self.log_area - 8

    @cached_property
    def mean(self) -> float | None:
        theta, logs = self._tails
        has_mean = self.is_resolved and self._fades(logs + np.log1p(np.abs(theta)))
        return self.table.mean if has_mean else None

    @cached_property
    def mode(self) -> float | None:
        """None where the top is level or is reached twice, or the density rises to both ends."""
        low, high = self.table.central(0.5)
        top, best = self.theta[self.logs > -1e-9], int(self.logs.argmax())
        is_u_shaped = self.logs[[0, -1]].min() > np.interp(self.table.median, self.theta, self.logs)
        if np.ptp(top) > 0.02 * (high - low) or is_u_shaped:
            return None
        for end, limit in ((0, self.limits.low), (-1, self.limits.high)):
            if self.logs[end] > -1e-9:
                return limit
        humps = np.cumsum(self.logs < -0.02)
        others = np.where(humps == humps[best], -np.inf, self.logs)
        peaks = [best, int(others.argmax())] if others.max() > -0.01 else [best]
        around = self.theta.take(np.add.outer(peaks, [-1, 0, 1]), mode="clip")
        tops = np.array([highest_point(self.log_density, each, 2) for each in around])
        heights = self.log_density(tops) if len(tops) > 1 else np.zeros(1)
        if (heights > heights.max() - 1e-5).sum() > 1:
            return None
        return without_residue(float(tops[heights.argmax()]), high - low, 1e-9)


@np.errstate(all="ignore")
def on_grid(log_density: LogDensity, limits: OpenRange, landmarks: Floats) -> GridDensity | None:
    """None if it is zero at every point that was tried."""

    def logs_at(theta: Floats) -> Floats:
        logs = log_density(theta)
        return np.where(logs < np.inf, logs, -np.inf)

    theta = first_grid(limits, landmarks)
    logs = logs_at(theta)
    if logs.max() == -np.inf:
        return None
    for _ in range(12):
        report(0)
        pieces = _pieces(theta, logs - logs.max())
        if pieces.max() <= 3:
            break
        stops = np.append(0, pieces.cumsum())
        is_new = np.ones(int(stops[-1]) + 1, bool)
        is_new[stops.astype(int)] = False
        added = limits.value(np.interp(np.flatnonzero(is_new), stops, limits.stretched(theta)))
        added = added.clip(theta[0], theta[-1])
        theta, kept = np.unique(np.concatenate([theta, added]), return_index=True)
        logs = np.concatenate([logs, logs_at(added)])[kept]
    top = logs.max()
    return GridDensity(limits, theta, logs - top, lambda at: log_density(at) - top)


def _pieces(theta: Floats, logs: Floats) -> Floats:
    """How many parts to cut each cell into, so that all have about the same trapezoid error."""
    masses = np.diff(theta) * np.exp(np.maximum(logs[:-1], logs[1:]))
    # A far tail can hold little of the mass, and still much of the mean.
    moments = masses * np.abs(theta[1:] + theta[:-1] - 2 * theta[logs.argmax()])
    shares = masses / masses.sum() + moments / (moments.sum() or 1)
    errors = np.cbrt(shares * (np.fmin(np.abs(np.diff(logs)), 3) ** 2 + shares**2))
    return np.asarray(np.maximum(1, np.ceil(_CELLS * errors / errors.sum())))
