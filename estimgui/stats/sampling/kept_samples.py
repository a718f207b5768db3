"""Samples that are kept, so that a drag of n, their number or a scale need not draw them again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from estimgui.stats.arrays import Floats
from estimgui.stats.progress import report
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.populations import FamilyPopulation, Population

P = TypeVar("P", bound=Population)
_BLOCK_VALUES = 65_536
_MOST_BLOCKS = 40
_MOST_ROWS = 1024


def unit_population(population: P) -> tuple[P, float, float]:
    """The population's draws are a shift plus a factor times those of this one."""
    if not isinstance(population, FamilyPopulation):
        return population, 0.0, 1.0
    theta, shift, factor = population.family.unit_member(population.theta)
    return replace(population, theta=theta), shift, factor


@lru_cache(maxsize=_MOST_BLOCKS)
def _block(population: Population, seed: int, samples: range, n: int, stream: str) -> Floats:
    return population.sample(uniform_samples(seed, samples, n, stream))


def kept_samples(
    population: Population, seed: int, samples: range, n: int, stream: str = "observations"
) -> Iterator[Floats]:
    """Blocks with a row of `n` observations for each of `samples`. Do not change them."""
    # Spare columns serve the next n, but are wasted where every drag of the truth draws again.
    width = 1 << (n - 1).bit_length()
    family = population.family if isinstance(population, FamilyPopulation) else None
    is_typed = family is not None and family.is_typed
    is_too_many = len(samples) * width > _MOST_BLOCKS * _BLOCK_VALUES
    width = n if is_typed or is_too_many or (family and family.discrete) else width
    size = max(1, min(_MOST_ROWS, _BLOCK_VALUES // width // (100 if is_typed else 1)))
    for start in range(0, len(samples), size):
        first = samples.start + start
        yield _block(population, seed, range(first, first + size), width, stream)[
            : len(samples) - start, :n
        ]
        report(min(1, (start + size) / len(samples)))
