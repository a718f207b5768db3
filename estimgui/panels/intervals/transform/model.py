import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.families import family_choice, overdispersion_notices, peak_notices
from estimgui.model.common.simulation import level_setting, sample_size_setting, samples_setting
from estimgui.model.fields import Scale
from estimgui.model.formula import Formula
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import fitted
from estimgui.panels.intervals.common.settings import FittedSettings
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.critical_values import critical_z
from estimgui.stats.inference.delta_method import delta_error, parametric_estimates, tangent
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.monte_carlo import quantile_error, sd_with_error, sorted_quantile
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import show

_EXAMPLES = {
    "bernoulli": {"Odds": "p / (1 - p)", "Log odds": "log(p / (1 - p))", "Variance": "p (1 - p)"},
    "poisson": {"Probability of 0": "exp(-rate)", "Standard deviation": "sqrt(rate)"},
    "exponential": {"Mean": "1 / rate", "Median": "log(2) / rate", "P(x > 5)": "exp(-5 rate)"},
    "normal": {"Ratio of SD to mean": "sigma / mu", "95th percentile": "mu + 1.645 sigma"},
    "gamma": {"Mean": "shape / rate", "Variance": "shape / rate^2"},
}
NO_SLOPE = Notice(
    "no_slope", "The function has no single finite slope at the MLE, so the delta method fails."
)


def _examples(settings: "TransformSettings") -> dict[str, str]:
    name = settings.model.parameters[0].key
    return _EXAMPLES.get(settings.family, {}) | {"Square": f"{name}^2", "Reciprocal": f"1 / {name}"}


class TransformSettings(FittedSettings):
    family = family_choice("exponential")
    n = sample_size_setting(15, Scale((2, 500), (1, 100_000), log=True), when=is_simulated)
    formula = Formula(
        lambda s: next(iter(_examples(s).values())),
        "Function g",
        "A function of the parameters, written with their names.",
        lambda s: Vocabulary(tuple(each.key for each in s.model.parameters)),
        _examples,
        follows=("family", "parameters"),
    )
    level = level_setting(more=True)
    samples = samples_setting(
        lambda s: 200 if s.model.is_typed else 2000,
        Scale((100, 20_000), (100, 100_000), log=True),
        follows=("family",),
        more=True,
    )

    def reseed_label(self) -> str:
        return "New sample" if is_simulated(self) else "New simulation"


@dataclass(frozen=True)
class TransformResult(Result):
    fit: LikelihoodFit
    function: Expression
    estimate: float
    gradient: Floats
    error: float | None
    delta: Span | None
    replicates: Floats
    """Sorted, and without the undefined ones."""
    bootstrap: Span | None
    end_error: float
    """The larger Monte Carlo error of the bootstrap interval's two ends."""


def value_at(function: Expression, theta: Sequence[float | Floats]) -> Floats:
    return np.asarray(function(dict(zip(function.vocabulary.numbers, theta, strict=True))), float)


def value_along(function: Expression, mle: Sequence[float], index: int, values: Floats) -> Floats:
    """With the other parameters held at the MLE."""
    heights = value_at(function, [*mle[:index], values, *mle[index + 1 :]])
    return np.broadcast_to(heights, values.shape)


_estimates = lru_cache(maxsize=2)(parametric_estimates)


def compute(settings: TransformSettings, sample: Sample) -> TransformResult:
    fit, function = fitted(settings, sample), TransformSettings.formula.read(settings)
    names, level = function.vocabulary.numbers, settings.level
    if not function.names:
        raise InputError(f"The function uses no parameter; write it with {' or '.join(names)}.")
    if not abs(estimate := float(value_at(function, fit.mle))) < 1e100:
        place = ", ".join(
            f"{name} = {show(value)}" for name, value in zip(names, fit.mle, strict=True)
        )
        raise InputError(f"The function is undefined or too large at the MLE, {place}; change it.")
    gradient = np.array([value_at(function.derivative(name), fit.mle) for name in names])
    if fit.covariance is not None:
        height = estimate
        for index, se in enumerate(np.sqrt(fit.covariance.diagonal())):
            along = partial(value_along, function, fit.mle, index)
            cleaned, gradient[index] = tangent(along, fit.mle[index], se, height, gradient[index])
            estimate = cleaned and estimate
    error, notices = delta_error(gradient, fit.covariance), peak_notices(fit.family, fit.x)
    notices += overdispersion_notices(settings.source, fit.family, sample)
    if error is None:
        no_error = Notice(
            "no_curvature",
            f"The delta method has no standard error to start from. {fit.family.no_curvature}",
        )
        notices.append(no_error if fit.covariance is None else NO_SLOPE)
    delta = (
        None
        if error is None
        else (estimate - critical_z(level) * error, estimate + critical_z(level) * error)
    )
    estimates = _estimates(fit, settings.samples, settings.seed)
    values = value_at(function, list(estimates.T))
    replicates = np.sort(values[(np.abs(values) < 1e100) & np.isfinite(estimates).all(axis=1)])
    if lost := settings.samples - len(replicates):
        text = (
            f"The estimate is undefined or infinite in {lost:,} of the {settings.samples:,} "
            "simulated samples. The bootstrap leaves them out, so its spread may be too small."
        )
        notices.append(Notice("replicates_left_out", text))
    bootstrap, spread, spread_error, end_error = None, None, None, math.nan
    if len(replicates) > 1:
        tails = (1 - level) / 2, (1 + level) / 2
        bootstrap = sorted_quantile(replicates, tails[0]), sorted_quantile(replicates, tails[1])
        spread, spread_error = sd_with_error(replicates)
        end_error = max(quantile_error(replicates, tail) for tail in tails)
    quantities = {
        "mle": fit.mle,
        "estimate": estimate,
        "gradient": gradient if np.isfinite(gradient).all() else None,
        "delta_se": error,
        "delta_interval": delta,
        "bootstrap_se": spread,
        "bootstrap_se_mc_error": spread_error,
        "bootstrap_interval": bootstrap,
        "bootstrap_interval_mc_error": end_error,
    }
    parts = fit, function, estimate, gradient, error, delta, replicates, bootstrap, end_error
    return TransformResult(*parts, quantities=quantities, notices=notices)


_COIN = {"source": "typed", "family": "bernoulli"}
PRESETS = [
    Preset("mean_wait", "The mean waiting time"),
    Preset("nearly_straight", "A large sample: the tangent is enough", {"n": 400}),
    Preset(
        "log_odds",
        "The log odds",
        _COIN | {"typed": {"x": [1] * 28 + [0] * 12}, "formula": "log(p / (1 - p))"},
    ),
    Preset(
        "two_parameters",
        "A function of two parameters",
        {"family": "normal", "formula": "mu + 1.645 sigma"},
    ),
    Preset(
        "strong_curve", "A strong curve: the tangent fails", {"formula": "exp(-4 rate)", "n": 10}
    ),
    Preset(
        "zero_slope",
        "A slope of 0: the delta method fails",
        _COIN | {"typed": {"x": [1, 0] * 15}, "formula": "p (1 - p)"},
    ),
]
VIEW = View(
    "transform",
    "Delta method",
    "How precise is a function of an estimate?",
    TransformSettings,
    compute,
    PRESETS,
)
