"""Ridge against least squares on two similar predictors: exact bias, variance and their sum."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Number, Scale, Toggle
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.ols.common.compute.two_predictors import (
    TwoPredictorFit,
    fit_two_predictors,
)
from estimgui.panels.ols.common.settings import TwoPredictorSettings, gap_slider
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.slope_sampling import SlopeSampling
from estimgui.text.messages import Notice

_USUAL_PENALTIES = (1e-5, 1e4)
_LARGEST_PENALTY = 1e12


class RidgeSettings(TwoPredictorSettings):
    gap = gap_slider(0.015)
    penalty = Number(
        0.01,
        "Ridge penalty λ",
        "A larger λ shrinks the slopes more. At 0, ridge is least squares.",
        Scale(_USUAL_PENALTIES, limits=(0, _LARGEST_PENALTY), log=True),
    )
    standardize = Toggle(
        True,
        "Standardise predictors",
        "Penalise slopes per SD of each predictor, so that their units do not matter.",
        when=lambda s: not is_simulated(s),
        more=True,
    )

    @property
    def is_standardised(self) -> bool:
        return self.standardize and not is_simulated(self)


@dataclass(frozen=True)
class RidgeErrors:
    """Against a known truth. Errors are summed over both slopes, on the penalised scale."""

    sampling: SlopeSampling
    bias_squared: float | None
    variance: float | None
    ols_mse: float | None
    best_penalty: float | None
    ols_estimates: Floats | None
    ridge_estimates: Floats | None

    @property
    def mse(self) -> float | None:
        if self.bias_squared is None or self.variance is None:
            return None
        return self.bias_squared + self.variance


@dataclass(frozen=True)
class RidgeResult(Result):
    model: TwoPredictorFit
    ols: Floats | None  # slopes on the penalised scale
    ridge: Floats | None
    errors: RidgeErrors | None

    @property
    def penalty_span(self) -> tuple[float, float]:
        """Far enough to shrink both slopes nearly to 0, which takes more with more rows."""
        low, high = _USUAL_PENALTIES
        needed = max(high, 10 * float(np.sum(self.model.problem.root**2)))
        return low, min(10.0 ** math.ceil(math.log10(needed)), _LARGEST_PENALTY)


def compute(settings: RidgeSettings, sample: Sample) -> RidgeResult:
    model = fit_two_predictors(settings, sample, settings.is_standardised)
    fit, problem = model.fit, model.problem
    ols = None if fit.coefficients is None else fit.coefficients[1:] * problem.units
    ridge = problem.ridge(np.array([settings.penalty]))[0] if settings.penalty else ols
    quantities: dict[str, object] = {
        "ols_coefficients": fit.coefficients,
        "coefficients": None if ridge is None else problem.coefficients(ridge),
        "ridge_slopes": ridge,
        "vif": fit.vif,
    }
    notices = fit.notices_beside_a_penalty + model.notices
    errors = None
    if model.sampling:
        errors = _exact_errors(settings, model.sampling, ols is not None, ridge is not None)
        quantities |= {
            "ols_mse": errors.ols_mse,
            "ridge_mse": errors.mse,
            "bias_squared": errors.bias_squared,
            "variance": errors.variance,
            "best_penalty": errors.best_penalty,
        }
        if errors.best_penalty is None:
            text = "No λ is best here, because the MSE keeps decreasing as λ increases."
            notices.append(Notice("no_best_penalty", text))
    return RidgeResult(model, ols, ridge, errors, quantities=quantities, notices=notices)


def _exact_errors(
    settings: RidgeSettings, sampling: SlopeSampling, has_ols: bool, has_ridge: bool
) -> RidgeErrors:
    draws, penalty = settings.noise_draws()[:, :2], np.array([settings.penalty])
    return RidgeErrors(
        sampling,
        float(sampling.bias_squared(penalty)[0]) if has_ridge else None,
        float(sampling.variance(penalty)[0]) if has_ridge else None,
        float(sampling.variance(np.zeros(1))[0]) if has_ols else None,
        sampling.best_penalty(),
        sampling.estimates(0, draws) if has_ols else None,
        sampling.estimates(settings.penalty, draws) if has_ridge else None,
    )


PRESETS = [
    Preset("a-little-ridge", "A small penalty"),
    Preset("no-ridge", "No penalty", {"penalty": 0}),
    Preset("too-much-ridge", "A penalty that is too large", {"gap": 0.1, "penalty": 100}),
    Preset("equal-slopes", "Equal true slopes", {"truth": (1, 1), "penalty": 2}),
    Preset("ridge-on-copies", "Ridge on an exact copy", {"gap": 0, "penalty": 1}),
    Preset(
        "ridge-on-longley", "Real data: GNP and year", {"source": "example", "population": True}
    ),
]
VIEW = View(
    "ridge",
    "Ridge regression",
    "Can a small bias reduce the mean squared error?",
    RidgeSettings,
    compute,
    PRESETS,
)
