"""Between the data's units and pixels, and keeping far-off lines cheap and true. No Qt."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene.marks import Bundle, Mark
from estimgui.scene.ranges import Range
from estimgui.scene.values import coordinates
from estimgui.stats.arrays import Floats
from estimgui.text.precision import rounded_within

_MARGIN = 30
_FAR = 1e15
_LEAST = 5e-324
"""Stands for zero on a log axis, so that a curve is seen to dive out of the frame."""


def _log(values: Floats) -> Floats:
    return np.log10(np.where(values == 0, _LEAST, values))


@dataclass(frozen=True)
class Ruler:
    """One axis: the range `shown` runs from pixel `start` to pixel `end`."""

    shown: Range
    log: bool
    start: float
    end: float

    @property
    def span(self) -> Range:
        low, high = self.shown
        return (10 ** min(low, 300), 10 ** min(high, 300)) if self.log else (low, high)

    @property
    def bounds(self) -> Range:
        return min(self.start, self.end), max(self.start, self.end)

    def at(self, position: float) -> float:
        low, high = self.shown
        return self.start + (position - low) / (high - low) * (self.end - self.start)

    def pixel(self, value: float) -> float:
        """For one value, without numpy's overhead."""
        if not self.log:
            return self.at(float(value))
        return self.at(math.log10(value or _LEAST)) if value >= 0 else math.nan

    def pixels(self, values: ArrayLike) -> Floats:
        low, high = self.shown
        numbers = np.asarray(values, dtype=float)
        with np.errstate(all="ignore"):
            numbers = _log(numbers) if self.log else numbers
            pixels: Floats = (numbers - low) * ((self.end - self.start) / (high - low)) + self.start
        return pixels

    def clamped(self, values: ArrayLike) -> Floats:
        least, most = self.bounds
        return np.asarray(self.pixels(values).clip(least - _MARGIN, most + _MARGIN))

    def value(self, pixel: float) -> float:
        """The value at a pixel inside the frame, with no more digits than a pixel can tell."""
        low, high = self.shown
        share = min(1.0, max(0.0, (pixel - self.start) / (self.end - self.start)))
        position = low + share * (high - low)
        per_pixel = (high - low) / abs(self.end - self.start)
        value = 10 ** min(300, max(-300, position)) if self.log else position
        resolution = value * per_pixel * math.log(10) if self.log else per_pixel
        return rounded_within(value, resolution, 1) + 0.0


class Placed(NamedTuple):
    pixels: Floats
    """Rows of x and y, then of a second x and y if the mark has two ends, sides or edges."""
    is_inside: bool
    """Whether all are finite and in the frame, so that nothing has to be cut."""


