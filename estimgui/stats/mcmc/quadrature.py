"""The exact posterior of one or two parameters, summed over an adaptive grid of cells.

Each axis is even in no scale: θ = transform(centre + width·sinh(t)), and the cells in t are made
small where the posterior is. The far tails keep some cells, which show whether an integral exists.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Span
from estimgui.stats.transforms import Transform
from estimgui.text.messages import InputError

LogDensity = Callable[[Sequence[Floats]], Floats]
_CELLS = {1: (400, 400, 400, 400, 4000), 2: (60, 60, 60, 90, 120, 300)}
_FAR = 0.85
"""The tails begin at this share of an axis's reach in t."""


@dataclass(frozen=True, eq=False)
class GridAxis:
    transform: Transform
    centre: float
    width: float
    edges: Floats
    largest: float
    """The size of θ beyond which the likelihood cannot be computed."""

    @classmethod
    def around(
        cls, transform: Transform, value: float, width: float, largest: float, cells: int
    ) -> "GridAxis":
        centre = transform.unconstrained(value)
        centre = centre if math.isfinite(centre) else math.copysign(3, centre)
        # Beside a limit other than 0, floats run out much sooner.
        logs = 80 if {transform.low, transform.high} == {0, math.inf} else 30
        reach = 22.0 if transform.is_identity else math.asinh(logs / width)
        return cls(transform, centre, width, np.linspace(-reach, reach, cells + 1), largest)

    def unconstrained(self, t: Floats) -> Floats:
        return self.centre + self.width * np.sinh(t)

    def theta(self, t: Floats) -> Floats:
        return self.transform.constrained(self.unconstrained(t))

    @cached_property
    def middles(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @cached_property
    def values(self) -> Floats:
        return self.theta(self.middles)

    @cached_property
    def ends(self) -> Floats:
        return self.theta(self.edges)

    @cached_property
    def lengths(self) -> Floats:
        """Of the cells in θ, by the midpoint rule."""
        jacobians = np.exp(self.transform.log_jacobian(self.unconstrained(self.middles)))
        return np.asarray(jacobians * np.cosh(self.middles) * np.diff(self.edges) * self.width)

    @cached_property
    def is_far(self) -> Bools:
        is_near_largest = np.abs(self.values) > self.largest / 1000
        return (np.abs(self.middles) > _FAR * self.edges.item(-1)) | is_near_largest

    @cached_property
    def is_far_tail(self) -> Bools:
        """Far out towards an infinite end."""
        limits = np.where(self.middles < 0, self.transform.low, self.transform.high)
        return self.is_far & np.isinf(limits)

    def fine_around(self, landmarks: Sequence[float]) -> "GridAxis":
        """With ever smaller cells towards each value of θ, so that no narrow peak there is lost."""
        if not landmarks:
            return self
        places = (
            np.array([*map(self.transform.unconstrained, landmarks)]) - self.centre
        ) / self.width
        closing = np.geomspace(0.1, 1e-7, max(40, len(self.edges) // 20))
        added = np.add.outer(np.arcsinh(places), np.r_[-closing, 0, closing])
        return replace(self, edges=np.union1d(self.edges, added[np.abs(added) < self.edges[-1]]))

    def fine_at_jumps(self, masses: Floats) -> "GridAxis | None":
        """With small cells where the posterior drops to 0, if it does, as at a support's end."""
        is_jump = np.diff(masses > 0) & (masses[:-1] + masses[1:] > 1e-6)
        added = np.linspace(self.edges[:-2][is_jump], self.edges[2:][is_jump], 200)
        return replace(self, edges=np.union1d(self.edges, added)) if added.size else None

    def refined(self, masses: Floats, cells: int) -> "GridAxis":
        sizes = np.diff(self.edges)
        wanted = (masses / sizes) ** 0.3
        # A peak may lie in the cell beside the one that caught it.
        wanted = np.convolve(wanted, [0.25, 0.5, 0.25], "same") * sizes
        shares = np.r_[0, np.cumsum(0.8 * wanted / wanted.sum() + 0.2 * sizes / sizes.sum())]
        edges = np.interp(np.linspace(0, 1, cells + 1), shares, self.edges)
        # A likelihood that jumps does so at its maximum, which is the centre.
        edges[1 + np.abs(edges[1:-1]).argmin()] = 0
        return replace(self, edges=edges)


@dataclass(frozen=True, eq=False)
class Marginal:
    axis: GridAxis
    masses: Floats
    far_masses: Floats
    """Their parts in a far tail of either parameter, since either axis may cut a tail short."""

    @cached_property
    def _below(self) -> Floats:
        return np.append(0.0, np.cumsum(self.masses))

    def cdf(self, theta: Floats | float) -> Floats:
        return np.asarray(np.interp(theta, self.axis.ends, self._below))

    def quantile(self, share: float) -> float:
        return float(np.interp(share, self._below, self.axis.ends))

    def _average(self, values: Floats) -> float | None:
        is_finite = np.abs(values) @ self.far_masses <= 1e-4 * np.abs(values) @ self.masses
        return float(values @ self.masses) if is_finite else None

    @cached_property
    def mean(self) -> float | None:
        """None where the tails are so heavy that the sum does not settle."""
        median = self.quantile(0.5)
        offset = self._average(self.axis.values - median)
        if offset is None:
            return None
        # The sum leaves a trace where symmetry gives exactly 0.
        return median + offset if abs(median + offset) > 1e-6 * np.ptp(self.span) else 0.0

    @cached_property
    def sd(self) -> float | None:
        variance = None if self.mean is None else self._average((self.axis.values - self.mean) ** 2)
        return None if variance is None else math.sqrt(variance)

    @cached_property
    def span(self) -> Span:
        """What a chart shows: nearly all of the posterior, and a margin."""
        low, first, third, high = map(self.quantile, (0.002, 0.1, 0.9, 0.998))
        low, high = max(low, 3 * first - 2 * third), min(high, 3 * third - 2 * first)
        margin, limits = 0.15 * (high - low), self.axis.transform
        return max(low - margin, limits.low), min(high + margin, limits.high)

    @cached_property
    def densities(self) -> Floats:
        return self.masses / self.axis.lengths

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        x = np.linspace(*self.span, 161)
        return x, np.interp(x, self.axis.values, self.densities)


@dataclass(frozen=True, eq=False)
class ExactPosterior:
    axes: Sequence[GridAxis]
    log_masses: Floats
    """With an array axis for each parameter; the masses sum to 1."""

    @cached_property
    def masses(self) -> Floats:
        return np.exp(self.log_masses)

    @cached_property
    def marginals(self) -> list[Marginal]:
        table = self.masses.reshape(len(self.masses), -1)
        tails = [*(axis.is_far_tail for axis in self.axes), np.array([False])]
        found = []
        for i, axis in enumerate(self.axes):
            rows = table.T if i else table
            masses = rows.sum(axis=1)
            found.append(Marginal(axis, masses, np.where(tails[i], masses, rows @ tails[1 - i])))
        return found

    @cached_property
    def _peak(self) -> tuple[int, ...]:
        """The cell with the highest density on the unconstrained scale, where there is no pole."""
        sizes = np.ix_(*(np.diff(axis.unconstrained(axis.edges)) for axis in self.axes))
        with np.errstate(all="ignore"):
            heights = np.nan_to_num(self.masses / math.prod(sizes), posinf=0)
        return tuple(map(int, np.unravel_index(heights.argmax(), heights.shape)))

    @cached_property
    def peak(self) -> tuple[float, ...]:
        return tuple(axis.values.item(i) for axis, i in zip(self.axes, self._peak, strict=True))

    @cached_property
    def widths(self) -> Floats:
        """Of the peak along each axis, with the other held; for a normal, the conditional SD."""
        found = []
        for index, (axis, cell) in enumerate(zip(self.axes, self._peak, strict=True)):
            line = np.moveaxis(self.masses, index, -1)[self._peak[:index] + self._peak[index + 1 :]]
            found.append(line.sum() / line[cell] * axis.lengths[cell])
        return np.asarray(np.array(found) / math.sqrt(2 * math.pi))

    @cached_property
    def correlation(self) -> float | None:
        scores = [
            (m.axis.values - m.mean) / m.sd for m in self.marginals if m.sd and m.mean is not None
        ]
        return float(scores[0] @ self.masses @ scores[1]) if len(scores) == 2 else None

    @cached_property
    def conditionals(self) -> list[list[list[float]]]:
        """`[parameter][the other's cell]` is a distribution function over the parameter's cells."""
        table = self.log_masses.reshape(len(self.masses), -1)
        found = []
        for rows in table.T, table:
            rows = np.maximum(rows, -1e300)
            sums = np.exp(rows - rows.max(axis=1, keepdims=True)).cumsum(axis=1)
            found.append((sums / sums[:, -1:]).tolist())
        return found


def _summed(log_density: LogDensity, axes: Sequence[GridAxis]) -> ExactPosterior:
    logs = log_density(np.ix_(*(axis.values for axis in axes)))
    logs = logs + sum(np.ix_(*(np.log(axis.lengths) for axis in axes)))
    if not np.isfinite(logs.max()):
        raise InputError(
            "No values of the parameters were found at which both the prior and the likelihood "
            "are above 0; use a wider prior."
        )
    logs -= logs.max()
    return ExactPosterior(axes, logs - math.log(np.exp(logs).sum()))


def exact_posterior(
    log_density: LogDensity,
    transforms: Sequence[Transform],
    centre: Sequence[float],
    widths: Sequence[float],
    largest: Sequence[float],
    landmarks: Sequence[Sequence[float]],
) -> ExactPosterior:
    """`centre` and the unconstrained `widths` are first guesses, which may be far out."""

    def summed(axes: Sequence[GridAxis]) -> ExactPosterior:
        return _summed(log_density, [*map(GridAxis.fine_around, axes, landmarks)])

    first, *later = _CELLS[len(transforms)]
    guesses = zip(transforms, centre, widths, largest, strict=True)
    found = summed([GridAxis.around(*each, first) for each in guesses])
    for cells in later:
        found = summed([m.axis.refined(m.masses, cells) for m in found.marginals])
    if len(transforms) == 1 and (finer := found.axes[0].fine_at_jumps(found.masses)):
        found = _summed(log_density, [finer])
    if any(each.masses @ each.axis.is_far > 1e-3 for each in found.marginals):
        raise InputError(
            "The posterior either has no finite integral, or has too much probability at an end "
            "of a parameter's range to be computed; add data, or use a prior that falls towards "
            "the ends of each range."
        )
    is_coarse = any(found.masses.max(axis=i).sum() > 0.5 for i in range(len(transforms)))
    if is_coarse or any(np.ptp(m.span) <= 1e-13 * abs(m.span[0]) for m in found.marginals):
        raise InputError(
            "The posterior is too narrow to be computed exactly; subtract a constant from the "
            "data, or choose another family or a wider prior."
        )
    return found
