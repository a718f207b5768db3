"""Which scores are lowest when the forecast is the true probability."""

import math

from estimgui.panels.scoreboard.honesty.model import HonestyResult
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_for


class ProperScoresLowest(Finding):
    text = (
        "Your forecast is the true probability, so the expected Brier score and log loss are at "
        "their lowest."
    )


class ProperScoresCouldFall(Finding):
    text = (
        "The expected Brier score and log loss decrease if you move your forecast towards the "
        "true probability."
    )


class MaeRewardsExaggeration(Finding):
    yours: float
    honest: float
    digits: int
    text = (
        "MAE rewards this wrong forecast: {yours:{digits}}, compared with {honest:{digits}} for "
        "the true probability. The Brier score and log loss are both worse."
    )


class MaeLowestAt(Finding):
    forecast: float
    text = "The expected MAE is lowest for a forecast of {forecast:%}."


class MaeConstant(Finding):
    text = "The expected MAE is the same for every forecast."


class LogLossInfinite(Finding):
    text = "Log loss is infinite, because you give probability 0 to a possible outcome."


def choose_findings(result: HonestyResult, stated: float) -> list[Finding]:
    mae = result.expected["mae"]
    infinite = [LogLossInfinite()] if math.isinf(result.expected["log_loss"].yours) else []
    if mae.yours < mae.honest - 1e-12:
        digits = digits_for(mae.honest, mae.honest - mae.yours)
        return [MaeRewardsExaggeration(mae.yours, mae.honest, digits), *infinite]
    is_honest = stated == result.expected["brier"].best_statement
    return [
        ProperScoresLowest() if is_honest else ProperScoresCouldFall(),
        MaeConstant() if mae.best_statement is None else MaeLowestAt(mae.best_statement),
        *infinite,
    ]
