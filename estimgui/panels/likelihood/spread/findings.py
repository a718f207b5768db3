"""How the SD of the MLE compares with the Cramér–Rao bound."""

import math

from estimgui.panels.likelihood.spread.model import SpreadResult
from estimgui.scene.finding import Finding
from estimgui.stats.families import Family
from estimgui.stats.families.typed.family import TypedFamily


class NoBound(Finding):
    text = (
        "The possible values of the data depend on the parameter, so the Cramér–Rao bound does "
        "not apply."
    )


class NotSmooth(Finding):
    text = "The density has a jump or a sharp spike, so the Cramér–Rao bound does not apply."


class AllBelowTruth(Finding):
    text = "Every MLE is below the true value."


class InfiniteMleVariance(Finding):
    text = (
        "At this sample size the variance of the MLE is infinite, so the simulated SD does not "
        "converge."
    )


class MleReachesBound(Finding):
    text = (
        "The MLE is unbiased and its SD equals the Cramér–Rao bound, so no unbiased estimator "
        "has a smaller SD."
    )


class MleAboveBound(Finding):
    excess: float
    text = "The exact SD of the MLE is {excess:2}% larger than the Cramér–Rao bound on the SD."


class BiasedMleBelowBound(Finding):
    shortfall: float
    text = (
        "The exact SD of the MLE is {shortfall:2}% smaller than the Cramér–Rao bound. This is "
        "possible because the MLE is biased here."
    )


class SimulatedSdRatio(Finding):
    ratio: float
    text = "In these samples, the SD of the MLEs is {ratio} times the Cramér–Rao bound on the SD."


def findings_of(result: SpreadResult, family: Family) -> list[Finding]:
    exact, bound = result.exact, result.bound_sd
    if bound is None and isinstance(family, TypedFamily) and not family.density.moving:
        return [NotSmooth()]
    if bound is None:
        return [NoBound(), AllBelowTruth()] if result.peaks[-1] < result.truth else [NoBound()]
    if exact.sd == math.inf:
        return [InfiniteMleVariance()]
    if exact.sd is not None:
        gap = exact.sd / bound - 1
        if exact.bias == 0 and abs(gap) < 1e-9:
            return [MleReachesBound()]
        if gap > 0:
            return [MleAboveBound(100 * gap)]
        if exact.bias:
            return [BiasedMleBelowBound(-100 * gap)]
    return [SimulatedSdRatio((result.simulated.score.sd or 0) / bound)]
