"""What samples are drawn from: a member of a family, or the values in a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families import ExactMoments, Family
from estimgui.stats.families.location_scale import row_medians
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.sample_median import discrete_median


@dataclass(frozen=True)
class FamilyPopulation:
    family: Family
    theta: tuple[float, ...]

    @property
    def mean(self) -> float | None:
        return self.family.mean(self.theta)

    @property
    def variance(self) -> float | None:
        return self.family.variance(self.theta)

    @property
    def kurtosis(self) -> float | None:
        return self.family.kurtosis(self.theta)

    @property
    def median(self) -> float:
        return self.family.median(self.theta)

    def sample(self, uniforms: Floats) -> Floats:
        return self.family.sample(uniforms, self.theta)

    def mean_moments(self, n: int) -> ExactMoments:
        return self.family.mean_moments(n, self.theta)

    def median_moments(self, n: int) -> ExactMoments:
        return self.family.median_moments(n, self.theta)


def draw_with_replacement(values: Floats, uniforms: Floats) -> Floats:
    """Treat a table's column as the population: each uniform number picks one row."""
    return values.take((uniforms * len(values)).astype(np.intp), mode="clip")


class FinitePopulation:
    """Each value is equally likely, and is put back after every draw. They must vary."""

    def __init__(self, values: Floats) -> None:
        self.ordered = np.sort(values)
        self.mean, self.variance = float(values.mean()), float(values.var())
        self.kurtosis = float(np.mean(((values - self.mean) ** 2 / self.variance) ** 2))
        self.median = float(row_medians(self.ordered))

    def sample(self, uniforms: Floats) -> Floats:
        return draw_with_replacement(self.ordered, uniforms)

    def mean_moments(self, n: int) -> ExactMoments:
        return ExactMoments(self.mean, self.variance / n)

    def median_moments(self, n: int) -> ExactMoments:
        return ExactMoments(*discrete_median(*self._tally, n))

    @cached_property
    def _tally(self) -> tuple[Floats, Floats]:
        values, counts = np.unique(self.ordered, return_counts=True)
        return values, counts.astype(float)


Population = FamilyPopulation | FinitePopulation


def draw(population: Population, seed: int, samples: range, n: int) -> Floats:
    """One row of `n` observations for each index in `samples`."""
    return population.sample(uniform_samples(seed, samples, n, "observations"))
