"""One sample's likelihood under one family: its peak, curvature, profiles and intervals."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri

from estimgui.stats.arrays import Bools, Floats, Span
from estimgui.stats.families import Family, Theta
from estimgui.stats.families.base import LogLikelihoodSurface
from estimgui.stats.inference.critical_values import critical_z
from estimgui.stats.optimization.roots import find_roots
from estimgui.text.messages import InputError

_DISTANCES = np.concatenate([[0.0, 1e-6], np.geomspace(0.5, 40, 16)])
_FAR_DISTANCES = np.concatenate([_DISTANCES, np.geomspace(100, 1e12, 11)])


def inverse(information: Floats) -> Floats:
    """The covariance that an information matrix implies, whatever the parameters' units."""
    sizes = np.sqrt(information.diagonal())
    units = np.outer(sizes, sizes)
    return np.asarray(np.linalg.inv(information / units) / units)


def profile_point(
    surface: LogLikelihoodSurface, index: int, values: ArrayLike
) -> tuple[Floats, ...]:
    """Whole parameter lists: `values` for parameter `index`, and the others at their best."""
    held = np.atleast_1d(np.asarray(values, float))
    if surface.maximise:
        return surface.maximise({index: held})
    if surface.conditional_mle is None:
        return (held,)
    other = surface.conditional_mle(index, held)
    return (other, held) if index else (held, other)


