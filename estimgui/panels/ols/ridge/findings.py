"""How ridge compares with least squares."""

import numpy as np

from estimgui.panels.ols.ridge.model import RidgeResult
from estimgui.scene.finding import Finding


class NoSingleAnswer(Finding):
    text = "With λ = 0, ridge is least squares, which has no single answer for these predictors."


class OnlyRidgeAnswers(Finding):
    text = (
        "Least squares has no single answer for these predictors. Ridge has one, because the "
        "penalty prefers small slopes. They can be far from the true slopes."
    )


class UnbiasedWithoutPenalty(Finding):
    mse: float
    text = (
        "With λ = 0, ridge is least squares. It has no bias, so its MSE of {mse} is all variance."
    )


class SimilarMse(Finding):
    text = "At this λ, ridge and least squares have almost the same MSE."


class LowerMse(Finding):
    share: float
    text = (
        "Ridge has less variance than least squares, and the decrease is larger than its squared "
        "bias. The MSE of its slopes is {share:%} lower."
    )


class FarLowerMse(Finding):
    text = (
        "Ridge has less variance than least squares, and the decrease is larger than its squared "
        "bias. The MSE of its slopes is more than 99% lower."
    )


class HigherMse(Finding):
    ratio: float
    text = (
        "The squared bias of ridge is larger than its decrease in variance. Its MSE is {ratio} "
        "times the MSE of least squares."
    )


class SameSlopes(Finding):
    text = "Here ridge gives the same slopes as least squares."


class SmallerSlopes(Finding):
    percent: float
    text = (
        "Ridge moves the pair of slopes closer to (0, 0). Its distance from there is about "
        "{percent}% of the distance for least squares."
    )


def choose_findings(result: RidgeResult) -> list[Finding]:
    if result.ridge is None:
        return [NoSingleAnswer()]
    if result.ols is None:
        return [OnlyRidgeAnswers()]
    errors = result.errors
    if errors is None or errors.mse is None or errors.ols_mse is None:
        if result.ridge is result.ols or not result.ols.any():
            return [SameSlopes()]
        return [
            SmallerSlopes(100 * float(np.linalg.norm(result.ridge) / np.linalg.norm(result.ols)))
        ]
    if result.ridge is result.ols:
        return [UnbiasedWithoutPenalty(errors.mse)]
    ratio = errors.mse / errors.ols_mse
    if abs(ratio - 1) < 0.01:
        return [SimilarMse()]
    if ratio > 1:
        return [HigherMse(ratio)]
    return [FarLowerMse() if ratio < 0.01 else LowerMse(1 - ratio)]
