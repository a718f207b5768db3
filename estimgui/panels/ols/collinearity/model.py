"""Slopes and predictions over repeated samples, as one predictor becomes a copy of the other."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.ols.common.compute.summary import (
    collinearity_quantities,
    fit_notices,
    fit_quantities,
    undefined_vif_notices,
)
from estimgui.panels.ols.common.compute.two_predictors import TwoPredictorFit, fit_two_predictors
from estimgui.panels.ols.common.settings import TwoPredictorSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import LinearFit, deviations
from estimgui.stats.regression.slope_sampling import confidence_ellipse
from estimgui.text.precision import without_residue

LEVEL = 0.95
SHOWN_ROWS = 10
SHOWN_SAMPLES = 20


@dataclass(frozen=True)
class CollinearityResult(Result):
    model: TwoPredictorFit
    correlation: float | None
    slope_sum: float | None
    slope_sum_se: float | None
    ellipse: Floats | None
    estimates: Floats | None  # a row of slopes for each repeated sample
    prediction_errors: Floats | None  # samples by rows
    equal_fits: tuple[Floats, Floats] | None  # a point and a direction, for dependent columns

    @property
    def is_sum_precise(self) -> bool:
        errors = self.model.fit.standard_errors
        if self.slope_sum_se is None:
            return False
        return errors is None or bool(self.slope_sum_se < errors[1:].min() / 2)


def compute(settings: TwoPredictorSettings, sample: Sample) -> CollinearityResult:
    model = fit_two_predictors(settings, sample)
    fit, sampling = model.fit, model.sampling
    ellipse = estimates = errors = equal_fits = None
    if fit.coefficients is not None and fit.covariance_root is not None and fit.residual_sd:
        root = fit.residual_sd * fit.covariance_root[1:]
        ellipse = confidence_ellipse(fit.coefficients[1:], root, fit.degrees_of_freedom, LEVEL)
    if fit.rank == 2:
        shortest = model.problem.ridge(np.zeros(1))[0]
        equal_fits = shortest, np.linalg.svd(model.problem.root)[2][-1]

    total, total_se = _slope_sum(fit, sample)
    total = total and without_residue(total, total_se or 0)
    correlation = _correlation(sample["x1"], sample["x2"])
    quantities = fit_quantities(fit) | collinearity_quantities(fit)
    quantities |= {
        "correlation": correlation,
        "slope_sum": total,
        "slope_sum_se": total_se,
    }
    if sampling:
        draws = settings.noise_draws()
        slopes = sampling.estimates(0, draws[:, :2])
        estimates = None if fit.obstacle else slopes
        rows = fit.predictors[:SHOWN_ROWS] - model.problem.means[:-1]
        level = sampling.noise_sd * draws[:SHOWN_SAMPLES, 2:] / np.sqrt(len(sample))
        errors = level + (slopes[:SHOWN_SAMPLES] - sampling.truth) @ rows.T
        root_of_slopes = None if fit.covariance_root is None else fit.covariance_root[1:]
        quantities |= {
            "slope_sd_exact": None
            if root_of_slopes is None
            else sampling.noise_sd * np.linalg.norm(root_of_slopes, axis=1),
            "prediction_sd": sampling.noise_sd * np.sqrt(fit.rank / len(sample)),
        }
    return CollinearityResult(
        model,
        correlation,
        total,
        total_se,
        ellipse,
        estimates,
        errors,
        equal_fits,
        quantities=quantities,
        notices=fit_notices(fit, sample.name("y")) + undefined_vif_notices(fit) + model.notices,
    )


def _correlation(first: Floats, second: Floats) -> float | None:
    first, second = deviations(first), deviations(second)
    sizes = float(np.linalg.norm(first) * np.linalg.norm(second))
    return float(np.clip(first @ second / sizes, -1, 1)) if sizes else None


def _slope_sum(fit: LinearFit, sample: Sample) -> tuple[float | None, float | None]:
    """Exact copies have no slopes of their own, but they still have a sum."""
    is_copy = fit.rank == 2 and np.allclose(
        deviations(sample["x1"] - sample["x2"]), 0, atol=1e-12 * np.ptp(sample["x1"])
    )
    if fit.obstacle and not is_copy:
        return None, None
    adding = fit.design.to_user_units()[1:].sum(axis=0)
    spread = float(np.linalg.norm(adding @ fit.working_root))
    error = None if fit.residual_sd is None else fit.residual_sd * spread
    return float(adding @ fit.working_coefficients), error


PRESETS = [
    Preset("similar", "Two correlated predictors"),
    Preset("independent", "Independent predictors", {"gap": 1}),
    Preset("near-copies", "Almost an exact copy", {"gap": 1e-6}),
    Preset("exact-copies", "An exact copy", {"gap": 0}),
    Preset("more-data", "Correlated, with 5,000 rows", {"n": 5_000}),
    Preset("gnp-and-year", "Real data: GNP and year", {"source": "example", "population": True}),
]
VIEW = View(
    "collinearity",
    "Collinearity",
    "What if two predictors are strongly correlated?",
    TwoPredictorSettings,
    compute,
    PRESETS,
)
