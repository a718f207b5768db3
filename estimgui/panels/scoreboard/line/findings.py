"""How a line that is fitted by hand compares with the mean and the best lines."""

from collections.abc import Mapping

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.findings import NoErrors, against_the_mean
from estimgui.panels.scoreboard.line.model import LineScoreResult, ScoredLine
from estimgui.scene.finding import Finding


class LineAtMean(Finding):
    text = (
        "Your line is horizontal, at the mean of y. Drag its two handles, and try to make the "
        "errors smaller."
    )


class OneLargeError(Finding):
    absolute: float
    squared: float
    text = (
        "One point causes {absolute:%} of the total absolute error and {squared:%} of the total "
        "squared error."
    )


class NearLowestRmse(Finding):
    text = "Your RMSE is within 1% of the lowest RMSE of any line."


class NearLowestMae(Finding):
    text = "Your MAE is within 1% of the lowest MAE of any line."


class MeanDistance(Finding):
    mae: float
    text = "The mean vertical distance from the points to your line is {mae}."


def choose_findings(
    sample: Sample, result: LineScoreResult, shown: Mapping[str, ScoredLine]
) -> list[Finding]:
    scores = result.yours.scores
    shares = scores.worst_shares()
    if shares is None:
        return [NoErrors()]
    can_improve = any(
        each.scores.mae < 0.999 * scores.mae or each.scores.rmse < 0.999 * scores.rmse
        for each in result.references.values()
    )
    if can_improve and result.yours.line == result.references["mean"].line:
        return [LineAtMean()]
    lead: Finding
    if len(sample) > 4 and shares[1] > 0.6:
        lead = OneLargeError(*shares)
    elif "squared" in shown and scores.rmse <= 1.01 * shown["squared"].scores.rmse:
        lead = NearLowestRmse()
    elif "absolute" in shown and scores.mae <= 1.01 * shown["absolute"].scores.mae:
        lead = NearLowestMae()
    else:
        lead = MeanDistance(scores.mae)
    return [lead, *against_the_mean(scores)]
