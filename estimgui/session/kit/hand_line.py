"""Settings for a straight line that the student fits to points by hand."""

import math

import numpy as np

from estimgui.messages import InputError
from estimgui.session.fields import AutoNumber, Integer, Number, Scale
from estimgui.session.sample import Sample
from estimgui.session.sources import ORIGIN, Column, DataSettings, example_choice, source_choice
from estimgui.stats.draws import normals, uniforms
from estimgui.stats.least_squares import Line
from estimgui.tables.table import Table

_ANY = Scale((-10, 10), limits=(-1e45, 1e45))
_DATA = (*ORIGIN, "x", "y", "filter_value")


def is_simulated(settings: DataSettings) -> bool:
    return settings.source == "simulated"


def rows_to_simulate(default: int, fewest: int = 3) -> Integer:
    scale = Scale((fewest, 1_000), limits=(fewest, 100_000), log=True)
    return Integer(default, "Sample size n", "How many rows to draw.", scale, when=is_simulated)


def noise_to_simulate(default: float) -> Number:
    return Number(
        default,
        "Noise SD σ",
        "How far the values scatter around the truth.",
        Scale((0.05, 10), limits=(1e-6, 1e6), log=True),
        when=is_simulated,
    )


def require_rows(sample: Sample) -> None:
    if not len(sample):
        raise InputError("No row has a number in every chosen column; add one or choose others.")


class HandLineSettings(DataSettings):
    source = source_choice("typed")
    example = example_choice("law_schools")
    x = Column("", "Predictor x", "The column along the bottom.")
    y = Column("", "Response y", "The column to predict.")
    n = rows_to_simulate(12)
    noise_sd = noise_to_simulate(1.0)
    intercept = AutoNumber(
        None, "Your intercept", "The height of your line where x is 0.", _ANY, follows=_DATA
    )
    slope = AutoNumber(
        None, "Your slope", "How much your line rises for each unit of x.", _ANY, follows=_DATA
    )

    def simulate(self) -> Table:
        x = np.round(10 * uniforms(self.seed, self.n, "x"), 1)
        y = 2 + 0.6 * x + self.noise_sd * normals(self.seed, self.n, "noise")
        decimals = 2 - math.floor(math.log10(self.noise_sd))  # short enough to add up on paper
        return Table.from_columns({"x": x, "y": np.round(y, decimals)})

    def guess(self, sample: Sample) -> Line:
        """Until it is moved, the line lies flat at the mean."""
        height = float(sample["y"].mean()) if self.intercept is None else self.intercept
        return Line(height, self.slope or 0.0)
