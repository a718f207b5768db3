"""Between the data's units and pixels, and keeping far-off lines cheap and true. No Qt."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene.ranges import Range
from estimgui.stats.arrays import Floats
from estimgui.text.precision import rounded_within

_MARGIN = 30
_FAR = 1e15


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
        return float(self.pixels(value)) if self.log else self.at(float(value))

    def pixels(self, values: ArrayLike) -> Floats:
        low, high = self.shown
        numbers = np.asarray(values, dtype=float)
        with np.errstate(all="ignore"):
            if self.log:
                # Zero lies far below the frame, so that a curve is seen to dive out of it.
                numbers = np.log10(np.where(numbers == 0, 5e-324, numbers))
            pixels: Floats = (numbers - low) * ((self.end - self.start) / (high - low)) + self.start
        return pixels

    def covers(self, pixels: Floats) -> bool:
        least, most = self.bounds
        return bool(least - _MARGIN <= pixels.min() and pixels.max() <= most + _MARGIN)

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


@dataclass(frozen=True)
class Frame:
    x: Ruler
    y: Ruler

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
        if not len(lines) or (self.x.covers(lines[:, ::2]) and self.y.covers(lines[:, 1::2])):
            return lines
        lines = np.clip(lines[np.isfinite(lines).all(axis=1)], -_FAR, _FAR)
        start, step = lines[:, :2], lines[:, 2:] - lines[:, :2]
        least, most = np.transpose([self.x.bounds, self.y.bounds])
        with np.errstate(all="ignore"):
            near, far = (least - _MARGIN - start) / step, (most + _MARGIN - start) / step
        enter = np.fmax(np.fmin(near, far).max(axis=1), 0)[:, None]
        leave = np.fmin(np.fmax(near, far).min(axis=1), 1)[:, None]
        kept = (enter <= leave)[:, 0]
        start, step = start[kept], step[kept]
        return np.hstack([start + enter[kept] * step, start + leave[kept] * step])

    def path(self, x: Floats, y: Floats) -> Floats:
        """The visible segments of the line through these pixels."""
        if len(x) > 1500:
            x, y = _thinned(x, y)
        return self.clip(np.array((x[:-1], y[:-1], x[1:], y[1:])).T)


def _thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each run of points within one pixel column, cut to its ends and extremes."""
    column = np.where(np.isfinite(y), np.floor(x), np.inf)
    firsts = np.flatnonzero(np.r_[True, column[1:] != column[:-1]])
    if len(firsts) * 4 > len(x):
        return x, y
    lasts = np.r_[firsts[1:], len(x)] - 1
    heights = [y[firsts], np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts), y[lasts]]
    return np.repeat(x[firsts], 4), np.column_stack(heights).ravel()


def runs(lines: Floats) -> list[Floats]:
    """Segments joined into unbroken polylines, so that dashes run on through the joins."""
    breaks = np.flatnonzero(np.abs(lines[1:, :2] - lines[:-1, 2:]).max(axis=1) > 1e-3) + 1
    parts = np.split(lines, breaks) if len(breaks) else [lines]
    return [np.concatenate([part[:1, :2], part[:, 2:]]) for part in parts if len(part)]
