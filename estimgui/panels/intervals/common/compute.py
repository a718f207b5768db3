"""From the settings to a population, a fit or two groups."""

from typing import Any

import numpy as np

from estimgui.model.common.population import SamplingSource
from estimgui.model.common.rows import require_usable_spread
from estimgui.model.common.simulation import table_population_notice
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.intervals.common.settings import FittedSettings
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.inference.likelihood import LikelihoodFit, require_fit
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation, Population
from estimgui.text.messages import InputError, Notice

_tables: Memo[FinitePopulation] = Memo(2)
_fits: Memo[LikelihoodFit] = Memo(2)


def finite_population(values: Floats) -> FinitePopulation:
    if not len(values) or values.min() == values.max():
        raise InputError("A population needs at least two different values; add another value.")
    require_usable_spread(values)
    return _tables.get(values.tobytes(), lambda: FinitePopulation(values))


def population_of(settings: SamplingSource, sample: Sample) -> tuple[Population, list[Notice]]:
    if settings.source != "simulated":
        return finite_population(sample["x"]), [table_population_notice(len(sample))]
    family = settings.model
    family.check_member(settings.truth)
    return FamilyPopulation(family, settings.truth), []


def fitted(settings: FittedSettings, sample: Sample) -> LikelihoodFit:
    family, x = settings.model, sample["x"]

    def make() -> LikelihoodFit:
        if not len(x):
            raise InputError("There are no values to fit; add a row.")
        family.check(x, sample.rows)
        require_usable_spread(x)
        return require_fit(family, x)

    return _fits.get((family, sample), make)


def group_rows(settings: Any, sample: Sample, fewest: int) -> tuple[Ints, Ints]:
    """Where the first and the second group stand in the sample."""
    if settings.first == settings.second:
        raise InputError(f"Both groups are “{settings.first}”; choose two different groups.")
    labels = sample.labels("group")
    first, second = (np.flatnonzero(labels == name) for name in (settings.first, settings.second))
    for name, rows in (settings.first, first), (settings.second, second):
        if len(rows) < fewest:
            raise InputError(f"Group “{name}” has too few values; it needs {fewest} or more.")
    return first, second
