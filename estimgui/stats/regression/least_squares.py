"""Ordinary least squares by QR on centred, unit-length columns. XᵀX is never inverted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.progress import batches
from estimgui.stats.regression.design import Design, require_workable
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count
from estimgui.text.precision import without_residue

# Spreadsheets keep 15 digits, so a column worked out from others is a copy only this closely.
_STORED_PRECISION = 2e-14
_ARITHMETIC_PRECISION = 5e-16
# However few digits a huge offset leaves, a difference this large is real.
_REAL_DIFFERENCE = 1e-7


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float

    def at(self, x: Floats) -> Floats:
        return self.intercept + self.slope * x


def intercept_through(x: float, y: float, slope: float) -> float:
    """Of the line through (x, y); exactly 0 where only rounding is left."""
    return without_residue(float(y - slope * x), abs(y), 2e-15)


def deviations(values: Floats) -> Floats:
    """Distances from the mean; exactly zero for a constant."""
    if values.max() == values.min():
        return np.zeros_like(values)
    centred = values - float(values.mean())
    return centred - float(centred.mean())  # the second pass removes the first one's rounding


def fit_line(x: Floats, y: Floats) -> Line | None:
    """The least-squares line, or None where x is constant. Quick, and without diagnostics."""
    if x.max() == x.min():
        return None
    across = deviations(x)
    unit = across / np.abs(across).max()
    up = deviations(y)
    slope = without_residue(float(unit @ up), float(np.abs(up).max()), 1e-14) / float(unit @ across)
    return Line(intercept_through(x.mean(), y.mean(), slope), slope)


@dataclass(frozen=True, eq=False)
class LinearFit:
    """Lists put the intercept first, in the user's units. What is undefined is None.

    Where the data do not fix the coefficients, `obstacle` says why, and the fit itself (`fitted`,
    `residuals`, `r2`) still stands.
    """

    design: Design
    predictors: Floats
    fitted: Floats
    residuals: Floats
    total_squares: float  # about the mean; about zero without an intercept
    rank: int
    obstacle: Notice | None
    working_coefficients: Floats
    working_root: Floats  # W, with WWᵀ the (pseudo-)inverse of the working columns' XᵀX

    @property
    def degrees_of_freedom(self) -> int:
        return len(self.residuals) - self.rank

    @property
    def notices_beside_a_penalty(self) -> list[Notice]:
        """The obstacle, worded for where a penalised fit still has an answer."""
        if self.obstacle is None:
            return []
        return [Notice(self.obstacle.id, f"For least squares: {self.obstacle.text}")]

    @cached_property
    def sse(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def r2(self) -> float | None:
        """Uncentred when there is no intercept."""
        return max(0.0, 1 - self.sse / self.total_squares) if self.total_squares else None

    @property
    def residual_sd(self) -> float | None:
        return (self.sse / self.degrees_of_freedom) ** 0.5 if self.degrees_of_freedom else None

    @cached_property
    def _conversion(self) -> Floats:
        return self.design.to_user_units()

    @cached_property
    def coefficients(self) -> Floats | None:
        if self.covariance_root is None:
            return None
        values = self._conversion @ self.working_coefficients
        sizes = np.abs(self._conversion) @ np.abs(self.working_coefficients)
        sizes += self.total_squares**0.5 * _lengths(self.covariance_root.T)
        # What is smaller than its own rounding is 0, not 3×10⁻¹⁷.
        return np.where(np.abs(values) > _ARITHMETIC_PRECISION * sizes, values, 0.0)

    @cached_property
    def covariance_root(self) -> Floats | None:
        """A square matrix L with LLᵀ = (XᵀX)⁻¹.

        The standard error of any combination c·β is σ‖cL‖, which keeps its digits where the
        entries of (XᵀX)⁻¹ would cancel.
        """
        return None if self.obstacle else self._conversion @ self.working_root

    @cached_property
    def standard_errors(self) -> Floats | None:
        if self.covariance_root is None or self.residual_sd is None:
            return None
        return self.residual_sd * _lengths(self.covariance_root.T)

    @cached_property
    def vif(self) -> Floats | None:
        """1/(1 − R²) of each term on the others, on centred columns; the intercept has none."""
        if not self.design.intercept:
            design = self.design
            return fit_least_squares(
                self.predictors, self.fitted, design.names, degree=design.degree
            ).vif
        if self.covariance_root is None:
            return None
        columns = self.design.raw(self.predictors)[:, 1:]
        spreads = np.array([np.linalg.norm(deviations(column)) for column in columns.T])
        return np.maximum(1.0, (spreads * _lengths(self.covariance_root.T)[1:]) ** 2)

    @cached_property
    def condition_xtx(self) -> float | None:
        """cond(XᵀX) = cond(X)², in the user's units and with the column of ones."""
        if self.covariance_root is None:
            return None
        # X's smallest singular value would drown in rounding; it is 1 / the root's largest.
        columns = self.design.raw(self.predictors)
        largest = float(np.linalg.eigvalsh(columns.T @ columns)[-1]) ** 0.5
        condition = largest * float(np.linalg.norm(self.covariance_root, 2))
        return condition**2 if condition < 1e150 else None

    @cached_property
    def row_leverage(self) -> Floats:
        return np.minimum(self.leverage(self.predictors), 1.0)

    def predict(self, predictors: Floats) -> Floats:
        return self.design.working(_as_columns(predictors)) @ self.working_coefficients

    def leverage(self, predictors: Floats) -> Floats:
        """The variance of the prediction at each row, in units of σ²."""
        spread = self.design.working(_as_columns(predictors)) @ self.working_root
        return np.asarray(np.einsum("ij,ij->i", spread, spread))


