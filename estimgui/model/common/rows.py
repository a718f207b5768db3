"""Where the rows of a regression come from: a simulation, an example or a worked problem."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Integer, Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.settings import Dependent
from estimgui.model.sources import ColumnChoice, DataSettings, is_simulated
from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError

SMALLEST_SPREAD = 1e-50
HOURS = [1, 2, 3, 4, 5]
SCORES = [52, 56, 65, 68, 75]
STUDY_HOURS = {"hours": HOURS, "score": SCORES}


def on_example(settings: DataSettings, example: str) -> bool:
    return (settings.source, settings.example) == ("example", example)


def in_example(example: str, column: str) -> Callable[[DataSettings], str]:
    """The default of a column setting, which other data leave to be chosen."""
    return lambda settings: column if on_example(settings, example) else ""


def response_column(default: Dependent[str] = "", **options: Any) -> ColumnChoice:
    return ColumnChoice(default, "Response y", "The column to predict.", **options)


def rows_to_simulate(default: int, fewest: int = 3) -> Integer:
    scale = Scale((fewest, 1_000), limits=(fewest, 100_000), log=True)
    return sample_size_setting(default, scale, when=is_simulated)


def noise_to_simulate(default: float) -> Number:
    return Number(
        default,
        "Noise SD σ",
        "How far the values scatter around the truth.",
        Scale((0.05, 10), limits=(1e-6, 1e6), log=True),
        when=is_simulated,
    )


def require_simulated_columns(settings: DataSettings, sample: Sample, *keys: str) -> None:
    """A simulation's truth describes its columns only in their own order, the order of `keys`."""
    chosen = tuple(name for key in keys for name in sample.names(key))
    if is_simulated(settings) and chosen != sample.table.names:
        raise InputError("The columns of simulated data cannot be chosen; leave them unset.")


def require_rows(sample: Sample) -> None:
    if not len(sample):
        raise InputError("No row has a number in every chosen column; add one or choose others.")


def require_usable_spread(values: Floats) -> None:
    if len(values) and 0 < (size := np.ptp(values) or abs(values[0])) < SMALLEST_SPREAD:
        raise InputError(
            f"The values are only about {size:g} in size; "
            f"rescale them to above {SMALLEST_SPREAD:g}."
        )
