"""Where the chosen model's error comes from, and how it compares with the others'."""

import numpy as np

from estimgui.panels.biasvariance.common.findings import ModelName, TooFewPoints
from estimgui.panels.biasvariance.common.settings.complexity import DEGREE
from estimgui.panels.biasvariance.fits.model import FitsResult, FitsSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart


class AverageFitIsZero(Finding):
    text = (
        "The true curve is {parity}, but none of your powers is {parity}. The average fit is "
        "therefore 0 at every x."
    )
    parity: str


class PowersEqualPolynomial(Finding):
    text = "Your fit has the same error as the best full polynomial, which has {best_terms:term}."
    best_terms: int


class PowersBeatPolynomial(Finding):
    text = (
        "With {terms:term}, your error is {error:{digits}}. That is lower than the "
        "{best_error:{digits}} of the best full polynomial, which has {best_terms:term}."
    )
    terms: int
    error: float
    best_terms: int
    best_error: float
    digits: int


class PowersTrailPolynomial(Finding):
    text = (
        "With {terms:term}, your error is {error:{digits}}. That is higher than the "
        "{best_error:{digits}} of the best full polynomial, which has {best_terms:term}."
    )
    terms: int
    error: float
    best_terms: int
    best_error: float
    digits: int


class IrreducibleError(Finding):
    text = (
        "The noise adds σ² = {noise_variance} to the error of every model. Here "
        "that is {share:%} of the error on new data. More data cannot remove it."
    )
    noise_variance: float
    share: float


class Interpolates(Finding):
    text = "With {model}, each fit passes through all {n} points, so it follows the noise."
    model: ModelName
    n: int


class PowerAddsOnlyVariance(Finding):
    text = (
        "Degree {degree} has a higher error than degree {lower}. The true curve is {parity} and"
        " the x values are symmetric, so the extra term removes no bias and only adds variance."
    )
    degree: int
    lower: int
    parity: str


class LowestError(Finding):
    text = "Of the models plotted, the one with {model} has the lowest error."
    model: ModelName


class NearLowestError(Finding):
    text = "With {model}, the error is within 2% of the lowest one plotted."
    model: ModelName


class Underfits(Finding):
    text = (
        "With {model}, the model underfits: it has more bias than with {best}, where the error "
        "is lowest."
    )
    model: ModelName
    best: ModelName


class Overfits(Finding):
    text = (
        "With {model}, the model overfits: it has more variance than with {best}, where the "
        "error is lowest."
    )
    model: ModelName
    best: ModelName


class HigherError(Finding):
    text = "With {model}, the error is higher than with {best}, where it is lowest."
    model: ModelName
    best: ModelName


class ErrorShares(Finding):
    text = "Apart from the noise, bias² is {bias:%} of the error, and variance is {variance:%}."
    bias: float
    variance: float


def _powers_finding(settings: FitsSettings, result: FitsResult, best: int) -> Finding:
    parity, terms = result.repeated.population.parity, len(settings.powers)
    is_unsuited = all((int(power) % 2 == 1) != (parity == "odd") for power in settings.powers)
    if parity and terms and is_unsuited and np.abs(result.repeated.mean_fit).max() < 1e-9:
        return AverageFitIsZero(parity)
    error, least = result.errors.error[[result.chosen, best]].tolist()
    best_terms = int(result.levels[best]) + 1
    if np.isclose(error, least, rtol=1e-9, atol=0):
        return PowersEqualPolynomial(best_terms)
    kind = PowersBeatPolynomial if error < least else PowersTrailPolynomial
    return kind(terms, error, best_terms, least, digits_apart(error, least))


def _useless_power(settings: FitsSettings, result: FitsResult) -> Finding | None:
    parity, chosen, errors = result.repeated.population.parity, result.chosen, result.errors
    degree = int(result.levels[chosen])
    if settings.complexity is not DEGREE or not parity or settings.design != "even" or degree < 2:
        return None
    # At a high degree with little bias, overfitting is the more useful thing to say.
    is_main_point = degree <= 4 or errors.bias2[chosen] > errors.variance[chosen]
    if is_main_point and (degree % 2 == 0) == (parity == "odd"):
        return PowerAddsOnlyVariance(degree, degree - 1, parity)
    return None


def _comparison(settings: FitsSettings, result: FitsResult, best: int) -> Finding:
    errors, chosen, complexity = result.errors, result.chosen, settings.complexity
    model, best_model = (ModelName(complexity, result.levels[at]) for at in (chosen, best))
    if chosen == best:
        return LowestError(model)
    if result.interpolates:
        return Interpolates(model, settings.n)
    if errors.error[chosen] <= 1.02 * errors.error[best]:
        return NearLowestError(model)
    is_simpler = (chosen < best) == complexity.adds_flexibility
    added_bias2 = errors.bias2[chosen] - errors.bias2[best]
    added_variance = errors.variance[chosen] - errors.variance[best]
    if is_simpler and added_bias2 > added_variance:
        return Underfits(model, best_model)
    if not is_simpler and added_variance > added_bias2:
        return Overfits(model, best_model)
    return HigherError(model, best_model)


def findings(settings: FitsSettings, result: FitsResult) -> list[Finding]:
    errors, chosen = result.errors, result.chosen
    error = float(errors.error[chosen])
    if np.isnan(error) or result.best is None:
        return [TooFewPoints()]
    if settings.has_powers:
        return [_powers_finding(settings, result, result.best)]
    if settings.show_noise:
        noise2 = result.repeated.population.noise**2
        return [IrreducibleError(noise2, noise2 / (noise2 + error))]
    if useless := _useless_power(settings, result):
        return [useless]
    shares = ErrorShares(errors.bias2[chosen] / error, errors.variance[chosen] / error)
    return [_comparison(settings, result, result.best), shares]
