"""The settings of views that sample from a population, or that fit a family to one sample."""

from collections.abc import Callable
from typing import Any

from estimgui.model.common.families import (
    FamilySettings,
    family_choice,
    truth_vector,
    typed_family_settings,
)
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Scale
from estimgui.model.settings import Dependent
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    ModelRule,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families.suitability import family_suits
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.tables.table import Table


class SamplingSource(DataSettings, FamilySettings):
    source = source_choice(simulated="A family", label="Population")
    example = example_choice("strikes")
    typed = typed_columns({"x": [1, 1, 2, 2, 2, 3, 4, 6, 9, 20]})
    x = ColumnChoice(
        "",
        "Values",
        "This column is treated as the whole population.",
        more=lambda s: s.source == "typed",
    )
    family = family_choice("normal", when=is_simulated)
    density, parameters, support = typed_family_settings(is_simulated)
    truth = truth_vector(is_simulated)

    def reseed_label(self) -> str:
        return "New samples"


def _suits_family(settings: FamilySettings, values: Floats) -> bool:
    return family_suits(settings.model, values)


def observations_column(
    prefer: Callable[[Any, Floats], bool] = _suits_family, more: Dependent[bool] = False
) -> ColumnChoice:
    help_text = "The column that holds the observations."
    return ColumnChoice("", "Values", help_text, prefer=prefer, more=more)


class FittedFamilySettings(DataSettings, FamilySettings):
    model_rule = ModelRule(
        "family", "x", _suits_family, measurements="normal", yes_no="bernoulli", counts="poisson"
    )
    x = observations_column()
    family = family_choice("exponential")
    density, parameters, support = typed_family_settings()


class SimulatedFitSettings(FittedFamilySettings):
    """A simulated sample comes from the family that is fitted to it."""

    truth = truth_vector(is_simulated)
    n = sample_size_setting(20, Scale((2, 500), (1, 100_000), log=True), when=is_simulated)

    def simulate(self) -> Table:
        rows = draw(FamilyPopulation(self.model, self.truth), self.seed, range(1), self.n)
        return Table.from_columns({"x": rows[0]})
