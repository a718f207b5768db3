"""The distribution of a standardised mean or maximum, and its distance from the normal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammainc, ndtr, ndtri

from estimgui.stats.arrays import Floats
from estimgui.stats.families import Theta
from estimgui.stats.sampling.kept_samples import kept_samples
from estimgui.stats.sampling.populations import FamilyPopulation, Population
from estimgui.stats.sampling.sample_median import normal_nodes

MOST_LATTICE_POINTS = 2**19
_Z = np.linspace(-5, 5, 501)
_SCORES, _WEIGHTS = normal_nodes(301)
_FREQUENCIES = np.arange(0.125, 150, 0.25)
_NORMAL_IQR = 2 * float(ndtri(0.75))


def step_distance(z: Floats, cumulative: Floats) -> float:
    """The largest gap between a distribution function that jumps at `z` and the normal's."""
    normal = ndtr(z)
    return float(max((cumulative - normal).max(), (normal - np.r_[0, cumulative[:-1]]).max()))


def sample_distance(ordered: Floats) -> float:
    return step_distance(ordered, np.arange(1, len(ordered) + 1) / len(ordered))


def _gamma_distance(shape: float) -> float:
    root = math.sqrt(shape)
    z = np.append(_Z, -root)
    return float(np.abs(gammainc(shape, np.maximum(shape + z * root, 0)) - ndtr(z)).max())


@cache
def _inversion_kernel() -> Floats:
    return np.asarray(np.sin(np.outer(_Z[_Z > 0], _FREQUENCIES)) / _FREQUENCIES * 0.25 / math.pi)


def _symmetric_distance(characteristic: Callable[[Floats], Floats], n: int) -> float:
    """Gil-Pelaez's inversion, of the difference between two characteristic functions."""
    gap = characteristic(_FREQUENCIES / math.sqrt(n)) ** n - np.exp(-(_FREQUENCIES**2) / 2)
    return float(np.abs(_inversion_kernel() @ gap).max())


def _cauchy_distance(n: int) -> float:
    scale = _NORMAL_IQR / 2 * math.sqrt(n)
    return float(np.abs(0.5 + np.arctan(_Z / scale) / math.pi - ndtr(_Z)).max())


_MEAN_DISTANCES: dict[str, Callable[[Theta, int], float]] = {
    "normal": lambda theta, n: 0.0,
    "exponential": lambda theta, n: _gamma_distance(n),
    "gamma": lambda theta, n: _gamma_distance(n * theta[0]),
    "uniform": lambda theta, n: _symmetric_distance(lambda t: np.sinc(3**0.5 * t / math.pi), n),
    "laplace": lambda theta, n: _symmetric_distance(lambda t: 1 / (1 + t * t / 2), n),
    "cauchy": lambda theta, n: _cauchy_distance(n),
}


class Standardised(NamedTuple):
    """What is subtracted from a statistic and what it is divided by, and its exact shape then."""

    centre: float
    spread: float
    skewness: float | None
    distance: float | None


def _moments(values: Floats, weights: Floats) -> tuple[float, float, float]:
    mean = float(weights @ values)
    sd = math.sqrt(weights @ (values - mean) ** 2)
    skewness = float(weights @ ((values - mean) / sd) ** 3) if sd else 0.0
    return mean, sd, skewness if abs(skewness) > 1e-7 else 0.0


def _is_within_grid(values: Floats, order: int) -> bool:
    """False if a moment goes on past the ends of `_SCORES`, as in a wide lognormal."""
    parts = _WEIGHTS * np.abs(values - _WEIGHTS @ values) ** order
    return bool(parts[np.abs(_SCORES) > 7].sum() <= 0.01 * parts.sum())


