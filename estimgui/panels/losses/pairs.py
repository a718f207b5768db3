"""What every losses view starts from: a predictor and an outcome."""

from estimgui.session.kit.rows import STUDY_HOURS, require_rows, rows_to_simulate
from estimgui.session.memo import Memo
from estimgui.session.sample import Sample
from estimgui.session.sources import Column, DataSettings, example_choice, typed_columns
from estimgui.stats.design import require_workable
from estimgui.stats.draws import normals, uniforms
from estimgui.stats.least_squares import Line
from estimgui.stats.noise_models import NOISE_MODELS, NoiseFit
from estimgui.tables.table import Table


class PairSettings(DataSettings):
    example = example_choice("law_schools")
    typed = typed_columns(STUDY_HOURS)
    x = Column("", "Predictor", "The column to predict from.")
    y = Column("", "Outcome", "The column to predict.", last=True)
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
