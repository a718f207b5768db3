"""The data, the family to check, and a truth that may be from another family."""

from estimgui.model.common.families import parameter_choice, truth_scales
from estimgui.model.common.population import FittedFamilySettings
from estimgui.model.common.simulation import sample_size_setting, samples_setting
from estimgui.model.fields import Choice, Scale, Vector
from estimgui.model.sources import example_choice, is_simulated, source_choice, typed_columns
from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.tables.table import Table
from estimgui.text.sentences import capitalized


class CheckSettings(FittedFamilySettings):
    source = source_choice("example")
    example = example_choice("strikes")
    typed = typed_columns({"x": [0.8, 1.3, 1.7, 2.0, 2.3, 2.6, 3.0, 3.4, 3.9, 4.5, 5.3, 9.8]})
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
    def population(self) -> FamilyPopulation | None:
        family = FAMILIES[self.true_family]
        return FamilyPopulation(family, self.true_parameters) if is_simulated(self) else None

    def simulate(self) -> Table | None:
        if (truth := self.population) is None:
            return None
        return Table.from_columns({"x": draw(truth, self.seed, range(1), self.n)[0]})

    def reseed_label(self) -> str:
        return "New sample" if is_simulated(self) else "Simulate again"
