"""The numbers and words behind a chart's marks. No Qt."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene import marks as m
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show

VALUE_HEADER = ("Series", "x", "y", "x end", "y end", "Value")
Coordinates = tuple[tuple[ArrayLike, ...], tuple[ArrayLike, ...]]


def flat(*arrays: ArrayLike) -> list[Floats]:
    """The arrays, broadcast against each other and flattened."""
    floats = [np.asarray(array, dtype=float) for array in arrays]
    if len({array.shape for array in floats}) > 1:
        shape = np.broadcast(*floats).shape
        floats = [array if array.shape == shape else np.full(shape, array) for array in floats]
    return [array.ravel() for array in floats]


_COORDINATES: dict[type[m.Mark], Callable[[Any], Coordinates]] = {
    m.Segments: lambda mark: ((mark.x0, mark.x1), (mark.y0, mark.y1)),
    m.Bars: lambda mark: ((mark.left, mark.right), (mark.bottom, mark.top)),
    m.Band: lambda mark: ((mark.x,), (mark.low, mark.high)),
    m.Squares: lambda mark: ((mark.x,), (mark.y0, mark.y1)),
}


def coordinates(mark: Any) -> Coordinates:
    """Everything that a mark places along x, and along y."""
    if find := _COORDINATES.get(type(mark)):
        return find(mark)
    return () if mark.x is None else (mark.x,), () if mark.y is None else (mark.y,)


def to_fit(chart: m.Chart, index: int) -> Iterator[ArrayLike]:
    """What an automatic x axis (0) or y axis (1) makes room for."""
    return (values for mark in chart.marks if mark.fit for values in coordinates(mark)[index])


def _alike(one: object, other: object) -> bool:
    if isinstance(one, (str, float, int)) or one is None:
        return type(one) is type(other) and one == other
    if callable(one) or callable(other):
        return callable(one) and callable(other)
    one, other = np.asarray(one), np.asarray(other)
    return one.shape == other.shape and one.tobytes() == other.tobytes()


def count_alike(these: Sequence[m.Mark], those: Sequence[m.Mark]) -> int:
    """How many leading marks give the same picture."""
    for index, (one, other) in enumerate(zip(these, those, strict=False)):
        if type(one) is not type(other):
            return index
        for mine, theirs in zip(vars(one).values(), vars(other).values(), strict=True):
            if mine is not theirs and not _alike(mine, theirs):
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
