"""How the predictive distribution differs from the plug-in one."""

import math

from estimgui.panels.bayes.common.charts import ParameterFormat
from estimgui.panels.bayes.predict.model import PredictResult
from estimgui.scene.finding import Finding


class NextTrial(Finding):
    probability: float
    digits: int
    text = (
        "The probability that the next trial succeeds is the posterior mean, "
        "{probability:{digits}}. For one trial, the plug-in prediction is the same."
    )


class VarianceRatio(Finding):
    ratio: float
    text = (
        "The plug-in prediction treats the estimates as the true values. The posterior "
        "predictive distribution includes their uncertainty, and has {ratio} times the "
        "variance."
    )


class NoFiniteVariance(Finding):
    n: int
    text = (
        "With σ unknown and only {n:value}, the posterior predictive distribution has no finite"
        " variance. Its interval is wider than the plug-in interval."
    )


def findings_of(result: PredictResult, future: int) -> list[Finding]:
    update = result.update
    if update.observed.model.is_yes_no and future == 1:
        return [NextTrial(result.predictive.mean, ParameterFormat.of(update).count)]
    if math.isinf(result.predictive.sd):
        return [NoFiniteVariance(update.observed.n)]
    return [VarianceRatio((result.predictive.sd / result.plug_in.sd) ** 2)]
