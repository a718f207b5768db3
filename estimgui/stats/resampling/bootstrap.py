"""The bootstrap and the jackknife of one statistic on one sample."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.resampling.indices import Picks, Stream, block_rows
from estimgui.stats.resampling.order_statistics import OrderDraws
from estimgui.stats.resampling.parallel import parallel_map
from estimgui.stats.resampling.statistics import Statistic, StatisticOptions, plug_in_error
from estimgui.stats.sampling.samples import (
    IndexedSamples,
    JackknifeSamples,
    PairIndexedSamples,
    Samples,
    Variable,
)

INNER_RESAMPLES = 50
_Value = Callable[[Sequence[Samples], StatisticOptions], Floats]
_SMALL = 64
_ALL = slice(None)
_ROW_STEP = 1000  # blocks are cut only here, since BLAS may round an array's last rows differently
_PARALLEL_CELLS = 550_000  # on fewer picks, a second thread gains nothing
_RANK_CELLS = 20  # a resample that is drawn by rank costs as much as so many picks


class _Block(NamedTuple):
    name: str
    size: int
    rows: slice
    """Those that are wanted."""


class Bootstrap:
    """Groups are resampled each within itself, and pairs as whole rows unless `separately`.

    The first `block` resamples are drawn together, wanted or not: lower it for many short runs.
    """

    def __init__(
        self,
        columns: Sequence[Floats],
        statistic: Statistic,
        options: StatisticOptions,
        seed: int,
        separately: bool = False,
        stream: str = "replicates",
        block: int = 2000,
    ) -> None:
        self.statistic, self.options = statistic, options
        pairs = statistic.layout == "pairs"
        self.separately = pairs and separately
        self._together = pairs and not separately
        self.columns, self._seed, self._stream = columns, seed, stream
        self._variables = [Variable(column if pairs else np.sort(column)) for column in columns]
        self._whole = [IndexedSamples.whole(variable) for variable in self._variables]
        self._sizes = [len(column) for column in (columns[:1] if self._together else columns)]
        self._by_rank = statistic.by_rank and max(self._sizes) >= _SMALL
        most = 4 * block if self._by_rank else min(4 * block, block_rows(max(self._sizes)))
        self._first_rows, self._later_rows = min(block, most), most
        self.estimate = float(statistic.value(self._whole, options)[0])

    def _blocks(self, wanted: range) -> list[_Block]:
        """The blocks that hold the resamples `wanted`."""
        blocks, start = [], wanted.start
        while start < wanted.stop:
            first, size = 0, self._first_rows
            if start >= size:
                first, size = start - (start - size) % self._later_rows, self._later_rows
            rows = slice(start - first, min(size, wanted.stop - first))
            blocks.append(_Block(f"{self._stream}/{first}", size, rows))
            start = first + size
        return blocks

    def _draw(self, name: str, rows: int, kept: slice = _ALL) -> list[IndexedSamples]:
        stream = Stream(self._seed)
        stream.start(name)
        # Only sums gain from having the picks in twos.
        in_twos = max(self._sizes) < _SMALL and not self.statistic.by_rank
        # Short samples are summed fastest when they run down the columns in memory.
        draws = [
            stream.picks(n * n, (n + 1) // 2, rows).T if in_twos else stream.picks(n, rows, n)
            for n in self._sizes
        ]
        draws = [each[kept] for each in draws]
        draws *= len(self._variables) if self._together else 1
        pairs = zip(self._variables, draws, strict=True)
        return [(PairIndexedSamples if in_twos else IndexedSamples)(*pair) for pair in pairs]

    def _draw_ranks(self, name: str, rows: int) -> list[OrderDraws]:
        stream = Stream(self._seed)
        return [OrderDraws(v, stream, f"{name}/{i}", rows) for i, v in enumerate(self._variables)]

    def _samples(self, picks: Sequence[Picks]) -> list[IndexedSamples]:
        return [IndexedSamples(*pair) for pair in zip(self._variables, picks, strict=True)]

    def replicates(self, wanted: range) -> Iterator[Floats]:
        """The statistic of each resample, a block at a time; NaN where it is undefined."""
        return self._of_resamples(self.statistic.value, wanted)

    def _of_resamples(self, value: _Value, wanted: range) -> Iterator[Floats]:
        work = partial(self._of_block, value)
        blocks = self._blocks(wanted)
        cells = len(wanted) * (_RANK_CELLS if self._by_rank else max(self._sizes))
        if len(blocks) < 2 or cells < _PARALLEL_CELLS:
            return map(work, blocks)
        if len(blocks) in (5, 7) and (rows := blocks[-1].rows).stop >= 2 * _ROW_STEP:
            # Two cores share the odd block, though each must draw all of it.
            cut = rows.stop // (2 * _ROW_STEP) * _ROW_STEP
            halves = slice(0, cut), slice(cut, rows.stop)
            blocks[-1:] = [blocks[-1]._replace(rows=half) for half in halves]
        return parallel_map(work, blocks)

    def _of_block(self, value: _Value, block: _Block) -> Floats:
        name, size, rows = block
        if self._by_rank:
            return value(self._draw_ranks(name, size), self.options)[rows]
        kept = slice(rows.start - rows.start % _ROW_STEP, rows.stop + -rows.stop % _ROW_STEP)
        values = value(self._draw(name, size, kept), self.options)
        return values[rows.start - kept.start : rows.stop - kept.start]

    def _picks(self, wanted: range, most: int) -> Iterator[list[Picks]]:
        """The resamples behind those replicates, at `most` so many at a time."""
        for name, size, rows in self._blocks(wanted):
            parts = [range(r, min(r + most, rows.stop)) for r in range(rows.start, rows.stop, most)]
            if self._by_rank:
                draws = self._draw_ranks(name, size)
                self.statistic.value(draws, self.options)  # draws the ranks that it reads
                yield from ([one.fill(self._seed, part) for one in draws] for part in parts)
            else:
                picks = [samples.picks for samples in self._draw(name, size)]
                yield from ([one[part.start : part.stop] for one in picks] for part in parts)

    def resample(self, index: int) -> list[Ints]:
        """For each column, the positions that this resample draws, in the order of drawing."""
        picks = next(self._picks(range(index, index + 1), 1))
        if self.statistic.layout == "pairs":
            return [rows[0].astype(np.intp) for rows in picks]
        return [order[rows[0]] for order, rows in zip(self._orders, picks, strict=True)]

    @cached_property
    def _orders(self) -> list[Ints]:
        return [np.argsort(column, kind="stable") for column in self.columns]

    @cached_property
    def formula_error(self) -> float:
        formula = self.statistic.formula
        return float(formula.value(self._whole, self.options)[0]) if formula else np.nan

    @cached_property
    def ideal_error(self) -> float:
        """The standard error that endless resampling would give; NaN unless it is an average."""
        return (
            float(plug_in_error(self._whole, self.options)[0])
            if self.statistic.is_average
            else np.nan
        )

    def errors(self, wanted: range) -> Iterator[Floats]:
        """Each resample's own standard error: by formula for an average, else by its bootstrap."""
        formula = self.statistic.formula
        if formula and self.statistic.is_average:
            return self._of_resamples(formula.value, wanted)
        most = block_rows(INNER_RESAMPLES * max(self._sizes))
        return map(self._inner_errors, self._picks(wanted, most))

    @cached_property
    def _inner_picks(self) -> list[list[Picks]]:
        step = block_rows(max(self._sizes))
        blocks = [
            self._draw(f"{self._stream}/in/{done}", min(step, INNER_RESAMPLES - done))
            for done in range(0, INNER_RESAMPLES, step)
        ]
        return [[samples.picks for samples in block] for block in blocks]

    def _inner_errors(self, outer: Sequence[Picks]) -> Floats:
        # One set of inner picks serves all: the outer picks are in random order, so it gives
        # each resample an independent inner bootstrap.
        found = []
        for inner in self._inner_picks:
            picks = [
                rows.take(within, axis=1).reshape(-1, rows.shape[1])
                for rows, within in zip(outer, inner, strict=True)
            ]
            values = self.statistic.value(self._samples(picks), self.options)
            found.append(values.reshape(len(outer[0]), -1))
        return _spread_of_rows(np.hstack(found))

    def jackknife(self) -> list[Floats]:
        """The statistic without each observation in turn: one array a group."""
        if self.statistic.layout == "pairs":
            return [
                self.statistic.value([JackknifeSamples(v) for v in self._variables], self.options)
            ]
        found = []
        for group, variable in enumerate(self._variables):
            columns: list[Samples] = [*self._whole]
            columns[group] = JackknifeSamples(variable)
            found.append(self.statistic.value(columns, self.options))
        return found

    @cached_property
    def acceleration(self) -> float:
        """BCa's a; NaN where the jackknife is undefined or does not vary."""
        # Leaving one out of two leaves no spread, so the statistic may be 0/0.
        with np.errstate(invalid="ignore", divide="ignore"):
            return _skew(self.jackknife())


def _skew(jackknife: list[Floats]) -> float:
    varying = [v for v in jackknife if not np.ptp(v) <= 1e-15 * np.abs(v).max()]
    if not varying:
        return np.nan
    influence = np.concatenate([(v.mean() - v) * (1 - 1 / len(v)) for v in varying])
    influence /= np.abs(influence).max()
    squares = influence * influence
    return float(squares @ influence / (6 * squares.sum() ** 1.5))


def _spread_of_rows(values: Floats) -> Floats:
    """The SD of each row's defined values: exactly 0 if they agree, NaN with fewer than two."""
    defined = ~np.isnan(values)
    kept = defined.sum(axis=1)
    kept = np.where(kept > 1, kept, np.nan)
    gaps = np.where(defined, values - np.fmax.reduce(values, axis=1, keepdims=True), 0)
    spread: Floats = np.sqrt((np.vecdot(gaps, gaps) - gaps.sum(axis=1) ** 2 / kept) / (kept - 1))
    return spread
