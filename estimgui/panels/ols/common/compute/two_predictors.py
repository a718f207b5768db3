"""Two predictors that may be near-copies: the settings and fits behind collinearity and ridge."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.model.common.rows import (
    is_simulated,
    noise_to_simulate,
    on_example,
    require_rows,
    rows_to_simulate,
)
from estimgui.model.common.simulation import samples_setting
from estimgui.model.fields import Number, Scale, Toggle, Vector
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN, ColumnChoice, DataSettings, example_choice, typed_columns
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit, fit_least_squares
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem
from estimgui.stats.regression.slope_sampling import SlopeSampling
from estimgui.stats.sampling.draws import normal_samples, normals
from estimgui.tables.table import Table
from estimgui.text.messages import Notice


def gap_slider(default: float) -> Number:
    return Number(
        default,
        "How far x2 is from x1",
        "The share of x2’s SD that is its own: 1 is independent of x1, and 0 an exact copy.",
        Scale((1e-6, 1), limits=(0, 1), log=True),
        when=is_simulated,
    )


@lru_cache(maxsize=2)
def _ingredients(seed: int, n: int) -> tuple[Floats, ...]:
    return tuple(normals(seed, n, stream) for stream in ("x1", "x2", "noise"))


class PairSettings(DataSettings):
    example = example_choice("longley")
    typed = typed_columns(
        {
            "x1": [1, 2, 3, 4, 5, 6],
            "x2": [1.2, 1.9, 3.1, 4.2, 4.8, 6.1],
            "y": [1, 2.5, 2, 4, 5.5, 6],
        }
    )
    x1 = ColumnChoice(
        lambda s: "gnp" if on_example(s, "longley") else "", "First predictor", "One predictor."
    )
    x2 = ColumnChoice(
        lambda s: "year" if on_example(s, "longley") else "",
        "Second predictor",
        "The other predictor.",
    )
    y = ColumnChoice(
        lambda s: "employed" if on_example(s, "longley") else "", "Response y", "What to predict."
    )
    gap = gap_slider(0.1)
    n = rows_to_simulate(200, fewest=5)
    noise_sd = noise_to_simulate(0.5)
    population = Toggle(
        False,
        "Treat as the population",
        "Take this table’s fit as the truth, and add fresh normal noise of its residual SD.",
        when=lambda s: not is_simulated(s),
        follows=ORIGIN,
    )
    truth = Vector(
        (3.0, -2.0),
        "True slopes",
        "The slopes that generate y.",
        [Scale((-5, 5), limits=(-1_000, 1_000), label=name) for name in ("of x1", "of x2")],
        when=is_simulated,
        more=True,
    )
    repeats = samples_setting(
        200,
        Scale((20, 1_000), limits=(2, 10_000), log=True),
        when=lambda s: is_simulated(s) or s.population,
        more=True,
    )

    def simulate(self) -> Table:
        x1, own, noise = _ingredients(self.seed, self.n)
        x2 = np.sqrt(1 - self.gap**2) * x1 + self.gap * own
        y = self.truth[0] * x1 + self.truth[1] * x2 + self.noise_sd * noise
        return Table.from_columns({"x1": x1, "x2": x2, "y": y})

    def reseed_label(self) -> str | None:
        return "New sample" if is_simulated(self) or self.population else None

    def noise_draws(self) -> Floats:
        """For each repeat: the noise along the two predictors, then along the intercept."""
        return normal_samples(self.seed, range(self.repeats), 3, "repeats")


@dataclass(frozen=True)
class Pair:
    fit: LinearFit
    problem: PenalisedProblem
    sampling: SlopeSampling | None  # None without a known truth
    notices: list[Notice]


_fits: Memo[tuple[LinearFit, PenalisedProblem]] = Memo()


def study_pair(settings: PairSettings, sample: Sample, standardize: bool = False) -> Pair:
    require_rows(sample)

    def fit_both() -> tuple[LinearFit, PenalisedProblem]:
        x, y = np.column_stack([sample["x1"], sample["x2"]]), sample["y"]
        fit = fit_least_squares(x, y, (sample.name("x1"), sample.name("x2")))
        return fit, penalised_problem(x, y, standardize)

    fit, problem = _fits.get((sample, standardize), fit_both)
    if is_simulated(settings):
        truth, noise_sd = np.array(settings.truth), settings.noise_sd
    elif settings.population and fit.coefficients is not None and fit.residual_sd:
        truth, noise_sd = fit.coefficients[1:], fit.residual_sd
    else:
        text = "Real data have no known truth to measure against: tick “Treat as the population”."
        if settings.population:
            text = "This table cannot be the population: that needs defined slopes and some noise."
        return Pair(fit, problem, None, [Notice("no_truth", text)])
    sampling = SlopeSampling.of(problem.root, fit.rank - 1, truth * problem.units, noise_sd)
    return Pair(fit, problem, sampling, [])
