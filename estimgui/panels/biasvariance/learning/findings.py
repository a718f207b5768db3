"""What the error consists of, and what more data would do to it."""

import numpy as np

from estimgui.panels.biasvariance.common.findings import NoError, TooFewPoints
from estimgui.panels.biasvariance.learning.model import MORE, LearningResult
from estimgui.scene.finding import Finding


class MostlyBias(Finding):
    text = "Apart from the noise, most of the error is bias²."


class MostlyVarianceOverall(Finding):
    text = "Apart from the noise, most of the error is variance."


class MoreDataReduceError(Finding):
    text = "With {factor} times as much data, bias² + variance would be {share:%} lower."
    factor: int
    share: float


class MoreDataChangeLittle(Finding):
    text = "With {factor} times as much data, bias² + variance would change by less than 1%."
    factor: int


class MoreDataRaiseError(Finding):
    text = "With {factor} times as much data, bias² + variance would be {share:%} higher."
    factor: int
    share: float


def findings(result: LearningResult) -> list[Finding]:
    error, bias2 = result.errors.error[result.chosen], result.errors.bias2[result.chosen]
    if np.isnan(error + result.error_with_more):
        return [TooFewPoints()]
    if error == 0:
        return [NoError()]
    cause = MostlyBias() if bias2 > error / 2 else MostlyVarianceOverall()
    change = float(result.error_with_more / error - 1)
    if abs(change) < 0.01:
        return [cause, MoreDataChangeLittle(MORE)]
    return [cause, (MoreDataRaiseError if change > 0 else MoreDataReduceError)(MORE, abs(change))]