def fit_least_squares(
    predictors: Floats,
    y: Floats,
    names: Sequence[str] = (),
    *,
    degree: int = 1,
    intercept: bool = True,
) -> LinearFit:
    """Fit y on one predictor (n,) or several (n, k), with powers of each up to `degree`."""
    predictors = _as_columns(predictors)
    if not predictors.size:
        raise InputError("There is nothing to fit; choose a predictor with at least one row.")
    labels = tuple(names) or tuple(f"x{index + 1}" for index in range(predictors.shape[1]))
    design = Design.of(predictors, labels, degree, intercept)
    require_workable("y", float(np.abs(y).max()))

    columns = design.working(predictors)[:, int(intercept) :]
    means = columns.mean(axis=0) if intercept else np.zeros(columns.shape[1])
    columns -= means
    lengths = _lengths(columns)
    lengths[lengths == 0] = 1
    columns /= lengths
    target = deviations(y) if intercept else y

    triangle = qr_triangle(columns, target[:, None])
    left, singular, right = np.linalg.svd(triangle[:-1, :-1])
    # A direction is empty when it is no larger than the rounding in the columns that make it.
    offsets = np.abs(design.centres) / design.scales * len(y) ** 0.5 * intercept
    rounding = _STORED_PRECISION * (1 + np.repeat(offsets, degree) / lengths)
    kept = singular > np.minimum(np.abs(right) @ rounding, _REAL_DIFFERENCE)
    kept[len(y) - intercept :] = False
    root = right[kept].T / singular[kept]
    solution = root @ (left[:, kept].T @ triangle[:-1, -1])

    residuals = target - columns @ solution
    rank = int(kept.sum()) + intercept
    if rank == len(y) or _is_rounding(residuals, target, y):
        residuals = np.zeros_like(y)
    solution /= lengths
    root /= lengths[:, None]
    if intercept:
        solution = np.concatenate([[y.mean() - means @ solution], solution])
        first = np.zeros((design.size, 1))
        first[0] = len(y) ** -0.5
        root = np.hstack([first, np.vstack([-means @ root, root])])

    is_collinear = (np.abs(right[~kept]) > 1e-6).any(axis=0).reshape(-1, degree).any(axis=1)
    obstacle = None if kept.all() else _obstacle(design, predictors, is_collinear)
    total = float(target @ target)
    return LinearFit(
        design, predictors, y - residuals, residuals, total, rank, obstacle, solution, root
    )


def _as_columns(predictors: Floats) -> Floats:
    return np.asfortranarray(predictors[:, None] if predictors.ndim == 1 else predictors, float)


def _lengths(columns: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def qr_triangle(*parts: Floats) -> Floats:
    """R of the QR of `parts` side by side. Blocks of rows are quick, and can be cancelled."""
    width = sum(part.shape[1] for part in parts)
    triangle = np.zeros((width, width))
    for rows in batches(len(parts[0]), width, cells=max(16_384, 8 * width**2)):
        block = np.empty((len(rows) + width, width), order="F")
        np.concatenate([part[rows.start : rows.stop] for part in parts], 1, block[: len(rows)])
        block[len(rows) :] = triangle
        triangle = np.asarray(np.linalg.qr(block, mode="r"))
    return triangle


def _is_rounding(residuals: Floats, target: Floats, y: Floats) -> bool:
    """Whether the fit is perfect but for the last digits of y."""
    noise = _STORED_PRECISION * np.abs(y).max()
    return bool(np.abs(residuals).max() <= min(noise, _REAL_DIFFERENCE * np.abs(target).max()))


def _obstacle(design: Design, predictors: Floats, is_collinear: Bools) -> Notice:
    if len(predictors) < design.size:
        return Notice(
            "too_few_rows",
            f"{count(len(predictors), 'row')} cannot fix {design.size} coefficients; "
            "add rows or use fewer terms.",
        )
    for index in np.flatnonzero(is_collinear):
        name, distinct = design.names[index], np.unique(predictors[:, index])
        if len(distinct) == 1 and (design.intercept or distinct[0] == 0):
            return Notice(
                "constant_column",
                f"{name} is constant, so the data cannot show what changing it does "
                "and the coefficients are undefined.",
            )
        usable = len(distinct) - 1 if design.intercept else np.count_nonzero(distinct)
        if usable < design.degree:
            return Notice(
                "too_few_values",
                f"{name} has only {count(len(distinct), 'distinct value')}, too few for degree "
                f"{design.degree}; lower the degree to {usable}.",
            )
    *others, last = (name for name, used in zip(design.names, is_collinear, strict=True) if used)
    if not others:
        return Notice(
            "dependent_columns",
            f"The powers of {last} are too alike to tell apart, so the coefficients are "
            "undefined; lower the degree.",
        )
    return Notice(
        "dependent_columns",
        f"{', '.join(others)} and {last} are exactly dependent: many sets of coefficients give "
        "this same fit, so none is shown. Use fewer of these columns.",
    )
