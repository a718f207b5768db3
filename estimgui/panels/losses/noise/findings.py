"""Which loss the noise model gives, and which point matters most to the fit."""

from estimgui.model.sample import Sample
from estimgui.panels.losses.common.findings import NoFiniteFit
from estimgui.panels.losses.noise.model import NoiseResult
from estimgui.scene.finding import Finding
from estimgui.stats.regression.noise_models import NoiseModel

_LARGE_CHANGE = 0.25


class ImpossibleOutcomes(Finding):
    text = "These outcomes cannot come from {family} noise."
    family: str


class LineThroughEveryPoint(Finding):
    text = "The line passes through every point, so the {loss} is 0."
    loss: str


class LikelihoodGivesLoss(Finding):
    text = "With {family} noise, the fit with the highest likelihood has the lowest mean {loss}."
    family: str
    loss: str


class LargestLossShare(Finding):
    text = "The point with the largest loss causes {share:%} of the total loss."
    share: float


class LeveragePointMovesSlope(Finding):
    text = (
        "One point lies far from the others in {predictor}. Without it, the slope would be "
        "{without} instead of {slope}."
    )
    predictor: str
    without: float
    slope: float


def findings(model: NoiseModel, sample: Sample, result: NoiseResult) -> list[Finding]:
    fit, without = result.fit, result.slope_without_leverage_point
    if not result.suits:
        return [ImpossibleOutcomes(model.family.label)]
    if fit.line is None:
        return [NoFiniteFit(fit.notices[0].id, fit.notices[0].text)]
    if fit.max_loglik is None:
        return [LineThroughEveryPoint(model.loss_name)]
    found: list[Finding] = [LikelihoodGivesLoss(model.family.label, model.loss_name)]
    slope = fit.line.slope
    if without is not None and abs(without - slope) > _LARGE_CHANGE * abs(slope) > 0:
        return [*found, LeveragePointMovesSlope(sample.name("x"), without, slope)]
    losses = model.loss(sample["y"], fit.line.at(sample["x"]))
    # A loss with no spread has no units, and one this small is only rounding.
    if (model.spread or losses.sum() > 1e-6) and losses.max() >= 0.01 * losses.sum() > 0:
        found.append(LargestLossShare(float(losses.max() / losses.sum())))
    return found
