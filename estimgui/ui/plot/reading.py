"""Which part of which mark is pointed at, and its name and value in words.

Only the marks that are drawn are read, so a hidden answer cannot be found.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from estimgui.scene import marks as m
from estimgui.scene.values import coordinates, flat, is_sampled, name_of
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show
from estimgui.ui.plot.frame import Frame
from estimgui.ui.plot.painter import knob

REACH = 10
Kind = Literal["point", "line", "box"]
_KINDS: dict[type, Kind] = {
    m.Points: "point",
    m.Handle: "point",
    m.Curve: "line",
    m.Band: "line",
    m.Segments: "line",
    m.Rule: "line",
    m.Bars: "box",
    m.Squares: "box",
}
_HANDICAP = {"point": 0, "line": 5, "box": REACH - 0.5}
"""In pixels: a point on a line wins over the line, and both over a bar behind them."""


@dataclass(frozen=True)
class MarkPart:
    """One point, line or box of a mark, in pixels."""

    kind: Kind
    ends: tuple[float, float, float, float]


@dataclass(frozen=True)
class MarkReading:
    mark: m.Mark
    index: int
    part: MarkPart
    name: str
    values: tuple[str, ...]
    observation: int | None

    @property
    def spoken(self) -> str:
        return ". ".join(filter(None, (self.name, *self.values)))


class _Parts:
    """A mark's parts, as two ends each. The two are the same for a point, or a place on a curve."""

    def __init__(self, mark: m.Mark, frame: Frame) -> None:
        self.mark, self.frame, self.kind = mark, frame, _KINDS[type(mark)]
        xs, ys = (along or (np.nan,) for along in coordinates(mark))
        self.values = flat(xs[0], ys[0], xs[-1], ys[-1])
        self.is_curve = isinstance(mark, m.Curve | m.Band)

    @cached_property
    def pixels(self) -> list[Floats]:
        mark, x, y = self.mark, self.frame.x, self.frame.y
        if isinstance(mark, m.Handle):
            return flat(*knob(mark, self.frame) * 2)
        if isinstance(mark, m.Rule):
            across = x.bounds if mark.x is None else x.pixels([mark.x] * 2)
            down = y.bounds if mark.y is None else y.pixels([mark.y] * 2)
            return flat(across[0], down[0], across[1], down[1])
        x1, y1 = x.pixels(self.values[2]), y.pixels(self.values[3])
        if self.is_curve or self.kind == "point":
            return [x1, y1, x1, y1]
        x0, y0 = x.pixels(self.values[0]), y.pixels(self.values[1])
        if isinstance(mark, m.Squares):
            side = np.abs(y1 - y0)
            x1 = np.where(x0 + side > x.end, x0 - side, x0 + side)
        return [np.clip(each, -1e6, 1e6) for each in (x0, y0, x1, y1)]

    def part(self, index: int) -> MarkPart:
        x0, y0, x1, y1 = (float(each[index]) for each in self.pixels)
        return MarkPart("point" if self.is_curve else self.kind, (x0, y0, x1, y1))

    def nearest(self, x: float, y: float) -> tuple[float, int, float]:
        """The distance, the part, and how far along it the nearest place lies."""
        x0, y0, x1, y1 = self.pixels
        if self.is_curve:
            x0, y0, x1, y1 = x0[:-1], y0[:-1], x1[1:], y1[1:]
        left, right = (x0, x0) if self.kind == "point" else (np.minimum(x0, x1), np.maximum(x0, x1))
        near = np.flatnonzero((left <= x + REACH) & (right >= x - REACH))
        if not len(near):
            return np.inf, 0, 0
        with np.errstate(all="ignore"):
            wide, tall = x1[near] - x0[near], y1[near] - y0[near]
            x0, y0 = x0[near] - x, y0[near] - y
            if self.kind == "line":
                along = np.nan_to_num(-(x0 * wide + y0 * tall) / (wide**2 + tall**2)).clip(0, 1)
                distance = np.hypot(x0 + along * wide, y0 + along * tall)
            elif self.kind == "box":
                along = np.zeros(len(near))
                is_in = (x0 * (x0 + wide) <= 0) & (np.abs(y0 + tall / 2) <= np.abs(tall) / 2 + 2)
                distance = np.where(is_in & (tall != 0), 0, np.inf)
            else:
                along, distance = np.zeros(len(near)), np.hypot(x0, y0)
        best = int(np.where(np.isnan(distance), np.inf, distance).argmin())
        return float(distance[best]) + _HANDICAP[self.kind], int(near[best]), float(along[best])


def _is_readable(mark: m.Mark) -> bool:
    """Unnamed shading and grey guide lines are only context."""
    is_context = isinstance(mark, m.Band) or (mark.role == "muted" and mark.observations is None)
    return type(mark) in _KINDS and bool(mark.readout) and bool(mark.label or not is_context)


