"""Ridge and lasso: minimise RSS + λ·penalty with the intercept free, for any number of λ at once.

The rows are reduced once to a small triangle, so no later step depends on their number.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.progress import batches
from estimgui.text.messages import InputError

# A unit-length column this close to the span of others adds nothing to them.
_DEPENDENT = 1e-10
_TIE = 1e-11


@dataclass(frozen=True, eq=False)
class PenalisedProblem:
    """RSS(b) = ‖root @ b − target‖² + floor, for slopes b on the scale that is penalised.

    That scale is the user's own, or each predictor's SD (divisor n) when it is standardised.
    """

    root: Floats
    target: Floats
    floor: float
    x_means: Floats
    y_mean: float
    units: Floats

    def rss(self, slopes: Floats) -> Floats:
        """`slopes` has the predictors along its last axis, here and below."""
        misfit = slopes @ self.root.T - self.target
        return np.asarray(np.sum(misfit**2, axis=-1) + self.floor)

    def coefficients(self, slopes: Floats) -> Floats:
        """The intercept, then the slopes, in the user's own units."""
        own = slopes / self.units
        intercept = np.asarray(self.y_mean - own @ self.x_means)
        return np.concatenate([intercept[..., None], own], axis=-1)

    def ridge(self, penalties: Floats) -> Floats:
        """One row of slopes for each λ on ‖b‖². At λ = 0: the shortest least-squares solution."""
        singular, rotated, directions = self._spectrum
        return np.asarray(singular * rotated / (singular**2 + penalties[:, None]) @ directions)

    def ridge_freedom(self, penalty: float) -> float:
        """The effective number of slopes: the trace of the smoother matrix, less the intercept."""
        squares = self.singular_values**2
        return float(np.sum(squares / (squares + penalty)))

    def lasso(self, penalties: Floats) -> Floats:
        """One row of slopes for each λ on ‖b‖₁. A dropped slope is exactly 0."""
        knots, slopes = self.lasso_knots
        return np.column_stack([np.interp(penalties, knots, path) for path in slopes.T])

    @cached_property
    def lasso_knots(self) -> tuple[Floats, Floats]:
        """The rising λ at which the path bends, and the slopes there; it is straight between."""
        levels, slopes = _homotopy(self.root / self._lengths, self.target, 1 / self._lengths)
        return 2 * levels[::-1], slopes[::-1] / self._lengths

    @property
    def singular_values(self) -> Floats:
        """Those above zero, largest first."""
        return self._spectrum[0]

    @cached_property
    def rank(self) -> int:
        return int(np.linalg.matrix_rank(self.root / self._lengths, tol=_DEPENDENT))

    @cached_property
    def _lengths(self) -> Floats:
        lengths = np.linalg.norm(self.root, axis=0)
        return np.where(lengths > 0, lengths, 1.0)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats, Floats]:
        # Longest column first: the SVD then keeps its accuracy across very different units.
        order = np.argsort(-self._lengths)
        left, singular, right = np.linalg.svd(self.root[:, order], full_matrices=False)
        kept = slice(self.rank)
        directions = right[kept][:, np.argsort(order)] * self.root.any(axis=0)
        return singular[kept], left[:, kept].T @ self.target, directions


def penalised_problem(x: Floats, y: Floats, standardize: bool = False) -> PenalisedProblem:
    """`x` has one column for each predictor and none for the intercept."""
    rows, predictors = x.shape
    x_means = np.where(x.max(axis=0) == x.min(axis=0), x[0], x.mean(axis=0))
    y_mean = float(y[0] if y.max() == y.min() else y.mean())
    triangle = np.zeros((predictors + 1, predictors + 1))
    for batch in batches(rows, predictors + 1):
        part = slice(batch.start, batch.stop)
        centred = np.column_stack([x[part] - x_means, y[part] - y_mean])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, centred]), mode="r"))
    root = triangle[:-1, :-1]
    spreads = np.linalg.norm(root, axis=0) / np.sqrt(rows)
    units = np.where(spreads > 0, spreads, 1.0) if standardize else np.ones(predictors)
    floor = float(triangle[-1, -1] ** 2)
    return PenalisedProblem(root / units, triangle[:-1, -1], floor, x_means, y_mean, units)


def _homotopy(columns: Floats, target: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Follow the minimiser of ½‖columns @ b − target‖² + level·Σ weights·|b| down to level 0."""
    size = len(weights)
    signs = np.zeros(size)
    level = float(np.max(np.abs(columns.T @ target) / weights))
    noise = _TIE * float(np.linalg.norm(target))
    levels, path = [level], [np.zeros(size)]
    for _ in range(100 * size):
        active: Bools = signs != 0
        # On this stretch b = end − level·drift, and each column's pull is rest + level·gain.
        basis, triangle = np.linalg.qr(columns[:, active])
        tilt = np.linalg.solve(triangle.T, (signs * weights)[active])
        end, drift = np.zeros((2, size))
        end[active], drift[active] = np.linalg.solve(
            triangle, np.column_stack([basis.T @ target, tilt])
        ).T
        outside = columns - basis @ (basis.T @ columns)
        rest, gain = outside.T @ target, columns.T @ (basis @ tilt)

        room = weights - np.sign(rest) * gain
        joins = ~active & (np.abs(rest) > noise) & (room > 0)
        joins &= np.linalg.norm(outside, axis=0) > _DEPENDENT
        leaves = (signs * end < -noise) & (signs * drift < 0)
        events = np.zeros(size)
        events[joins] = np.abs(rest[joins]) / room[joins]
        events[leaves] = end[leaves] / drift[leaves]

        # Among ties the lowest index goes first, which keeps the path from cycling.
        following = min(level, float(events.max()))
        changing = int(np.argmax(events >= following * (1 - _TIE)))
        if following < level * (1 - _TIE):
            level = following
            slopes = end - level * drift
            levels.append(level)
            path.append(np.where(np.abs(slopes) > noise, slopes, 0.0))
        if following == 0:
            return np.array(levels), np.array(path)
        path[-1][changing] = 0
        signs[changing] = 0 if active[changing] else np.sign(rest[changing])
    raise InputError("These predictors are too nearly copies for a lasso path; leave some out.")
