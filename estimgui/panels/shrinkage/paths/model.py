"""Many slopes, each followed as the penalty grows."""

from dataclasses import dataclass

from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.shrinkage.common.compute import ShrinkageFit, fit_with_prior
from estimgui.panels.shrinkage.common.settings import ManyPredictorSettings


@dataclass(frozen=True)
class CoefficientPathResult(Result):
    fit: ShrinkageFit
    freedom: float


def compute(settings: ManyPredictorSettings, sample: Sample) -> CoefficientPathResult:
    fit = fit_with_prior(settings, sample, "x")
    selects = settings.slope_prior.selects
    freedom = fit.kept if selects else fit.problem.ridge_freedom(fit.penalty)
    quantities = fit.quantities() | {"effective_slopes": freedom}
    return CoefficientPathResult(fit, freedom, quantities=quantities, notices=fit.notices)


_LASSO = {"prior": "laplace", "scale": 0.5}
PRESETS = [
    Preset("ridge-paths", "Ridge: eight predictors"),
    Preset("lasso-paths", "Lasso: eight predictors", _LASSO),
    Preset("wide", "More predictors than rows", {**_LASSO, "predictors": 20, "n": 15}),
    Preset("longley", "Real data: Longley's economy", {"source": "example"}),
]
VIEW = View(
    "paths",
    "Coefficient paths",
    "How do the slopes change as the penalty increases?",
    ManyPredictorSettings,
    compute,
    PRESETS,
)
