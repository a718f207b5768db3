"""What the errors of predicted numbers show."""

from estimgui.scene.finding import Finding
from estimgui.stats.regression.scores import ErrorScores


class NoErrors(Finding):
    text = "Every prediction equals the actual value, so every error is 0."


class SameAsMean(Finding):
    text = "R² is 0: always predicting the mean gives the same squared error."


class WorseThanMean(Finding):
    text = "R² is negative: always predicting the mean gives a smaller squared error."


class BetterThanMean(Finding):
    percent: float
    text = "The squared error is {percent}% smaller than if you always predict the mean."


class FarBetterThanMean(Finding):
    text = "The squared error is more than 99.9% smaller than if you always predict the mean."


def against_the_mean(scores: ErrorScores) -> list[Finding]:
    if scores.r2 is None:
        return []
    if scores.r2 <= 0:
        return [WorseThanMean() if scores.r2 else SameAsMean()]
    return [FarBetterThanMean() if scores.r2 > 0.999 else BetterThanMean(100 * scores.r2)]
