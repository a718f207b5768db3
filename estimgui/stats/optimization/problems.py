"""What there is to descend: two formulas, and the losses of three models on data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.optimization.surfaces import LossSurface, Quadratic, SquaredError, Valleys
from estimgui.stats.regression.glm import LOGIT, CrossEntropy, fit_glm
from estimgui.stats.regression.least_squares import deviations, fit_least_squares
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

_LARGEST_COLUMN_SIZE = 1e30
_SKETCH_BINS = 24


@dataclass(frozen=True, eq=False)
class Problem:
    """A surface in the coordinates that descent works in, and the way to the data's own units."""

    surface: LossSurface
    to_units: Floats
    # Why there is no single best point.
    obstacle: Notice | None = None

    def in_units(self, working: Floats) -> Floats:
        return working @ self.to_units.T

    def working(self, in_units: Floats) -> Floats:
        return np.linalg.solve(self.to_units, in_units).astype(float)

    @cached_property
    def sketch(self) -> LossSurface:
        """The surface, or for many rows a close copy that is quick enough to draw contours of."""
        if isinstance(self.surface, CrossEntropy) and self.surface.rows > 2 * _SKETCH_BINS**2:
            return _grouped(self.surface)
        return self.surface


PARABOLA = Problem(Quadratic(np.eye(1), np.array([3.0]), 0.0, 1), np.eye(1))
LANDSCAPE = Problem(
    Valleys(
        height=4.0,
        bend=0.1,
        centres=np.array([[1.6, -1.3], [-1.6, 1.6], [2.2, 2.4], [-2.4, -2.2]]),
        depths=np.array([4.0, 1.5, 2.4, 2.8]),
        width=0.9,
    ),
    np.eye(2),
)


def line_problem(predictor: Floats, y: Floats, names: Sequence[str], standardize: bool) -> Problem:
    """The mean squared error against (intercept, slope). `names` ends with y's."""
    design, to_units = _design(predictor.reshape(-1, 1), y, names, standardize)
    fit = fit_least_squares(design[:, 1:], y, names[:-1])
    best = fit.design.to_user_units() @ fit.working_coefficients
    return Problem(SquaredError.around(design, y, best, fit.rank), to_units, fit.obstacle)


def slopes_problem(
    predictors: Floats, y: Floats, names: Sequence[str], standardize: bool
) -> Problem:
    """The mean squared error against the slopes, with the intercept always at its best."""
    design, to_units = _design(predictors, y, names, standardize)
    fit = fit_least_squares(predictors, y, names[:-1])
    slopes = (fit.design.to_user_units() @ fit.working_coefficients)[1:]
    centred = np.column_stack([deviations(column) for column in design.T[1:]])
    best = slopes / to_units.diagonal()[1:]
    surface = SquaredError.around(centred, deviations(y), best, fit.rank - 1)
    return Problem(surface, to_units[1:, 1:], fit.obstacle)


def classes_problem(
    predictors: Floats, y: Floats, names: Sequence[str], standardize: bool
) -> Problem:
    """The mean cross-entropy of outcomes 0 and 1 against (intercept, slopes)."""
    design, to_units = _design(predictors, y, names, standardize)
    linear = fit_least_squares(predictors, y, names[:-1])
    # Where columns repeat each other, those that vary most decide whether the classes separate.
    useful = 1 + np.argsort(-np.ptp(predictors, axis=0))[: linear.rank - 1]
    best = fit_glm(LOGIT, design[:, np.sort(useful)], y)
    obstacle = linear.obstacle or (separation(y, names[-1]) if best is None else None)
    minima = () if obstacle or best is None else (best,)
    return Problem(
        CrossEntropy(design, y, minima, has_minimum=best is not None), to_units, obstacle
    )


def separation(y: Floats, name: str) -> Notice:
    """Why a logistic fit has no finite coefficients."""
    if y.max() == y.min():
        return Notice(
            "one_class",
            f"Every {name} is in the same class, so there is no boundary to learn "
            "and no best coefficients.",
        )
    return Notice(
        "separable_classes",
        "The classes are separable, apart from any points on the boundary. A steeper curve "
        "always fits better, so there are no best coefficients.",
    )


def _design(
    predictors: Floats, y: Floats, names: Sequence[str], standardize: bool
) -> tuple[Floats, Floats]:
    """A column of ones and the predictors, and the matrix that undoes any standardising."""
    for name, column in zip(names, [*predictors.T, y], strict=True):
        size = float(np.abs(column).max())
        if size and not 1 / _LARGEST_COLUMN_SIZE <= size <= _LARGEST_COLUMN_SIZE:
            raise InputError(
                f"{name} reaches {show(size)}; change its units so that its largest value lies "
                f"between {show(1 / _LARGEST_COLUMN_SIZE)} and {show(_LARGEST_COLUMN_SIZE)}."
            )
    design = np.asfortranarray(np.column_stack([np.ones(len(y)), predictors]))
    to_units = np.eye(design.shape[1])
    for index, column in enumerate(predictors.T if standardize else (), start=1):
        centred = deviations(column)
        spread = float(centred.std()) or 1.0
        design[:, index] = centred / spread
        to_units[0, index], to_units[index, index] = -column.mean() / spread, 1 / spread
    return design, to_units


def _grouped(surface: CrossEntropy) -> CrossEntropy:
    """Rows of one class that lie close together, replaced by their mean."""
    groups = surface.y.astype(np.intp)
    for column in surface.design.T[1:]:
        edges = np.quantile(column, np.arange(1, _SKETCH_BINS) / _SKETCH_BINS)
        groups = groups * _SKETCH_BINS + np.searchsorted(edges, column)
    sizes = np.bincount(groups)
    used = sizes > 0
    *columns, y = (
        np.bincount(groups, column)[used] / sizes[used] for column in (*surface.design.T, surface.y)
    )
    return replace(surface, design=np.column_stack(columns), y=y, shares=sizes[used] / len(groups))
