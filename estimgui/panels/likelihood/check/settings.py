"""The data, the family to check, and a truth that may be from another family."""

from typing import Self

from estimgui.model.common.families import (
    FAMILY_RULE,
    family_choice,
    family_of,
    parameter_choice,
    parameter_index,
    truth_scales,
    typed_family_settings,
    with_exercise,
)
from estimgui.model.common.simulation import sample_size_setting, samples_setting
from estimgui.model.fields import Choice, Scale, Vector
from estimgui.model.settings import Changes
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)
from estimgui.stats.families import FAMILIES, Family
from estimgui.stats.families.suitability import family_suits
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.tables.table import Table
from estimgui.text.sentences import capitalized


class CheckSettings(DataSettings):
    model_rule = FAMILY_RULE
    source = source_choice("example")
    example = example_choice("strikes")
    typed = typed_columns({"x": [0.8, 1.3, 1.7, 2.0, 2.3, 2.6, 3.0, 3.4, 3.9, 4.5, 5.3, 9.8]})
    x = ColumnChoice(
        "",
        "Values",
        "The column that holds the observations.",
        prefer=lambda s, values: family_suits(s.model, values),
    )
    family = family_choice("exponential", typed=True)
    density, parameters, support = typed_family_settings()
    true_family = Choice(
        "gamma",
        "True family",
        "The family that the sample really comes from.",
        {key: capitalized(each.label) for key, each in FAMILIES.items()},
        when=is_simulated,
    )
    true_parameters = Vector(
        lambda s: FAMILIES[s.true_family].defaults,
        "Truth",
        "The parameters of the population that the sample comes from.",
        lambda s: truth_scales(FAMILIES[s.true_family]),
        when=is_simulated,
        follows=("true_family",),
    )
    n = sample_size_setting(100, Scale((5, 1000), (2, 100_000), log=True), when=is_simulated)
    parameter = parameter_choice()
    samples = samples_setting(400, Scale((100, 5000), (40, 100_000), log=True), more=True)

    @property
    def model(self) -> Family:
        return family_of(self)

    @property
    def index(self) -> int:
        return parameter_index(self)

    @property
    def population(self) -> FamilyPopulation | None:
        family = FAMILIES[self.true_family]
        return FamilyPopulation(family, self.true_parameters) if is_simulated(self) else None

    def simulate(self) -> Table | None:
        if (truth := self.population) is None:
            return None
        return Table.from_columns({"x": draw(truth, self.seed, range(1), self.n)[0]})

    def reseed_label(self) -> str:
        return "New sample" if is_simulated(self) else "Simulate again"

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        return super().changed(with_exercise(changes), fit=fit)
