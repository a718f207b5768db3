"""Pictures of a sample: stacked dots in a lane for each group, or a scatter of pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from estimgui.panels.bootstrap.common.compute.samples import ObservedData
from estimgui.scene.marks import Axis, Bars, Mark, Role
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.resampling.statistics import Statistic
from estimgui.stats.sampling.histogram import Histogram, bins_for, places_in_line

MOST_DOTS = 500
_MOST_PACKED = 40
_CELLS, _DOTS_HIGH = 22, 8
_FLOOR, _LANE = -0.42, 0.88


def _packed(cells: Floats) -> Ints:
    """Each dot in turn takes the lowest level where it touches no other."""
    placed: list[tuple[float, int]] = []
    for at in cells.tolist():
        taken = {level for other, level in placed if abs(other - at) < 1}
        placed.append((at, next(level for level in count() if level not in taken)))
    return np.array([level for _, level in placed])


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.04 * (high - low) or 0.1 * abs(low) or 1.0
    return low - margin, high + margin


@dataclass(frozen=True)
class SampleLayout:
    """Axes that fit `extent`, shared by everything that is drawn on them."""

    data: ObservedData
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
        return [(-0.25, 1.25) if self.statistic.binary else (min(lows), max(highs))]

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

    def _places(self, values: Floats) -> Ints:
        low, high = self._ranges[0]
        cells = (values - low) / ((high - low) or 1) * _CELLS
        return _packed(cells) if len(values) <= _MOST_PACKED else places_in_line(np.rint(cells))

    def dots(self, *data_sets: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        """Where each data set's points go, all to one scale. Groups are laid end to end."""
        if self.is_scatter:
            return [(x, y) for x, y, *_ in data_sets]
        places = [[self._places(values) for values in one] for one in data_sets]
        tallest = max(int(line.max()) + 1 for one in places for line in one)
        fits = _DOTS_HIGH / len(self.data.columns)
        # Zeros and ones stand in blocks, several abreast.
        abreast = (
            math.ceil(math.sqrt(tallest / len(self.data.columns))) if self.statistic.binary else 1
        )
        step = _LANE / max(math.ceil(tallest / abreast), fits)
        aside = min(0.08, 0.5 / abreast)
        return [
            (
                np.concatenate(one) + (np.concatenate(lines) % abreast - (abreast - 1) / 2) * aside,
                np.concatenate(
                    [self.lane(g) + (line // abreast + 0.5) * step for g, line in enumerate(lines)]
                ),
            )
            for one, lines in zip(data_sets, places, strict=True)
        ]

    def bars(self, columns: Sequence[Floats], role: Role, label: str = "") -> list[Mark]:
        """A histogram in each lane, of the values within the extent."""
        low, high = self._ranges[0]
        marks: list[Mark] = []
        for group, values in enumerate(columns):
            ordered = np.sort(values[(values >= low) & (values <= high)])
            histogram = Histogram.of(ordered, bins_for(ordered, 30, whole_range=True))
            left, right = histogram.edges[:-1], histogram.edges[1:]
            inset, floor = 0.25 * self.statistic.binary, self.lane(group)
            tops = floor + _LANE * histogram.counts / histogram.counts.max()
            marks.append(Bars(left + inset, right - inset, tops, floor, role=role, label=label))
        return marks
