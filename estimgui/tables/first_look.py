"""A first look at a column: its distribution and gaps, whole or by group."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from estimgui.tables.table import Column

MOST_LEVELS = 50
_MOST_BARS = 16


@dataclass(frozen=True)
class NumberSummary:
    """`sd` divides by n − 1. What needs more values than there are is NaN."""

    n: int
    gaps: int
    mean: float = math.nan
    sd: float = math.nan
    minimum: float = math.nan
    median: float = math.nan
    maximum: float = math.nan


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    gaps: int
    bars: tuple[int, ...]
    """A histogram of numbers, or how often each of `levels` occurs."""
    numbers: NumberSummary | None = None
    levels: tuple[str, ...] = ()
    distinct: int = 0


def summary_of(column: Column) -> ColumnSummary:
    if column.is_numeric:
        numbers = _numbers(column.values)
        return ColumnSummary(column.name, numbers.gaps, _histogram(column.values), numbers)
    gaps = int((~column.usable).sum())
    if (distinct := distinct_count(column)) > MOST_LEVELS:
        return ColumnSummary(column.name, gaps, (), distinct=distinct)
    counts = np.bincount(column.level_indices + 1, minlength=len(column.levels) + 1)[1:]
    return ColumnSummary(column.name, gaps, tuple(counts.tolist()), None, column.levels, distinct)


def distinct_count(column: Column) -> int:
    """Without naming the levels, which is slow where there are very many."""
    words = np.count_nonzero(np.bincount(column.coded.codes + 1)[1:])
    return int(words) + len(np.unique(column.values[np.isfinite(column.values)]))


def numbers_by_group(values: NDArray[np.float64], group: Column) -> list[NumberSummary]:
    """For each of the group's levels, and then for the rows without one, if there are any."""
    return [_numbers(values[rows]) for rows in _rows_by_group(group)]


def counts_by_group(column: Column, group: Column) -> list[list[int]]:
    """For the same rows as `numbers_by_group`: the gaps, and how often each level occurs."""
    size = len(column.levels) + 1
    return [
        np.bincount(column.level_indices[rows] + 1, minlength=size).tolist()
        for rows in _rows_by_group(group)
    ]


def presence(column: Column) -> Column:
    """1 wherever the column has a value."""
    return Column(column.name, np.where(column.usable, 1.0, np.nan), {})


def _rows_by_group(group: Column) -> list[NDArray[np.intp]]:
    found = [np.flatnonzero(group.level_indices == place) for place in range(len(group.levels))]
    without = np.flatnonzero(group.level_indices < 0)
    return [*found, without] if len(without) else found


def _numbers(cells: NDArray[np.float64]) -> NumberSummary:
    values = cells[np.isfinite(cells)]
    n, gaps = len(values), len(cells) - len(values)
    if not n:
        return NumberSummary(0, gaps)
    # A power of two is exact, and keeps the squares from overflowing.
    scale = 2.0 ** (math.frexp(np.abs(values).max())[1] - 1)
    scaled = values / scale
    sd = float(scaled.std(ddof=1)) * scale if n > 1 else math.nan
    mean, median = float(scaled.mean()) * scale, float(np.median(scaled)) * scale
    return NumberSummary(n, gaps, mean, sd, float(values.min()), median, float(values.max()))


def _histogram(cells: NDArray[np.float64]) -> tuple[int, ...]:
    values = cells[np.isfinite(cells)]
    if not len(values):
        return ()
    halves = values / 2 - values.min() / 2
    if not (span := float(halves.max())):
        return (len(values),)
    if span < _MOST_BARS and (values == np.floor(values)).all():
        # Other bins would hold unequal numbers of whole values, and show false peaks.
        return tuple(np.bincount((2 * halves).astype(np.intp)).tolist())
    bins = min(_MOST_BARS, math.ceil(math.log2(len(values))) + 1)
    return tuple(np.histogram(halves / span, bins, (0, 1))[0].tolist())
