"""The bias and variance of the predictions at one x."""

import numpy as np

from estimgui.panels.biasvariance.common.findings import NoError, TooFewPoints
from estimgui.panels.biasvariance.probe.model import ProbeResult, ProbeSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_for


class AtTheJump(Finding):
    text = (
        "The true curve jumps from −1 to 1 at x = 0. Exactly at the jump, its value counts as "
        "0. Move x a little to see the bias near the jump."
    )


class MostlyVariance(Finding):
    text = (
        "Apart from the noise, almost all of the error at x = {x:{digits}} is variance. "
        "The predictions have an SD of {sd:2}."
    )
    x: float
    digits: int
    sd: float


class PredictsTooHigh(Finding):
    text = (
        "At x = {x:{digits}}, the predictions are {bias:2} too high on average, and have an SD "
        "of {sd:2}. Apart from the noise, bias² is {share:%} of the error there."
    )
    x: float
    digits: int
    bias: float
    sd: float
    share: float


class PredictsTooLow(Finding):
    text = (
        "At x = {x:{digits}}, the predictions are {bias:2} too low on average, and have an SD "
        "of {sd:2}. Apart from the noise, bias² is {share:%} of the error there."
    )
    x: float
    digits: int
    bias: float
    sd: float
    share: float


def findings(settings: ProbeSettings, result: ProbeResult) -> list[Finding]:
    bias2, variance = float(result.along.bias2[-1]), float(result.along.variance[-1])
    population = result.repeated.population
    if np.isnan(variance):
        return [TooFewPoints()]
    if population.key == "step" and settings.probe == 0:
        return [AtTheJump()]
    if bias2 + variance == 0:
        return [NoError()]
    scale = population.x_scale
    x = float(scale.to_data(np.array(settings.probe)))
    digits = digits_for(x, scale.high - scale.low)
    bias, sd, share = result.mean_fit - result.truth, variance**0.5, bias2 / (bias2 + variance)
    if share < 0.01:
        return [MostlyVariance(x, digits, sd)]
    return [(PredictsTooHigh if bias > 0 else PredictsTooLow)(x, digits, abs(bias), sd, share)]
