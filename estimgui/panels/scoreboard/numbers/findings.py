"""What the scores say about a set of predictions."""

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.charts import FEW_ROWS
from estimgui.panels.scoreboard.common.findings import NoErrors, against_the_mean
from estimgui.panels.scoreboard.numbers.model import NumbersSettings
from estimgui.scene.finding import Finding
from estimgui.stats.regression.scores import ErrorScores
from estimgui.text.precision import digits_for


class PerhapsNotPredictions(Finding):
    column: str
    text = "If {column} is a predictor and does not hold predictions, select “Fit a line first”."


class EqualErrors(Finding):
    text = "All the errors have the same size, so RMSE equals MAE."


class LargestErrorShare(Finding):
    row: int
    absolute: float
    squared: float
    text = (
        "Row {row} causes {absolute:%} of the total absolute error and {squared:%} of the total "
        "squared error."
    )


class RmseAboveMae(Finding):
    ratio: float
    digits: int
    text = "RMSE is {ratio:{digits}} times MAE, because squaring gives more weight to large errors."


def choose_findings(
    settings: NumbersSettings, sample: Sample, scores: ErrorScores
) -> list[Finding]:
    shares = scores.worst_shares()
    if shares is None:
        return [NoErrors()]
    lead: Finding
    if settings.source in ("example", "table") and not settings.is_fitted and (scores.r2 or 0) < 0:
        lead = PerhapsNotPredictions(sample.name("predicted"))
    elif shares[0] * len(sample) < 1 + 1e-9:
        lead = EqualErrors()
    elif len(sample) > FEW_ROWS:
        ratio = scores.rmse / scores.mae
        lead = RmseAboveMae(ratio, digits_for(ratio, ratio - 1))
    else:
        lead = LargestErrorShare(int(sample.rows[scores.worst_row]) + 1, *shares)
    return [lead, *against_the_mean(scores)]
