"""The settings of any view that samples from a family, or from a table as the population."""

from typing import Self

from estimgui.model.common.families import (
    family_choice,
    truth_vector,
    typed_family_settings,
    with_exercise,
)
from estimgui.model.settings import Changes
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)


class FamilySettings(DataSettings):
    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        return super().changed(with_exercise(changes), fit=fit)


class SamplingSource(FamilySettings):
    source = source_choice(simulated="A family", label="Population")
    example = example_choice("strikes")
    typed = typed_columns({"x": [1, 1, 2, 2, 2, 3, 4, 6, 9, 20]})
    x = ColumnChoice(
        "",
        "Values",
        "This column is treated as the whole population.",
        more=lambda s: s.source == "typed",
    )
    family = family_choice("normal", when=is_simulated, typed=True)
    density, parameters, support = typed_family_settings(is_simulated)
    truth = truth_vector(is_simulated)

    def reseed_label(self) -> str:
        return "New samples"
