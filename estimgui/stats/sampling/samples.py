"""Many samples of one variable at once, reduced to the few summaries that statistics need.

A statistic is written once, in terms of `Summaries`. `IndexedSamples` serves resamples and
`JackknifeSamples` serves the jackknife, in linear time.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.resampling.indices import Picks

# numpy lets other threads run only during more than 500 dot products, so long rows are cut up.
_PART_WIDTH = 500


class Variable:
    """The values to draw from. Order statistics need them sorted."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        # Sums are taken from here, so data far from zero keep their digits.
        self.origin = min(max(0.0, float(values.min())), float(values.max()))
        self.shifted = values - self.origin


@lru_cache(maxsize=2)
def _as_complex(x: Variable, y: Variable) -> tuple[NDArray[np.complex128], float, float]:
    """x + iy, so that one look-up gets both, and the units that make their sizes alike."""
    x_unit, y_unit = (2.0 ** (math.frexp(np.square(each.shifted).sum())[1] // 2) for each in (x, y))
    return x.shifted / x_unit + 1j * (y.shifted / y_unit), x_unit, y_unit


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
    count: int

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


def _aligned(shape: tuple[int, ...], kind: np.dtype[Any]) -> NDArray[Any]:
    """An empty array that starts where a cache line does, which BLAS reads a fifth faster."""
    room = np.empty(math.prod(shape) * kind.itemsize + 64, np.uint8)
    return np.ndarray(shape, kind, room, -room.__array_interface__["data"][0] % 64)


def _centred_scatter(x: Floats, y: Floats) -> Floats:
    x, y = x - x[:, :1], y - y[:, :1]
    x -= x.mean(axis=1, keepdims=True)
    products: Floats = np.einsum("ij,ij->i", x, y)
    return products


class IndexedSamples(Samples):
    """Each row of `picks` lists the positions that one sample draws."""

    def __init__(self, variable: Variable, picks: Picks) -> None:
        self.variable, self._draws, self.size = variable, picks, picks.shape[1]
        self.count = len(picks)
        self._own_scatter: Floats | None = None
        self._totals: Floats | None = None

    @classmethod
    def whole(cls, variable: Variable) -> "IndexedSamples":
        return cls(variable, np.arange(len(variable.values))[None])

    @classmethod
    def from_rows(cls, rows: Floats) -> "IndexedSamples":
        """Each row is a sample of its own, sorted if order statistics are wanted."""
        return cls(Variable(rows.ravel()), np.arange(rows.size).reshape(rows.shape))

    @property
    def picks(self) -> Picks:
        return self._draws

    def values(self, samples: range) -> Floats:
        """A row for each of these samples."""
        picks, take = self.picks[samples.start : samples.stop], self.variable.values.take
        # Short samples run down the columns in memory, where numpy works on them fastest.
        return take(picks) if picks.flags.c_contiguous else take(picks.T).T

    def has_picks_of(self, other: "IndexedSamples") -> bool:
        return other._draws is self._draws

    def drawn_from(self, variable: Variable) -> Self:
        """The same positions in another variable."""
        return type(self)(variable, self._draws)

    def _sums(self, z: NDArray[Any], count: int) -> list[NDArray[Any]]:
        """The first `count` of Σz, Σ|z|² and Σz², where `z` has a value for each position."""
        picks, parts = self.picks, -(-self.size // _PART_WIDTH)
        width = -(-self.size // parts)
        if spare := parts * width - self.size:
            picks = np.hstack([picks, picks[:, :spare]])
        values = z.take(picks, out=_aligned(picks.shape, z.dtype), mode="wrap")  # no bounds check
        if spare:
            values[:, -spare:] = 0
        values = values.reshape(self.count, parts, width)
        sums = np.empty((count, self.count, parts), z.dtype)
        np.vecdot(np.ones(width, z.dtype), values, out=sums[0])
        if count > 1:
            np.vecdot(values, values, out=sums[1])
        if count > 2:
            np.matmul(values[..., None, :], values[..., None], out=sums[2, ..., None, None])
        return list(sums[..., 0] if parts == 1 else np.einsum("ijk->ij", sums))

    def mean(self) -> Floats:
        if self._totals is None:
            self._totals = self._sums(self.variable.shifted, 1)[0]
        return self.variable.origin + self._totals / self.size

    def scatter(self, other: "IndexedSamples") -> Floats:
        """From one pass, and again from centred values where that cancels too many digits."""
        if other is self:
            if self._own_scatter is None:
                self._totals, squares = self._sums(self.variable.shifted, 2)
                scatter = squares - self._totals**2 / self.size
                self._own_scatter = self._recomputed(scatter, self, scatter < 1e-4 * squares)
            return self._own_scatter
        if not self.has_picks_of(other):
            return _centred_scatter(self.values(range(self.count)), other.values(range(self.count)))
        z, x_unit, y_unit = _as_complex(self.variable, other.variable)
        totals, lengths, squares = self._sums(z, 3)
        means = totals / self.size
        both, squares = (lengths - totals.conj() * means).real, squares - totals * means
        xx, yy = both + squares.real, both - squares.real
        doubtful = np.minimum(xx, yy) < 2e-4 * lengths.real
        # Each one's own scatter is wanted next.
        self._own_scatter = self._recomputed(xx * (x_unit**2 / 2), self, doubtful)
        other._own_scatter = other._recomputed(yy * (y_unit**2 / 2), other, doubtful)
        return self._recomputed(squares.imag * (x_unit * y_unit / 2), other, doubtful)

    def _recomputed(self, scatter: Floats, other: "IndexedSamples", doubtful: Bools) -> Floats:
        if np.count_nonzero(doubtful):
            x, y = (each.variable.shifted[each.picks[doubtful]] for each in (self, other))
            scatter[doubtful] = _centred_scatter(x, y)
        return scatter

    # The values are sorted, so ordering their positions orders them; numpy is fastest at 32 bits.
    @cached_property
    def _sorted(self) -> NDArray[np.int32]:
        picks = self.picks.astype(np.int32, order="C")
        picks.sort()
        return picks

    def quantile(self, level: float) -> Floats:
        if level in (0, 1):
            ends: Picks = self.picks.max(axis=1) if level else self.picks.min(axis=1)
            return self.variable.values.take(ends)
        return super().quantile(level)

    def middle_mean(self, cut: int) -> Floats:
        return IndexedSamples(self.variable, self._sorted[:, cut : self.size - cut]).mean()

    def ranked(self, rank: int) -> tuple[Floats, Floats]:
        low, high = self._sorted[:, rank], self._sorted[:, min(rank + 1, self.size - 1)]
        return self.variable.values.take(low), self.variable.values.take(high)


class PairIndexedSamples(IndexedSamples):
    """Resamples of a small sample, where one code in range(n²) stands for two picks.

    Tables of every pair's sums then halve the work. If n is odd, the last code gives one pick.
    """

    def __init__(self, variable: Variable, codes: Picks) -> None:
        super().__init__(variable, codes)
        self.size = len(variable.values)

    @cached_property
    def picks(self) -> Picks:
        firsts = self._draws // self.size
        return np.hstack([firsts, self._draws - firsts * self.size])[:, : self.size]

    def _sums(self, z: NDArray[Any], count: int) -> list[NDArray[Any]]:
        codes, ones = self._draws.T.astype(np.intp), np.ones(self._draws.shape[1])
        if self.size % 2:
            codes[-1] = self.size**2 + self._draws[:, -1] // self.size
        sums = []
        for term in (z, (z * z.conj()).real, z * z)[:count]:
            table = np.concatenate([np.add.outer(term, term).ravel(), term])
            sums.append((ones @ table.take(codes, mode="wrap").view(float)).view(term.dtype))
        return sums


class JackknifeSamples(Samples):
    """Sample i is the variable without its value i."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.size = variable, len(variable.values) - 1
        self.count = len(variable.values)

    def values(self, samples: range) -> Floats:
        """A row for each of these samples, with the last value in place of the one left out."""
        values = self.variable.values
        rows = np.tile(values, (len(samples), 1))
        rows[:, samples.start : samples.stop][np.diag_indices(len(samples))] = values[-1]
        return rows[:, :-1]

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

    def scatter(self, other: "JackknifeSamples") -> Floats:
        x, y = self.variable.shifted, other.variable.shifted
        dx, dy = x - x.mean(), y - y.mean()
        scatter: Floats = dx @ dy - dx * dy * ((self.size + 1) / self.size)
        # Only the farthest value can hold nearly all the scatter, which the subtraction would lose.
        for far in {int(np.abs(dx).argmax()), int(np.abs(dy).argmax())}:
            kept = np.arange(self.size + 1) != far
            scatter[far] = _centred_scatter(x[None, kept], y[None, kept])[0]
        return scatter
