"""The population, the fitted family and the two groups, which the views of this tab share."""

from collections.abc import Callable
from typing import Any

from estimgui.model.common.families import family_choice, parameter_choice
from estimgui.model.common.population import SimulatedFitSettings, observations_column
from estimgui.model.sources import ColumnChoice, Level, example_choice, typed_columns


def group_settings(when: Callable[[Any], bool] | None = None) -> tuple[ColumnChoice, Level, Level]:
    """`group`, `first` and `second`."""
    help_text = "The difference is the first group minus the second."
    return (
        ColumnChoice("", "Groups", "The column that names each group.", labels=True, when=when),
        Level("", "First group", help_text, of="group", when=when, more=True),
        Level("", "Second group", help_text, of="group", when=when, more=True),
    )


class FittedSettings(SimulatedFitSettings):
    example = example_choice("air_conditioning")
    typed = typed_columns({"x": [4, 1, 4, 2, 2, 6, 5, 4, 3, 3]})
    x = observations_column(
        lambda s, values: bool(s.model.allows(values).all()), more=lambda s: s.source == "typed"
    )
    family = family_choice("poisson")
    parameter = parameter_choice()
