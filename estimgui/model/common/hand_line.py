"""Settings for a straight line that the student fits to points by hand."""

import math

import numpy as np

from estimgui.model.common.rows import noise_to_simulate, response_column, rows_to_simulate
from estimgui.model.fields import AutoNumber, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN, ColumnChoice, DataSettings, example_choice, source_choice
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table

_ANY = Scale((-10, 10), limits=(-1e45, 1e45))
_DATA = (*ORIGIN, "x", "y", "filter_value")


class HandLineSettings(DataSettings):
    source = source_choice("typed")
    example = example_choice("law_schools")
    x = ColumnChoice("", "Predictor x", "The column along the bottom.")
    y = response_column()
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
