"""Two predictors that may be near-copies: the fits behind collinearity and ridge."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import require_rows, require_simulated_columns
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.ols.common.settings import TwoPredictorSettings
from estimgui.stats.regression.least_squares import LinearFit, fit_least_squares
from estimgui.stats.regression.penalised import PenalisedProblem, penalised_problem
from estimgui.stats.regression.slope_sampling import SlopeSampling
from estimgui.text.messages import Notice


@dataclass(frozen=True)
class TwoPredictorFit:
    fit: LinearFit
    problem: PenalisedProblem
    sampling: SlopeSampling | None  # None without a known truth
    notices: list[Notice]


_fits: Memo[tuple[LinearFit, PenalisedProblem]] = Memo()


def fit_two_predictors(
    settings: TwoPredictorSettings, sample: Sample, standardize: bool = False
) -> TwoPredictorFit:
    require_rows(sample)
    require_simulated_columns(settings, sample, "x1", "x2", "y")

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
        text = (
            "The true slopes are unknown. To repeat the sample, select “Treat as the population”."
        )
        if settings.population:
            text = "This table cannot be the population, which needs defined slopes and residuals."
        return TwoPredictorFit(fit, problem, None, [Notice("no_truth", text)])
    sampling = SlopeSampling.of(problem.root, fit.rank - 1, truth * problem.units, noise_sd)
    return TwoPredictorFit(fit, problem, sampling, [])
