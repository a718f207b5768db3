"""The columns of a linear model, in a form that loses no digits, and the way back to user units."""

from dataclasses import dataclass
from math import comb

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError
from estimgui.text.numbers import show, superscript

# Squares and products of numbers within this many powers of ten of 1 stay finite.
LARGEST_POWER = 100
MAX_TERMS = 200
MAX_CELLS = 50_000_000


def require_workable(name: str, size: float, degree: int = 1) -> None:
    """Refuse a column whose largest magnitude, raised to `degree`, would overflow a fit."""
    if size > 0 and abs(np.log10(size)) * degree > LARGEST_POWER:
        extreme = "large" if size > 1 else "small"
        raised = f" to raise to the power {degree}" if degree > 1 else " to fit"
        raise InputError(
            f"Values of size {show(size)} in {name!r} are too {extreme}{raised}; "
            "change the column's units."
        )


def require_size(rows: int, terms: int) -> None:
    if terms > MAX_TERMS or rows * terms > MAX_CELLS:
        raise InputError(
            f"{terms:,} terms on {rows:,} rows is past the limit of {MAX_TERMS} terms and "
            f"{MAX_CELLS:,} numbers; choose fewer columns or a lower degree."
        )


@dataclass(frozen=True, eq=False)
class Design:
    """Powers 1 to `degree` of each predictor, after a column of ones if there is an intercept.

    Raw powers of calendar years are all but parallel, so fits use powers of the centred and scaled
    predictor instead. They span the same curves.
    """

    names: tuple[str, ...]
    centres: Floats
    scales: Floats
    degree: int
    intercept: bool

    @classmethod
    def of(
        cls, predictors: Floats, names: tuple[str, ...], degree: int, intercept: bool
    ) -> "Design":
        require_size(len(predictors), len(names) * degree)
        low, high = predictors.min(axis=0), predictors.max(axis=0)
        for name, size in zip(names, np.maximum(-low, high), strict=True):
            require_workable(name, size, degree)
        # The mean of equal decimals need not equal them, and a constant must centre to zero.
        centres = np.where(low == high, low, predictors.mean(axis=0))
        # Dividing by a power of two rounds nothing.
        scales = np.ldexp(1.0, np.frexp(high - low)[1])
        return cls(names, centres, scales, degree, intercept)

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return self.intercept + len(self.names) * self.degree

    @property
    def terms(self) -> tuple[str, ...]:
        """What each coefficient multiplies: `intercept`, `x`, `x²`."""
        powers = ["", *map(superscript, range(2, self.degree + 1))]
        named = tuple(name + power for name in self.names for power in powers)
        return ("intercept", *named) if self.intercept else named

    def raw(self, predictors: Floats) -> Floats:
        """The textbook matrix X."""
        return self._powers(predictors, predictors)

    def working(self, predictors: Floats) -> Floats:
        """The well-behaved stand-in for X."""
        shifted = (predictors - self.centres) / self.scales
        # Without an intercept every column keeps a factor x, so the curve stays on the origin.
        return self._powers(shifted if self.intercept else predictors / self.scales, shifted)

    def _powers(self, first: Floats, factor: Floats) -> Floats:
        matrix = np.ones((len(first), self.size), order="F")
        column = first
        for power in range(self.degree):
            column = column * factor if power else column
            matrix[:, self.intercept + power :: self.degree] = column
        return matrix

    def to_user_units(self) -> Floats:
        """The matrix that turns coefficients of `working` into coefficients of `raw`."""
        matrix = np.zeros((self.size, self.size))
        matrix[0, 0] = self.intercept
        for index, (centre, scale) in enumerate(zip(self.centres, self.scales, strict=True)):
            first = self.intercept + index * self.degree
            for term in range(self.degree):
                shifts = term + self.intercept  # how many factors of (x − centre) the column has
                for kept in range(shifts + 1):
                    power = kept + (not self.intercept)
                    weight = comb(shifts, kept) * (-centre / scale) ** (shifts - kept)
                    matrix[first + power - 1 if power else 0, first + term] = weight / scale**power
        return matrix
