from estimgui.panels.intervals.clt.model import LimitResult, LimitSettings
from estimgui.scene.finding import Finding
from estimgui.stats.sampling.populations import FamilyPopulation

CLOSE = 0.02


class ExactlyNormal(Finding):
    text = "The population is normal, so the standardised mean is exactly normal at every n."


class CloseToNormal(Finding):
    text = (
        "At n = {n}, the standardised {statistic} is close to normal: the largest error of the "
        "normal curve in a cumulative probability is {distance:2}."
    )
    n: int
    statistic: str
    distance: float


class NotCloseToNormal(CloseToNormal):
    text = (
        "At n = {n}, the standardised {statistic} differs from normal: the largest error "
        "of the normal curve in a cumulative probability is {distance:2}."
    )


class SimulatedDistance(CloseToNormal):
    text = (
        "At n = {n}, the cumulative shares of the simulated values differ from the normal curve's "
        "by up to {distance:2}. Part of this is simulation error."
    )


class TendsToNormal(Finding):
    text = "The error tends to 0 as n grows."


class NeedsVariance(Finding):
    text = "The central limit theorem does not apply: this population has no finite variance."


class NoVarianceFound(Finding):
    text = "The central limit theorem needs a finite variance. A numerical calculation found none."


class OnlyForMeans(Finding):
    text = "The central limit theorem is about the mean, and does not apply to the maximum."


def findings(settings: LimitSettings, result: LimitResult) -> list[Finding]:
    exact, n, statistic = result.exact.distance, settings.n, settings.statistic
    if exact == 0 and statistic == "mean":
        return [ExactlyNormal()]
    if exact is None:
        found: list[Finding] = [SimulatedDistance(n, statistic, result.distance)]
    else:
        found = [(CloseToNormal if exact <= CLOSE else NotCloseToNormal)(n, statistic, exact)]
    if statistic != "mean":
        return [*found, OnlyForMeans()]
    if (population := result.theory.population).variance is None:
        is_typed = isinstance(population, FamilyPopulation) and population.family.is_typed
        return [*found, NoVarianceFound() if is_typed else NeedsVariance()]
    return found if exact is None else [*found, TendsToNormal()]
