import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.model.common.families import family_choice
from estimgui.model.common.population import SamplingSource
from estimgui.model.common.simulation import sample_size_setting, samples_setting
from estimgui.model.fields import Choice, Numbers, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import finite_population, population_of
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.central_limit import (
    LimitTheory,
    Standardised,
    running_statistics,
    sample_distance,
)
from estimgui.stats.sampling.kept_samples import unit_population
from estimgui.stats.sampling.populations import Population
from estimgui.text.messages import InputError, Notice

DRAWN_VALUES = np.arange(21.0)
TALLEST = 100
SIZES = (1, 2, 3, 5, 8, 13, 20, 35, 60, 100, 200, 500)
MOST_KEPT_VALUES = 2**20
NO_VARIANCE = Notice(
    "no_variance",
    "No finite variance was found for this population, so the median and the quartiles take the "
    "place of the mean and the standard deviation.",
)
_TWO_PEAKS = (30, 75, 95, 70, 35, 12, 4, 2, 1, 1, 1, 1, 2, 3, 6, 14, 30, 48, 40, 20, 6)
_SOURCES = {
    "simulated": "A family",
    "drawn": "Drawn by hand",
    "typed": "Typed",
    "example": "Example",
    "table": "My data",
}


class LimitSettings(SamplingSource):
    source = Choice("simulated", "Population", "Where the samples come from.", _SOURCES)
    family = family_choice("exponential", when=is_simulated)
    heights = Numbers(
        _TWO_PEAKS,
        "Drawn population",
        "How many members of the population have each value from 0 to 20.",
        Scale((0, TALLEST)),
        (len(DRAWN_VALUES), len(DRAWN_VALUES)),
        control=False,
        when=lambda s: s.source == "drawn",
    )
    n = sample_size_setting(5, Scale((1, SIZES[-1]), (1, 10_000), log=True))
    statistic = Choice(
        "mean",
        "Statistic",
        "The number that is computed from each sample.",
        {"mean": "The mean", "maximum": "The maximum"},
        more=lambda s: s.family == "custom",
    )
    samples = samples_setting(2000, Scale((100, 20_000), (100, 100_000), log=True), more=True)

    def uses_data(self) -> bool:
        return self.source != "drawn"


@dataclass(frozen=True)
class LimitResult(Result):
    theory: LimitTheory
    exact: Standardised
    ordered: Floats
    """The standardised statistic of each sample."""
    distance: float
    error: float
    distances: Floats
    """At each of `SIZES`."""
    distances_are_exact: bool


_theory = lru_cache(maxsize=2)(LimitTheory)
_statistics = lru_cache(maxsize=4)(running_statistics)


@lru_cache(maxsize=256)
def _exact(population: Population, statistic: str, n: int) -> Standardised:
    return _theory(population).mean(n) if statistic == "mean" else _theory(population).maximum(n)


@lru_cache(maxsize=2)
def _distances(
    population: Population, statistic: str, seed: int, samples: int
) -> tuple[Floats, bool]:
    exact = [_exact(population, statistic, n) for n in SIZES]
    if all(each.distance is not None or not each.spread for each in exact):
        return np.array([each.distance for each in exact], float), True
    rows = np.sort(running_statistics(population, statistic, seed, samples, SIZES))
    distances = [
        sample_distance((values - each.centre) / each.spread) if each.spread else math.nan
        for values, each in zip(rows, exact, strict=True)
    ]
    return np.array(distances), False


def compute(settings: LimitSettings, sample: Sample) -> LimitResult:
    notices: list[Notice] = []
    if settings.source == "drawn":
        counts = np.round(settings.heights).astype(int)
        population: Population = finite_population(DRAWN_VALUES.repeat(counts))
    else:
        population, notices = population_of(settings, sample)
    n, samples, statistic = settings.n, settings.samples, settings.statistic
    exact = _exact(population, statistic, n)
    if not exact.spread > 0:
        raise InputError(
            f"At n = {n:,} the {statistic} is almost always the same number, so it cannot be "
            "standardised; choose a smaller n."
        )
    # Nearby sizes are simulated together, so that dragging n is quick.
    top = 1 << n.bit_length()
    sizes = range(top // 2, top) if top * samples <= MOST_KEPT_VALUES else range(n, n + 1)
    # Standardising undoes any shift and scale.
    unit = unit_population(population)[0]
    values = _statistics(unit, statistic, settings.seed, samples, sizes)[sizes.index(n)]
    centre, spread, *_ = _exact(unit, statistic, n)
    ordered = np.sort((values - centre) / spread)
    # The SD of an empirical distribution function is at most this, at any one point.
    distance, error = sample_distance(ordered), 0.5 / math.sqrt(samples)
    beyond = float(np.mean(np.abs(ordered) > 1.959963984540054))
    quantities: dict[str, object] = {
        "n": n,
        "distance": distance,
        "distance_mc_error": error,
        "tail_share": beyond,
    }
    if exact.distance is not None:
        quantities["exact_distance"] = exact.distance
    if exact.skewness is not None:
        quantities["exact_skewness"] = exact.skewness
    if population.variance is None:
        notices.append(NO_VARIANCE)
    curve = _distances(unit, statistic, settings.seed, samples)
    parts = _theory(population), exact, ordered, distance, error, *curve
    return LimitResult(*parts, quantities=quantities, notices=notices)


PRESETS = [
    Preset("skewed", "A skewed population, n = 5"),
    Preset("skewed_large", "A skewed population, n = 100", {"n": 100}),
    Preset("flat", "A uniform population, n = 3", {"family": "uniform", "n": 3}),
    Preset("drawn", "Draw your own population", {"source": "drawn", "n": 2}),
    Preset("strikes", "Real data: the length of strikes", {"source": "example", "n": 10}),
    Preset(
        "rare_event",
        "A rare event: 30 is too few",
        {"family": "bernoulli", "truth": [0.02], "n": 30},
    ),
    Preset("cauchy", "The Cauchy: the theorem fails", {"family": "cauchy", "n": 10}),
    Preset("maximum", "The maximum does not become normal", {"statistic": "maximum", "n": 100}),
]
VIEW = View(
    "clt",
    "Central limit theorem",
    "When is the sample mean close to normal?",
    LimitSettings,
    compute,
    PRESETS,
)
