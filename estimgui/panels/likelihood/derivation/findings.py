"""Whether the score has a zero at the MLE, and how near Newton's method has come."""

import math

from estimgui.panels.likelihood.common.wording import digits_of
from estimgui.panels.likelihood.derivation.model import DerivationResult
from estimgui.scene.finding import Finding
from estimgui.text.precision import without_residue


class NoSmoothPeak(Finding):
    symbol: str
    text = (
        "The maximum in {symbol} is on a boundary, at a corner or has no curvature, so Newton's "
        "method does not apply."
    )


class ScoreIsZero(Finding):
    symbol: str
    mle: float
    digits: int
    text = "The score is 0 at the MLE, {symbol} = {mle:{digits}}."


class NewtonHasArrived(Finding):
    step: int
    text = "At step {step}, Newton's method has reached this value."


class NewtonIsAway(Finding):
    step: int
    distance: float
    text = "At step {step}, Newton's method is {distance:2} away from this value."


class NewtonFoundAnotherZero(Finding):
    text = "Newton's method has reached a different zero of the score, which is not this maximum."


class NewtonHasFailed(Finding):
    step: int
    text = "Newton's method cannot continue from step {step}. Start nearer to the MLE."


def findings_of(result: DerivationResult) -> list[Finding]:
    score, step = result.score, len(result.path) - 1
    symbol = result.fit.family.parameters[score.index].symbol
    if score.information is None:
        return [NoSmoothPeak(symbol)]
    distance, width = abs(result.path[-1] - score.mle), 1 / math.sqrt(score.information)
    mle = without_residue(score.mle, width)
    zero = ScoreIsZero(symbol, mle, digits_of(result.fit, score.index, mle))
    if result.has_failed:
        return [zero, NewtonHasFailed(step)]
    if distance < 1e-4 * width:
        return [zero, NewtonHasArrived(step)]
    if (
        step
        and distance > 0.1 * width
        and abs(result.path[-1] - result.path[-2])
        < 1e-2 * width
        > 1e2 * abs(result.path_scores[-1]) * width**2
    ):
        return [zero, NewtonFoundAnotherZero()]
    return [zero, NewtonIsAway(step, distance)]
