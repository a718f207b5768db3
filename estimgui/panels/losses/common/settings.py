"""What every losses view starts from: a predictor and an outcome."""

from estimgui.model.common.rows import STUDY_HOURS, rows_to_simulate
from estimgui.model.sources import ColumnChoice, DataSettings, example_choice, typed_columns
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table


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