class LikelihoodFit:
    """The likelihood of `copies` repeats of `x`, whose maximum is at `mle`.

    `offset` is a constant that is added to the log-likelihood of each repeat.
    """

    def __init__(
        self,
        family: Family,
        x: Floats,
        mle: Theta,
        copies: int = 1,
        offset: float = 0,
        original: "LikelihoodFit | None" = None,
    ) -> None:
        self.family, self.x, self.copies, self.offset = family, x, copies, offset
        self.n, self.mle = len(x) * copies, tuple(mle)
        self.surface: LogLikelihoodSurface = original.surface if original else family.surface(x)
        self.top = float(self.height(*self.mle))
        # A grid that is placed by the surface's own widths serves any number of copies.
        self._profile_grids: dict[int, tuple[Floats, Floats]] = (
            original._profile_grids if original and self.surface.widths else {}
        )
        self._reaches: dict[tuple[int, float], Span] = {}
        self._intervals: dict[tuple[int, float], Span] = {}

    def repeated(self, copies: int) -> "LikelihoodFit":
        return LikelihoodFit(self.family, self.x, self.mle, copies, self.offset, self)

    def height(self, *theta: float | Floats) -> Floats:
        return self.copies * (self.surface.height(theta) + self.offset)

    def profile(self, index: int, values: ArrayLike) -> Floats:
        return self.height(*profile_point(self.surface, index, values))

    @cached_property
    def moments(self) -> tuple[float, ...] | None:
        estimates = self.family.moments(self.x[None])
        return None if estimates is None else tuple(estimates[0].tolist())

    @cached_property
    def flat_top(self) -> Span | None:
        return self.family.flat_top(self.x)

    @cached_property
    def observed(self) -> Floats | None:
        """Minus the Hessian at the peak; None at an edge, a jump or a corner."""
        information = self.family.observed_information(self.x, self.mle)
        return None if information is None else self.copies * information

    @cached_property
    def expected(self) -> Floats | None:
        """Iₙ = n·I₁, at the MLE."""
        information = self.family.information(self.mle)
        return None if information is None else self.n * information

    @cached_property
    def covariance(self) -> Floats | None:
        """None without curvature, or on a ridge that is flat to rounding."""
        if self.observed is None or (self.observed.diagonal() <= 0).any():
            return None
        tilt = self.observed[0, -1] ** 2 / self.observed[0, 0] / self.observed[-1, -1]
        return None if len(self.mle) > 1 and tilt > 1 - 1e-12 else inverse(self.observed)

    def standard_error(self, index: int) -> float | None:
        return None if self.covariance is None else math.sqrt(self.covariance[index, index])

    def wald_interval(self, index: int, level: float) -> Span | None:
        error = self.standard_error(index)
        if error is None:
            return None
        reach = error * critical_z(level)
        return self.mle[index] - reach, self.mle[index] + reach

    def cutoff(self, level: float, index: int = 0) -> float:
        """How far the log-likelihood falls at the ends of a likelihood interval."""
        return float(chdtri(self.family.drop_freedom(index), 1 - level)) / 2

    def likelihood_interval(self, index: int, level: float) -> Span:
        if (index, level) not in self._intervals:
            wanted = math.sqrt(self.cutoff(level, index))
            values, depths = self._profile_grid(index, wanted)
            outer = np.minimum((depths < wanted).sum(axis=1), values.shape[1] - 1)
            # The profile may jump at the peak itself.
            bracket = [0, 1], np.array([outer - 1, outer - np.isinf(depths[:, 1])])
            (start, end), (before, after) = values[bracket], depths[bracket] - wanted
            low, high = find_roots(
                lambda at: self._depth(index, at) - wanted, start, end, 1e-7, (before, after)
            )
            if self.family.is_typed:  # whose profile may never fall as far as the cut-off
                limits = self.family.parameters[index].limits
                is_open = (depths[:, -1] < wanted) | self._is_lost(index, (low, high), wanted)
                low, high = np.where(is_open, limits, (low, high))
            self._intervals[index, level] = float(low), float(high)
        return self._intervals[index, level]

    def _is_lost(self, index: int, ends: Span, depth: float) -> Bools:
        """Far along a ridge the numbers overflow, and the profile only seems to fall there."""
        if self.surface.is_best is None:
            return np.zeros(2, bool)
        points = profile_point(self.surface, index, ends)
        is_jump = ~(np.abs(self.top - self.height(*points) - depth**2) < 0.01)
        return np.asarray(is_jump | ~self.surface.is_best(index, np.column_stack(points)))

    def reach(self, index: int, drop: float) -> Span:
        """Roughly where the profile has fallen by `drop` on each side, for placing grids."""
        if (index, drop) not in self._reaches:
            ends = []
            for values, depths in zip(*self._profile_grid(index, math.sqrt(drop)), strict=True):
                finite = int(depths.searchsorted(math.inf))
                beyond = values[min(finite, len(values) - 1)]
                end = np.interp(math.sqrt(drop), depths[:finite], values[:finite], right=beyond)
                if self.surface.widths:  # A profile that levels off would fill the frame.
                    farthest = 4 * (1 + drop) * self.surface.widths[index]
                    end = np.clip(end, self.mle[index] - farthest, self.mle[index] + farthest)
                ends.append(float(end))
            self._reaches[index, drop] = ends[0], ends[1]
        return self._reaches[index, drop]

    def _depth(self, index: int, values: Floats) -> Floats:
        """The root of the drop from the peak, which is nearly a straight line on each side."""
        return np.sqrt(np.maximum(self.top - self.profile(index, values), 0))

    def _profile_grid(self, index: int, depth: float) -> tuple[Floats, Floats]:
        """Values stepping out from the peak, a row for each side, and their depths.

        A numerical maximum is slow to find far out, so that grid grows only as far as `depth`.
        """
        values, depths = self._profile_grids.get(index) or (self._steps(index), np.zeros((2, 0)))
        factor = math.sqrt(self.copies)
        for stop in (11, 14, values.shape[1]) if self.surface.maximise else (values.shape[1],):
            if (done := depths.shape[1]) and factor * depths[:, -1].min() > depth:
                break
            if done < stop:
                drops = self.top - self.profile(index, values[:, done:stop].ravel()).reshape(2, -1)
                more = np.sqrt(np.maximum(drops, 0)) / factor
                if self.family.is_typed:  # A profile that has passed a local peak has no top.
                    more[np.maximum.accumulate(drops < -0.01, axis=1)] = 0
                depths = np.maximum.accumulate(np.hstack([depths, more]), axis=1)
                self._profile_grids[index] = values, depths
        return values[:, : depths.shape[1]], factor * depths

    def _steps(self, index: int) -> Floats:
        peak, parameter = self.mle[index], self.family.parameters[index]
        if self.surface.widths:
            step = self.surface.widths[index]
        elif self.expected is None:
            step = (peak or 1) / self.n
        else:
            step = math.sqrt(inverse(self.expected)[index, index])
        # Only a small or irregular sample can have tails that reach far.
        distances = _FAR_DISTANCES if len(self.x) < 1000 or self.expected is None else _DISTANCES
        offsets = np.outer([-step, step], distances)
        if parameter.is_scale and peak > 0:
            # Further out, the terms of a typed formula may cancel to rounding error.
            most = 14 if self.family.is_typed else 40
            return np.asarray(peak * np.exp((offsets / peak).clip(-most, most)))
        return np.asarray((peak + offsets).clip(*parameter.limits))


def fit_family(family: Family, x: Floats, offset: float = 0) -> LikelihoodFit | None:
    """None when there are no data, or no maximum."""
    if not len(x):
        return None
    mle = family.mle(x[None])[0]
    return LikelihoodFit(family, x, mle.tolist(), offset=offset) if np.isfinite(mle).all() else None


def require_fit(family: Family, x: Floats) -> LikelihoodFit:
    if (fit := fit_family(family, x)) is None:
        raise InputError(no_mle_text(family, family.why_no_maximum(x)))
    return fit


def no_mle_text(family: Family, cause: str) -> str:
    if family.is_typed:
        return f"This sample has no MLE. {cause}"
    return f"This sample has no {family.label} MLE. {cause}"
