"""Finding the maximum of a typed likelihood, with starts that the data themselves suggest."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.families.typed.climbing import (
    Climb,
    data_limits,
    logliks,
    newton_along,
    plain_newton,
    touching,
)
from estimgui.stats.families.typed.density import Density
from estimgui.stats.optimization.roots import is_grid_peak

_SCREENED = 32
_DECADES = 10.0 ** np.arange(-12, 13, 2)


@dataclass(frozen=True)
class Maxima:
    peaks: Floats
    """A row for each local maximum that was found, the highest first."""
    heights: Floats
    best: Floats
    """The highest point seen, whether or not it is a maximum. NaN if the data are impossible."""
    rises_elsewhere: bool
    """The likelihood climbs above every peak, without reaching a maximum."""


def _spaced(ordered: Floats, count: int) -> Floats:
    places = np.linspace(0, ordered.shape[1] - 1, min(count, ordered.shape[1]))
    return ordered[:, places.round().astype(int)]


def _candidates(density: Density, ordered: Floats, is_wide: bool) -> list[Floats]:
    """For each parameter, the sizes that a shape, scale, rate or location could have, by row."""
    k, n = len(density.names), ordered.shape[1]
    middle, one = ordered[:, [n // 2]], np.ones((len(ordered), 1))
    spread = np.abs(ordered - middle).mean(axis=1, keepdims=True)
    size = np.abs(middle) + spread / 100
    spread = np.where(spread > 0, spread, size)
    ratio = size / spread
    sizes = np.hstack([0.4 * one, 1.1 * one, 4 * one, spread, 1 / spread, size, ratio])
    if k < 4:
        sizes = np.hstack([sizes, 1 / size, spread**2, ratio**2, ratio / spread, 1 / ratio])
    if is_wide:
        sizes = np.hstack([sizes, spread / 8, spread / ratio, one * _DECADES[:: 1 + 2 * (k > 2)]])
    sizes = np.where((sizes > 0) & (sizes < np.inf), sizes, 1)
    places = _spaced(ordered, (26, 9, 7, 6)[k - 1])
    logs = np.nan_to_num(np.log(size), neginf=0)
    found = []
    for low, high in zip(
        *(ends.T[..., None] for ends in data_limits(density, ordered)), strict=True
    ):
        if np.isfinite(high - low).all():
            shares = np.hstack([one * [0.15, 0.5, 0.85], 1 / (1 + size), size / (1.01 + size)])
            inner = np.where((places > low) & (places < high), places, (low + high) / 2)
            values = np.hstack([low + (high - low) * shares.clip(1e-12, 1 - 1e-12), inner])
        elif np.isfinite(low).all():
            values = low + sizes
        elif np.isfinite(high).all():
            values = high - sizes
        else:
            outside = [ordered[:, :1] - spread, ordered[:, -1:] + spread]
            values = np.hstack([places, logs, one * [-0.2, 0.1, 1.1], *outside[: 2 * (k < 4)]])
            if is_wide:
                values = np.hstack([values, -logs, 1 / size, -1 / size, spread, -spread])
        found.append(np.sort(values, axis=1))
    return found


def _starts(density: Density, ordered: Floats, is_wide: bool) -> Floats:
    """The peaks of a lattice of candidates, and in a wide search its best other points too."""
    axes = [np.unique(each) for each in _candidates(density, ordered, is_wide)]
    # Along one smooth parameter a fine lattice shows each peak, so no other starts are needed.
    is_fine = len(axes) == 1 and not (density.has_corners or density.moving)
    if is_fine:
        axes = [np.interp(np.arange(4 * len(axes[0]) - 3) / 4, np.arange(len(axes[0])), axes[0])]
    lattice = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    points: Floats = lattice.reshape(-1, len(axes))
    screened = _spaced(ordered, (8 if is_fine else 1) * _SCREENED)
    heights = logliks(density, screened, points[:, None])[:, 0]
    if density.has_formula_end and not np.isfinite(heights).any():
        tried = touching(density, ordered, points[:: len(points) // 8 + 1], [*range(len(axes))])
        return np.asarray(tried[np.isfinite(logliks(density, ordered, tried))])
    order = np.argsort(-heights)[: np.isfinite(heights).sum()]
    peaks: Ints = order[is_grid_peak(heights.reshape(lattice.shape[:-1])).ravel()[order]]
    if is_fine:
        return np.asarray(points[peaks[:16]])
    if not is_wide:
        # A start that is far below the best takes long to climb, and seldom ends higher.
        return np.asarray(points[peaks[heights[peaks] > heights.max() - _SCREENED][:4]])
    spread_out = order[: 60 * len(axes) : 20]
    chosen = np.unique(np.concatenate([peaks[:10], order[: 2 * len(axes)], spread_out]))
    return points.take(chosen, axis=0)


def _distinct(density: Density, x: Floats, theta: Floats, heights: Floats) -> list[int]:
    """Two maxima are different if the likelihood is lower between them."""
    kept: list[int] = []
    for row in np.argsort(-heights).tolist():
        if kept:
            if np.allclose(theta[row], theta[kept[0]], rtol=1e-9, atol=0):
                continue
            shares = np.array([0.03, 0.2, 0.5])[:, None]
            between = theta[row] + shares * (theta[kept] - theta[row])[:, None]
            if not (logliks(density, x, between).min(axis=1) < heights[row] - 1e-5).all():
                continue
        kept.append(row)
    return kept


@np.errstate(all="ignore")
def find_maxima(density: Density, x: Floats) -> Maxima:
    ordered, k = np.sort(x)[None], len(density.names)
    theta, heights, is_settled = np.full((1, k), np.nan), np.array([-np.inf]), np.array([False])
    for is_wide in (False, True) if k == 2 and not density.has_corners else (True,):
        if len(starts := _starts(density, ordered, is_wide)):
            is_plain = len(starts) == 1 and not is_wide
            if is_plain and (peak := plain_newton(density, x, starts[0])) is not None:
                before, after = logliks(density, ordered, np.array([[starts[0], peak]]))[0]
                if -np.inf < before <= after:
                    return Maxima(peak[None], np.array([after]), peak, False)
            if k == 1 and (along := newton_along(density, x, starts, 0))[1].all():
                theta, is_settled = along
                heights = logliks(density, ordered, theta[:, None])[:, 0]
                break
            if len(x) > 2000:  # Most of the climbing is done on a part of the data.
                rough = Climb(density, _spaced(ordered, 500), starts)
                rough.newton(15)
                starts = np.where(rough.is_settled[:, None], rough.theta, starts)
                starts = starts[np.unique(rough.heights.round(4), return_index=True)[1][-6:]]
            climb = Climb(density, ordered, starts)
            climb.run()
            theta, heights = np.vstack([theta, climb.theta]), np.append(heights, climb.heights)
            is_settled = np.append(is_settled, climb.is_settled)
        if is_settled[heights.argmax()]:
            break
    peaks, tops = theta[is_settled], heights[is_settled]
    kept = _distinct(density, ordered, peaks, tops)
    rises = bool(heights.max() > tops.max(initial=-np.inf) + 1e-4)
    return Maxima(peaks[kept], tops[kept], theta[heights.argmax()], rises)


def has_spike(density: Density, x: Floats, peak: Floats) -> bool:
    """Whether the likelihood grows without limit as one part of a mixture shrinks onto a value."""
    pairs = list(permutations(range(len(peak)), 2))
    ordered, (low, high) = _spaced(np.sort(x)[None], 501), density.limits.T
    theta = np.tile(peak, (len(pairs), 2, 3, 1))
    for tried, (location, scale) in zip(theta, pairs, strict=True):
        tried[..., location] = ordered[0, ordered.shape[1] // 2]
        tried[..., scale] = 10.0 ** np.outer([-1, 1], [20, 30, 40])
    theta = theta[((low < theta) & (theta < high) | (theta == peak)).all(axis=(2, 3))]
    if not len(theta):
        return False
    with np.errstate(invalid="ignore"):
        first, second = np.diff(logliks(density, ordered, theta)).T
        return bool(((first > 1) & (np.abs(second - first) < 0.01 * first)).any())


def _best_nearby(density: Density, x: Floats, starts: Floats, free: list[int]) -> Floats:
    """Each start, with each parameter in turn replaced by its best candidate if that is better."""
    ordered, rows = np.sort(x, axis=1), np.arange(len(starts))
    screened, starts = _spaced(ordered, 4 * _SCREENED), starts.copy()
    candidates, (low, high) = _candidates(density, ordered, False), data_limits(density, x)
    for j in free:
        is_inside = (starts[:, j] > low[:, j]) & (starts[:, j] < high[:, j])
        middle = candidates[j][:, candidates[j].shape[1] // 2]
        starts[:, j] = np.where(is_inside, starts[:, j], middle)
    for j in free:
        tried = np.repeat(starts[:, None], 1 + candidates[j].shape[1], axis=1)
        tried[:, 1:, j] = candidates[j]
        starts = tried[rows, logliks(density, screened, tried).argmax(axis=1)]
    return starts


@np.errstate(all="ignore")
def fit_rows(density: Density, samples: Floats) -> Floats:
    """The MLE of each row, or NaN. Rows from one population start from their pooled fit."""
    pooled = find_maxima(density, samples.ravel()[: max(300, samples.shape[1])])
    start = pooled.peaks[0] if len(pooled.peaks) else pooled.best
    starts = np.tile(start, (len(samples), 1))
    climb = Climb(density, samples, _best_nearby(density, samples, starts, list(range(len(start)))))
    climb.run(40)
    estimates = np.where(climb.is_settled[:, None], climb.theta, np.nan)
    for row in np.flatnonzero(~np.isfinite(climb.heights)):
        if len(peaks := find_maxima(density, samples[row]).peaks):
            estimates[row] = peaks[0]
    return estimates


def _following(
    density: Density,
    x: Floats,
    mle: Floats,
    covariance: Floats | None,
    starts: Floats,
    fixed: list[int],
) -> Floats:
    """Guesses of the other parameters, where the `fixed` ones have moved away from the MLE."""
    free = [j for j in range(len(mle)) if j not in fixed]
    if covariance is None:
        return _best_nearby(density, x[None], starts, free)
    # The quadratic approximation says how the others follow, until it leaves their range.
    slope = np.linalg.solve(covariance[np.ix_(fixed, fixed)], covariance[fixed])
    shifts = (starts - mle)[:, fixed] @ slope
    tried = mle + shifts[:, None] * np.array([0, 0.3, 1])[:, None]
    tried[..., fixed] = starts[:, None, fixed]
    low, high = data_limits(density, x[None])
    is_inside = ((tried > low) & (tried < high))[..., free].all(axis=2)
    heights = np.where(is_inside, logliks(density, x[None], tried), -np.inf)
    starts = tried[np.arange(len(starts)), heights.argmax(axis=1)]
    if (is_far := np.abs(shifts / np.sqrt(covariance.diagonal())).max(axis=1) > 5).any():
        starts[is_far] = _best_nearby(density, x[None], starts[is_far], free)
    return np.asarray(starts)


@np.errstate(all="ignore")
def best_given(
    density: Density, x: Floats, mle: Floats, covariance: Floats | None, held: Mapping[int, Floats]
) -> tuple[Floats, ...]:
    """Every parameter, with those that are not `held` at their best."""
    fixed, values = list(held), np.broadcast_arrays(*held.values())
    starts = np.tile(mle, (values[0].size, 1))
    starts[:, fixed] = np.column_stack([each.ravel() for each in values])
    free, is_left = [j for j in range(len(mle)) if j not in held], np.ones(len(starts), bool)
    if len(free) == 1 and covariance is not None:
        found, is_top = newton_along(density, x, starts, free[0])
        starts[is_top], is_left = found[is_top], ~is_top
    if free and is_left.any():
        better = _following(density, x, mle, covariance, starts[is_left], fixed)
        climb = Climb(density, x[None], better, fixed)
        climb.run(25 if len(free) == 1 else 80)  # Several parameters may follow a long ridge.
        starts[is_left] = climb.theta
    return tuple(column.reshape(values[0].shape) for column in starts.T)


@np.errstate(all="ignore")
def is_best_given(density: Density, x: Floats, held: int, theta: Floats) -> Bools:
    """For each row, whether `best_given` reached a top, and was not stopped by an overflow."""
    climb = Climb(density, x[None], theta, [held])
    promise = climb.newton_step(np.arange(len(theta)))[1]
    # Second derivatives hold fourth powers, which a float keeps only up to this size.
    is_workable = ((theta == 0) | (np.abs(np.log10(np.abs(theta))) < 75)).all(axis=1)
    return np.asarray(is_workable & ((promise < 0.01) | climb.is_on_end.any(axis=1)))
