"""Histogram bins for sorted values: fitted to a given axis, or fixed while they fill."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.monte_carlo import sorted_quantile

_MOST_BARS = 1000
_SMALLEST_SCALE = 1e-290
"""Below this, one over the width of a bin can overflow."""


def bulk(ordered: Floats, reach: float = 5) -> tuple[float, float]:
    """The range of the values, short of any that lie `reach` interquartile ranges out."""
    low, high = float(ordered[0]), float(ordered[-1])
    first, third = float(ordered[len(ordered) // 4]), float(ordered[3 * len(ordered) // 4])
    if first < third:
        fence = reach * (third - first)
        low, high = max(low, first - fence), min(high, third + fence)
    if max(abs(low), abs(high)) < _SMALLEST_SCALE:
        return -1.0, 1.0
    if high - low <= 1e-13 * abs(high):
        margin = abs(low) / 2
        return low - margin, high + margin
    return low, high


def _lattice_step(ordered: Floats, extent: float) -> float:
    """The step that all values are apart by a multiple of, as proportions are; else 0."""
    gaps = np.diff(ordered)
    gaps = gaps[gaps > 1e-7 * extent]
    if not len(gaps) or len(ordered) == 2:
        return 0.0
    if gaps[0] % 1 == 0 and not (gaps % 1).any() and gaps.max() < 2**53:
        return float(np.gcd.reduce(gaps.astype(np.int64)))
    step = float(gaps.min())
    if step < extent / 2000:
        return 0.0
    multiples = gaps / step
    return step if np.abs(multiples - multiples.round()).max() < 1e-3 else 0.0


def _origin_and_width(
    ordered: Floats, low: float, width: float, extent: float
) -> tuple[float, float]:
    """Bins of about `width` that start at `low`.

    Values on a lattice, such as counts or proportions, get the same number of lattice points in
    every bin; otherwise the bars would rise and fall where the distribution does not.
    """
    if (step := _lattice_step(ordered, extent)) > width / 50:
        anchor = float(ordered[len(ordered) // 2])
        origin = anchor + (math.floor((low - anchor) / step + 0.5) - 0.5) * step
        return origin, max(1, round(width / step)) * step
    # The last bin ends just past the last value, so none straddles a limit such as 1.
    return low, width * (1 + 1e-9)


def bin_edges(ordered: Floats, low: float, high: float, bins: int) -> Floats:
    """About `bins` equal bins that cover the values between `low` and `high`, and no more."""
    varies = len(ordered) and ordered[-1] - ordered[0] > 1e-9 * (high - low)
    if varies and ordered[0] < high and ordered[-1] > low:
        low, high = max(low, float(ordered[0])), min(high, float(ordered[-1]))
    origin, width = _origin_and_width(ordered, low, (high - low) / bins, high - low)
    edges = origin + width * np.arange(math.floor((high - origin) / width) + 2)
    edges[-1] = max(edges[-1], math.nextafter(high, math.inf))
    return edges


@dataclass(frozen=True)
class Bins:
    """Bin k starts at `origin + k * width`. Values outside `reach` get no bar."""

    origin: float
    width: float
    usual: tuple[float, float]
    reach: tuple[float, float]

    @property
    def frame(self) -> tuple[float, float]:
        margin = 0.03 * (self.usual[1] - self.usual[0])
        return self.usual[0] - margin, self.usual[1] + margin

    def index(self, values: Floats | float) -> Floats:
        index: Floats = np.floor((np.asarray(values) - self.origin) / self.width)
        return index

    def centre(self, index: Floats) -> Floats:
        return self.origin + (index + 0.5) * self.width


def bins_for(
    ordered: Floats, count: int, least_width: float = 0, whole_range: bool = False
) -> Bins:
    """About `count` bins over the bulk of the values. Far tails are left off unless wanted."""
    first, last = float(ordered[0]), float(ordered[-1])
    low, high = (first, last) if whole_range else (sorted_quantile(ordered, p) for p in (0.1, 0.9))
    spare = 3 * ((high - low) or (last - first))
    usual = max(first, low - spare), min(last, high + spare)
    size = max(abs(first), abs(last))
    extent = max(usual[1] - usual[0], 1e-13 * size * count) if last > first else (size or 1) / 5
    width = max(extent / count, least_width)
    if last > first:
        origin, width = _origin_and_width(ordered, usual[0], width, max(extent, width))
    else:
        origin = first - width / 2
    reach = min(usual[0], low - spare) - width, max(usual[1], high + spare) + width
    if last == first:
        usual = first - extent / 2, last + extent / 2
    return Bins(origin, width, usual, reach)


@dataclass(frozen=True)
class Histogram:
    edges: Floats
    counts: Ints
    beyond: int
    """How many values lie outside the bars."""

    @classmethod
    def of(cls, ordered: Floats, bins: Bins) -> "Histogram":
        ends = np.clip(ordered[[0, -1]] if len(ordered) else bins.usual, *bins.reach)
        first, last = bins.index(ends)
        edges = bins.origin + bins.width * np.arange(first, min(last, first + _MOST_BARS) + 2)
        counts = np.diff(bins.index(ordered).searchsorted(np.arange(len(edges)) + first))
        return cls(edges, counts, len(ordered) - int(counts.sum()))

    def outline(self, scale: float) -> tuple[Floats, Floats]:
        return self.edges.repeat(2), np.r_[0, self.counts.repeat(2), 0] * scale


def bin_counts(ordered: Floats, edges: Floats) -> Floats:
    return np.diff(ordered.searchsorted(edges)).astype(float)


def places_in_line(cells: Floats | Ints) -> Ints:
    """For each item, how many earlier ones share its cell."""
    order = np.argsort(cells, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
    return places


def stack_places(values: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """For a dot plot of values in any order: each one's bin centre, and how many lie under it."""
    bins = edges.searchsorted(values, side="right") - 1
    inside = (bins >= 0) & (bins < len(edges) - 1)
    centres = edges[0] + (bins + 0.5) * (edges[1] - edges[0])
    return np.where(inside, centres, np.nan), places_in_line(bins).astype(float)