@dataclass(frozen=True, eq=False)
class LimitTheory:
    """Without a variance, the median and the quartiles take the place of the mean and the SD."""

    population: Population

    @cached_property
    def atoms(self) -> tuple[Floats, Floats] | None:
        """The values and their probabilities, unless the population is continuous."""
        if not isinstance(population := self.population, FamilyPopulation):
            values, counts = np.unique(population.ordered, return_counts=True)
            return values, counts / counts.sum()
        if not population.family.discrete or population.kurtosis is None:
            return None
        low, high = population.sample(np.array([1e-14, 1 - 1e-14]))
        if not high - low < MOST_LATTICE_POINTS:
            return None
        values = np.arange(low, high + 1)
        chances = np.exp(population.family.log_density(values, population.theta))
        return values, chances / chances.sum()

    @cached_property
    def skewness(self) -> float | None:
        # Tails that leave the fourth moment infinite are too heavy for this grid to give the third.
        if self.population.kurtosis in (None, math.inf):
            return None
        if self.atoms:
            return _moments(*self.atoms)[2]
        values = self.population.sample(ndtr(_SCORES))
        mean, sd, skewness = _moments(values, _WEIGHTS)
        # The grid is too coarse at a gap between two humps, and then it misses the mean too.
        has_gap = abs(mean - (self.population.mean or 0)) > 1e-4 * sd
        return skewness if _is_within_grid(values, 3) and not has_gap else None

    @cached_property
    def _lattice(self) -> Floats | None:
        """The probabilities of equally spaced values, if the population has only such values."""
        if self.atoms is None:
            return None
        values, chances = self.atoms
        for decimals in range(5):
            steps = (values - values[0]) * 10**decimals
            if 0.5 < steps[-1] < 1e9 and np.abs(steps - steps.round()).max() < 1e-7:
                whole = steps.round().astype(np.int64)
                whole //= np.gcd.reduce(whole)
                if whole[-1] < MOST_LATTICE_POINTS:
                    return np.bincount(whole, chances).astype(float)
        return None

    def _lattice_distance(self, chances: Floats, n: int) -> float | None:
        mean, sd, _ = _moments(np.arange(len(chances), dtype=float), chances)
        reach = 8 * sd * math.sqrt(n) + 6 * len(chances)
        first, last = max(0, int(n * mean - reach)), min(n * (len(chances) - 1), n * mean + reach)
        size = 1 << int(last - first + 1).bit_length()
        if size > MOST_LATTICE_POINTS:
            return None
        # The convolution is circular, so the totals lie at their remainders.
        totals = first + np.arange(size)
        wrapped = np.fft.irfft(np.fft.rfft(chances, size) ** n, size)[totals % size]
        return step_distance((totals - n * mean) / (sd * math.sqrt(n)), wrapped.cumsum())

    def mean(self, n: int) -> Standardised:
        population, root, distance = self.population, math.sqrt(n), None
        if self._lattice is not None:
            distance = self._lattice_distance(self._lattice, n)
        elif isinstance(population, FamilyPopulation) and population.family.key in _MEAN_DISTANCES:
            distance = _MEAN_DISTANCES[population.family.key](population.theta, n)
        if population.mean is None or population.variance is None:
            low, middle, high = population.sample(np.array([0.25, 0.5, 0.75])).tolist()
            return Standardised(middle, (high - low) / _NORMAL_IQR / root, None, distance)
        skewness = None if self.skewness is None else self.skewness / root
        return Standardised(population.mean, population.variance**0.5 / root, skewness, distance)

    def maximum(self, n: int) -> Standardised:
        if self.atoms:
            values, cumulative = self.atoms[0], np.minimum(self.atoms[1].cumsum(), 1) ** n
            if (chances := np.diff(cumulative, prepend=0)).max() > 1 - 1e-9:
                return Standardised(float(values[chances.argmax()]), 0.0, None, None)
            mean, sd, skewness = _moments(values, chances)
            return Standardised(mean, sd, skewness, step_distance((values - mean) / sd, cumulative))
        shares = ndtr(_SCORES)
        values = self.population.sample(np.minimum(shares ** (1 / n), 1 - 1e-16))
        if self.population.variance is None:
            low, centre, high = np.interp([0.25, 0.5, 0.75], shares, values).tolist()
            spread, third = (high - low) / _NORMAL_IQR, None
        else:
            centre, spread, skewness = _moments(values, _WEIGHTS)
            if not _is_within_grid(values, 2):
                return Standardised(centre, spread, None, None)
            third = None if self.skewness is None else skewness
        distance = float(np.abs(shares - ndtr((values - centre) / spread)).max()) if spread else 0
        return Standardised(centre, spread, third, distance if distance > 1e-9 else 0.0)


def running_statistics(
    population: Population, statistic: str, seed: int, samples: int, sizes: Sequence[int]
) -> Floats:
    """The mean or maximum of each sample's first n values: a row for each n in `sizes`."""
    found, counts = [], np.array(sizes)
    for rows in kept_samples(population, seed, range(samples), max(sizes)):
        if statistic == "mean":
            centre = population.median
            found.append(centre + (rows - centre).cumsum(1)[:, counts - 1] / counts)
        else:
            found.append(np.maximum.accumulate(rows, axis=1)[:, counts - 1])
    return np.concatenate(found).T
