"""The posterior for a prior of any shape, on a grid that zooms in on wherever the mass is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution

_NEGLIGIBLE = 18.0  # in log density, below the peak
_CELLS = 1_000


@dataclass(frozen=True, eq=False)
class Tabulated:
    """A density that runs straight between its points, and has area 1."""

    theta: Floats
    density: Floats

    @classmethod
    def scaled(cls, theta: Floats, heights: Floats) -> "Tabulated":
        return cls(theta, heights / np.trapezoid(heights, theta))

    @cached_property
    def _masses(self) -> Floats:
        return np.diff(self.theta) * (self.density[:-1] + self.density[1:]) / 2

    @cached_property
    def mean(self) -> float:
        widths, rises = np.diff(self.theta), np.diff(self.density)
        return float(self._masses @ (self.theta[:-1] + widths / 2) + widths**2 @ rises / 12)

    @cached_property
    def mode(self) -> float | None:
        """None where the top is level or is reached twice."""
        top = np.flatnonzero(self.density >= self.density.max() * (1 - 1e-12))
        return float(self.theta[top].mean()) if top[-1] - top[0] <= 1 else None

    @property
    def peaks(self) -> int:
        """How many separate humps reach a twentieth of the top."""
        heights = np.maximum(self.density / self.density.max(), 0.05).round(9)
        slopes = np.sign(np.diff(heights, prepend=0.05, append=0.05))
        return int(np.count_nonzero(np.diff(slopes[slopes != 0]) < 0))

    def quantiles(self, shares: Floats) -> Floats:
        below = np.cumsum(self._masses)
        cells = np.searchsorted(below, shares)
        left_over = (below[cells] - shares) / self._masses[cells]
        return self.theta[cells + 1] - left_over * (self.theta[cells + 1] - self.theta[cells])

    @property
    def median(self) -> float:
        return float(self.quantiles(np.array([0.5]))[0])

    def central(self, level: float) -> Interval:
        low, high = self.quantiles(np.array([1 - level, 1 + level]) / 2)
        return float(low), float(high)


def grid_posterior(prior: Tabulated, likelihood: ParameterDistribution | None) -> Tabulated:
    theta = prior.theta
    if likelihood is not None and likelihood.mode is not None:
        theta = np.union1d(theta, np.clip(likelihood.mode, theta[0], theta[-1]))
    for _ in range(12):
        with np.errstate(divide="ignore"):
            log_prior = np.log(np.interp(theta, prior.theta, prior.density))
        log_likelihood = likelihood.log_density(theta) if likelihood else np.zeros(len(theta))
        logs = log_prior + log_likelihood
        # Both factors are monotone within a cell, so their higher ends bound it from above.
        ceiling = _higher_end(log_prior) + _higher_end(log_likelihood)
        live = np.flatnonzero(ceiling > logs.max() - _NEGLIGIBLE)
        grid, widths = theta, np.diff(theta)[live]
        pieces = np.ceil(_CELLS * widths / widths.sum())
        if pieces.max(initial=0) <= 2:
            break
        # Cut each live cell into its pieces, and keep the others whole.
        steps = np.ones(len(theta) - 1)
        steps[live] = pieces
        stops = np.concatenate([[0], np.cumsum(steps)])
        theta = np.unique(np.interp(np.arange(stops[-1] + 1), stops, theta))
    return Tabulated.scaled(grid, np.exp(logs - logs.max()))


def _higher_end(values: Floats) -> Floats:
    return np.maximum(values[:-1], values[1:])
