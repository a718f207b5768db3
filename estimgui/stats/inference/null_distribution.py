"""The Wald, score and likelihood ratio statistics of samples for which the null value is true."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families.base import log_gap
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.inference.likelihood_tests import null_tests
from estimgui.stats.progress import report
from estimgui.stats.sampling.kept_samples import kept_samples, unit_population
from estimgui.stats.sampling.populations import FamilyPopulation, draw


def _counts(population: FamilyPopulation, index: int, mle: Floats) -> list[Floats]:
    """The family's one parameter is its mean, and few totals occur."""
    family, null = population.family, population.theta[0]
    means, places = np.unique(mle[:, 0], return_inverse=True)
    squares = (means - null) ** 2
    variances = np.array([family.variance([mean]) or math.nan for mean in means.tolist()])
    drops = family.log_density(means, [means]) - family.log_density(means, [null])
    found = squares / variances, squares / (population.variance or math.nan), 2 * drops.clip(0)
    return [each[places] for each in found]


def _exponential(population: FamilyPopulation, index: int, mle: Floats) -> list[Floats]:
    ratios = population.theta[0] / mle[:, 0]
    return [(ratios - 1) ** 2, (ratios - 1) ** 2, 2 * log_gap(ratios)]


def _normal(population: FamilyPopulation, index: int, mle: Floats) -> list[Floats]:
    if index == 0:
        squares = ((mle[:, 0] - population.theta[0]) / mle[:, 1]) ** 2
        return [squares, squares / (1 + squares), np.log1p(squares)]
    ratios = mle[:, 1] / population.theta[1]
    return [2 * (1 - 1 / ratios) ** 2, (ratios**2 - 1) ** 2 / 2, log_gap(ratios**2)]


_PER_OBSERVATION: dict[str, Callable[[FamilyPopulation, int, Floats], list[Floats]]] = {
    "bernoulli": _counts,
    "poisson": _counts,
    "exponential": _exponential,
    "normal": _normal,
}
"""Where the statistics are n times a formula in the MLE."""


@lru_cache(maxsize=64)
def fitted_statistics(
    population: FamilyPopulation, index: int, n: int, seed: int, samples: range
) -> Floats:
    """For any family, with one fit for each sample."""
    found, null = np.full((3, len(samples)), np.nan), np.array([population.theta[index]])
    for place, x in enumerate(draw(population, seed, samples, n)):
        if fit := fit_family(population.family, x):
            found[:, place] = null_tests(fit, index, null).statistics[:, 0]
    return found


@lru_cache(maxsize=2)
def _statistics(
    population: FamilyPopulation, index: int, n: int, samples: int, seed: int
) -> Floats:
    # Sample 0 is left out, as it has the random numbers of the simulated data.
    family, wanted = population.family, range(1, samples + 1)
    if formula := _PER_OBSERVATION.get(family.key):
        mle = [family.mle(rows) for rows in kept_samples(population, seed, wanted, n)]
        return n * np.array(formula(population, index, np.concatenate(mle)))
    blocks, size = [], max(1, min(5 if family.is_typed else 100, 50_000 // n))
    for first in wanted[::size]:
        blocks.append(fitted_statistics(population, index, n, seed, range(first, first + size)))
        report(first / samples)
    return np.hstack(blocks)[:, :samples]


def null_statistics(
    population: FamilyPopulation, index: int, n: int, samples: int, seed: int
) -> Floats:
    """A row for each of `TESTS`. None of them changes when the data are shifted or rescaled."""
    return _statistics(unit_population(population)[0], index, n, samples, seed)
