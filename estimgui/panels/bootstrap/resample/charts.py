"""The sample beside one resample, showing which points were drawn twice and which not at all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bootstrap.common.charts.sample import SampleLayout
from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapSummary
from estimgui.scene.marks import Chart, Mark, Points, Rule, Text
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.sampling.histogram import places_in_line
from estimgui.text.precision import rounded_within

_MOST_LABELLED = 30


@dataclass(frozen=True)
class ShownResample:
    """Resample `index` after its first `draws` draws. Two groups are laid end to end."""

    found: BootstrapSummary
    sample: Sample
    index: int
    draws: int | None

    @cached_property
    def layout(self) -> SampleLayout:
        return SampleLayout(self.found.data, self.found.settings.chosen, self.found.data.columns)

    @cached_property
    def _rows(self) -> list[Ints]:
        return self.found.run.bootstrap.resample(self.index)

    @cached_property
    def _resample(self) -> list[Floats]:
        columns = self.found.data.columns
        return [column[rows] for column, rows in zip(columns, self._rows, strict=True)]

    @cached_property
    def picks(self) -> Ints:
        """The points drawn so far, in order."""
        first, *second = self._rows
        if self.found.data.groups:
            first = np.concatenate([first, second[0] + len(first)])
        return first[: self.draws]

    @cached_property
    def times(self) -> Ints:
        """How often each point of the sample has been drawn."""
        size = len(self._rows[0]) if self.layout.is_scatter else sum(map(len, self._rows))
        return np.bincount(self.picks, minlength=size)

    @cached_property
    def points(self) -> list[tuple[Floats, Floats]]:
        """Where the sample's points go, and the whole resample's."""
        return self.layout.dots(self.found.data.columns, self._resample)

    @cached_property
    def _observations(self) -> Ints:
        data = self.found.data
        return self.sample.rows[np.concatenate(data.places)] if data.groups else self.sample.rows

    def _move(self, index: int, x: float, y: float) -> Changes:
        data = self.found.data
        if self.layout.is_scatter:
            return self.sample.moved(
                index, x=_rounded(x, data.columns[0]), y=_rounded(y, data.columns[1])
            )
        place = int(np.concatenate(data.places)[index]) if data.groups else index
        value = float(x > 0.5) if self.layout.statistic.binary else _rounded(x, self.sample["x"])
        groups = {"first": data.groups[0], "second": data.groups[1]} if data.groups else {}
        return {**self.sample.moved(place, x=value), **groups}

    def _latest(self, which: int) -> list[Mark]:
        """A ring around the point that has just been drawn."""
        if not self.draws or (which == 0 and self.found.settings.is_unpaired):
            return []
        at = self.draws - 1 if which else self.picks[-1]
        x, y = self.points[which]
        return [Points(x[at], y[at], role="guess", size=22, hollow=True, readout="")]

    def sample_chart(self) -> Chart:
        layout, found, size = self.layout, self.found, self.layout.dot_size
        marks: list[Mark] = []
        if layout.statistic.location:
            marks.append(Rule(x=found.estimate, answer=True))
        if not layout.has_dots:
            return Chart(
                "sample",
                "The sample",
                *layout.axes,
                [*self._large_sample_marks(found.data.columns), *marks],
            )
        x, y = self.points[0]
        is_movable = self.sample.is_editable and found.settings.variables in (("x",), ("x", "y"))
        move = self._move if is_movable else None
        if found.settings.is_unpaired:
            marks.append(
                Points(x, y, size=size, move=move, label="Pairs", observations=self._observations)
            )
        else:
            # Every point is a ring that can be dragged, and those drawn are filled in.
            drawn = self.times > 0
            marks += [
                Points(
                    x, y, size=size - 1, hollow=True, move=move, observations=self._observations
                ),
                Points(
                    x[~drawn],
                    y[~drawn],
                    size=size - 1,
                    hollow=True,
                    label="Not drawn",
                    readout="",
                    arrives=True,
                ),
                Points(x[drawn], y[drawn], size=size, opacity=1, readout="", arrives=True),
            ]
        hint = "Drag a point" if move else ""
        return Chart("sample", "The sample", *layout.axes, marks + self._latest(0), hint=hint)

    def resample_chart(self) -> Chart:
        layout, size, value = self.layout, self.layout.dot_size, self.found.values[self.index]
        title = f"Resample {self.index + 1:,}"
        marks: list[Mark] = []
        if layout.statistic.location and self.draws is None:
            marks.append(Rule(x=float(value), role="guess"))
        if not layout.has_dots:
            return Chart(
                "resample", title, *layout.axes, [*self._large_sample_marks(self._resample), *marks]
            )
        x, y = (along[: self.draws] for along in self.points[1])
        if self.found.settings.is_unpaired:
            marks.append(Points(x, y, size=size, label="An x with a random y"))
        else:
            again, rows = places_in_line(self.picks) > 0, self._observations[self.picks]
            marks += [
                Points(x[~again], y[~again], size=size, label="Drawn", observations=rows[~again]),
                Points(
                    x[again],
                    y[again],
                    size=size,
                    role="rival2",
                    label="Drawn again",
                    observations=rows[again],
                ),
                *self._repeat_counts(),
            ]
        marks = [replace(mark, arrives=True) for mark in marks]
        return Chart("resample", title, *layout.axes, marks + self._latest(1))

    def _repeat_counts(self) -> list[Mark]:
        """In a scatter, copies of a point hide each other."""
        if not self.layout.is_scatter or len(self.times) > _MOST_LABELLED:
            return []
        x, y = self.points[0]
        repeated = np.flatnonzero(self.times > 1)
        # Near the right edge a label would be nudged back onto its own point.
        at_edge = x > x.max() - 0.1 * np.ptp(x)
        return [
            Text(x[i], y[i], f"×{self.times[i]}", "below" if at_edge[i] else "right", role="rival2")
            for i in repeated
        ]

    def _large_sample_marks(self, columns: list[Floats]) -> list[Mark]:
        if self.layout.is_scatter:
            return [Points(columns[0], columns[1], size=3)]
        return self.layout.bars(columns, "data")


def _rounded(value: float, among: Floats) -> float:
    """To about a thousandth of the data's range, so that a dragged value reads well."""
    return rounded_within(value, float(np.ptp(among)) or abs(value) or 1, 4)
