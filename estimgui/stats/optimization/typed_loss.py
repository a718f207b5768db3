"""A loss of one or two variables that is typed as a formula, and the search for its minima."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.scalar import at_point
from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.problems import Problem
from estimgui.stats.optimization.roots import is_grid_peak
from estimgui.stats.optimization.simplex import simplex_minimum
from estimgui.stats.optimization.surfaces import LossSurface, Quadratic
from estimgui.stats.progress import report
from estimgui.text.messages import Notice

_FAR = np.geomspace(6, 1e6, 30)
_TICKS = np.concatenate([-_FAR[::-1], np.linspace(-5, 5, 101), _FAR])
_STARTS = 5
_NEARBY = 0.01
"""A minimum must stand alone within this distance, which grows for points beyond 100."""
_TIE = 1e-9

NO_LOWEST_POINT = Notice(
    "no_lowest_point",
    "A numerical search found no single lowest point of this loss, so there is no minimum to "
    "compare the run with.",
)


class LossFormula:
    """A formula with its exact derivatives, compiled once."""

    def __init__(self, expression: Expression) -> None:
        self.expression, self.names = expression, expression.names
        self.slopes = [expression.derivative(name) for name in self.names]
        self.height = at_point(expression, self.names)
        self.gradient = [at_point(each, self.names) for each in self.slopes]
        self.hessian = [
            [at_point(each.derivative(name), self.names) for name in self.names]
            for each in self.slopes
        ]


@dataclass(frozen=True, eq=False)
class TypedLoss(LossSurface):
    formula: LossFormula
    minima: tuple[Floats, ...] = ()
    """Isolated minima, lowest first."""
    lowest: float = math.inf
    """The lowest loss seen anywhere."""
    is_convex = False

    def loss(self, points: Floats) -> Floats:
        values = dict(zip(self.formula.names, points.T, strict=True))
        return np.array(self.formula.expression(values))

    def height(self, point: Floats) -> float:
        """Infinite where the loss is undefined, so that a search turns back."""
        value = self.formula.height(point.tolist())
        return math.inf if math.isnan(value) else value

    def gradient(self, point: Floats) -> Floats:
        at = point.tolist()
        return np.array([each(at) for each in self.formula.gradient])

    def hessian(self, point: Floats) -> Floats:
        at = point.tolist()
        return np.array([[each(at) for each in row] for row in self.formula.hessian])

    @cached_property
    def equally_low(self) -> int:
        """How many of the minima have the lowest loss."""
        return sum(not _is_below(self.lowest, self.height(each)) for each in self.minima)

    @property
    def optimum(self) -> Floats | None:
        return self.minima[0] if self.equally_low else None

    @cached_property
    @np.errstate(all="ignore")
    def _spectrum(self) -> tuple[Floats, Floats]:
        """Empty at a corner or a flat bottom, where no parabola describes the minimum."""
        best = self.optimum
        if best is not None and np.isfinite(hessian := self.hessian(best)).all():
            values, vectors = np.linalg.eigh(hessian)
            steps = 1e-6 * _size(best) * np.vstack([vectors.T, -vectors.T])
            if values[0] > 0 and all(
                np.linalg.norm(self.gradient(best + step) - hessian @ step)
                < 0.01 * np.linalg.norm(hessian @ step)
                for step in steps
            ):
                return values[::-1], vectors.T[::-1]
        return np.empty(0), np.empty((0, 0))

    def searched_from(self, starts: Iterable[Floats]) -> "TypedLoss":
        found, lowest = list(self.minima), self.lowest
        for start in starts:
            report(0)
            point = self._bottom(start)
            lowest = min(lowest, self.height(point))
            if not _is_among(point, found) and self._is_isolated(point):
                found.append(point)
        return replace(self, minima=tuple(sorted(found, key=self.height)), lowest=lowest)

    def _bottom(self, start: Floats) -> Floats:
        point = simplex_minimum(self.height, start, _NEARBY * _size(start))
        # Heights fix only half of the digits; the gradient fixes the rest.
        for _ in range(3):
            step = self.newton_step(point, self.gradient(point))
            if np.abs(step).max() < 1e-5 * _size(point) and not _is_below(
                self.height(point), self.height(point + step)
            ):
                point = point + step
        rounded = point.round(8) + 0.0
        is_as_level = np.abs(self.gradient(rounded)).max() <= np.abs(self.gradient(point)).max()
        return rounded if is_as_level or self.height(rounded) < self.height(point) else point

    def _is_isolated(self, point: Floats) -> bool:
        """Whether searches from around it come back, and it is no pole such as that of log|x|."""
        reach, level = _NEARBY * _size(point), self.height(point)
        axes = np.vstack([np.eye(len(point)), -np.eye(len(point))])
        ways = [way for way in axes if self.height(point + reach * way) < math.inf]
        if not (ways and math.isfinite(level) and reach < 1e4):
            return False
        near, far = (
            min(self.height(point + share * reach * way) for way in ways) - level
            for share in (1e-5, 1)
        )
        return near < far / 10 and all(
            _is_among(simplex_minimum(self.height, point + reach * way, reach / 4), [point])
            for way in ways
        )


def _size(point: Floats) -> float:
    return max(1.0, float(np.abs(point).max()) / 100)


def _is_among(point: Floats, others: Sequence[Floats]) -> bool:
    return any(np.abs(point - each).max() < _NEARBY / 4 * _size(each) for each in others)


def _is_below(loss: float, other: float) -> bool:
    return loss < other - _TIE * abs(other) - 1e-12


def _as_quadratic(surface: TypedLoss, points: Floats, heights: Floats) -> Quadratic | None:
    """The same loss in the form for which theory gives the verdict, if it has that form."""
    origin = np.zeros(points.shape[1])
    hessian = surface.hessian(origin)
    if not np.isfinite(hessian).all():
        return None
    values = np.linalg.eigvalsh(hessian)
    if not values[0] > 1e-12 * abs(values[-1]):
        return None
    centre = surface.newton_step(origin, surface.gradient(origin)) + 0.0
    root, floor = np.linalg.cholesky(hessian / 2).T.astype(float), surface.height(centre)
    quadratic = Quadratic(root, centre, floor, len(centre))
    rounding = 1e-12 * (np.abs(heights) + abs(floor) + values[-1] * _size(centre) ** 2)
    gaps = np.abs(quadratic.loss(points) - heights)
    return quadratic if np.isfinite(gaps).all() and (gaps <= 10 * rounding).all() else None


def _problem(surface: TypedLoss) -> Problem:
    obstacle = NO_LOWEST_POINT if surface.optimum is None else None
    return Problem(surface, np.eye(len(surface.formula.names)), obstacle)


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def typed_problem(expression: Expression) -> Problem:
    surface, count = TypedLoss(LossFormula(expression)), len(expression.names)
    points = np.stack(np.meshgrid(*[_TICKS] * count), axis=-1).reshape(-1, count)
    heights = surface.loss(points)
    if quadratic := _as_quadratic(surface, points, heights):
        return Problem(quadratic, np.eye(count))
    heights[np.isnan(heights)] = np.inf
    grid_minima = np.flatnonzero(is_grid_peak(-heights.reshape([len(_TICKS)] * count)))
    lowest = grid_minima[np.argsort(heights[grid_minima], kind="stable")[:_STARTS]]
    nearest = grid_minima[
        np.argsort(np.abs(points[grid_minima]).sum(axis=1), kind="stable")[: 2 * _STARTS]
    ]
    return _problem(surface.searched_from(points[list(dict.fromkeys([*nearest, *lowest]))]))


@np.errstate(all="ignore")
def with_minima_of_run(problem: Problem, positions: Floats, losses: Floats) -> Problem:
    """The problem as one run meets it: with any minimum that the run has found for itself, and
    with the nearest one first where several are equally low."""
    surface = problem.surface
    if not isinstance(surface, TypedLoss):
        return problem
    end = positions[-1] if losses[-1] <= losses[0] else positions[0]
    moves = np.abs(np.diff(positions, axis=0)).max(axis=1)
    has_settled = len(moves) > 1 and moves[-1] <= 1e-3 * moves.max()
    if surface.optimum is not None and _is_below(float(losses.min()), surface.lowest):
        surface = surface.searched_from([positions[losses.argmin()]])
    elif surface.minima and has_settled and not _is_among(end, surface.minima):
        bottom = end + surface.newton_step(end, surface.gradient(end))
        if _is_among(bottom, [end]) and np.linalg.eigvalsh(surface.hessian(end))[0] > 0:
            surface = surface.searched_from([end])
    distances = [np.linalg.norm(each - end) for each in surface.minima[: surface.equally_low]]
    nearest = int(np.argmin(distances)) if distances else 0
    return problem if surface is problem.surface and not nearest else _first(surface, nearest)


@lru_cache(maxsize=8)
def _first(surface: TypedLoss, index: int) -> Problem:
    found = surface.minima
    found = (*found[index : index + 1], *found[:index], *found[index + 1 :])
    return _problem(replace(surface, minima=found))
