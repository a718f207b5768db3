"""Pictures of a sample: stacked dots in a lane for each group, or a scatter of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.panels.bootstrap.data import Observed
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.statistics import Statistic
from estimgui.ui.plot.marks import Axis, Bars, Mark, Role

MOST_DOTS = 500
_CELLS = 24
_FLOOR, _LANE = -0.42, 0.88


def places_in_line(cells: Floats | Ints) -> Ints:
    """For each item, how many earlier ones share its cell."""
    order = np.argsort(cells, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
    return places


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.04 * (high - low) or 0.1 * abs(low) or 1.0
    return low - margin, high + margin


@dataclass(frozen=True)
class Picture:
    """Axes that fit `extent`, shared by everything that is drawn on them."""

    data: Observed
    statistic: Statistic
    extent: Sequence[Floats]

    @property
    def is_scatter(self) -> bool:
        return self.statistic.layout == "pairs"

    @property
    def has_dots(self) -> bool:
        return sum(map(len, self.data.columns[: len(self.data.groups) or 1])) <= MOST_DOTS

    @property
    def dot_size(self) -> float:
        n = len(self.data.columns[0]) * (len(self.data.groups) or 1)
        return 9 if n <= 30 else 7 if n <= 60 else 4.5

    @cached_property
    def _ranges(self) -> list[tuple[float, float]]:
        ranges = [(float(column.min()), float(column.max())) for column in self.extent]
        if self.is_scatter:
            return ranges
        lows, highs = zip(*ranges, strict=True)
        return [(0, 1) if self.statistic.binary else (min(lows), max(highs))]

    @property
    def axes(self) -> tuple[Axis, Axis]:
        x, *y = (
            Axis(name, include=_padded(*ends), whole=self.statistic.binary)
            for name, ends in zip(self.data.names, self._ranges, strict=True)
        )
        if self.is_scatter:
            return x, y[0]
        lanes = self.data.groups[::-1]
        return x, Axis("", (-0.5, max(1, len(lanes)) - 0.5), categories=lanes)

    def lane(self, group: int) -> float:
        """The height of a group's floor; the first group is on top."""
        return len(self.data.columns) - 1 - group + _FLOOR

    def cells(self, values: Floats) -> Floats:
        low, high = self._ranges[0]
        return np.rint((values - low) / ((high - low) or 1) * _CELLS)

    def stacks(self, *pictures: Sequence[Floats]) -> list[list[Floats]]:
        """The heights of dots, for each picture and group, all to one scale."""
        places = [[places_in_line(self.cells(values)) for values in one] for one in pictures]
        tallest = max(int(line.max(initial=0)) + 1 for one in places for line in one)
        step = _LANE / max(tallest, 9 / len(self.data.columns))
        return [
            [self.lane(g) + (line + 0.5) * step for g, line in enumerate(one)] for one in places
        ]

    def bars(self, columns: Sequence[Floats], role: Role, label: str = "") -> list[Mark]:
        """A histogram in each lane, of the values within the extent."""
        low, high = self._ranges[0]
        half = ((high - low) or abs(low) / 10 or 1) / _CELLS / 2
        edges = low + half * np.arange(-1, 2 * _CELLS + 2, 2)
        marks: list[Mark] = []
        for group, values in enumerate(columns):
            cells = self.cells(values[(values >= low) & (values <= high)]).astype(np.intp)
            counts, floor = np.bincount(cells, minlength=_CELLS + 1), self.lane(group)
            tops = floor + _LANE * counts / max(1, counts.max())
            marks.append(Bars(edges[:-1], edges[1:], tops, floor, role=role, label=label))
        return marks
