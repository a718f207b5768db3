"""Rival intervals for one target, worked out on the same simulated samples."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from estimgui.stats.arrays import Floats
from estimgui.stats.inference.critical_values import critical_t, critical_z
from estimgui.stats.inference.proportion_intervals import PROPORTION_INTERVALS, Bounds, coverage_at
from estimgui.stats.inference.textbook_intervals import around, chi2_bounds
from estimgui.stats.sampling.kept_samples import kept_samples, unit_population
from estimgui.stats.sampling.populations import Population


class SampleMoments(NamedTuple):
    """A value for each sample, and what they share."""

    means: Floats
    variances: Floats
    kurtoses: Floats
    n: int
    true_sd: float


@lru_cache(maxsize=2)
def _unit_moments(population: Population, seed: int, samples: int, n: int) -> Floats:
    found, ones = [], np.ones(n)
    for rows in kept_samples(population, seed, range(samples), n):
        means = rows @ ones / n
        squares = rows - means[:, None]
        squares *= squares
        second = squares @ ones / n
        # Rounding in the mean would give equal values a tiny variance.
        doubtful = np.flatnonzero(second < 1e-20 * means**2)
        second[doubtful] *= np.ptp(rows[doubtful], axis=1) > 0
        squares *= 1 / np.where(second > 0, second, 1)[:, None]
        found.append((means, second * n / (n - 1), np.vecdot(squares, squares) / n))
    return np.concatenate(found, axis=1)


def sample_moments(population: Population, seed: int, samples: int, n: int) -> SampleMoments:
    unit, shift, factor = unit_population(population)
    means, variances, kurtoses = _unit_moments(unit, seed, samples, n)
    sd = math.sqrt(population.variance or math.nan)
    return SampleMoments(shift + factor * means, factor**2 * variances, kurtoses, n, sd)


@dataclass(frozen=True)
class RivalInterval:
    label: str
    """As it stands inside a sentence."""
    bounds: Callable[[SampleMoments, float], Bounds]
    normal_coverage: Callable[[int, float], float] | None = None
    """From n and the level to the exact coverage on a normal population."""
    from_count: Callable[[Floats, int, float], Bounds] | None = None

    def every_count(self, n: int, level: float) -> Bounds:
        assert self.from_count
        return self.from_count(np.arange(n + 1.0), n, level)

    def binomial_coverage(self, n: int, level: float, chance: float) -> float:
        return float(coverage_at(np.array([chance]), self.every_count(n, level))[0])


def _for_proportion(label: str, bounds: Callable[[Floats, int, float], Bounds]) -> RivalInterval:
    def of_samples(moments: SampleMoments, level: float) -> Bounds:
        counts, places = np.unique((moments.means * moments.n).round(), return_inverse=True)
        low, high = bounds(counts, moments.n, level)
        return low[places], high[places]

    return RivalInterval(label, of_samples, from_count=bounds)


def _kurtosis_bounds(moments: SampleMoments, level: float) -> Bounds:
    """A normal interval for log s², whose variance is estimated from the sample's kurtosis."""
    n = moments.n
    reach = critical_z(level) * np.sqrt(np.maximum(moments.kurtoses - (n - 3) / (n - 1), 0) / n)
    return moments.variances * np.exp(-reach), moments.variances * np.exp(reach)


METHODS: dict[str, dict[str, RivalInterval]] = {
    "mean": {
        "z": RivalInterval(
            "z",
            lambda m, level: around(m.means, critical_z(level) * np.sqrt(m.variances / m.n)),
            lambda n, level: float(2 * stdtr(n - 1, critical_z(level)) - 1),
        ),
        "t": RivalInterval(
            "t",
            lambda m, level: around(
                m.means, critical_t(level, m.n - 1) * np.sqrt(m.variances / m.n)
            ),
            lambda n, level: level,
        ),
        "known_sd": RivalInterval(
            "known-σ",
            lambda m, level: around(m.means, critical_z(level) * m.true_sd / math.sqrt(m.n)),
            lambda n, level: level,
        ),
    },
    "variance": {
        "chi2": RivalInterval(
            "χ²", lambda m, level: chi2_bounds(m.variances, m.n, level), lambda n, level: level
        ),
        "large_sample": RivalInterval("large-sample", _kurtosis_bounds),
    },
    "proportion": {key: _for_proportion(*each) for key, each in PROPORTION_INTERVALS.items()},
}
