"""Many samples of one variable at once, reduced to the few summaries that statistics need.

A statistic is written once, in terms of `Summaries`. `IndexedSamples` serves resamples and
`JackknifeSamples` serves the jackknife, in linear time.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.resampling.indices import Picks

_CACHED_CELLS = 40_000  # so many picks and their values stay in the processor's cache
_CACHED_WIDTH = 10_000  # longer samples are summed in parts, which BLAS keeps on one thread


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


def _centred_scatter(x: Floats, y: Floats) -> Floats:
    x, y = x - x[:, :1], y - y[:, :1]
    products: Floats = np.vecdot(x - x.mean(axis=1, keepdims=True), y)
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
        return self.variable.values.take(self.picks[samples.start : samples.stop])

    def has_picks_of(self, other: "IndexedSamples") -> bool:
        return other._draws is self._draws

    def drawn_from(self, variable: Variable) -> Self:
        """The same positions in another variable."""
        return type(self)(variable, self._draws)

    def _sums(self, other: "IndexedSamples", count: int) -> list[Floats]:
        """The first `count` of Σx, Σx², Σy, Σy² and Σxy, of the shifted values."""
        picks, partners = self.picks, other.picks
        width = min(self.size, _CACHED_WIDTH)
        step = min(len(picks), _CACHED_CELLS // width)
        ones, sums = np.ones(width), np.zeros((count, len(picks)))
        buffers = np.empty((step, width), np.intp), *np.empty((2, step, width))
        (positions, x, y), unit = buffers, ones
        for start, left in product(range(0, len(picks), step), range(0, self.size, width)):
            rows, columns = slice(start, start + step), slice(left, left + width)
            tile = picks[rows, columns]
            if tile.shape != x.shape:
                positions, x, y = (each[: len(tile), : tile.shape[1]] for each in buffers)
                unit = ones[: tile.shape[1]]
            positions[:] = tile
            self.variable.shifted.take(positions, out=x, mode="wrap")  # no bounds check
            sums[0, rows] += x @ unit
            if count > 1:
                sums[1, rows] += np.vecdot(x, x)
            if count > 2:
                if partners is not picks:
                    positions[:] = partners[rows, columns]
                other.variable.shifted.take(positions, out=y, mode="wrap")
                sums[2:, rows] += y @ unit, np.vecdot(y, y), np.vecdot(x, y)
        return list(sums)

    def mean(self) -> Floats:
        if self._totals is None:
            self._totals = self._sums(self, 1)[0]
        return self.variable.origin + self._totals / self.size

    def scatter(self, other: "IndexedSamples") -> Floats:
        if other is self:
            known = self._own_scatter
            return self._keep_scatter(*self._sums(self, 2))[0] if known is None else known
        # Each one's own scatter is wanted next, and costs little while the values are at hand.
        sum_x, xx, sum_y, yy, xy = self._sums(other, 5)
        doubtful = self._keep_scatter(sum_x, xx)[1] | other._keep_scatter(sum_y, yy)[1]
        return self._recomputed(xy - sum_x * sum_y / self.size, other, doubtful)

    def _keep_scatter(self, totals: Floats, squares: Floats) -> tuple[Floats, Bools]:
        """The scatter from one pass, and the samples for which that cancels too many digits."""
        self._totals = totals
        scatter = squares - totals * totals / self.size
        doubtful = scatter < 1e-4 * squares
        self._own_scatter = self._recomputed(scatter, self, doubtful)
        return self._own_scatter, doubtful

    def _recomputed(self, scatter: Floats, other: "IndexedSamples", doubtful: Bools) -> Floats:
        if doubtful.any():
            x, y = (each.variable.shifted[each.picks[doubtful]] for each in (self, other))
            scatter[doubtful] = _centred_scatter(x, y)
        return scatter

    # The values are sorted, so ordering their positions orders them; numpy is fastest at 32 bits.
    @cached_property
    def _sorted(self) -> NDArray[np.int32]:
        picks = self.picks.astype(np.int32, order="C")
        picks.sort()
        return picks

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

    def _sums(self, other: IndexedSamples, count: int) -> list[Floats]:
        if not self.has_picks_of(other):
            return super()._sums(other, count)
        x, y = self.variable.shifted, other.variable.shifted
        codes, ones = self._draws.T.astype(np.intp), np.ones(self._draws.shape[1])
        if self.size % 2:
            codes[-1] = self.size**2 + self._draws[:, -1] // self.size
        return [
            ones @ np.concatenate([np.add.outer(term, term).ravel(), term]).take(codes, mode="wrap")
            for term in (x, x * x, y, y * y, x * y)[:count]
        ]


class JackknifeSamples(Samples):
    """Sample i is the variable without its value i."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.size = variable, len(variable.values) - 1
        self.count = len(variable.values)

    def values(self, samples: range) -> Floats:
        """A row for each of these samples."""
        is_before = np.arange(self.size) < np.array(samples)[:, None]
        return np.where(is_before, self.variable.values[:-1], self.variable.values[1:])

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
