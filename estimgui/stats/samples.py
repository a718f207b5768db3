"""Many samples of one variable at once, reduced to the few summaries that statistics need.

A statistic is written once, in terms of `Summaries`. `Picked` serves resamples and `LeftOut` serves
the jackknife, in linear time.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.picks import SHORT


class Variable:
    """The values to draw from. Order statistics need them sorted."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        # Sums are taken from here, so data far from zero keep their digits.
        self.origin = min(max(0.0, float(values.min())), float(values.max()))
        self.shifted = values - self.origin


class Summaries(ABC):
    """Every method gives one number for each sample, or one for a whole population."""

    @abstractmethod
    def mean(self) -> Floats: ...

    @abstractmethod
    def trimmed_mean(self, share: float) -> Floats: ...

    @abstractmethod
    def quantile(self, level: float) -> Floats: ...

    @abstractmethod
    def variance(self) -> Floats: ...

    @abstractmethod
    def scatter(self, other: Self) -> Floats:
        """Σ(x − x̄)(y − ȳ), or a population's covariance. Exactly 0 for a constant with itself."""


class Samples(Summaries):
    """Samples of `size` values each."""

    size: int

    @abstractmethod
    def middle_mean(self, cut: int) -> Floats:
        """The mean without the `cut` smallest and the `cut` largest values."""

    @abstractmethod
    def ranked(self, rank: int) -> tuple[Floats, Floats]:
        """The value of this rank, counted from 0, and the next one up (the top repeats)."""

    def trimmed_mean(self, share: float) -> Floats:
        return self.middle_mean(math.floor(share * self.size + 1e-9))

    def quantile(self, level: float) -> Floats:
        """Linear interpolation between ranks, as in numpy, R and spreadsheets."""
        position = level * (self.size - 1)
        rank = math.floor(position)
        low, high = self.ranked(rank)
        return low + (position - rank) * (high - low)

    def variance(self) -> Floats:
        return self.scatter(self) / (self.size - 1)


def _careful_scatter(x: Floats, y: Floats) -> Floats:
    x, y = x - x[:, :1], y - y[:, :1]
    products: Floats = np.vecdot(x - x.mean(axis=1, keepdims=True), y)
    return products


class Picked(Samples):
    """Each row of `picks` lists the positions that one sample draws."""

    def __init__(self, variable: Variable, picks: Ints) -> None:
        self.variable, self.picks, self.size = variable, picks, picks.shape[1]

    @classmethod
    def whole(cls, variable: Variable) -> "Picked":
        return cls(variable, np.arange(len(variable.values))[None])

    @classmethod
    def from_rows(cls, rows: Floats) -> "Picked":
        """Each row is a sample of its own, sorted if order statistics are wanted."""
        picks = np.arange(rows.size).reshape(rows.shape)
        return cls(Variable(rows.ravel()), picks)

    @cached_property
    def _shifted(self) -> Floats:
        # `take` is quickest in the picks' own memory order, and "wrap" spares a bounds check.
        if self.picks.flags.f_contiguous:
            return self.variable.shifted.take(self.picks.T, mode="wrap").T
        return self.variable.shifted.take(self.picks, mode="wrap")

    @cached_property
    def _total(self) -> Floats:
        return self._shifted @ np.ones(self.size)

    def _products(self, other: "Picked") -> Floats:
        if self.size < SHORT:  # vecdot pays for a call a row
            short: Floats = np.einsum("ij,ij->i", self._shifted, other._shifted)
            return short
        long: Floats = np.vecdot(self._shifted, other._shifted)
        return long

    @cached_property
    def _own_scatter(self) -> tuple[Floats, Ints]:
        """One pass over the values, and the samples for which that cancels too many digits."""
        squares = self._products(self)
        scatter = squares - self._total**2 / self.size
        return scatter, (scatter < 1e-4 * squares).nonzero()[0]

    def scatter(self, other: "Picked") -> Floats:
        scatter, doubtful = self._own_scatter
        if other is not self:
            scatter = self._products(other) - self._total * other._total / self.size
            doubtful = np.concatenate([doubtful, other._own_scatter[1]])
        if doubtful.size:
            scatter[doubtful] = _careful_scatter(self._shifted[doubtful], other._shifted[doubtful])
        return scatter

    def mean(self) -> Floats:
        return self.variable.origin + self._total / self.size

    # The values are sorted, so ordering their positions orders them; numpy is fastest at 32 bits.
    @cached_property
    def _sorted(self) -> NDArray[np.int32]:
        picks = self.picks.astype(np.int32, order="C")
        picks.sort()
        return picks

    def middle_mean(self, cut: int) -> Floats:
        return Picked(self.variable, self._sorted[:, cut : self.size - cut].astype(np.intp)).mean()

    def ranked(self, rank: int) -> tuple[Floats, Floats]:
        low, high = self._sorted[:, rank], self._sorted[:, min(rank + 1, self.size - 1)]
        return self.variable.values.take(low), self.variable.values.take(high)


class LeftOut(Samples):
    """Sample i is the variable without its value i."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.size = variable, len(variable.values) - 1

    def mean(self) -> Floats:
        return self.middle_mean(0)

    def middle_mean(self, cut: int) -> Floats:
        # One more than are kept: leaving out an outer value pushes out the nearest of these.
        middle = self.variable.shifted[cut : self.size + 1 - cut]
        means: Floats = (middle.sum() - middle) / (len(middle) - 1)
        return self.variable.origin + (np.pad(means, cut, mode="edge") if cut else means)

    def ranked(self, rank: int) -> tuple[Floats, Floats]:
        values, left_out = self.variable.values, np.arange(self.size + 1)
        low, high = (
            np.where(left_out > r, values[r], values[r + 1])
            for r in (rank, min(rank + 1, self.size - 1))
        )
        return low, high

    def scatter(self, other: "LeftOut") -> Floats:
        x, y = self.variable.shifted, other.variable.shifted
        dx, dy = x - x.mean(), y - y.mean()
        scatter: Floats = dx @ dy - dx * dy * ((self.size + 1) / self.size)
        # Only the farthest value can hold nearly all the scatter, which the subtraction would lose.
        for far in {int(np.abs(dx).argmax()), int(np.abs(dy).argmax())}:
            kept = np.arange(self.size + 1) != far
            scatter[far] = _careful_scatter(x[None, kept], y[None, kept])[0]
        return scatter
