"""What a fitted regression shows."""

import numpy as np

from estimgui.model.common.design import ModelDesign
from estimgui.model.sample import Sample
from estimgui.panels.ols.columns.model import RegressionResult, RegressionSettings
from estimgui.panels.ols.common.compute.summary import HIGH_VIF
from estimgui.scene.common.regression import OthersHeldFixed
from estimgui.scene.finding import Finding
from estimgui.stats.arrays import Floats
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


class GroupDifference(Finding):
    y: str
    factor: str
    higher: str
    lower: str
    change: float
    text = (
        "The predicted value of {y} is {change} higher where {factor} is {higher} than where it "
        "is {lower}."
    )


class SlopeForEachGroup(Finding):
    x: str
    y: str
    factor: str
    first: str
    first_slope: float
    second: str
    second_slope: float
    text = (
        "Each group has its own fitted line. When {x} increases by 1, the predicted value of {y} "
        "changes by {first_slope} where {factor} is {first}, and by {second_slope} where it is "
        "{second}."
    )


class Prediction(Finding):
    y: str
    value: float
    text = (
        "At the chosen values, the predicted value of {y} is {value:4}. The prediction interval is "
        "for one new observation, and the confidence interval is for the mean."
    )


class LargestLeverage(Finding):
    row: int
    leverage: float
    text = (
        "The largest leverage is {leverage}, in row {row}. If the response in that row increases "
        "by 1, its predicted value increases by {leverage}."
    )


class EqualLeverage(Finding):
    leverage: float
    text = (
        "Every row has the same leverage, {leverage}. If the response in a row increases by 1, "
        "its predicted value increases by {leverage}."
    )


def choose_findings(
    settings: RegressionSettings, sample: Sample, result: RegressionResult
) -> list[Finding]:
    fit, design, y = result.regression.fit, result.regression.design, sample.name("y")
    if fit.coefficients is None:
        return [CoefficientsUndefined()]
    if settings.diagnostic == "leverage":
        at = fit.row_leverage.argmax()
        if np.allclose(fit.row_leverage, fit.row_leverage[at], rtol=1e-9, atol=0):
            return [EqualLeverage(float(fit.row_leverage[at]))]
        return [LargestLeverage(int(sample.rows[at]) + 1, float(fit.row_leverage[at]))]
    if fit.r2 is None:
        return [ConstantResponse()]
    if not fit.sse:
        return [PerfectFit()]
    if isinstance(value := result.quantities.get("prediction"), float) and np.isfinite(value):
        return [Prediction(y, value)]
    is_plain = not design.factors and not design.terms.interactions
    if fit.degrees_of_freedom > 2 and len(sample) <= 1_000:
        leverage = fit.row_leverage
        if leverage.max() > 0.99 and np.median(leverage) < 0.5:
            if is_plain and len(sample.names("x")) == 1:
                return [HighLeveragePoint(sample.name("x"), float(sample["x"][leverage.argmax()]))]
            return [HighLeverage(int(sample.rows[leverage.argmax()]) + 1)]
    if (
        found := _about_slopes(y, fit)
        if is_plain
        else _about_groups(sample, design, fit.coefficients)
    ):
        return found
    if not fit.design.intercept:
        return [ErrorAgainstZero(100 * fit.sse / fit.total_squares)]
    return [AlmostAllExplained(y) if fit.r2 > 0.999 else VariationExplained(100 * fit.r2, y)]


def _about_slopes(y: str, fit: LinearFit) -> list[Finding]:
    names = fit.design.names
    if fit.design.degree > 1 or fit.coefficients is None:
        return []
    if len(names) == 1:
        if not (slope := float(fit.coefficients[-1])):
            return [ZeroSlope(names[0], y)]
        return [(PositiveSlope if slope > 0 else NegativeSlope)(names[0], y, abs(slope))]
    if fit.vif is not None and fit.vif.max() > HIGH_VIF:
        return [CollinearPredictors(float(fit.vif.max()))]
    return []


def _about_groups(sample: Sample, design: ModelDesign, coefficients: Floats) -> list[Finding]:
    """The reference level of the first factor, beside the level that differs most from it."""
    terms, y = design.terms, sample.name("y")
    # Without an intercept the coefficients are not differences from a reference level.
    if not design.factors or not terms.intercept:
        return []
    place = design.factors[0]
    factor, slopes = terms.predictors[place], coefficients[1:]
    rows = np.zeros((len(factor.levels), len(terms.predictors)))
    rows[:, place] = np.arange(len(factor.levels))
    at_zero = terms.matrix(rows)
    if not any(place in pair for pair in terms.interactions):
        gaps = (at_zero - at_zero[factor.reference]) @ slopes
        other = int(np.abs(gaps).argmax())
        if not gaps[other]:
            return []
        pair = factor.levels[other], factor.levels[factor.reference]
        higher, lower = pair if gaps[other] > 0 else pair[::-1]
        found = GroupDifference(y, factor.name, higher, lower, abs(float(gaps[other])))
        return [found, OthersHeldFixed()] if len(terms.predictors) > 1 else [found]
    if len(terms.predictors) > 2 or not design.numbers or terms.degree > 1:
        return []
    rows[:, design.numbers[0]] = 1
    rises = (terms.matrix(rows) - at_zero) @ slopes
    # A slope is a sum of two coefficients, which may cancel but for rounding.
    diagonal = np.ptp(sample["y"]) / np.ptp(design.values[:, design.numbers[0]])
    rises[np.abs(rises) < 1e-12 * diagonal + 1e-9 * np.abs(rises).max()] = 0
    low, high = np.argsort(rises)[[0, -1]]
    x, levels = terms.predictors[design.numbers[0]].name, factor.levels
    return [
        SlopeForEachGroup(x, y, factor.name, levels[low], rises[low], levels[high], rises[high])
    ]
