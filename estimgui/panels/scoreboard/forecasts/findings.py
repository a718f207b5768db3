"""How a set of forecasts compares with always forecasting 50%, and which was the worst."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.charts import FEW_ROWS
from estimgui.panels.scoreboard.forecasts.model import ForecastResult
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_for


class RowsNotScored(Finding):
    rows: int
    text = "The scores leave out {rows:row} with an impossible forecast or outcome."


class CertainAndRight(Finding):
    text = "Every forecast was certain and correct, so every score is 0."


class CertainAndWrong(Finding):
    row: int
    text = (
        "The forecast in row {row} was certain and wrong. Its absolute error and squared error "
        "are 1, but its log loss is infinite."
    )


class SameBrierAsHalf(Finding):
    text = "These forecasts have the same Brier score as always forecasting 50%."


class BetterThanHalf(Finding):
    text = "The Brier score and log loss are better than if you always forecast 50%."


class WorseThanHalf(Finding):
    text = "The Brier score and log loss are worse than if you always forecast 50%."


class OnlyBrierBetter(Finding):
    text = "The Brier score is better than if you always forecast 50%, but log loss is not."


class OnlyBrierWorse(Finding):
    text = "The Brier score is worse than if you always forecast 50%, but log loss is not."


class ConfidenceAndAccuracy(Finding):
    sure: float
    right: float
    text = "On average the forecasts were {sure:%} sure, and they were right {right:%} of the time."


class WorstForecastHappened(Finding):
    row: int
    percent: float
    digits: int
    share: float
    text = (
        "Row {row} is the worst: {percent:{digits}}% for an event that happened. It causes "
        "{share:%} of the log loss."
    )


class WorstForecastDidNotHappen(Finding):
    row: int
    percent: float
    digits: int
    share: float
    text = (
        "Row {row} is the worst: {percent:{digits}}% for an event that did not happen. It causes "
        "{share:%} of the log loss."
    )


def choose_findings(sample: Sample, result: ForecastResult) -> list[Finding]:
    brier, log_loss = result.scores["brier"], result.scores["log_loss"]
    if brier is None or log_loss is None or not result.scorable.all():
        return [RowsNotScored(int((~result.scorable).sum()))]
    if log_loss == 0:
        return [CertainAndRight()]
    losses = result.losses["log_loss"]
    worst = int(np.argmax(losses))
    row = int(sample.rows[worst]) + 1
    if np.isinf(log_loss):
        return [CertainAndWrong(row)]
    found = [_against_half(brier, log_loss)]
    if len(sample) > FEW_ROWS:
        sure = np.maximum(result.stated, 1 - result.stated).mean()
        # A forecast of exactly 50% favours neither side, and so is half right.
        right = (1 + np.sign(0.5 - result.losses["mae"]).mean()) / 2
        found.append(ConfidenceAndAccuracy(sure, right))
    elif len(sample) > 1 and np.sum(losses > losses[worst] * (1 - 1e-9)) == 1:
        kind = WorstForecastHappened if sample["actual"][worst] else WorstForecastDidNotHappen
        percent = 100 * float(result.stated[worst])
        digits = digits_for(percent, 10 * (100 - percent))
        found.append(kind(row, percent, digits, losses[worst] / losses.sum()))
    return found


def _against_half(brier: float, log_loss: float) -> Finding:
    if abs(brier - 0.25) < 1e-12:
        return SameBrierAsHalf()
    if brier < 0.25:
        return BetterThanHalf() if log_loss < np.log(2) else OnlyBrierBetter()
    return WorseThanHalf() if log_loss > np.log(2) else OnlyBrierWorse()
