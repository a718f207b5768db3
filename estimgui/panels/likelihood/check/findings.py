"""How far the fit is from the data, which rival is best, and whether the model's SE is right."""

from estimgui.panels.likelihood.check.model import CheckResult
from estimgui.panels.likelihood.check.settings import CheckSettings
from estimgui.scene.finding import Finding


class LargestGap(Finding):
    text = "The largest gap between the distribution functions of the fit and the data is {gap}."
    gap: float


class LowestAic(Finding):
    text = (
        "The {family} family has the lowest AIC of the {count} that were compared, which does "
        "not prove that it is right."
    )
    family: str
    count: int


class CloseRival(Finding):
    text = "The AIC of the {rival} family is lower by less than 2, which is a small difference."
    rival: str


class BetterRival(Finding):
    text = "AIC prefers the {rival} family, whose AIC is lower by {difference}."
    rival: str
    difference: float


class RightFamily(Finding):
    text = "The family is right, so the MLE of {symbol} converges to the true value, {limit}."
    symbol: str
    limit: float


class Converges(Finding):
    text = "With this {truth} truth, the {family} MLE of {symbol} converges to about {limit}."
    truth: str
    family: str
    symbol: str
    limit: float


class NoLimit(Finding):
    text = "With this {truth} truth, the fitted {family} distribution does not settle as n grows."
    truth: str
    family: str


class StandardErrors(Finding):
    text = (
        "The model gives a standard error of {model} for {symbol}. Over {samples} new samples, "
        "the MLE has an SD of {real}."
    )
    symbol: str
    model: float
    samples: int
    real: float


def _by_aic(result: CheckResult) -> list[Finding]:
    best = result.rivals[0]
    if best is result.own:
        return [LowestAic(best.family.label, len(result.rivals))] if result.rivals[1:] else []
    difference, rival = result.own.aic - best.aic, best.family.label
    return [CloseRival(rival) if difference < 2 else BetterRival(rival, difference)]


def findings_of(settings: CheckSettings, result: CheckResult) -> list[Finding]:
    truth, family, index = settings.population, settings.model, settings.index
    if truth is None:
        return [LargestGap(result.gap.size), *_by_aic(result)]
    symbol, findings = family.parameters[index].symbol, list[Finding]()
    if result.limit is None:
        findings.append(NoLimit(truth.family.label, family.label))
    elif truth.family is family:
        findings.append(RightFamily(symbol, result.limit[index]))
    else:
        findings.append(Converges(truth.family.label, family.label, symbol, result.limit[index]))
    model, real = result.errors["model"], result.errors["real"]
    if model is not None and real is not None:
        findings.append(StandardErrors(symbol, model[index], result.repeats, real[index]))
    return findings
