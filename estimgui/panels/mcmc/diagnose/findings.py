"""What the diagnostics say, and what only the exact posterior can say."""

from estimgui.panels.mcmc.diagnose.model import DiagnoseResult, DiagnoseSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart

R_HAT_LIMIT = 1.05


class NotMoving(Finding):
    text = "The chains hardly move, so their draws do not describe the posterior."


class NotMixed(Finding):
    text = (
        "R-hat for {symbol} is {r_hat:{digits}}, which is above 1.05, so these draws should not "
        "be trusted yet."
    )
    symbol: str
    r_hat: float
    digits: int


class Mixed(Finding):
    text = (
        "R-hat is below 1.05, so it shows no clear problem. For {symbol}, the {draws} draws are "
        "worth about {size} independent draws."
    )
    symbol: str
    draws: int
    size: int


class RegionMissed(Finding):
    text = (
        "R-hat is below 1.05, but the draws are misleading: {share:%} of the exact posterior of "
        "{symbol} lies outside the range that the chains cover."
    )
    symbol: str
    share: float


class ShortSteps(Finding):
    text = "The chains accept {rate:%} of the proposals, but each move is short. Try larger steps."
    rate: float


class MostlyRejected(Finding):
    text = "The chains accept {rate:%} of the proposals, so they seldom move. Try smaller steps."
    rate: float


class Ridge(Finding):
    text = "The posterior is a narrow ridge, with a correlation of {correlation:{digits}}."
    correlation: float
    digits: int


def _verdict(result: DiagnoseResult) -> Finding:
    if not result.diagnostics:
        return NotMoving()
    symbols = [each.symbol for each in result.posterior.family.parameters]
    r_hats, sizes, _ = zip(*result.diagnostics, strict=True)
    if (r_hat := max(r_hats)) >= R_HAT_LIMIT:
        return NotMixed(symbols[r_hats.index(r_hat)], r_hat, digits_apart(r_hat, R_HAT_LIMIT))
    pairs = zip(result.posterior.exact.marginals, result.draws, strict=True)
    missed = [float(1 - m.cdf(draws.max()) + m.cdf(draws.min())) for m, draws in pairs]
    size = min(sizes)
    # By chance, N independent draws leave about 2 / N of the posterior outside their range.
    if (share := max(missed)) > min(0.15, max(0.02, 15 / size)):
        return RegionMissed(symbols[missed.index(share)], share)
    return Mixed(symbols[sizes.index(size)], result.draws[0].size, int(float(f"{size:.2g}")))


def findings_of(settings: DiagnoseSettings, result: DiagnoseResult) -> list[Finding]:
    findings, rate = [_verdict(result)], result.acceptance_rate
    correlation, method = result.posterior.exact.correlation, settings.method
    reach = settings.step_size * (settings.leapfrog_steps if method.uses_gradient else 1)
    if rate < 0.1 and settings.step_size > 0.5:
        findings.append(MostlyRejected(rate))
    elif method.step_size and rate > 0.8 and reach < 0.3:
        findings.append(ShortSteps(rate))
    elif correlation and 0.95 < abs(correlation) < 1:
        findings.append(Ridge(correlation, digits_apart(abs(correlation), 1)))
    return findings
