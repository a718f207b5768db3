"""What range an axis shows, when it holds still, and where its ticks go. No Qt.

Ranges on a log axis are in powers of ten.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene.marks import Axis
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show, superscript

Range = tuple[float, float]
Ticks = list[tuple[float, str]]
LARGEST = 1e300
MOST_ZOOM_IN, MOST_ZOOM_OUT = 100, 10
SMALLEST_SHARE = 0.08
"""A held axis lets go once its marks fill less of it than this."""


def round_step(least: float) -> float:
    """The smallest 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * f for f in (1, 2, 5, 10) if power * f >= least * (1 - 1e-9))


def _ends(values: Floats) -> Range:
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return float(low), float(high)


def _extent(arrays: Iterable[ArrayLike], log: bool) -> Range | None:
    values = np.concatenate(list(arrays), axis=None, dtype=float, casting="unsafe")
    least = 0 if log else -LARGEST
    low, high = _ends(values)
    if not least < low <= high < LARGEST:
        low, high = _ends(values[(least < values) & (values < LARGEST)])
    if low > high:
        return None
    return (math.log10(low), math.log10(high)) if log else (low, high)


def _opened(low: float, high: float) -> Range:
    size = max(abs(low), abs(high))
    if high - low > max(size * 1e-13, 1e-300):
        return low, high
    margin = size * 0.1 if size > 1e-290 else 1.0
    return low - margin, high + margin


def needed(axis: Axis, arrays: Iterable[ArrayLike]) -> Range:
    """The range that has to be in sight."""
    if axis.span and not axis.log and -LARGEST < axis.span[0] < axis.span[1] < LARGEST:
        return _opened(*map(float, axis.span))
    if axis.span:
        return _opened(*_extent([axis.span], axis.log) or (0, 1))
    if axis.categories:
        return -0.6, len(axis.categories) - 0.4
    return _opened(*_extent([*arrays, axis.include], axis.log) or (0, 1))


def fitted(axis: Axis, need: Range) -> Range:
    """`need` with a margin, at round numbers so that small changes leave it alone."""
    if axis.span or axis.categories:
        return need
    low, high = need
    step, margin = round_step((high - low) / 14), (high - low) * 0.03
    fixed = [math.log10(v) for v in axis.include if v > 0] if axis.log else axis.include
    return (
        low if low in fixed else math.floor((low - margin) / step) * step,
        high if high in fixed else math.ceil((high + margin) / step) * step,
    )


def held(axis: Axis, need: Range, shown: Range) -> Range:
    """The range during a drag: as it is, unless the marks have left it or all but vanished."""
    (low, high), (left, right) = need, shown
    slack = (right - left) * 1e-9
    if high - low < (right - left) * SMALLEST_SHARE:
        return fitted(axis, need)
    if left - slack <= low and high <= right + slack:
        return shown
    if axis.span or axis.categories:
        return need
    room = (high - low) * 0.15
    wide = fitted(axis, (low - room, high + room))
    return wide[0] if low < left else left, wide[1] if high > right else right


def zoom_limit(factor: float, shown: Range, whole: Range) -> float:
    """`factor`, cut so that `shown` scaled by it stays within the limits of zooming on `whole`."""
    width, share = whole[1] - whole[0], (shown[1] - shown[0]) / (whole[1] - whole[0])
    least = max(1 / MOST_ZOOM_IN, 1e-13 * max(map(abs, whole)) / width)
    return min(max(factor, min(1, least / share)), max(1, MOST_ZOOM_OUT / share))


def zoomed(shown: Range, factor: float, about: float) -> Range:
    """`factor` times as wide, with the place at the share `about` of its length held still."""
    low, high = shown
    still = low + about * (high - low)
    return still + (low - still) * factor, still + (high - still) * factor


def panned(shown: Range, share: float, whole: Range) -> Range:
    """Moved by a share of its length, but never far from `whole`."""
    low, high = shown
    least, most = zoomed(whole, MOST_ZOOM_OUT, 0.5)
    step = min(max(share * (high - low), min(0, least - low)), max(0, most - high))
    return low + step, high + step


def ticks(axis: Axis, shown: Range, most: float) -> Ticks:
    """At most about `most` ticks, as (position, text)."""
    low, high = shown
    if axis.categories is not None:
        return [(at, name) for at, name in enumerate(axis.categories) if low <= at <= high]
    most = max(2.5, most)
    if not axis.log:
        return _even_ticks(low, high, most, axis.whole)
    low, high = max(low, -300), min(high, 300)
    if high - low < 0.9:
        even = _even_ticks(10**low, 10**high, most * 0.8, axis.whole) if high > low else []
        return [(math.log10(value), text) for value, text in even if value > 0]
    factors = (1, 2, 5) if (high - low) * 3 <= most else (1, 3) if high - low < 2 else (1,)
    stride = max(1, math.ceil((high - low) / most))
    is_plain = low > -4 and high < 6
    return [
        (at, show(f * 10.0**power) if is_plain or f > 1 or not power else f"10{superscript(power)}")
        for power in range(math.floor(low), math.ceil(high) + 1)
        for f in factors
        if power % stride == 0 and low - 1e-9 <= (at := power + math.log10(f)) <= high + 1e-9
    ]


def _even_ticks(low: float, high: float, most: float, whole: bool) -> Ticks:
    step = round_step((high - low) / most)
    if math.floor(high / step + 1e-9) - math.ceil(low / step - 1e-9) < 1:
        step = round_step(step / 2.6)
    step = max(step, 1) if whole else step
    size = max(abs(low), abs(high), step)
    digits = min(15, max(1, math.floor(math.log10(size)) - math.floor(math.log10(step)) + 1))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    texts = {index * step: show(index * step, digits) for index in range(first, last + 1)}
    # Years and small counts read better with no thousands mark.
    return [(at, text.replace(",", "") if size < 1e4 else text) for at, text in texts.items()]
