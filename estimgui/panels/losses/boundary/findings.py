"""What the logistic fit predicts, and whether one boundary describes the classes."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.losses.boundary.model import BoundaryResult
from estimgui.panels.losses.common.findings import NoFiniteFit
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_for


class PassPredictedAbove(Finding):
    text = (
        "Regression predicts an amount, and classification predicts a class. The logistic fit "
        "predicts a pass where {predictor} is above {boundary:{digits}}."
    )
    predictor: str
    boundary: float
    digits: int


class PassPredictedBelow(PassPredictedAbove):
    text = (
        "Regression predicts an amount, and classification predicts a class. The logistic fit "
        "predicts a pass where {predictor} is below {boundary:{digits}}."
    )


class NoBetterThanMajority(Finding):
    text = "This is no more accurate than always predicting the most common class."


class OneClassPredicted(Finding):
    text = "The logistic fit predicts the same class for every row, so no boundary divides them."


class LogisticCurveIsFlat(Finding):
    text = "The fitted logistic curve is flat, so it gives no boundary in {predictor}."
    predictor: str


class ClassLiesInTheMiddle(Finding):
    text = "One class lies between two groups of the other, so one boundary cannot separate them."


def findings(sample: Sample, result: BoundaryResult) -> list[Finding]:
    x, passed, name = sample["x"], result.passed, sample.name("x")
    if result.log_odds is None:
        return [NoFiniteFit(result.notices[0].id, result.notices[0].text)]
    remarks: list[Finding] = []
    for inner, outer in ((x[passed], x[~passed]), (x[~passed], x[passed])):
        below, above = np.sum(outer < inner.min()), np.sum(outer > inner.max())
        if below and above and below + above == len(outer):
            remarks.append(ClassLiesInTheMiddle())
    if (boundary := result.boundary) is None:
        return [LogisticCurveIsFlat(name), *remarks]
    if not x.min() <= boundary <= x.max():
        return [OneClassPredicted(), *remarks]
    if (result.accuracy or 0) <= max(passed.mean(), (~passed).mean()):
        remarks.append(NoBetterThanMajority())
    kind = PassPredictedAbove if result.log_odds.slope > 0 else PassPredictedBelow
    return [kind(name, boundary, digits_for(boundary, float(np.ptp(x)))), *remarks[:1]]
