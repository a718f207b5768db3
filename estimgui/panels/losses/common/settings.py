"""What every losses view starts from: a predictor and an outcome."""

from estimgui.model.common.rows import STUDY_HOURS, require_rows, rows_to_simulate
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ColumnChoice, DataSettings, example_choice, typed_columns
from estimgui.stats.regression.design import require_workable
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.regression.noise_models import NOISE_MODELS, NoiseFit
from estimgui.stats.sampling.draws import normals, uniforms
from estimgui.tables.table import Table


class PairSettings(DataSettings):
    example = example_choice("law_schools")
    typed = typed_columns(STUDY_HOURS)
    x = ColumnChoice("", "Predictor", "The column to predict from.")
    y = ColumnChoice("", "Outcome", "The column to predict.", last=True)
    n = rows_to_simulate(30)

    def simulate(self) -> Table:
        hours = 10 * uniforms(self.seed, self.n, "x")
        scores = 42 + 4 * hours + 7 * normals(self.seed, self.n, "noise")
        return Table.from_columns({"hours": hours, "score": scores})


def require_pairs(sample: Sample) -> None:
    require_rows(sample)
    for key in ("x", "y"):
        require_workable(sample.name(key), float(abs(sample[key]).max()))


_fits: Memo[NoiseFit] = Memo(4)


def fitted(noise: str, sample: Sample) -> NoiseFit:
    names = (sample.name("x"), sample.name("y"))
    return _fits.get(
        (noise, sample), lambda: NOISE_MODELS[noise].fit(sample["x"], sample["y"], names)
    )


def coefficients(line: Line | None) -> list[float] | None:
    return None if line is None else [line.intercept, line.slope]
