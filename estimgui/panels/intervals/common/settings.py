"""The population, the fitted family and the two groups, which the views of this tab share."""

from collections.abc import Callable
from typing import Any

from estimgui.model.common.families import (
    FAMILY_RULE,
    family_choice,
    family_of,
    parameter_choice,
    parameter_index,
    truth_vector,
    typed_family_settings,
)
from estimgui.model.common.population import FamilySettings
from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Scale
from estimgui.model.sources import (
    ColumnChoice,
    Level,
    example_choice,
    is_simulated,
    typed_columns,
)
from estimgui.stats.sampling.populations import FamilyPopulation, draw
from estimgui.tables.table import Table


def group_settings(when: Callable[[Any], bool] | None = None) -> tuple[ColumnChoice, Level, Level]:
    """`group`, `first` and `second`."""
    help_text = "The difference is the first group minus the second."
    return (
        ColumnChoice("", "Groups", "The column that names each group.", labels=True, when=when),
        Level("", "First group", help_text, of="group", when=when, more=True),
        Level("", "Second group", help_text, of="group", when=when, more=True),
    )


class FittedSettings(FamilySettings):
    model_rule = FAMILY_RULE
    example = example_choice("air_conditioning")
    typed = typed_columns({"x": [4, 1, 4, 2, 2, 6, 5, 4, 3, 3]})
    x = ColumnChoice(
        "",
        "Values",
        "The column that holds the observations.",
        prefer=lambda s, values: bool(family_of(s).allows(values).all()),
        more=lambda s: s.source == "typed",
    )
    family = family_choice("poisson", typed=True)
    density, parameters, support = typed_family_settings()
    truth = truth_vector(is_simulated)
    n = sample_size_setting(20, Scale((2, 500), (1, 100_000), log=True), when=is_simulated)
    parameter = parameter_choice()

    @property
    def index(self) -> int:
        return parameter_index(self)

    def simulate(self) -> Table:
        rows = draw(FamilyPopulation(family_of(self), self.truth), self.seed, range(1), self.n)
        return Table.from_columns({"x": rows[0]})
