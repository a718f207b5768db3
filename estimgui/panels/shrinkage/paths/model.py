"""Many slopes, each followed as the penalty grows."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import is_simulated
from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import ColumnsChoice, DataSettings, example_choice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.shrinkage.common.compute import ShrinkageFit, fit_with_prior
from estimgui.panels.shrinkage.common.settings import ShrinkageSettings
from estimgui.stats.arrays import Floats

MOST_PREDICTORS = 100
_REAL_SLOPES = (3.0, -2.0, 1.5)


class _ManyPredictors(DataSettings):
    example = example_choice("longley")
    x = ColumnsChoice(
        (), "Predictors", "The columns to predict from.", take=MOST_PREDICTORS, most=MOST_PREDICTORS
    )


class CoefficientPathSettings(ShrinkageSettings, _ManyPredictors):
    predictors = Integer(
        8,
        "Predictors",
        "The first three have true slopes 3, −2 and 1.5. The others have true slopes of 0.",
        Scale((1, 20), (1, MOST_PREDICTORS)),
        when=is_simulated,
    )

    def true_slopes(self) -> Floats:
        return np.pad(_REAL_SLOPES, (0, self.predictors))[: self.predictors]


@dataclass(frozen=True)
class CoefficientPathResult(Result):
    fit: ShrinkageFit
    freedom: float


def compute(settings: CoefficientPathSettings, sample: Sample) -> CoefficientPathResult:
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
    CoefficientPathSettings,
    compute,
    PRESETS,
)
