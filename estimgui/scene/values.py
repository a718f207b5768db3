"""The numbers and words behind a chart's marks. No Qt."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene import marks as m
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show

VALUE_HEADER = ("Series", "x", "y", "x end", "y end", "Value")


def flat(*arrays: ArrayLike) -> list[Floats]:
    """The arrays, broadcast against each other and flattened."""
    floats = [np.asarray(array, dtype=float) for array in arrays]
    if len({array.shape for array in floats}) > 1:
        shape = np.broadcast(*floats).shape
        floats = [array if array.shape == shape else np.full(shape, array) for array in floats]
    return [array.ravel() for array in floats]


def coordinates(mark: m.Mark) -> tuple[tuple[ArrayLike, ...], tuple[ArrayLike, ...]]:
    """Everything that a mark places along x, and along y."""
    match mark:
        case m.Curve() | m.Bundle() | m.Points() | m.Area() | m.Text() | m.HeatMap() | m.Contours():
            return (mark.x,), (mark.y,)
        case m.Segments():
            return (mark.x0, mark.x1), (mark.y0, mark.y1)
        case m.Bars():
            return (mark.left, mark.right), (mark.bottom, mark.top)
        case m.Band():
            return (mark.x,), (mark.low, mark.high)
        case m.Squares():
            return (mark.x,), (mark.y0, mark.y1)
        case m.Rule() | m.Handle():
            return () if mark.x is None else (mark.x,), () if mark.y is None else (mark.y,)
    raise TypeError(mark)


def _alike(one: object, other: object) -> bool:
    if one is other:
        return True
    if callable(one) or callable(other):
        return callable(one) and callable(other)
    if isinstance(one, str | float | int | None):
        return type(one) is type(other) and one == other
    return np.array_equal(np.asarray(one), np.asarray(other))


def count_alike(these: Sequence[m.Mark], those: Sequence[m.Mark]) -> int:
    """How many leading marks give the same picture."""
    for index, (one, other) in enumerate(zip(these, those, strict=False)):
        fields = vars(one).values(), vars(other).values()
        if one is not other and not (type(one) is type(other) and all(map(_alike, *fields))):
            return index
    return min(len(these), len(those))


def has_same_axes(one: m.Chart, other: m.Chart) -> bool:
    pairs = (one.x, other.x), (one.y, other.y)
    return all((a.label, a.log, a.categories) == (b.label, b.log, b.categories) for a, b in pairs)


def is_answer(mark: m.Mark) -> bool:
    return mark.answer or mark.role == "truth"


def is_sampled(mark: m.Mark) -> bool:
    """Whether it stands for something smooth that was calculated at some places only."""
    if isinstance(mark, m.Curve | m.Bundle | m.Band | m.Area):
        return (isinstance(mark, m.Bundle) and mark.filled) or np.shape(mark.x)[-1:] > (2,)
    return isinstance(mark, m.Contours | m.HeatMap)


def name_of(mark: m.Mark) -> str:
    return mark.name if isinstance(mark, m.Handle) else mark.label


def value_blocks(chart: m.Chart) -> Iterator[tuple[str, Floats]]:
    """For each mark, its name and rows under VALUE_HEADER, NaN where a column does not apply."""
    for mark in chart.marks:
        name = name_of(mark) or f"{type(mark).__name__} ({mark.role})"
        if isinstance(mark, m.HeatMap | m.Contours):
            yield name, np.column_stack(flat(mark.x, mark.y[:, None], np.nan, np.nan, mark.z))
        elif not isinstance(mark, m.Text):
            xs, ys = ((*along, np.nan, np.nan) for along in coordinates(mark))
            rows = np.column_stack(flat(xs[0], ys[0], xs[1], ys[1], np.nan))
            if isinstance(mark, m.Bundle) and np.size(mark.y):
                for number, curve in enumerate(np.split(rows, len(np.atleast_2d(mark.y))), 1):
                    yield f"{name} {number}", curve
            else:
                yield name, rows


def describe(chart: m.Chart, x_span: tuple[float, float], y_span: tuple[float, float]) -> str:
    """What a screen reader says."""
    parts = []
    for direction, axis, (low, high) in (("Across", chart.x, x_span), ("Up", chart.y, y_span)):
        if axis.categories:
            parts.append(f"{direction}: {', '.join(axis.categories)}")
        elif axis.categories is None:
            parts.append(f"{direction}: {axis.label}, {show(low)} to {show(high)}")
    for mark in chart.marks:
        if name := name_of(mark):
            xs, ys = coordinates(mark)
            place = [show(value) for value in (*xs, *ys) if isinstance(value, float | int)]
            is_single = place and len(place) == len(xs) + len(ys) and (chart.zooms or mark.readout)
            parts.append(f"{name} at {', '.join(place)}" if is_single else name)
    return ". ".join(dict.fromkeys(parts)) + "."
