"""From the chosen rows to what is resampled: a sample, or a population to draw one from."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from estimgui.model.common.simulation import table_population_notice
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common.compute.formula import CHOSEN_COLUMNS
from estimgui.panels.bootstrap.common.settings import BootstrapSettings, KnownPopulationSettings
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.incremental import IncrementalBootstrap
from estimgui.stats.resampling.sampling_plans import (
    FiniteMarginal,
    FinitePairs,
    Independent,
    SamplingPlan,
)
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_SMALLEST_RANGE = 1e-50
_POPULATION_KEYS = ("family", "p", "second_p", "gap", "rho", "first", "second")


@dataclass(frozen=True, eq=False)
class ObservedData:
    """One column, x and y, or two groups."""

    columns: list[Floats]
    names: tuple[str, ...]
    """What the axes measure."""
    groups: tuple[str, ...] = ()
    places: tuple[Ints, ...] = ()
    """Where each group's values stand in the Sample."""

    def table(self) -> Table:
        if not self.groups:
            return Table.from_columns(dict(zip("xy", self.columns, strict=False)), "Sample")
        groups = np.repeat(self.groups, [len(column) for column in self.columns])
        return Table.from_columns({"x": np.concatenate(self.columns), "group": groups}, "Sample")


@dataclass(frozen=True, eq=False)
class KnownPopulation:
    population: SamplingPlan
    names: tuple[str, ...]
    groups: tuple[str, ...]
    notices: tuple[Notice, ...] = ()


_observed: Memo[ObservedData] = Memo(1)
_known: Memo[KnownPopulation] = Memo(1)
_drawn: Memo[ObservedData] = Memo(1)
_biases: Memo[float] = Memo(1)
_runs: Memo[IncrementalBootstrap] = Memo(1)


def _shape(settings: BootstrapSettings) -> tuple[object, ...]:
    groups = settings.picked(("first", "second"))
    return settings.chosen.layout, settings.chosen.binary, settings.variables, groups


def observed(settings: BootstrapSettings, sample: Sample) -> ObservedData:
    return _observed.get((sample, _shape(settings)), lambda: _observe(settings, sample))


def _observe(settings: BootstrapSettings, sample: Sample) -> ObservedData:
    statistic = settings.chosen
    keys = [key for key in CHOSEN_COLUMNS if key in settings.variables]
    names = (*map(sample.name, keys), *sample.names("formula_columns"))
    columns = [sample[key] for key in keys]
    if sample.names("formula_columns"):
        columns += list(np.ascontiguousarray(sample.matrix("formula_columns").T))
    if len(sample) < 2:
        raise InputError(
            f"Column {names[0]!r} has {count(len(sample), 'value')} to resample; "
            "the bootstrap needs at least 2."
        )
    for column, name in zip(columns, names, strict=True):
        if 0 < (extent := column.max() - column.min()) < _SMALLEST_RANGE:
            raise InputError(f"Column {name!r} spans only {extent:g}; rescale it.")
    x = columns[0]
    if statistic.binary and len(odd := np.flatnonzero((x != 0) & (x != 1))):
        raise InputError(
            f"Row {sample.rows[odd[0]] + 1} of {names[0]!r} holds {x[odd[0]]:.15g}; "
            "a proportion needs a column of 0 and 1, or of yes and no."
        )
    if statistic.layout != "groups":
        return ObservedData(columns, names)
    groups, labels = (settings.first, settings.second), sample.labels("group")
    if settings.first == settings.second:
        raise InputError(f"Both groups are {settings.first!r}; choose two different groups.")
    places = tuple(np.flatnonzero(labels == group) for group in groups)
    for group, rows in zip(groups, places, strict=True):
        if len(rows) < 2:
            raise InputError(
                f"Group {group!r} of {sample.name('group')!r} has {count(len(rows), 'value')}; "
                "choose groups with at least 2 each."
            )
    return ObservedData([x[rows] for rows in places], names, groups, places)


def known(settings: KnownPopulationSettings, sample: Sample) -> KnownPopulation:
    key = sample, _shape(settings), settings.picked(_POPULATION_KEYS)
    return _known.get(key, lambda: _know(settings, sample))


def _know(settings: KnownPopulationSettings, sample: Sample) -> KnownPopulation:
    layout = settings.chosen.layout
    if settings.source == "simulated":
        names = ("x", "y") if layout == "pairs" else ("x",)
        groups = ("A", "B") if layout == "groups" else ()
        return KnownPopulation(settings.simulated_population(), names, groups)
    table = observed(settings, sample)
    population = (
        FinitePairs(*table.columns)
        if layout == "pairs"
        else Independent(*(FiniteMarginal(np.sort(column)) for column in table.columns))
    )
    rows = sum(map(len, table.places)) or len(sample)
    notice = table_population_notice(rows, id="table_is_population")  # a released id
    return KnownPopulation(population, table.names, table.groups, (notice,))


def drawn(settings: KnownPopulationSettings, source: KnownPopulation, n: int) -> ObservedData:
    """The first sample from the population."""
    rows = source.population.draw(settings.seed, range(1), n, settings.missed)
    return ObservedData([row[0] for row in rows], source.names, source.groups)


def _bootstrap(settings: BootstrapSettings, columns: list[Floats]) -> partial[Bootstrap]:
    statistic, options = settings.chosen, settings.options
    return partial(Bootstrap, columns, statistic, options, settings.seed, settings.separately)


def short_run(
    settings: BootstrapSettings, columns: list[Floats], index: int, resamples: int
) -> IncrementalBootstrap:
    """One of many, each with resamples of its own, of which about so many are wanted."""
    return IncrementalBootstrap(_bootstrap(settings, columns)(f"short run {index}", resamples))


def run_key(settings: BootstrapSettings) -> tuple[object, ...]:
    """What the replicates depend on, besides the data."""
    return settings.chosen, settings.options, settings.seed, settings.is_unpaired


def run_of(settings: BootstrapSettings, data: ObservedData) -> IncrementalBootstrap:
    """The same run for as long as only the level, method, bins or number of resamples change."""
    return _runs.get(
        (data, run_key(settings)),
        lambda: IncrementalBootstrap(_bootstrap(settings, data.columns)()),
    )


def shown_sample(settings: KnownPopulationSettings, source: KnownPopulation) -> ObservedData:
    key = source, settings.seed, settings.n, settings.missed
    return _drawn.get(key, lambda: drawn(settings, source, settings.n))


def selection_bias(settings: KnownPopulationSettings, source: KnownPopulation) -> float:
    given = settings.chosen, settings.options, settings.missed
    return _biases.get((source, given), lambda: source.population.selection_bias(*given))


def no_truth(settings: KnownPopulationSettings) -> str:
    statistic = settings.chosen.each_group or settings.chosen
    return f"This population has no {statistic.label}."
