"""Roots and peaks of many one-dimensional problems at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from estimgui.stats.arrays import Bools, Floats

Function = Callable[[Floats], Floats]
_ZOOM = np.linspace(0, 1, 9)


def find_roots(
    f: Function,
    start: ArrayLike,
    end: ArrayLike,
    tolerance: float = 1e-12,
    known: tuple[Floats, Floats] | None = None,
) -> Floats:
    """Where `f` crosses 0 between `start` and `end`, elementwise, by Chandrupatla's method.

    `f` maps an array to one of the same shape, and may be infinite. `tolerance` is a share of the
    bracket's width. Where `f` has one sign at both ends, the end with the smaller |f| is returned.
    `known` has `f` at both ends, if the caller has already worked that out.
    """
    a, b = np.broadcast_arrays(np.asarray(start, float), np.asarray(end, float))
    fa, fb = known or (f(a), f(b))
    a, b = np.broadcast_to(a, fa.shape), np.broadcast_to(b, fa.shape)
    close = tolerance * np.abs(b - a) + np.spacing(np.maximum(np.abs(a), np.abs(b)))
    done = np.sign(fa) * np.sign(fb) >= 0
    with np.errstate(all="ignore"):
        secant = fa / (fa - fb)
    share = np.where(done, 0.0, np.where((secant > 0.01) & (secant < 0.99), secant, 0.5))
    while not done.all():
        new = a + share * (b - a)
        f_new = f(new)
        same = done | ((f_new > 0) == (fa > 0))
        c, fc = np.where(same, a, b), np.where(same, fa, fb)
        b, fb = np.where(same, b, a), np.where(same, fb, fa)
        a, fa = new, f_new
        with np.errstate(all="ignore"):
            margin = close / np.abs(b - a)
            done = done | ~(margin < 0.5) | (fa == 0)
            along, up = (a - b) / (c - b), (fa - fb) / (fc - fb)
            smooth = (up * up < along) & ((1 - up) ** 2 < 1 - along)
            guess = (fa / (fb - fc)) * (fc / (fb - fa) - (c - a) / (b - a) * fb / (fc - fa))
            share = np.minimum(np.maximum(np.where(smooth, guess, 0.5), margin), 1 - margin)
        share = np.where(done, 0.0, share)
    return np.where(np.abs(fa) <= np.abs(fb), a, b)


def highest_point(f: Function, grid: Floats, zooms: int, flat: float = 0) -> float:
    """Narrows a sorted grid around its best point, or until `f` varies only by `flat` there.

    Unlike `find_peaks`, it needs no smooth top, so it also finds one at a jump.
    """
    for zoom in range(zooms + 1):
        heights = f(grid)
        best = int(heights.argmax())
        near = slice(max(best - 1, 0), best + 2)
        if zoom == zooms or not heights[best] > heights[near].min() + flat:
            break
        grid = np.unique(np.append(np.linspace(grid[near][0], grid[near][-1], 64), grid[best]))
    return float(grid[best])


def find_peaks(f: Function, grid: Floats) -> Floats:
    """Where `f` is highest along each sorted row of `grid`, refined between the grid's points."""
    rows = np.arange(len(grid))
    for _ in range(4):
        best = f(grid).argmax(axis=1)
        low = grid[rows, np.maximum(best - 1, 0)]
        high = grid[rows, np.minimum(best + 1, grid.shape[1] - 1)]
        grid = low[:, None] + (high - low)[:, None] * _ZOOM
    heights = f(grid)
    best = np.clip(heights.argmax(axis=1), 1, 7)
    left, middle, right = (heights[rows, best + step] for step in (-1, 0, 1))
    bend = 2 * middle - left - right
    vertex = np.divide(right - left, 2 * bend, out=np.zeros(len(grid)), where=bend > 0)
    peaks: Floats = grid[rows, best] + np.clip(vertex, -1, 1) * (grid[:, 1] - grid[:, 0])
    return peaks


def is_grid_peak(heights: Floats) -> Bools:
    """Which points of a grid, with any number of axes, have no higher neighbour and are not −∞."""
    nearby = heights.copy()
    for axis in range(heights.ndim):
        lined = nearby.swapaxes(0, axis)
        lined[1:] = np.maximum(lined[1:], lined[:-1])
        lined[:-1] = np.maximum(lined[:-1], lined[1:])
    return (heights >= nearby) & (heights > -np.inf)