@dataclass(frozen=True)
class Frame:
    x: Ruler
    y: Ruler

    @cached_property
    def _placed(self) -> WeakKeyDictionary[Mark, Placed]:
        return WeakKeyDictionary()

    @cached_property
    def _steps(self) -> dict[int, list[Floats]]:
        """By number of rows: from values to -1..1 across the frame, and from there to pixels."""
        steps = []
        for ruler in self.x, self.y, self.x, self.y:
            (low, high), length = ruler.shown, ruler.end - ruler.start
            reach, centre = abs(length) / 2 + 1, ruler.start + length / 2
            middle = (low + high) / 2
            # The middle is rounded, which matters when zoomed far in.
            centre += ((middle - low) / (high - low) - 0.5) * length
            steps.append((middle, length / (high - low) / reach, reach, centre))
        columns = np.transpose(steps)[:, :, None].copy()
        return {rows: list(columns[:, :rows]) for rows in (2, 4)}

    def place(self, mark: Mark) -> Placed:
        """For a mark whose coordinates broadcast. Each numpy call counts here, on every frame."""
        if placed := self._placed.get(mark):
            return placed
        xs, ys = coordinates(mark)
        given = (xs[0], ys[0]) if len(ys) == 1 else (xs[0], ys[0], xs[-1], ys[1])
        whole = np.broadcast(*given)
        pixels = np.empty((len(given), *whole.shape))
        for row, values in enumerate(given):
            pixels[row] = values
        pixels = pixels.reshape(len(given), whole.size)
        middle, scale, reach, centre = self._steps[len(given)]
        with np.errstate(all="ignore"):
            for row, ruler in enumerate((self.x, self.y)):
                if ruler.log:
                    pixels[row::2] = _log(pixels[row::2])
            pixels -= middle
            pixels *= scale
            is_inside = bool(np.maximum.reduce(np.abs(pixels), axis=None, initial=0) <= 1)
            pixels *= reach
            pixels += centre
        placed = self._placed[mark] = Placed(pixels, is_inside)
        return placed

    def curves(self, bundle: Bundle) -> Floats:
        """Its pixels as x and y, each with a row for each curve."""
        return self.place(bundle).pixels.reshape(2, -1, np.broadcast(bundle.x, bundle.y).shape[-1])

    def clamped(self, mark: Mark) -> Floats:
        """The mark's pixels, with those far outside the frame brought near to it."""
        pixels, is_inside = self.place(mark)
        _, _, reach, centre = self._steps[len(pixels)]
        far = reach + _MARGIN
        return pixels if is_inside else np.minimum(np.maximum(pixels, centre - far), centre + far)

    def holds_one(self, x: float, y: float, margin: float = 1) -> bool:
        x_axis, y_axis = self.x, self.y
        is_across = x_axis.start - margin <= x <= x_axis.end + margin
        return is_across and y_axis.end - margin <= y <= y_axis.start + margin

    def holds(self, x: ArrayLike, y: ArrayLike, margin: float = 1) -> np.ndarray:
        (left, right), (top, bottom) = self.x.bounds, self.y.bounds
        across = np.abs(np.subtract(x, (left + right) / 2)) <= (right - left) / 2 + margin
        down = np.abs(np.subtract(y, (top + bottom) / 2)) <= (bottom - top) / 2 + margin
        return np.asarray(across & down)

    def clip(self, lines: Floats) -> Floats:
        """Rows of (x0, y0, x1, y1) in pixels, cut to the frame; those outside it are dropped."""
        ends, (_, _, reach, centre) = lines.T, self._steps[4]
        if (np.abs(ends - centre) <= reach + _MARGIN).all():
            return lines
        ends = np.where(np.isfinite(ends), np.minimum(np.maximum(ends, -_FAR), _FAR), np.nan)
        start, step = ends[:2], ends[2:] - ends[:2]
        with np.errstate(all="ignore"):
            middle, half = (centre[:2] - start) / step, (reach[:2] + _MARGIN) / np.abs(step)
            # A line that is level or upright is inside all along, or nowhere.
            is_flat_inside = (step == 0) & (np.abs(centre[:2] - start) <= reach[:2] + _MARGIN)
            near = np.where(is_flat_inside, 0, middle - half)
            far = np.where(is_flat_inside, 1, middle + half)
            enter = np.maximum(np.maximum(near[0], near[1]), 0)
            leave = np.minimum(np.minimum(far[0], far[1]), 1)
            cut = np.concatenate([start + enter * step, start + leave * step])
        return np.asarray(cut.T[enter <= leave])


def joining(points: Floats) -> Floats:
    """From x and y, the segments of the line through them, or of a line through each row."""
    return np.concatenate([points[..., :-1], points[..., 1:]]).reshape(4, -1).T


def thinned(points: Floats) -> Floats:
    """Each run of points within one pixel column, cut to its ends and extremes."""
    if points.shape[1] <= 1500:
        return points
    x, y = points
    column = np.where(np.isfinite(y), np.floor(x), np.inf)
    firsts = np.flatnonzero(np.r_[True, column[1:] != column[:-1]])
    if len(firsts) * 4 > len(x):
        return points
    lasts = np.r_[firsts[1:], len(x)] - 1
    heights = [y[firsts], np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts), y[lasts]]
    return np.array([np.repeat(x[firsts], 4), np.column_stack(heights).ravel()])


def runs(lines: Floats) -> list[Floats]:
    """Segments joined into unbroken polylines, so that dashes run on through the joins."""
    gaps = np.abs(lines.T[:2, 1:] - lines.T[2:, :-1])
    breaks = (gaps[0] + gaps[1] > 1e-3).nonzero()[0] + 1
    parts = np.split(lines, breaks) if len(breaks) else [lines]
    return [np.concatenate([part[:1, :2], part[:, 2:]]) for part in parts if len(part)]


def dashed(lines: Floats, pattern: list[float]) -> Floats:
    """Straight dashes along a smooth line. `pattern` has the lengths of dashes and gaps in turn."""
    found, marks = [], np.array([0, *accumulate(pattern)])
    for points in runs(lines):
        x, y = points.T
        along = np.zeros(len(x))
        np.add.accumulate(np.hypot(x[1:] - x[:-1], y[1:] - y[:-1]), out=along[1:])
        ends = (np.arange(0, along[-1], marks[-1])[:, None] + marks[:-1]).ravel()
        found.append(np.array([np.interp(ends, along, x), np.interp(ends, along, y)]).T)
    return np.concatenate(found).reshape(-1, 4)
