"""Ridge and lasso: minimise RSS + λ·penalty with the intercept free, for any number of λ at once.

The rows are reduced once to a small triangle, so no later step depends on their number.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.progress import batches
from estimgui.stats.regression.lasso_path import DEPENDENT, lasso_paths


@dataclass(frozen=True, eq=False)
class PenalisedProblem:
    """RSS(b) = ‖root @ b − target‖² + floor, for slopes b on the scale that is penalised.

    That scale is the user's own, or each predictor's SD (divisor n) when it is standardised.
    `ridge` and `lasso` also solve a stack of problems, whose fields all have a leading axis.
    """

    root: Floats
    target: Floats
    floor: Floats
    means: Floats
    """Of the predictors, and last of y."""
    units: Floats

    def rss(self, slopes: Floats) -> Floats:
        """`slopes` has the predictors along its last axis, here and below."""
        misfit = slopes @ self.root.T - self.target
        return np.asarray(np.vecdot(misfit, misfit) + self.floor)

    def coefficients(self, slopes: Floats) -> Floats:
        """The intercept, then the slopes, in the user's own units."""
        own = slopes / self.units
        intercept = np.asarray(self.means[-1] - own @ self.means[:-1])
        return np.concatenate([intercept[..., None], own], axis=-1)

    def ridge(self, penalties: Floats) -> Floats:
        """One row of slopes for each λ on ‖b‖². At λ = 0: the shortest least-squares solution."""
        singular, solutions = self._spectrum
        squares = np.where(singular > 0, singular**2, 1)[..., None, :]
        return np.asarray(1 / (squares + penalties[:, None]) @ solutions)

    def ridge_freedom(self, penalty: float) -> float:
        """The effective number of slopes: the trace of the smoother matrix, less the intercept."""
        squares = self.singular_values**2
        return float(np.sum(squares / (squares + penalty)))

    def lasso(self, penalties: Floats) -> Floats:
        """One row of slopes for each λ on ‖b‖₁. A dropped slope is exactly 0."""
        knots, slopes = self._lasso_paths
        count, length = knots.shape
        # The knots fall, so this counts those from the start of the path to each λ.
        reached = length - np.array([each.searchsorted(penalties) for each in knots[:, ::-1]])
        firsts = length * np.arange(count)[:, None]
        upper, lower = firsts + np.maximum(reached - 1, 0), firsts + np.minimum(reached, length - 1)
        low = knots.take(lower)
        gaps = knots.take(upper) - low
        share = np.divide(penalties - low, gaps, out=np.zeros_like(gaps), where=gaps > 0)[..., None]
        rows = slopes.reshape(count * length, -1)
        found = share * rows.take(upper, axis=0) + (1 - share) * rows.take(lower, axis=0)
        return np.asarray(found.reshape(*self.target.shape[:-1], *found.shape[1:]))

    @cached_property
    def lasso_knots(self) -> Floats:
        """The rising λ at which the path bends, from 0; it is straight between them."""
        return np.unique(self._lasso_paths[0])

    @property
    def singular_values(self) -> Floats:
        """Those above zero, largest first."""
        return np.asarray(self._spectrum[0][self._spectrum[0] > 0])

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    def _unit_columns(self) -> tuple[Floats, Floats]:
        """The root with columns of length 1, and their lengths as a row."""
        lengths = np.sqrt(np.vecdot(self.root.mT, self.root.mT))[..., None, :]
        lengths[lengths == 0] = 1
        return self.root / lengths, lengths

    @cached_property
    def _lasso_paths(self) -> tuple[Floats, Floats]:
        (unit, lengths), size = self._unit_columns(), self.target.shape[-1]
        columns, lengths = unit.mT.reshape(-1, size, size), lengths.reshape(-1, size)
        levels, slopes = lasso_paths(columns, self.target.reshape(-1, size), 1 / lengths)
        return 2 * levels, slopes / lengths[:, None]

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """The singular values, and a row for each: the part of rootᵀ·target in its direction."""
        unit, lengths = self._unit_columns()
        # Longest column first: the SVD then keeps its accuracy across very different units.
        order = np.eye(lengths.shape[-1])[np.argsort(-lengths[..., 0, :])]
        left, singular, right = np.linalg.svd(self.root @ order.mT)
        # With unit columns, no singular value is below the determinant over √e.
        if (abs(unit.diagonal(0, -2, -1).prod(axis=-1)) <= math.e * DEPENDENT).any():
            singular *= np.linalg.svd(unit, compute_uv=False) > DEPENDENT
        directions = right @ order * self.root.any(axis=-2, keepdims=True)
        return singular, singular[..., None] * (left.mT @ self.target[..., None]) * directions


def penalised_problem(
    x: Floats, y: Floats, standardize: bool = False, used: Bools | None = None
) -> PenalisedProblem:
    """`x` has one column for each predictor and none for the intercept.

    Each row of `used` picks the rows for one of a stack of problems. Together, small ones cost a
    fraction of the time.
    """
    used = np.ones(len(y), bool) if used is None else used
    columns = np.array([np.ones(len(y)), *x.T, y])
    width = len(columns)
    # Measured from one of its own rows, a constant column is exactly 0.
    origins = columns.T[used.argmax(axis=-1)] * (np.arange(width) > 0)
    triangle = np.zeros((*used.shape[:-1], width, width))
    for batch in batches(len(y), width):
        part = slice(batch.start, batch.stop)
        stacked = np.empty((*used.shape[:-1], width, width + len(batch)))
        stacked[..., :width], new = triangle.mT, stacked[..., width:]
        np.subtract(columns[:, part], origins[..., None], out=new)
        new *= used[..., None, part].astype(float)
        triangle = np.asarray(np.linalg.qr(stacked.mT, mode="r"))
    counts = used.sum(axis=-1, keepdims=True)
    means = np.where(triangle.any(axis=-2), used @ columns.T / counts, origins)[..., 1:]
    # The column of ones has taken the means out of the others.
    root, target, floor = triangle[..., 1:-1, 1:-1], triangle[..., 1:-1, -1], triangle[..., -1, -1]
    spreads = np.sqrt(np.vecdot(root.mT, root.mT) / counts)
    units = np.where((spreads > 0) & standardize, spreads, 1.0)
    return PenalisedProblem(root / units[..., None, :], target, floor**2, means, units)
