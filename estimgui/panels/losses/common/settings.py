"""What every losses view starts from: a predictor and an outcome."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimgui.model.common.rows import STUDY_HOURS, rows_to_simulate
from estimgui.model.fields import Integer, Scale
from estimgui.model.sources import ColumnChoice, DataSettings, example_choice, typed_columns
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table


def measurements(x: Floats, seed: int) -> Floats:
    return 2 + 0.8 * x + normals(seed, len(x), "noise")


def add_outliers(x: Floats, y: Floats, count: int) -> Floats:
    """All against the trend, so that they tilt the line instead of cancelling."""
    return y + np.where(np.arange(len(x)) < count, np.where(x < 5, 11, -11), 0)


def outliers_setting(default: int, when: Callable[[Any], bool]) -> Integer:
    help_text = "How many of the simulated points are moved far above or below the line."
    return Integer(default, "Outliers", help_text, Scale((0, 8), (0, 100_000)), when=when)


class LossesSettings(DataSettings):
    example = example_choice("law_schools")
    typed = typed_columns(STUDY_HOURS)
    x = ColumnChoice("", "Predictor", "The column to predict from.")
    y = ColumnChoice("", "Outcome", "The column to predict.", last=True)
    n = rows_to_simulate(30)

    def simulate(self) -> Table:
        hours = 10 * uniforms(self.seed, self.n, "x")
        scores = 42 + 4 * hours + 7 * normals(self.seed, self.n, "noise")
        return Table.from_columns({"hours": hours, "score": scores})
