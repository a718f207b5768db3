"""Bins that show a distribution honestly. Values come sorted."""

import math

import numpy as np

from estimgui.stats.arrays import Floats, Ints


def bulk(ordered: Floats, reach: float = 5) -> tuple[float, float]:
    """The range of the values, short of any that lie `reach` interquartile ranges out."""
    low, high = float(ordered[0]), float(ordered[-1])
    first, third = float(ordered[len(ordered) // 4]), float(ordered[3 * len(ordered) // 4])
    if first < third:
        fence = reach * (third - first)
        low, high = max(low, first - fence), min(high, third + fence)
    if high - low <= 1e-13 * abs(high):
        margin = abs(low) / 2 or 1.0
        return low - margin, high + margin
    return low, high


def _lattice_step(gaps: Floats, count: int) -> float:
    """The spacing of values that repeat or are whole numbers apart; otherwise 0."""
    if 0 < len(gaps) < 0.7 * count:
        return float(gaps.min())
    if len(gaps) > 1 and gaps[0] % 1 == 0 and not (gaps % 1).any() and gaps.max() < 2**53:
        return float(np.gcd.reduce(gaps.astype(np.int64)))
    return 0.0


def bin_edges(ordered: Floats, low: float, high: float, bins: int) -> Floats:
    """About `bins` equal bins that cover the values between `low` and `high`, and no more.

    Values on a lattice, such as counts or proportions, get the same number of lattice points in
    every bin; otherwise the histogram grows teeth that the distribution does not have.
    """
    gaps = np.diff(ordered)
    gaps = gaps[gaps > 1e-9 * (high - low)]
    if len(gaps) and ordered[0] < high and ordered[-1] > low:
        low, high = max(low, float(ordered[0])), min(high, float(ordered[-1]))
    width = (high - low) / bins
    if (step := _lattice_step(gaps, len(ordered))) > width / 20:
        width = max(1, round(width / step)) * step
        anchor = float(ordered[len(ordered) // 2])
        start = anchor + (math.floor((low - anchor) / step + 0.5) - 0.5) * step
        return start + width * np.arange(math.floor((high - start) / width) + 2)
    edges = low + width * np.arange(bins + 1)
    edges[-1] = math.nextafter(high, math.inf)
    return edges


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
