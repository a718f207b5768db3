"""What the correlation of two predictors does to their slopes and to the predictions."""

from estimgui.panels.ols.collinearity.model import CollinearityResult
from estimgui.scene.finding import Finding


class ConstantPredictors(Finding):
    text = "Neither predictor varies, so the data give no information about the slopes."


class ExactDependence(Finding):
    first: str
    second: str
    text = "{first} and {second} are exactly collinear."


class ManyEqualFits(Finding):
    text = (
        "All pairs of slopes on the line fit equally well, and give the same predictions for "
        "these rows."
    )


class SumDetermined(Finding):
    total: float
    text = "In every pair, the sum of the slopes is {total}."


class LittleCollinearity(Finding):
    text = (
        "The correlation of the predictors is weak. It makes the standard error of each slope "
        "less than 10% larger."
    )


class InflatedErrors(Finding):
    factor: float
    text = (
        "The standard error of each slope is {factor} times as large as with uncorrelated "
        "predictors."
    )


class SumIsPrecise(Finding):
    text = "The sum of the slopes is more precise than either slope."


class PredictionsUnaffected(Finding):
    text = "The correlation does not increase the mean variance of the predictions for these rows."


def choose_findings(result: CollinearityResult) -> list[Finding]:
    fit = result.model.fit
    if fit.vif is None:
        if result.equal_fits is None:
            return [ConstantPredictors()]
        is_dependent = fit.obstacle and fit.obstacle.id == "dependent_columns"
        return [
            *([ExactDependence(*fit.design.names)] if is_dependent else []),
            ManyEqualFits(),
            *([] if result.slope_sum is None else [SumDetermined(result.slope_sum)]),
        ]
    factor = float(fit.vif[0]) ** 0.5
    if factor < 1.1:
        return [LittleCollinearity()]
    return [
        InflatedErrors(float(f"{factor:.2g}")),
        SumIsPrecise() if result.is_sum_precise else PredictionsUnaffected(),
    ]
