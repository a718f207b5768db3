"""What a fitted regression shows."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.ols.common.compute.summary import HIGH_VIF
from estimgui.scene.finding import Finding
from estimgui.stats.regression.least_squares import LinearFit


class CoefficientsUndefined(Finding):
    text = "The data determine the predictions for these rows, but not all the coefficients."


class ConstantResponse(Finding):
    text = "The response is constant, so the predictors have no variation to explain."


class PerfectFit(Finding):
    text = "The model fits every row exactly, so every residual is 0."


class HighLeverage(Finding):
    row: int
    text = (
        "Row {row} has very high leverage: it pulls the fit towards itself. A small residual "
        "there does not show that the model is correct."
    )


class HighLeveragePoint(Finding):
    x: str
    value: float
    text = (
        "The point at {x} = {value:4} has very high leverage: it pulls the fit towards itself. "
        "A small residual there does not show that the model is correct."
    )


class PositiveSlope(Finding):
    x: str
    y: str
    change: float
    text = "When {x} increases by 1, the predicted value of {y} increases by {change}."


class NegativeSlope(Finding):
    x: str
    y: str
    change: float
    text = "When {x} increases by 1, the predicted value of {y} decreases by {change}."


class ZeroSlope(Finding):
    x: str
    y: str
    text = "The predicted value of {y} is the same for every value of {x}."


class CollinearPredictors(Finding):
    vif: float
    text = (
        "Some predictors are collinear: the largest variance inflation factor (VIF) is {vif}. A "
        "slope can change a lot when you add or remove a predictor."
    )


class VariationExplained(Finding):
    percent: float
    y: str
    text = "The model explains {percent}% of the variation in {y}."


class AlmostAllExplained(Finding):
    y: str
    text = "The model explains more than 99.9% of the variation in {y}."


class ErrorAgainstZero(Finding):
    percent: float
    text = "The squared error is {percent}% of the squared error of always predicting 0."


def choose_finding(sample: Sample, fit: LinearFit) -> Finding:
    y, names = sample.name("y"), fit.design.names
    if fit.coefficients is None:
        return CoefficientsUndefined()
    if fit.r2 is None:
        return ConstantResponse()
    if not fit.sse:
        return PerfectFit()
    if fit.degrees_of_freedom > 2 and len(sample) <= 1_000:
        leverage = fit.leverage(fit.predictors)
        if leverage.max() > 0.99 and np.median(leverage) < 0.5:
            if len(names) == 1:
                return HighLeveragePoint(names[0], float(sample["x"][leverage.argmax()]))
            return HighLeverage(int(sample.rows[leverage.argmax()]) + 1)
    if fit.design.degree == 1 and len(names) == 1:
        if not (slope := float(fit.coefficients[-1])):
            return ZeroSlope(names[0], y)
        return (PositiveSlope if slope > 0 else NegativeSlope)(names[0], y, abs(slope))
    if fit.design.degree == 1 and fit.vif is not None and fit.vif.max() > HIGH_VIF:
        return CollinearPredictors(float(fit.vif.max()))
    if not fit.design.intercept:
        return ErrorAgainstZero(100 * fit.sse / fit.total_squares)
    return AlmostAllExplained(y) if fit.r2 > 0.999 else VariationExplained(100 * fit.r2, y)
