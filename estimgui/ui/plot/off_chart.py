"""Which marks have fallen off a chart, and at which edge. No Qt.

A line that only runs past the edge is not among them: it is seen to leave.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from estimgui.scene import marks as m
from estimgui.scene.values import name_of
from estimgui.stats.arrays import Floats
from estimgui.ui.plot.frame import Frame

Side = Literal["above", "below", "left", "right"]
SIDES: tuple[Side, ...] = ("above", "below", "left", "right")
Places = tuple[Floats, Floats]
SPACING = 28
"""Pixels along an edge within which the parts of one mark share an arrowhead."""
WIDE_CUT = 0.3
"""A band that is cut over less of the chart's width than this only runs past the edge."""
_FAR = 1e9
_SENTENCES: dict[Side, str] = {
    "above": "Off the top of the chart: {name} ({count:,}).",
    "below": "Off the bottom of the chart: {name} ({count:,}).",
    "left": "Off the left of the chart: {name} ({count:,}).",
    "right": "Off the right of the chart: {name} ({count:,}).",
}


@dataclass(frozen=True)
class OffChart:
    """`count` points, lines or bars of `mark` lie beyond the pixel (`x`, `y`) of the edge."""

    mark: m.Mark
    side: Side
    x: float
    y: float
    count: int


def off_chart(mark: m.Mark, frame: Frame) -> list[OffChart]:
    places = _places_outside(mark, frame)
    return [] if places is None or not len(places[0]) else list(_gathered(mark, places, frame))


def without_repeats(found: Sequence[OffChart]) -> list[OffChart]:
    """A point speaks for its own error bar or stem."""
    points = [each for each in found if isinstance(each.mark, m.Points)]
    return [
        each
        for each in found
        if not isinstance(each.mark, m.Segments)
        or not any(
            point.mark.role == each.mark.role and abs(point.x - each.x) + abs(point.y - each.y) < 3
            for point in points
        )
    ]


def describe_off_chart(found: Sequence[OffChart], marks: Sequence[m.Mark]) -> list[str]:
    """A mark with no name goes by the legend's entry for its colour."""
    legend = {mark.role: mark.label for mark in reversed(marks) if mark.label}
    totals: dict[tuple[Side, str], int] = {}
    for each in found:
        key = each.side, name_of(each.mark) or legend.get(each.mark.role, "unnamed marks")
        totals[key] = totals.get(key, 0) + each.count
    return [_SENTENCES[side].format(name=name, count=n) for (side, name), n in totals.items()]


