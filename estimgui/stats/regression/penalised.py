"""Ridge and lasso: minimise RSS + λ·penalty with the intercept free, for any number of λ at once.

The rows are reduced once to a small triangle, so no later step depends on their number.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.progress import batches
from estimgui.text.messages import InputError

# A unit-length column this close to the span of others adds nothing to them.
_DEPENDENT = 1e-10
_TIE = 1e-11
Spectrum = tuple[Floats, Floats, Floats]
"""The singular values above zero, the target along them, and their directions."""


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
    find_spectrum: Callable[[], Spectrum]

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

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    @cached_property
    def _lengths(self) -> Floats:
        return _column_lengths(self.root)

    @cached_property
    def _spectrum(self) -> Spectrum:
        return self.find_spectrum()


def _column_lengths(roots: Floats) -> Floats:
    lengths = np.linalg.norm(roots, axis=-2)
    return np.where(lengths > 0, lengths, 1.0)


def _spectra(roots: Floats, targets: Floats) -> list[Spectrum]:
    lengths = _column_lengths(roots)[:, None]
    ranks = np.linalg.matrix_rank(roots / lengths, tol=_DEPENDENT)
    # Longest column first: the SVD then keeps its accuracy across very different units.
    order = np.argsort(-lengths)
    left, singular, right = np.linalg.svd(np.take_along_axis(roots, order, -1))
    directions = np.take_along_axis(right, np.argsort(order), -1) * roots.any(1, keepdims=True)
    rotated = (targets[:, None] @ left)[:, 0]
    return [
        (singular[i, :rank], rotated[i, :rank], directions[i, :rank])
        for i, rank in enumerate(ranks.tolist())
    ]


def penalised_problem(x: Floats, y: Floats, standardize: bool = False) -> PenalisedProblem:
    """`x` has one column for each predictor and none for the intercept."""
    return penalised_problems(x[None], y[None], standardize)[0]


def penalised_problems(x: Floats, y: Floats, standardize: bool) -> list[PenalisedProblem]:
    """One for each place on the first axis. Together, small ones cost a fraction of the time."""
    count, rows, predictors = x.shape
    x_means, y_means = (
        np.where(each.max(axis=1) == each.min(axis=1), each[:, 0], each.mean(axis=1))
        for each in (x, y)
    )
    means = np.column_stack([x_means, y_means])[:, None]
    triangles = np.zeros((count, predictors + 1, predictors + 1))
    for batch in batches(rows, predictors + 1):
        part = slice(batch.start, batch.stop)
        centred = np.dstack([x[:, part], y[:, part]]) - means
        triangles = np.asarray(np.linalg.qr(np.hstack([triangles, centred]), mode="r"))
    spreads = np.linalg.norm(triangles[:, :-1, :-1], axis=1) / np.sqrt(rows)
    units = np.where(spreads > 0, spreads, 1.0) if standardize else np.ones_like(spreads)
    roots, targets = triangles[:, :-1, :-1] / units[:, None], triangles[:, :-1, -1]
    floors, spectra = (triangles[:, -1, -1] ** 2).tolist(), cache(partial(_spectra, roots, targets))

    def spectrum(index: int) -> Spectrum:
        return spectra()[index]

    return [
        PenalisedProblem(
            roots[i], targets[i], floors[i], x_means[i], y_mean, units[i], partial(spectrum, i)
        )
        for i, y_mean in enumerate(y_means.tolist())
    ]


def _homotopy(columns: Floats, target: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Follow the minimiser of ½‖columns @ b − target‖² + level·Σ weights·|b| down to level 0."""
    size = len(weights)
    signs = np.zeros(size)
    level = float(np.max(np.abs(columns.T @ target) / weights))
    noise = _TIE * float(np.linalg.norm(target))
    levels, path = [level], [np.zeros(size)]
    for _ in range(100 * size):
        active: Bools = signs != 0
        # On this stretch b = end − level·drift, and columnsᵀ·residuals = rest + level·gain.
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
