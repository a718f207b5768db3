"""Squared error split into bias² and variance, for linear fits on a fixed design."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.monte_carlo import variance_error
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import normal_samples
from estimgui.stats.smoothing.smoothers import Smoothers

# Below this share of the truth's size, a bias is rounding error.
_ROUNDING = 1e-13


@lru_cache(maxsize=8)
def _standard_noise(seed: int, indices: range, n: int) -> Floats:
    """Kept, because most sliders leave it as it is and drawing it is most of their cost."""
    return normal_samples(seed, indices, n, "noise")


@dataclass(frozen=True)
class Experiment:
    """Measure `signal` at the same `x` again and again, with normal noise of SD `noise`."""

    x: Floats
    signal: Floats
    noise: float
    seed: int

    def samples(self, indices: range) -> Floats:
        return self.signal + self.noise * _standard_noise(self.seed, indices, len(self.x))


@dataclass(frozen=True)
class Decomposition:
    """Exact values by level and point."""

    mean_fit: Floats
    bias2: Floats
    variance: Floats


@dataclass(frozen=True)
class SimulatedDecomposition:
    """Unbiased estimates by level, averaged over the points, and their Monte Carlo errors."""

    error: Floats
    error_se: Floats
    variance: Floats
    variance_se: Floats

    @property
    def bias2(self) -> Floats:
        """Squaring the simulated bias would overstate it. This can fall below zero instead."""
        return self.error - self.variance


def decompose(fits: Smoothers, experiment: Experiment, at: Floats, truth: Floats) -> Decomposition:
    mean_fit, spread = fits.moments(experiment.signal, at)
    bias = mean_fit - truth
    bias[np.abs(bias) < _ROUNDING * np.abs(truth).max()] = 0
    return Decomposition(mean_fit, bias**2, experiment.noise**2 * spread)


def simulate(
    fits: Smoothers, experiment: Experiment, at: Floats, truth: Floats, repeats: int
) -> SimulatedDecomposition:
    """Fit `repeats` samples, at least two, and score each against the truth."""
    # Measured from the exact mean fit, the sums lose no digits and need only one pass.
    centre = fits.fit(experiment.signal[None])(at)
    bias = centre[:, 0] - truth
    distances, errors = np.empty((2, len(bias), repeats))
    drift = np.zeros_like(bias)
    for rows in batches(repeats, len(experiment.x) + len(at)):
        offsets = fits.fit(experiment.samples(rows))(at)
        offsets -= centre
        part = np.s_[:, rows.start : rows.stop]
        distances[part] = np.vecdot(offsets, offsets)
        errors[part] = distances[part] + 2 * (offsets @ bias[..., None])[..., 0]
        drift += np.full(len(rows), 1 / repeats) @ offsets
    errors += np.vecdot(bias, bias)[:, None]
    spreads = (distances - np.vecdot(drift, drift)[:, None]) * (repeats / (repeats - 1))
    both = np.stack([errors, spreads]) / len(at)
    (error, variance), observed = both.mean(axis=2), both.std(axis=2, ddof=1) / repeats**0.5
    return SimulatedDecomposition(
        error,
        variance_error(observed[0], variance, repeats),
        variance,
        variance_error(observed[1], variance, repeats),
    )


def leftover_noise(freedom: Floats, spread: Floats) -> Floats:
    """The share of the noise variance that stays in the residuals, from the spread at the design.

    The expected training error is this times σ², plus the mean bias² at the design.
    """
    share = 1 - 2 * freedom / spread.shape[1] + spread.mean(axis=1)
    return np.where(share < _ROUNDING, 0.0, share)