def _places_outside(mark: m.Mark, frame: Frame) -> Places | None:
    """One pixel beyond the frame for each part of the mark that is lost."""
    x: float | Floats
    y: float | Floats
    match mark:
        case m.Rule() | m.Handle() | m.Points(x=float(), y=float()):
            x = frame.x.end - 14 if mark.x is None else frame.x.pixel(mark.x)
            y = frame.y.end + 14 if mark.y is None else frame.y.pixel(mark.y)
            return None if frame.holds_one(x, y) else (np.array([x]), np.array([y]))
        case m.Text() | m.Contours() | m.HeatMap() | m.Area() | m.Squares():
            return None
        case m.Bundle() | m.Band() if not mark.label:
            return None  # Level lines and shading fill whatever frame there is.
        case m.Curve() | m.Segments() if mark.role == "muted" and not mark.label:
            return None
    pixels, is_inside = frame.place(mark)
    if is_inside:
        return None
    match mark:
        case m.Points():
            x, y = pixels[:, ~frame.holds(pixels[0], pixels[1])]
            return x, y
        case m.Bars():
            return _cut_bars(mark, pixels, frame)
        case m.Band():
            return _cut_band(pixels[2], pixels[3], frame)
        case m.Bundle():
            x, y = frame.curves(mark)
            return _lost_lines(x, y, frame)
        case m.Segments():
            return _lost_lines(pixels[::2].T, pixels[1::2].T, frame)
    # One point settles most curves.
    is_seen = frame.holds_one(*pixels[:, pixels.shape[1] // 2].tolist())
    return None if is_seen else _lost_lines(pixels[:1], pixels[1:], frame)


def _lost_lines(x: Floats, y: Floats, frame: Frame) -> Places | None:
    """For each row of pixels whose line never enters the frame, a place near its middle."""
    if (is_seen := frame.holds(x, y).any(axis=-1)).all():
        return None
    x, y = x[~is_seen].clip(-_FAR, _FAR), y[~is_seen].clip(-_FAR, _FAR)
    (left, right), (top, bottom) = frame.x.bounds, frame.y.bounds
    # A line may cross the frame between two of its points.
    enter, leave = np.zeros_like(x[:, 1:]), np.ones_like(x[:, 1:])
    with np.errstate(all="ignore"):
        for along, least, most in ((x, left, right), (y, top, bottom)):
            near, far = ((edge - along[:, :-1]) / np.diff(along) for edge in (least - 1, most + 1))
            enter = np.maximum(enter, np.minimum(near, far))
            leave = np.minimum(leave, np.maximum(near, far))
    is_lost = ~(enter <= leave).any(axis=1) & ~np.isnan(x + y).all(axis=1)
    if not is_lost.any():
        return None
    gaps = np.isnan(x + y)[is_lost]
    x, y = np.where(gaps, np.nan, x[is_lost]), np.where(gaps, np.nan, y[is_lost])
    middles = []
    for along, least, most in ((x, left, right), (y, top, bottom)):
        ends = np.clip([np.nanmin(along, axis=1), np.nanmax(along, axis=1)], least - 9, most + 9)
        middles.append(ends.mean(axis=0))
    # The middle of a line that passes a corner may be inside, so its nearest point stands in.
    distance = np.hypot(x - x.clip(left, right), y - y.clip(top, bottom))
    nearest = np.arange(len(x)), np.nanargmin(distance, axis=1)
    passes = frame.holds(middles[0], middles[1])
    return np.where(passes, x[nearest], middles[0]), np.where(passes, y[nearest], middles[1])


def _cut_band(x: Floats, y: Floats, frame: Frame) -> Places | None:
    """The frame gives a filled area a flat top, which would be read as its height."""
    if not (y < frame.y.end - 1).any():
        return None
    is_across = (frame.x.start <= x) & (x <= frame.x.end)
    cut = np.flatnonzero(is_across & np.isfinite(y) & (y < frame.y.end - 1))
    if not len(cut) or np.ptp(x[cut]) < WIDE_CUT * (frame.x.end - frame.x.start):
        return None
    middle = cut[len(cut) // 2 :][:1]
    return x[middle], y[middle]


def _cut_bars(bars: m.Bars, corners: Floats, frame: Frame) -> Places | None:
    """A bar grows towards `top`, or towards `right` if it lies down."""
    if frame.holds(corners[2], corners[3]).all():
        return None
    x0, y0, x1, y1 = corners.clip(-_FAR, _FAR)
    lies_down = np.ndim(bars.left) == 0 and np.ndim(bars.bottom) > 0
    (least, most), low, high = frame.x.bounds, np.minimum(x0, x1), np.maximum(x0, x1)
    if lies_down:
        x, y = x1, (y0 + y1) / 2
    else:
        is_across = (high > least) & (low < most)
        x, y = np.where(is_across, ((x0 + x1) / 2).clip(least, most), (x0 + x1) / 2), y1
    is_cut = (np.abs(y1 - y0) > 0.5) & (x0 != x1) & ~frame.holds(x, y)
    return x[is_cut], y[is_cut]


def _gathered(mark: m.Mark, places: Places, frame: Frame) -> Iterator[OffChart]:
    x, y = (along[~np.isnan(places[0]) & ~np.isnan(places[1])] for along in places)
    (left, right), (top, bottom) = frame.x.bounds, frame.y.bounds
    sides = np.argmax([top - y, y - bottom, left - x, x - right], axis=0)
    x, y = x.clip(left, right), y.clip(top, bottom)
    stretch = np.where(sides < 2, x - left, y - top) // SPACING
    keys, index, counts = np.unique(stretch * 4 + sides, return_inverse=True, return_counts=True)
    across, down = np.bincount(index, x) / counts, np.bincount(index, y) / counts
    for key, at_x, at_y, count in zip(keys, across, down, counts, strict=True):
        yield OffChart(mark, SIDES[int(key) % 4], float(at_x), float(at_y), int(count))
