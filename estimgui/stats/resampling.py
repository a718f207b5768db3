"""The bootstrap and the jackknife of one statistic on one sample."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.picks import Picker, Picks, block_rows
from estimgui.stats.samples import LeftOut, Picked, Samples, Variable
from estimgui.stats.statistics import Statistic, Tuning

INNER_RESAMPLES = 50


class Bootstrap:
    """Groups are resampled each within itself, and pairs as whole rows unless `separately`."""

    def __init__(
        self,
        columns: Sequence[Floats],
        statistic: Statistic,
        tuning: Tuning,
        seed: int,
        separately: bool = False,
        stream: str = "resample",
    ) -> None:
        self.statistic, self.tuning = statistic, tuning
        pairs = statistic.layout == "pairs"
        self.separately = pairs and separately
        self._together = pairs and not separately
        self._columns, self._seed, self._stream = columns, seed, stream
        self._variables = [Variable(column if pairs else np.sort(column)) for column in columns]
        self._whole = [Picked.whole(variable) for variable in self._variables]
        self._sizes = [len(column) for column in (columns[:1] if self._together else columns)]
        self._pickers = self._make_pickers(stream)
        self.estimate = float(statistic.value(self._whole, tuning)[0])

    def _make_pickers(self, stream: str) -> list[Picker]:
        rows = block_rows(max(self._sizes))
        return [Picker(n, n, self._seed, f"{stream}{i}", rows) for i, n in enumerate(self._sizes)]

    def _picks(self, pickers: list[Picker], wanted: range) -> Iterator[tuple[Picks, ...]]:
        for picks in zip(*(picker.blocks(wanted) for picker in pickers), strict=True):
            yield picks * 2 if self._together else picks

    def _samples(self, picks: Sequence[Picks]) -> list[Picked]:
        return [Picked(*pair) for pair in zip(self._variables, picks, strict=True)]

    def replicates(self, wanted: range) -> Iterator[Floats]:
        """The statistic of each resample, a block at a time; NaN where it is undefined."""
        for picks in self._picks(self._pickers, wanted):
            yield self.statistic.value(self._samples(picks), self.tuning)

    def resample(self, index: int) -> list[Ints]:
        """For each column, the positions that this resample draws, in the order of drawing."""
        picks = next(self._picks(self._pickers, range(index, index + 1)))
        if self.statistic.layout == "pairs":
            return [rows[0].astype(np.intp) for rows in picks]
        return [order[rows[0]] for order, rows in zip(self._orders, picks, strict=True)]

    @cached_property
    def _orders(self) -> list[Ints]:
        return [np.argsort(column, kind="stable") for column in self._columns]

    @cached_property
    def formula_error(self) -> float:
        formula = self.statistic.formula
        return float(formula.value(self._whole, self.tuning)[0]) if formula else np.nan

    @property
    def is_nested(self) -> bool:
        """Whether studentizing takes a bootstrap of every resample."""
        return self.statistic.formula is None or bool(self.statistic.formula.assumes)

    def errors(self, wanted: range) -> Iterator[Floats]:
        """Each resample's own standard error, a few at a time."""
        formula = self.statistic.formula
        for picks in self._picks(self._pickers, wanted):
            if formula and not self.is_nested:
                yield formula.value(self._samples(picks), self.tuning)
                continue
            step = block_rows(INNER_RESAMPLES * max(self._sizes))
            for start in range(0, len(picks[0]), step):
                yield self._inner_errors([rows[start : start + step] for rows in picks])

    @cached_property
    def _inner_picks(self) -> list[tuple[Picks, ...]]:
        return list(self._picks(self._make_pickers(f"{self._stream}/in"), range(INNER_RESAMPLES)))

    def _inner_errors(self, outer: Sequence[Picks]) -> Floats:
        # One set of inner picks serves all: the outer picks are in random order, so it gives
        # each resample an independent inner bootstrap.
        found = []
        for inner in self._inner_picks:
            picks = [
                rows.take(within, axis=1).reshape(-1, rows.shape[1])
                for rows, within in zip(outer, inner, strict=True)
            ]
            values = self.statistic.value(self._samples(picks), self.tuning)
            found.append(values.reshape(len(outer[0]), -1))
        return _spread_of_rows(np.hstack(found))

    def jackknife(self) -> list[Floats]:
        """The statistic without each observation in turn: one array a group."""
        if self.statistic.layout == "pairs":
            return [self.statistic.value([LeftOut(v) for v in self._variables], self.tuning)]
        found = []
        for group, variable in enumerate(self._variables):
            columns: list[Samples] = [*self._whole]
            columns[group] = LeftOut(variable)
            found.append(self.statistic.value(columns, self.tuning))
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
