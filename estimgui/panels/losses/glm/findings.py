"""What a coefficient means, or why there is none."""

import math

import numpy as np

from estimgui.model.common.design import ModelDesign
from estimgui.model.sample import Sample
from estimgui.panels.losses.glm.model import GlmResult, GlmSettings
from estimgui.scene.common.regression import OthersHeldFixed
from estimgui.scene.finding import Finding
from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.generalised import GeneralisedFit

_NOTABLE_DISPERSION = 1.5


class NotDetermined(Finding):
    text = "The data do not determine all the coefficients. Use fewer predictors or more rows."


class OneOutcome(Finding):
    y: str
    value: str
    text = "In every row, {y} is {value}. The model has no finite estimates until {y} varies."


class GroupSeparates(Finding):
    factor: str
    level: str
    y: str
    value: str
    text = (
        "This is separation: wherever {factor} is {level}, {y} is {value}. The best coefficients "
        "are infinite. Collect more data."
    )


class NumberSeparates(Finding):
    x: str
    y: str
    text = (
        "This is separation: one value of {x} divides the two outcomes of {y}. A steeper curve "
        "always fits better, so no estimate exists. Collect more data."
    )


class PredictorsSeparate(Finding):
    text = (
        "This is separation: the model can predict some rows perfectly, but only with infinite "
        "coefficients. Collect more data."
    )


class OddsPerUnit(Finding):
    x: str
    y: str
    value: str
    ratio: float
    digits: int
    text = (
        "When {x} increases by 1, the estimated odds that {y} is {value} are multiplied by "
        "{ratio:{digits}}."
    )


class RatePerUnit(Finding):
    x: str
    y: str
    ratio: float
    digits: int
    text = "When {x} increases by 1, the estimated mean of {y} is multiplied by {ratio:{digits}}."


class OddsOfGroup(Finding):
    factor: str
    level: str
    reference: str
    y: str
    value: str
    ratio: float
    text = (
        "Where {factor} is {level}, the estimated odds that {y} is {value} are {ratio} times the "
        "odds where it is {reference}."
    )


class RateOfGroup(Finding):
    factor: str
    level: str
    reference: str
    y: str
    ratio: float
    text = (
        "Where {factor} is {level}, the estimated mean of {y} is {ratio} times the mean where it "
        "is {reference}."
    )


class DevianceExplained(Finding):
    null: float
    deviance: float
    text = "The deviance is {null:4} without the predictors, and {deviance:4} with them."


class Overdispersed(Finding):
    dispersion: float
    text = (
        "The variance of the counts around the fit is about {dispersion} times what a Poisson "
        "model expects. So the standard errors and intervals are too small."
    )


class PredictedProbability(Finding):
    y: str
    value: str
    probability: float
    text = (
        "At the chosen values, the estimated probability that {y} is {value} is {probability:%1}."
    )


class PredictedCount(Finding):
    y: str
    mean: float
    text = "At the chosen values, the estimated mean of {y} is {mean}."


def outcome_word(sample: Sample, value: float) -> str:
    column = sample.table.column(sample.name("y"))
    return f"{value:.0f}" if column.is_numeric else column.levels[int(value)]


def choose_findings(settings: GlmSettings, sample: Sample, result: GlmResult) -> list[Finding]:
    fit, y, is_binary = result.fit, sample.name("y"), settings.model.is_binary
    if result.is_separated:
        return [_separation(sample, result.design, is_binary)]
    if fit is None:
        return [NotDetermined()]
    if not is_binary and (dispersion := fit.dispersion or 0) > _NOTABLE_DISPERSION:
        freedom = fit.degrees_of_freedom
        if special.chdtrc(freedom, dispersion * freedom) < 0.01:
            return [Overdispersed(dispersion)]
    if isinstance(mean := result.quantities.get("prediction"), float) and math.isfinite(mean):
        if is_binary:
            # The model's probability is never 0 or 1, although it can round to them.
            probability = min(max(mean, 1e-9), 1 - 1e-9)
            return [PredictedProbability(y, outcome_word(sample, 1), probability)]
        return [PredictedCount(y, mean)]
    if (ratio := _ratio(sample, result.design, fit, is_binary)) is None:
        return [DevianceExplained(fit.null_deviance, fit.deviance)]
    return [ratio, OthersHeldFixed()] if len(sample.names("x")) > 1 else [ratio]


def ratio_digits(coefficient: float) -> int:
    """Enough to tell a ratio such as 1.0004 from 1."""
    return min(8, max(3, 2 - math.floor(math.log10(abs(coefficient))))) if coefficient else 3


def _ratio(
    sample: Sample, design: ModelDesign, fit: GeneralisedFit, is_binary: bool
) -> Finding | None:
    """About the first term whose effect does not depend on another predictor."""
    terms, y, one = design.terms, sample.name("y"), outcome_word(sample, 1)
    paired = {place for pair in terms.interactions for place in pair}
    for (place, which), slope in zip(
        terms.main_effects, fit.inference.coefficients[1:], strict=False
    ):
        # In very small units, even a strong effect has a ratio that is written as 1.
        if place in paired or not 1e-7 < abs(slope) <= 100:
            continue
        each, ratio = terms.predictors[place], math.exp(slope)
        if each.levels:
            groups = each.name, each.levels[which], each.levels[each.reference]
            return (
                OddsOfGroup(*groups, y, one, ratio) if is_binary else RateOfGroup(*groups, y, ratio)
            )
        if is_binary:
            return OddsPerUnit(each.name, y, one, ratio, ratio_digits(slope))
        return RatePerUnit(each.name, y, ratio, ratio_digits(slope))
    return None


def _separation(sample: Sample, design: ModelDesign, is_binary: bool) -> Finding:
    y, name = sample["y"], sample.name("y")

    def is_extreme(values: Floats) -> bool:
        return len(values) > 0 and (values.max() == 0 or (is_binary and values.min() == 1))

    if is_extreme(y):
        return OneOutcome(name, outcome_word(sample, y[0]))
    for each, x in zip(design.terms.predictors, design.values.T, strict=True):
        for at, level in enumerate(each.levels):
            if is_extreme(group := y[x == at]):
                return GroupSeparates(each.name, level, name, outcome_word(sample, group[0]))
        if is_binary and not each.levels:
            zeros, ones = x[y == 0], x[y == 1]
            if np.max(zeros) <= np.min(ones) or np.max(ones) <= np.min(zeros):
                return NumberSeparates(each.name, name)
    return PredictorsSeparate()