def _value(axis: m.Axis, start: float, end: float, is_bar: bool) -> str:
    middle = (start + end) / 2
    if np.isnan(middle) or axis.categories is not None:
        names = axis.categories or ()
        return names[round(middle)] if -0.5 < middle < len(names) - 0.5 else ""
    if is_bar and axis.whole and abs(end - start) <= 1 and abs(middle - round(middle)) < 0.45:
        start = end = round(middle)
    # Enough digits to tell the two ends apart.
    digits = next((d for d in range(4, 15) if show(start, d) != show(end, d)), 4)
    text = show(end, digits) if start == end else f"{show(start, digits)} to {show(end, digits)}"
    return f"{axis.label}: {text}" if axis.label else text


class Reader:
    """For one chart in one frame. Each mark's pixels are worked out once, when first needed."""

    def __init__(self, chart: m.Chart, frame: Frame) -> None:
        self._chart, self._frame = chart, frame
        self._parts = {mark: _Parts(mark, frame) for mark in chart.marks if _is_readable(mark)}

    def nearest(self, x: float, y: float) -> MarkReading | None:
        if not self._frame.holds_one(x, y, 4):
            return None
        found = [(parts.nearest(x, y), parts) for parts in reversed(self._parts.values())]
        near = [each for each in found if each[0][0] <= REACH + 3 and self._is_drawn(each[1], x, y)]
        if not near:
            return None
        (_, index, along), parts = min(near, key=lambda each: each[0][0])
        if not parts.is_curve:
            return self.read(parts.mark, index)
        if is_sampled(parts.mark) or isinstance(parts.mark, m.Band):
            return self.read(parts.mark, index + round(along))
        # A straight line is exact between its ends.
        x, y = (float(ends[0] + along * (ends[1] - ends[0])) for ends in parts.pixels[:2])
        across, up = self._frame.x.value(x), self._frame.y.value(y)
        return self._reading(parts.mark, 0, MarkPart("point", (x, y, x, y)), [across, up] * 2)

    def _is_drawn(self, parts: _Parts, x: float, y: float) -> bool:
        if self._chart.unzoomed is None or not is_sampled(parts.mark):
            return True
        (left, right), (bottom, top) = self._chart.unzoomed
        return left <= self._frame.x.value(x) <= right and bottom <= self._frame.y.value(y) <= top

    def read(self, mark: m.Mark, index: int) -> MarkReading:
        # A mark that looks as it did before keeps the reader, though it is a new object.
        parts = self._parts.get(mark) or _Parts(mark, self._frame)
        values = [float(each[index]) for each in parts.values]
        return self._reading(mark, index, parts.part(index), values)

    def _reading(
        self, mark: m.Mark, index: int, part: MarkPart, values: list[float]
    ) -> MarkReading:
        x0, y0, x1, y1 = values
        readout = mark.readout
        if isinstance(mark, m.Bars | m.Band):
            # What stands on zero is read by its length.
            if isinstance(mark, m.Bars) and np.ndim(mark.left) == 0 and np.ndim(mark.bottom) > 0:
                x0 = x0 or x1
            else:
                y0 = y0 or y1
        elif isinstance(mark, m.Points) and np.ndim(mark.y) == 0 < np.ndim(mark.x):
            readout = "x"
        is_dot_plot = readout == "x" or self._chart.y.categories is not None
        if is_dot_plot and mark.observations is not None and self._chart.x.whole:
            x0 = x1 = round(x1)  # A count's dot may stand to one side, to make room for a bar.
        is_bar = isinstance(mark, m.Bars)
        lines = [
            _value(self._chart.x, x0, x1, is_bar) if "x" in readout else "",
            _value(self._chart.y, y0, y1, is_bar) if "y" in readout else "",
        ]
        name, observation = self._name(mark), None
        if mark.observations is not None and index < len(mark.observations):
            observation = int(mark.observations[index])
            lines = [line for line in lines if line != str(observation + 1)]
            name = f"{name}, row {observation + 1}" if name else f"Row {observation + 1}"
        elif isinstance(mark, m.Points) and (mark.move or mark.remove):
            name = f"{name or 'Point'} {index + 1}"
        return MarkReading(mark, index, part, name, tuple(filter(None, lines)), observation)

    def _name(self, mark: m.Mark) -> str:
        """Unnamed points on a curve of their own colour go by the curve's name."""
        name = name_of(mark)
        if not name and isinstance(mark, m.Points) and mark.observations is None:
            alike = [each for each in self._chart.marks if each.role == mark.role and each.label]
            if len(alike) == 1 and isinstance(alike[0], m.Curve):
                return alike[0].label
        return "" if name in (self._chart.x.label, self._chart.y.label) else name

    def parts_of(self, observation: int) -> list[MarkPart]:
        return [
            parts.part(int(index))
            for mark, parts in self._parts.items()
            if mark.observations is not None
            for index in np.flatnonzero(mark.observations[: len(parts.values[0])] == observation)
        ]

    def next_mark(self, reading: MarkReading | None, step: int) -> MarkReading | None:
        marks = [mark for mark, parts in self._parts.items() if len(parts.values[0])]
        if not marks:
            return None
        at = marks.index(reading.mark) if reading and reading.mark in marks else min(0, -step)
        return self.read(marks[(at + step) % len(marks)], 0)

    def next_part(self, reading: MarkReading, step: int) -> MarkReading | None:
        last = len(self._parts[reading.mark].values[0]) - 1
        return self.read(reading.mark, min(last, max(0, reading.index + step)))
