"""What the prior does to two slopes."""

import numpy as np

from estimgui.panels.shrinkage.common.findings import NoShrinkage, NoSingleAnswer, PriorGivesAnswer
from estimgui.panels.shrinkage.contours.model import TwoSlopeResult, TwoSlopeSettings
from estimgui.scene.finding import Finding


class OneSlopeZero(Finding):
    name: str
    text = "The lasso sets the slope of {name} to exactly 0."


class BothSlopesZero(Finding):
    text = "The lasso sets both slopes to exactly 0."


class TouchAtCorner(Finding):
    text = (
        "The contour of the likelihood touches the contour of the prior at a corner, which is on "
        "an axis."
    )


class PosteriorMeans(Finding):
    first: float
    second: float
    text = (
        "This is the posterior mode (MAP). The posterior means of the slopes are {first} and "
        "{second}."
    )


class NothingToShrink(Finding):
    text = "Both least-squares slopes are 0, so the prior does not change them."


class RidgeShrinks(Finding):
    percent: float
    text = (
        "The prior moves the pair of slopes closer to (0, 0). The distance of the MAP estimate "
        "from there is about {percent}% of the distance for least squares (OLS)."
    )


class LassoShrinks(Finding):
    percent: float
    text = (
        "The prior shrinks the sum of the absolute slopes to about {percent}% of its "
        "least-squares (OLS) value. A large enough λ sets slopes to exactly 0."
    )


def choose_findings(settings: TwoSlopeSettings, result: TwoSlopeResult) -> list[Finding]:
    fit, selects, mean = result.fit, settings.slope_prior.selects, result.posterior_mean
    if fit.slopes is None:
        return [NoSingleAnswer()]
    if not fit.penalty:
        return [NoShrinkage()]
    if fit.ols is not None and not fit.ols.any():
        return [NothingToShrink()]
    if selects and fit.kept < 2:
        zero = OneSlopeZero(fit.names[int(fit.slopes[0] != 0)]) if fit.kept else BothSlopesZero()
        if settings.touching:
            return [zero, TouchAtCorner()] if fit.kept and fit.ols is not None else [zero]
        return [zero] if mean is None else [zero, PosteriorMeans(*mean.tolist())]
    if fit.ols is None:
        return [PriorGivesAnswer()]
    order = 1 if selects else 2
    percent = 100 * float(np.linalg.norm(fit.slopes, order) / np.linalg.norm(fit.ols, order))
    return [LassoShrinks(percent) if selects else RidgeShrinks(percent)]
