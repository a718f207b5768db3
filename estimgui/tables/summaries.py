"""Rows that summarise other rows. One is known by its arithmetic together with its look."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Floats
from estimgui.tables.rows import TOTAL
from estimgui.tables.table import Column

_FOOT = 10
_MOST_SUBTOTALS = 5_000
_Statistic = Callable[[Floats], float | np.floating]
_CENTRES: tuple[_Statistic, ...] = (np.sum, np.mean)
_SPREADS: tuple[_Statistic, ...] = (np.std, partial(np.std, ddof=1))
# These are also names and abbreviations, so they count only where the arithmetic agrees.
_BY_LABEL: dict[str, tuple[_Statistic, ...]] = {
    r"min(imum)?": (np.min,),
    r"max(imum)?": (np.max,),
    r"n|count": (len,),
    r"range": (np.ptp,),
    r"s\.?d\.?|std|st\w*\.? ?dev.*": _SPREADS,
    r"var(iance)?": (np.var, partial(np.var, ddof=1)),
    r"s\.?e\.?m?|st\w*\.? ?err.*": (lambda x: np.std(x, ddof=1) / len(x) ** 0.5,),
    r"median": (np.median,),
}
_ALL = (*_CENTRES, *(statistic for each in _BY_LABEL.values() for statistic in each))


def summary_rows(columns: Sequence[Column], lines: NDArray[np.int64]) -> dict[int, bool]:
    """By row, True for a summary and False for a row that may be one."""
    if len(lines) < 3 or not any(column.is_numeric for column in columns):
        return {}
    with np.errstate(all="ignore"):
        rows = _Rows(columns, lines)
        found = rows.subtotals()
        data = np.ones(len(lines), bool)
        data[list(found)] = False
        found = {**rows.foot(data), **found}
        data[list(found)] = False
        return {**rows.head(data), **found}


def _decimals(value: float) -> int:
    return len(f"{value:.12g}".partition(".")[2])


def _agrees(shown: float, exact: float, *, is_rounded: bool) -> bool:
    """To the last digit shown. A whole number counts as rounded only if `is_rounded`."""
    digits = _decimals(shown)
    slack = 0.5001 * 10.0**-digits if digits or is_rounded else 0
    return bool(abs(shown - exact) <= slack + 1e-9 * abs(shown))


@dataclass(frozen=True)
class _Rows:
    columns: Sequence[Column]
    lines: NDArray[np.int64]

    @cached_property
    def _numbers(self) -> list[Floats]:
        return [column.values for column in self.columns if column.is_numeric]

    @cached_property
    def _labels(self) -> list[Column]:
        return [column for column in self.columns if not column.is_numeric and column.texts]

    def _label(self, row: int) -> str:
        """The row's first cell, if that is text."""
        for column in self.columns:
            if row in column.texts or np.isfinite(column.values[row]):
                return column.texts.get(row, "")
        return ""

    def _is_total(self, row: int) -> bool:
        return bool(TOTAL.fullmatch(self._label(row)))

    def _lacks(self, row: int, data: NDArray[np.bool_]) -> int:
        """How many columns are empty here, and in no row of the data."""
        empty = [c for c in self.columns if row not in c.texts and np.isnan(c.values[row])]
        return sum(not c.gaps[data].any() for c in empty)

    def _stands_out(self, row: int, data: NDArray[np.bool_]) -> bool:
        is_apart = self.lines[row] > self.lines[row - 1] + 1 == self.lines[0] + row
        if is_apart or self._lacks(row, data):
            return True
        above = np.flatnonzero(data)[-50:].tolist()
        longest = max(len(self._label(other)) for other in above)
        is_finer = any(
            _decimals(values[row]) > max(map(_decimals, values[above]))
            for values in self._numbers[:20]
        )
        return len(self._label(row)) > 2 * longest + 1 or (is_finer and len(above) > 3)

    def _matches(
        self, row: int, data: NDArray[np.bool_], statistics: Sequence[_Statistic], is_named: bool
    ) -> tuple[int, int]:
        """How many of the row's numbers are such a statistic of their column, and of how many."""
        hits = tried = 0
        for values in self._numbers:
            if np.isnan(values[row]) or (tried - hits > 2 and not hits):
                continue
            others = values[data & np.isfinite(values)]
            if len(others) > 1 and (is_named or others.min() < others.max()):
                tried += 1
                exact = (float(statistic(others)) for statistic in statistics)
                hits += any(_agrees(values[row], each, is_rounded=is_named) for each in exact)
        return hits, tried

    def _is_plain_sum(self, row: int, data: NDArray[np.bool_]) -> bool:
        """With nothing in its look, only a sum that chance would hardly give is doubted."""
        if any(abs(values[row]) < abs(values[row - 1 if row else 1]) for values in self._numbers):
            return False
        hits, tried = self._matches(row, data, (np.sum,), False)
        terms = sum(int((values[data] > 0).sum()) for values in self._numbers)
        return hits == tried > 0 and terms >= 4 and data.sum() > 2

    def _verdict(self, row: int, data: NDArray[np.bool_], follows: bool) -> bool | None:
        """True for a summary of the `data` rows, False for a doubt, and None for data."""
        label, is_total = self._label(row), self._is_total(row)
        if label and any(self._label(int(r)) == label for r in np.flatnonzero(data)[-50:]):
            return None
        # A word in a first column of numbers cannot be the name of a row.
        is_misplaced = self.columns[0].is_numeric and row in self.columns[0].texts
        named = [s for key, s in _BY_LABEL.items() if re.fullmatch(key, label.casefold())]
        if named or is_total:
            is_rounded = is_total or is_misplaced or follows
            hits, tried = self._matches(row, data, named[0] if named else _CENTRES, is_rounded)
            if hits * 2 < tried or not (hits or is_total):
                return False if is_total or follows else None
            # Max may be a person with the best mark, and "Below average" a group.
            is_name = len(label) <= 3 and not is_total
            is_group = " " in label and "total" not in label.casefold() and hits < 2
            return follows or is_misplaced or not (is_name or is_group)
        if follows or is_misplaced or self._stands_out(row, data):
            hits, tried = self._matches(row, data, _ALL if follows else _CENTRES, False)
            if hits * 2 > tried and data.sum() > 2:
                return hits > 1 and not follows
            return False if follows and label else None
        return False if self._is_plain_sum(row, data) else None

    def foot(self, data: NDArray[np.bool_]) -> dict[int, bool]:
        """The longest run of last rows that each summarise all the rows above the run."""
        last = np.flatnonzero(data)[2:][-_FOOT:].tolist()
        for at, start in enumerate(last):
            if at < len(last) - 1 and not any(map(self._label, last[at:])):
                continue
            above, found = data.copy(), dict[int, bool]()
            above[start:] = False
            for row in last[at:]:
                if (verdict := self._verdict(row, above, bool(found))) is None:
                    break
                found[row] = verdict and all(found.values())
            else:
                return found
        return {}

    def head(self, data: NDArray[np.bool_]) -> dict[int, bool]:
        """A first row that holds the total, or the most that each column can hold."""
        below = data.copy()
        below[0] = False
        if below.sum() < 2 or not self._label(0):
            return {}
        if self._lacks(0, below) > 1:
            filled = [v for v in self._numbers if np.isfinite(v[0])]
            if self._label(0).casefold() == "points possible":
                return {0: True}
            if filled and not any((values > values[0]).any() for values in filled):
                return {0: False}
        if self._is_total(0):
            hits, tried = self._matches(0, below, _CENTRES, True)
            return {0: True} if hits * 2 > tried else {}
        return {0: False} if self._is_plain_sum(0, below) else {}

    def subtotals(self) -> dict[int, bool]:
        """Rows with a total's label or a gap for one, that add up the rows since the last such."""
        named, bare = np.zeros((2, len(self.lines)), bool)
        for column in self.columns[:3]:
            words = column.coded.words
            if len(words) <= _MOST_SUBTOTALS:
                named |= np.array([*map(TOTAL.fullmatch, words), None], bool)[column.coded.codes]
        for column in self._labels[:3]:
            bare |= column.coded.codes < 0
        for marked, is_named in (named, True), (bare, False):
            rows = np.flatnonzero(marked).tolist()
            if not 1 < len(rows) <= _MOST_SUBTOTALS:
                continue
            starts = [0, *(row + 1 for row in rows[:-1])]
            blocks = {row: start for start, row in zip(starts, rows, strict=True) if row > start}
            sums = [row for row, start in blocks.items() if self._adds_up(row, start, is_named)]
            is_telling = is_named or any(row - blocks[row] > 1 for row in sums)
            if is_telling and len(sums) > 1 and len(sums) * 2 > len(blocks):
                return {row: is_named and row in sums for row in blocks}
        return {}

    def _adds_up(self, row: int, start: int, is_named: bool) -> bool:
        hits = [
            _agrees(values[row], float(np.nansum(values[start:row])), is_rounded=is_named)
            for values in self._numbers
            if np.isfinite(values[row])
        ]
        return any(hits) and sum(hits) * 2 >= len(hits)
