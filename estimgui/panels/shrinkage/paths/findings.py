"""What the penalty does to many slopes, and whether it helps in this sample."""

import math

from estimgui.panels.shrinkage.common.findings import NoShrinkage, NoSingleAnswer, PriorGivesAnswer
from estimgui.panels.shrinkage.common.settings import ManyPredictorSettings
from estimgui.panels.shrinkage.paths.model import CoefficientPathResult
from estimgui.scene.finding import Finding


class LassoZeros(Finding):
    zeros: int
    total: int
    text = "The lasso sets {zeros} of {total:slope} to exactly 0."


class LassoKeepsAll(Finding):
    text = "At this λ, the lasso sets no slope to 0."


class RidgeFreedom(Finding):
    freedom: float
    total: int
    text = "At this λ, ridge has {freedom} effective degrees of freedom for {total:slope}."


class CloserToTruth(Finding):
    text = "In this sample, the MAP estimate is closer to the true slopes than least squares (OLS)."


class FartherFromTruth(Finding):
    text = (
        "In this sample, the MAP estimate is farther from the true slopes than least squares (OLS)."
    )


class TruthUnknown(Finding):
    text = "The true slopes are unknown, so this plot does not show which λ is best."


def choose_findings(
    settings: ManyPredictorSettings, result: CoefficientPathResult
) -> list[Finding]:
    fit, total = result.fit, len(result.fit.names)
    if fit.slopes is None:
        return [NoSingleAnswer()]
    if not fit.penalty:
        return [NoShrinkage()]
    lead: Finding = RidgeFreedom(result.freedom, total)
    if settings.slope_prior.selects:
        lead = LassoZeros(total - fit.kept, total) if fit.kept < total else LassoKeepsAll()
    if fit.ols is None:
        return [lead, PriorGivesAnswer()]
    shrunk, plain = fit.distance(fit.slopes), fit.distance(fit.ols)
    if shrunk is None or plain is None:
        return [lead, TruthUnknown()]
    if math.isclose(shrunk, plain, rel_tol=1e-6):
        return [lead]
    return [lead, CloserToTruth() if shrunk < plain else FartherFromTruth()]
