"""Climbing many log-likelihoods at once, each from its own start."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.families.typed.density import Density
from estimgui.stats.progress import batches

_STRIDES = np.array([16, 4, 2, 0.5, 0.25, 0.1, 0.02, 1e-3, 1e-5])
_SIMPLEX_MOVES = np.array([1, 2, 0.5, -0.5])[:, None]


def data_limits(density: Density, x: Floats) -> tuple[Floats, Floats]:
    """For each row of `x`, the ranges of the parameters that leave its values possible."""
    low, high = (np.tile(ends, (len(x), 1)) for ends in density.limits.T)
    first, last = density.end_parameters
    if first is not None:
        high[:, first] = np.minimum(high[:, first], x.min(axis=1))
    if last is not None:
        low[:, last] = np.maximum(low[:, last], x.max(axis=1))
    return low, high


def logliks(density: Density, x: Floats, theta: Floats) -> Floats:
    """`theta` is (rows, points, parameters), and `x` has as many rows, or one for them all."""
    rows, points, _ = theta.shape
    if len(x) == 1 and points > 1:
        return logliks(density, x, theta.reshape(rows * points, 1, -1)).reshape(rows, points)
    heights = np.empty((rows, points))
    for batch in batches(rows, points * x.shape[1]):
        part = slice(batch.start, batch.stop)
        values = (x if len(x) == 1 else x[part])[:, None]
        with np.errstate(all="ignore"):
            heights[part] = density(values, list(theta[part].transpose(2, 0, 1)[..., None])).sum(2)
    is_sound = (heights < np.inf) & (np.abs(theta) <= density.largest).all(axis=2)
    return np.where(is_sound, heights, -np.inf)


def slopes(density: Density, x: Floats, theta: Floats) -> tuple[Floats, Floats, Floats]:
    """For each row of `theta`: the gradient, minus the Hessian, and the sums of squared scores."""
    rows, k = theta.shape
    sums, squares = np.empty((k + len(density.pairs), rows)), np.empty((k, rows))
    for batch in batches(rows, x.shape[1]):
        part = slice(batch.start, batch.stop)
        terms = density.derivatives(x if len(x) == 1 else x[part], list(theta[part].T[..., None]))
        with np.errstate(all="ignore"):
            sums[:, part], squares[:, part] = terms.sum(axis=2), (terms[:k] ** 2).sum(axis=2)
    information = np.empty((rows, k, k))
    for (i, j), second in zip(density.pairs, sums[k:], strict=True):
        information[:, i, j] = information[:, j, i] = -second
    return sums[:k].T, information, squares.T


def touching(density: Density, x: Floats, theta: Floats, free: list[int]) -> Floats:
    """For each row, three points: the support ends at the smallest value, the largest, or both.

    Maxima often lie there, in a window that is too narrow for a search. NaN where there is none.
    """
    extremes = np.column_stack([x.min(axis=1), x.max(axis=1)])[:, None]
    targets = extremes + 1e-13 * np.abs(extremes).max(axis=2, keepdims=True) * [-1, 1]
    is_wanted = np.array([[1, 0], [0, 1], [1, 1]], bool) & [bool(e) for e in density.end_names]

    def gaps(at: Floats) -> Floats:
        ends = np.broadcast_arrays(*density.ends(list(np.moveaxis(at, -1, 0))))
        return np.where(is_wanted, targets - np.stack(ends, axis=-1), 0)

    points, moves = np.repeat(theta[:, None], 3, axis=1), np.eye(theta.shape[1])[free]
    for _ in range(8):  # Newton's method, with slopes from differences
        left, nudge = gaps(points), 1e-6 * np.abs(points).max(axis=2, keepdims=True) + 1e-30
        jacobian = np.stack([(left - gaps(points + nudge * m)) / nudge for m in moves], axis=-1)
        jacobian[~np.isfinite(jacobian)] = 0
        step = (np.linalg.pinv(jacobian) @ left[..., None])[..., 0]
        points[..., free] += step
        if not (np.abs(step) > 1e-8 * nudge).any():
            break
    low, high = density.limits.T
    return np.where(((low <= points) & (points <= high)).all(axis=2, keepdims=True), points, np.nan)


def plain_newton(density: Density, x: Floats, start: Floats) -> Floats | None:
    """The usual case of two parameters near a smooth peak, without the cost of `Climb`'s arrays.

    None as soon as anything is not so simple.
    """
    theta, lows = start.tolist(), density.limits[:, 0].tolist()
    if density.moving or np.isfinite(density.limits[:, 1]).any():
        return None
    for _ in range(10):
        g, h, gg, gh, hh = density.derivatives(x, theta).sum(axis=1).tolist()
        is_log = [low > -math.inf for low in lows]
        a, b = (t - low if log else 1.0 for t, low, log in zip(theta, lows, is_log, strict=True))
        g, h = g * a, h * b
        gg, gh, hh = gg * a * a + g * is_log[0], gh * a * b, hh * b * b + h * is_log[1]
        if not (gg < 0 and (determinant := gg * hh - gh * gh) > 0):
            return None
        steps = (gh * h - hh * g) / determinant, (gh * g - gg * h) / determinant
        longest = max(abs(steps[0]) * is_log[0], abs(steps[1]) * is_log[1])
        if not math.isfinite(promise := steps[0] * g + steps[1] * h):
            return None
        share = 1 / max(1, longest)
        theta = [
            low + (t - low) * math.exp(share * step) if log else t + share * step
            for t, low, log, step in zip(theta, lows, is_log, steps, strict=True)
        ]
        if promise < 1e-8:
            return np.array(theta) if longest < 0.02 else None
    return None


def newton_along(density: Density, x: Floats, starts: Floats, j: int) -> tuple[Floats, Bools]:
    """As `plain_newton`, in parameter `j` alone and for many rows; and which reached a top."""
    theta, (low, high) = starts.copy(), density.limits[j].tolist()
    if density.moving or density.has_corners or high < math.inf or len(theta) * len(x) > 65_536:
        return theta, np.zeros(len(theta), bool)
    is_log, values = low > -math.inf, density.values(x, list(theta.T[..., None]))
    at, (highest, step) = theta[:, j], np.full((2, len(theta)), -np.inf)
    for _ in range(12):
        height, slope, bend = np.array(density.along[j](values)).sum(axis=2)
        if is_log:
            slope = slope * (at - low)
            bend = bend * (at - low) ** 2 + slope
        rose = height >= highest - 1e-9
        highest = np.where(rose, height, highest)
        ahead = np.where(bend < 0, -slope / bend, np.nan)
        is_top = rose & (ahead * slope < 1e-8)
        # After a step too far, half of it is taken back. A row with no curvature ends as NaN.
        step = np.where(rose, ahead / np.maximum(is_log * np.abs(ahead), 1), step / 2)
        move = np.where(rose, step, -step)
        at[:] = low + (at - low) * np.exp(move) if is_log else at + move
        if (is_top | ~np.isfinite(at)).all():
            break
    is_sound = (is_log * np.abs(step) < 0.02) & (np.abs(at) <= density.largest[j])
    return theta, is_top & is_sound & (np.abs(highest) < 1e100) & (highest < 200 * len(x))


class Climb:
    """Works on a log or logit scale, on which a parameter cannot leave its range.

    `held` parameters stay at their starts. Call its methods with numpy's warnings off.
    """

    def __init__(
        self, density: Density, x: Floats, starts: Floats, held: Sequence[int] = ()
    ) -> None:
        self.density, self.x, self.theta = density, x, starts.copy()
        self.free = [j for j in range(starts.shape[1]) if j not in held]
        limits = data_limits(density, x)
        self.low, self.high = (np.broadcast_to(each, starts.shape) for each in limits)
        self._sides = np.isfinite([limits[0][0], limits[1][0]]).T[self.free].tolist()
        self._is_limited = np.any(self._sides, axis=1)
        self.heights = logliks(density, x, starts[:, None])[:, 0]
        self.is_settled: Bools = np.zeros(len(starts), bool)

    def _data(self, rows: Ints) -> Floats:
        return self.x if len(self.x) == 1 else self.x[rows]

    def _moved(self, rows: Ints, steps: Floats) -> Floats:
        """`steps` is (rows, points, free parameters)."""
        theta = np.repeat(self.theta[rows, None], steps.shape[1], axis=1)
        for place, (j, (has_low, has_high)) in enumerate(zip(self.free, self._sides, strict=True)):
            at, step = theta[..., j], steps[..., place]
            low, high = self.low[rows, j, None], self.high[rows, j, None]
            if has_low and has_high:
                at = low + (high - low) * expit(np.log((at - low) / (high - at)) + step)
            elif has_low or has_high:
                end = low if has_low else high
                at = end + (at - end) * np.exp(step)
            else:
                at = at + step
            theta[..., j] = at
        return theta

    def _try(self, rows: Ints, theta: Floats, slack: Floats | float = 0) -> None:
        """Moves each row to the best of its points, if that is higher."""
        heights = logliks(self.density, self._data(rows), theta)
        best = np.arange(len(rows)), heights.argmax(axis=1)
        rises = heights[best] > self.heights[rows] - slack
        self.theta[rows[rises]] = theta[best][rises]
        self.heights[rows[rises]] = heights[best][rises]

    def newton_step(self, rows: Ints) -> tuple[Floats, Floats]:
        """An uphill step whatever the curvature's sign, and twice the rise that it promises."""
        theta, free = self.theta[rows], self.free
        gradient, information, squares = slopes(self.density, self._data(rows), theta)
        gradient, information = gradient[:, free], information[:, free][:, :, free]
        first, bend = np.ones_like(gradient), np.zeros_like(gradient)
        for place, (j, (has_low, has_high)) in enumerate(zip(free, self._sides, strict=True)):
            above, below = theta[:, j] - self.low[rows, j], self.high[rows, j] - theta[:, j]
            if has_low and has_high:
                first[:, place] = above * below / (above + below)
                bend[:, place] = (below - above) / (above + below)
            elif has_low or has_high:
                first[:, place], bend[:, place] = above if has_low else -below, 1
        gradient = gradient * first
        information = information * first[:, :, None] * first[:, None]
        diagonal = np.einsum("rii->ri", information)
        diagonal -= gradient * bend
        # Between corners there is no curvature, so the scores' spread gives the scale.
        diagonal += (diagonal == 0) * squares[:, free] * first**2
        units = np.sqrt(np.abs(diagonal)) + 1e-150
        scaled = information / units[:, :, None] / units[:, None]
        is_sound = np.isfinite(scaled).all(axis=(1, 2))
        sizes, axes = np.linalg.eigh(np.where(is_sound[:, None, None], scaled, 0))
        along = np.einsum("rij,ri->rj", axes, gradient / units) / (np.abs(sizes) + 1e-13)
        step = np.einsum("rij,rj->ri", axes, along) / units
        promise = (step * gradient).sum(axis=1)
        is_saddle = (sizes[:, 0] < -1e-3) & (promise < 1e-8)
        return step, np.where(is_sound & ~is_saddle, promise, np.nan)

    def newton(self, most: int = 80) -> None:
        rows = np.flatnonzero(np.isfinite(self.heights))
        for _ in range(most):
            if not len(rows):
                return
            step, promise = self.newton_step(rows)
            longest = np.abs(step * self._is_limited).max(axis=1)
            step = (step / np.maximum(longest / 3, 1)[:, None])[:, None]
            before, is_close = self.heights[rows], promise < 1e-8
            whole = self._moved(rows, step)
            unsure = ~is_close & (promise > 1)
            # So near the top, rounding hides the rise.
            if not unsure.all():
                self._try(rows[~unsure], whole[~unsure], np.where(is_close[~unsure], 1e-7, 0))
                rise = self.heights[rows] - before
                unsure = ~is_close & ~(np.abs(2 * rise / promise - 1) < 0.2)
            if unsure.any():
                others = self._moved(rows[unsure], step[unsure] * _STRIDES[:, None])
                self._try(rows[unsure], np.concatenate([whole[unsure], others], axis=1))
            has_stopped = is_close | ~(self.heights[rows] > before)
            self.is_settled[rows] = has_stopped & (promise < 1e-4) & (longest < 0.02)
            rows = rows[~has_stopped]

    def simplex(self, rows: Ints, size: float = 0.3) -> None:
        """Nelder and Mead's method, for corners and jumps, where derivatives mislead."""
        k, every = len(self.free), np.arange(len(rows))
        squares = slopes(self.density, self._data(rows), self.theta[rows])[2][:, self.free]
        spread = np.ptp(self._data(rows), axis=1)[:, None] / 4
        guessed = np.sqrt(self.x.shape[1] / squares)
        units = np.where(self._is_limited, 1, np.where(np.isfinite(guessed), guessed, spread))
        points = np.vstack([np.zeros(k), size * np.eye(k)]) * units[:, None]

        def measured(part: Ints, steps: Floats) -> Floats:
            return logliks(self.density, self._data(rows[part]), self._moved(rows[part], steps))

        heights, part = measured(every, points), every
        for _ in range(150 * k):
            order = np.argsort(-heights[part], axis=1)
            heights[part] = heights[part[:, None], order]
            points[part] = points[part[:, None], order]
            widths = np.ptp(points[part], axis=1) / units[part]
            part = part[(heights[part, 0] - heights[part, -1] > 1e-11) & (widths > 1e-12).any(1)]
            if not len(part):
                break
            centre, known = points[part, :-1].mean(axis=1, keepdims=True), heights[part]
            tried = centre + _SIMPLEX_MOVES * (centre - points[part, -1:])
            found = measured(part, tried)
            move = np.where(
                found[:, 0] > known[:, -2],
                (found[:, 0] > known[:, 0]) & (found[:, 1] > found[:, 0]),
                np.where(found[:, 0] > known[:, -1], 2, 3),
            )
            chosen = np.arange(len(part)), move
            points[part, -1], heights[part, -1] = tried[chosen], found[chosen]
            if len(stuck := part[found[chosen] <= known[:, -1]]):
                points[stuck] = (points[stuck] + points[stuck, :1]) / 2
                heights[stuck] = measured(stuck, points[stuck])
        self._try(rows, self._moved(rows, points))
        self.is_settled[rows] = ~np.isin(every, part)

    def reach_ends(self) -> None:
        """Puts a parameter on an end of its range, where the likelihood is as high there."""
        rows = np.flatnonzero(np.isfinite(self.heights))
        for j in self.free:
            for end in (self.low, self.high):
                if np.isfinite(end[0, j]):
                    theta = self.theta[rows]
                    theta[:, j] = end[rows, j]
                    self._try(rows, theta[:, None], 1e-9)

    def reach_corners(self) -> None:
        """A corner lies at an observation. Where the top is flat between two, takes its middle."""
        rows = np.arange(len(self.theta))
        x = np.broadcast_to(self.x, (len(rows), self.x.shape[1]))
        for j in self.free:
            at = x[rows, np.abs(x - self.theta[:, j, None]).argmin(axis=1), None]
            below = np.where(x < at, x, -np.inf).max(axis=1, keepdims=True)
            above = np.where(x > at, x, np.inf).min(axis=1, keepdims=True)
            near = np.hstack([below, at, above])
            theta = np.repeat(self.theta[:, None], 3, axis=1)
            theta[..., j] = near.clip(self.low[:, j, None], self.high[:, j, None])
            heights = logliks(self.density, self.x, theta)
            is_top = heights >= heights.max(axis=1, keepdims=True) - 1e-10
            theta[:, 0, j] = np.where(is_top, theta[..., j], 0).sum(axis=1) / is_top.sum(axis=1)
            self._try(rows, theta[:, :1], 1e-9)

    @property
    def is_on_end(self) -> Bools:
        return np.asarray(((self.theta == self.low) | (self.theta == self.high))[:, self.free])

    def run(self, most: int = 80) -> None:
        """Afterwards the rows that have reached a maximum are `is_settled`."""
        density = self.density
        self.newton(8 if density.has_corners else most)
        if density.has_formula_end:
            rows, points = (
                np.arange(len(self.theta)),
                touching(density, self.x, self.theta, self.free),
            )
            self._try(rows, points[:, :2])
            self._try(rows, points[:, 2:], 1e-9)  # the middle of a flat top, whatever the start
        if density.has_corners or density.has_formula_end:
            rows = np.flatnonzero(~self.is_settled & np.isfinite(self.heights))
            for size in (0.3, 0.02)[: len(self.free)] if len(rows) else ():
                self.simplex(rows, size)
        if density.has_corners:
            self.reach_corners()
        if density.has_corners or density.moving or not self.is_settled.all():
            self.reach_ends()
            self._settle_on_ends()
        # A width that has shrunk to rounding error is a likelihood that grows without limit.
        self.is_settled &= (self.heights < 200 * self.x.shape[1]) & np.isfinite(self.heights)

    def _settle_on_ends(self) -> None:
        """With some parameters on their ends, the others must be at a maximum."""
        on_end = self.is_on_end
        for pattern in np.unique(on_end[on_end.any(axis=1)], axis=0):
            rows = np.flatnonzero((on_end == pattern).all(axis=1))
            if pattern.all():
                self.is_settled[rows] = True
            elif not self.density.has_corners:
                free = np.array(self.free)[~pattern]
                held = [j for j in range(self.theta.shape[1]) if j not in free]
                rest = Climb(self.density, self._data(rows), self.theta[rows], held)
                rest.run()
                self.theta[rows], self.heights[rows] = rest.theta, rest.heights
                self.is_settled[rows] = rest.is_settled
