"""Two slopes: the likelihood, the prior and the posterior as contours on one plane."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Scale, Toggle, Vector
from estimgui.model.sample import Sample
from estimgui.model.sources import ColumnChoice, DataSettings, is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.shrinkage.common.compute import ShrinkageFit, fit_with_prior
from estimgui.panels.shrinkage.common.settings import ShrinkageSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.coefficient_priors import PenalisedQuadratic


class _TwoPredictors(DataSettings):
    x1 = ColumnChoice("", "First predictor", "Its slope is on the horizontal axis.")
    x2 = ColumnChoice("", "Second predictor", "Its slope is on the vertical axis.")


class TwoSlopeSettings(ShrinkageSettings, _TwoPredictors):
    truth = Vector(
        (2, 1),
        "True slopes",
        "The slopes that generate the data.",
        [Scale((-4, 4), (-1e6, 1e6), label=name) for name in ("β₁", "β₂")],
        when=is_simulated,
        more=True,
    )
    touching = Toggle(
        False,
        "Contours that touch",
        "Show only the likelihood's and the prior's contours through the MAP.",
        when=lambda s: s.slope_prior.shrinks,
        control=False,
    )

    def true_slopes(self) -> Floats:
        return np.array(self.truth)


@dataclass(frozen=True)
class TwoSlopeResult(Result):
    """Each quadratic is −2σ² times a log density."""

    fit: ShrinkageFit
    likelihood: PenalisedQuadratic
    prior: PenalisedQuadratic | None
    posterior: PenalisedQuadratic | None
    posterior_mean: Floats | None


def compute(settings: TwoSlopeSettings, sample: Sample) -> TwoSlopeResult:
    fit, prior = fit_with_prior(settings, sample, "x1", "x2"), settings.slope_prior
    root = fit.problem.root
    curvature, linear = root.T @ root, root.T @ fit.problem.target
    best = fit.problem.ridge(np.zeros(1))[0] if fit.ols is None else fit.ols
    prior_term = posterior = mean = None
    if prior.shrinks:
        prior_term = prior.objective(np.zeros((2, 2)), np.zeros(2), fit.penalty, np.zeros(2))
    if fit.slopes is not None:
        posterior = prior.objective(curvature, linear, fit.penalty, fit.slopes)
        mean = posterior.mean(fit.sigma**2) if posterior.curvature.diagonal().all() else None
    return TwoSlopeResult(
        fit,
        PenalisedQuadratic(curvature, linear, 0.0, best),
        prior_term,
        posterior,
        mean,
        quantities=fit.quantities()
        | {
            "posterior_mean": fit.in_own_units(mean),
            "map_slopes": fit.slopes,
            "ols_slopes": fit.ols,
        },
        notices=fit.notices,
    )


_LASSO = {"prior": "laplace", "scale": 0.16}
PRESETS = [
    Preset("ridge", "A normal prior: ridge"),
    Preset("lasso", "A Laplace prior: lasso", _LASSO),
    Preset("corner", "Why the lasso gives zeros", {**_LASSO, "touching": True}),
    Preset("flat", "A flat prior: least squares", {"prior": "flat"}),
    Preset("collinear", "Collinear predictors", {"correlation": 0.98, "scale": 1}),
    Preset("plenty", "A large sample", {"n": 400}),
    Preset("penguins", "Real data: penguins", {"source": "example", "scale": 40}),
]
VIEW = View(
    "contours",
    "Ridge and lasso",
    "How does a prior change the least-squares slopes?",
    TwoSlopeSettings,
    compute,
    PRESETS,
)
