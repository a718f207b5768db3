"""Which side of the interpolation threshold the fit is on, and what that does to its error."""

import numpy as np

from estimgui.panels.biasvariance.double.model import DoubleResult, DoubleSettings
from estimgui.scene.finding import Finding


class NumericallyUnstable(Finding):
    text = (
        "Rounding errors are too large to compute this fit. Add a small ridge penalty, or "
        "change the number of coefficients."
    )


class RidgeAtThreshold(Finding):
    text = (
        "At {n} coefficients, the error is {error} with the ridge penalty and {unpenalised} "
        "without it."
    )
    n: int
    error: float
    unpenalised: float


class RidgeShrinks(Finding):
    text = "The ridge penalty shrinks the coefficients towards 0."


class FewerTermsThanPoints(Finding):
    text = (
        "With fewer coefficients than points, this is ordinary least squares. At {n} "
        "coefficients, the fit will pass through every point."
    )
    n: int


class UniqueInterpolation(Finding):
    text = (
        "With {n} coefficients for {n} points, exactly one polynomial passes through every "
        "point. Now add more coefficients."
    )
    n: int


class MinimumNormInterpolation(Finding):
    text = (
        "Many polynomials pass through every point. The fit is the one with the smallest "
        "coefficients."
    )


class BelowThresholdError(Finding):
    text = "Its error is lower than with {n} coefficients."
    n: int


class NotBelowThresholdError(Finding):
    text = "Its error is no lower than with {n} coefficients."
    n: int


class SmallerModelIsBest(Finding):
    text = "The error is lowest with {terms} coefficients."
    terms: int


def findings(settings: DoubleSettings, result: DoubleResult) -> list[Finding]:
    n, terms = settings.n, result.terms[result.chosen]
    error, at_n = result.errors.error[[result.chosen, result.at_n]].tolist()
    if np.isnan(error) or result.best is None:
        return [NumericallyUnstable()]
    if settings.ridge:
        unpenalised = float(result.unpenalised.error[result.at_n])
        return [RidgeShrinks() if np.isnan(unpenalised) else RidgeAtThreshold(n, at_n, unpenalised)]
    if terms <= n:
        return [FewerTermsThanPoints(n) if terms < n else UniqueInterpolation(n)]
    found: list[Finding] = [MinimumNormInterpolation()]
    if not np.isnan(at_n):
        found.append(BelowThresholdError(n) if error < at_n else NotBelowThresholdError(n))
    if (best := int(result.terms[result.best])) < n:
        found.append(SmallerModelIsBest(best))
    return found
