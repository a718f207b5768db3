"""How the guess compares with the MLE."""

import math

from estimgui.panels.likelihood.common.compute import is_only_local
from estimgui.panels.likelihood.common.wording import digits_of
from estimgui.panels.likelihood.curve.model import CurveResult
from estimgui.scene.finding import Finding
from estimgui.stats.families.typed.family import TypedFamily
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.text.precision import digits_apart


class ImpossibleGuess(Finding):
    symbol: str
    guess: float
    digits: int
    text = "With {symbol} = {guess:{digits}} these data are impossible: the likelihood is 0."


class AtMaximum(Finding):
    symbol: str
    guess: float
    digits: int
    text = (
        "The likelihood is at its maximum: no value of {symbol} makes these data more likely "
        "than {guess:{digits}} does."
    )


class NearMaximum(Finding):
    symbol: str
    guess: float
    digits: int
    text = "With {symbol} = {guess:{digits}} the likelihood is more than 99% of its maximum."


class ShareOfMaximum(Finding):
    symbol: str
    guess: float
    digits: int
    share: float
    text = "With {symbol} = {guess:{digits}} the likelihood is {share:%} of its maximum."


class FarBelowMaximum(Finding):
    symbol: str
    guess: float
    digits: int
    text = "With {symbol} = {guess:{digits}} the likelihood is less than 1% of its maximum."


class MaximumIsLeft(Finding):
    text = "The maximum is to the left."


class MaximumIsRight(Finding):
    text = "The maximum is to the right."


class OnlyLocalMaximum(Finding):
    text = "The marked peak is only a local maximum: the likelihood is higher at other values."


def _direction(fit: LikelihoodFit, index: int, guess: float) -> list[Finding]:
    """Nothing is said if there are equally high maxima on both sides."""
    if isinstance(fit.family, TypedFamily):
        found = fit.family.maxima(fit.x)
        highest = found.peaks[found.heights > found.heights[0] - 1e-7, index]
        if (highest < guess).any() and (highest > guess).any():
            return []
    return [MaximumIsLeft() if guess > fit.mle[index] else MaximumIsRight()]


def findings_of(result: CurveResult, index: int) -> list[Finding]:
    fit, guess = result.fit, result.theta[index]
    parameter, digits = fit.family.parameters[index], digits_of(fit, index, guess)
    drop = fit.top - result.loglik
    if is_only_local(fit):
        return [OnlyLocalMaximum()]
    if drop < 1e-9:
        return [AtMaximum(parameter.symbol, guess, digits)]
    digits = max(digits, digits_apart(guess, fit.mle[index], *parameter.limits))
    slots = parameter.symbol, guess, digits
    direction = _direction(fit, index, guess)
    # Far from the data a typed formula overflows, although the likelihood is not quite 0.
    may_overflow = isinstance(fit.family, TypedFamily) and not fit.family.density.moving
    if math.isinf(drop) and (guess in parameter.limits or not may_overflow):
        return [ImpossibleGuess(*slots), *direction]
    if (share := math.exp(-drop)) > 0.99:
        return [NearMaximum(*slots), *direction]
    return [FarBelowMaximum(*slots) if share < 0.01 else ShareOfMaximum(*slots, share), *direction]
