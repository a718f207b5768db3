"""Which estimator has the smallest mean squared error."""

import math

import numpy as np

from estimgui.panels.estimators.common.findings import infinity_caveat
from estimgui.panels.estimators.compare.model import CompareResult
from estimgui.scene.finding import Finding
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.estimators import TYPED_KEY
from estimgui.text.precision import digits_for


class OnlyOneEstimator(Finding):
    text = (
        "There is only one estimator here. To compare estimators, type one under “Your "
        "estimator”, or choose another quantity under “Estimate”."
    )


class AllMseInfinite(Finding):
    text = "At this sample size, every one of these estimators has an infinite MSE."


class OnlyFiniteMse(Finding):
    best: str
    text = "Only “{best}” has a finite MSE."


class BuiltInMseInfinite(Finding):
    text = (
        "Each built-in estimator has an infinite MSE here. A simulation cannot show whether the "
        "MSE of your estimator is finite."
    )


class EqualMse(Finding):
    best: str
    second: str
    text = "“{best}” and “{second}” have the same MSE."


class SameEstimates(Finding):
    best: str
    second: str
    text = "On these samples, “{best}” and “{second}” give the same estimates."


class MseTooClose(Finding):
    best: str
    second: str
    text = (
        "These samples are not enough to show whether “{best}” or “{second}” has the smaller MSE."
    )


class SmallerOnSameSamples(Finding):
    best: str
    second: str
    text = "On the same samples, “{best}” has a smaller MSE than “{second}”."


class SmallestMse(Finding):
    best: str
    second: str
    mse: float
    next_mse: float
    digits: int
    text = (
        "“{best}” has the smallest MSE: {mse:{digits}}, compared with {next_mse:{digits}} for "
        "“{second}”."
    )


class TypedSometimesUndefined(Finding):
    text = (
        "Your estimator is undefined for {undefined:sample}, so its MSE cannot be compared fairly "
        "with the others."
    )
    undefined: int


class TypedMseIsSimulated(Finding):
    text = "The MSE of your estimator is simulated."


class BiasedButBetter(Finding):
    text = "It is biased, but its smaller variance outweighs its squared bias."


@np.errstate(invalid="ignore")  # An estimate may be infinite.
def _is_clearly_positive(gaps: Floats) -> bool:
    """A few huge gaps inflate the Monte Carlo error, although they can only raise the mean."""
    capped = np.minimum(gaps, np.nanquantile(gaps, 0.95))
    return any(np.nanmean(g) > 3 * np.nanstd(g) / math.sqrt(len(g)) for g in (gaps, capped))


def findings_of(result: CompareResult) -> list[Finding]:
    performances, truth = list(result.performances.values()), result.target.truth
    if len(performances) == 1:
        return [OnlyOneEstimator()]
    best, second = sorted(performances, key=lambda performance: performance.mse)[:2]
    if not math.isfinite(best.mse):
        return [AllMseInfinite(), *infinity_caveat(result.target)]
    typed = result.performances.get(TYPED_KEY)
    if typed is best and (undefined := int(np.isnan(best.estimates).sum())) > min(
        np.isnan(each.estimates).sum() for each in performances
    ):
        return [TypedSometimesUndefined(undefined)]
    if math.isinf(second.mse):
        found = BuiltInMseInfinite() if typed is best else OnlyFiniteMse(best.label)
        return [found, *infinity_caveat(result.target)]
    # A typed estimator may be a built-in one, whose exact MSE differs from the simulated one.
    is_same = np.allclose(
        best.estimates - truth,
        second.estimates - truth,
        rtol=1e-6,
        atol=1e-9 * math.sqrt(best.mse),
        equal_nan=True,
    )
    if is_same and TYPED_KEY in result.performances:
        return [SameEstimates(best.label, second.label)]
    if math.isclose(best.mse, second.mse, rel_tol=1e-6):
        return [EqualMse(best.label, second.label)]
    if best.exact.mse is None or second.exact.mse is None:
        gaps = (second.estimates - truth) ** 2 - (best.estimates - truth) ** 2
        # Chance can put a simulated MSE on the wrong side of an exact one; paired errors show it.
        if TYPED_KEY in result.performances and _is_clearly_positive(-gaps):
            return [SmallerOnSameSamples(second.label, best.label)]
        if not _is_clearly_positive(gaps):
            return [MseTooClose(best.label, second.label)]
    digits = digits_for(best.mse, 10 * (second.mse - best.mse))
    smallest = SmallestMse(best.label, second.label, best.mse, second.mse, digits)
    if typed is best or typed is second:
        return [smallest, TypedMseIsSimulated()]
    is_biased = abs(best.exact.bias or 0) > 1e-3 * (best.exact.sd or 0)
    if is_biased and any(performance.exact.bias == 0 for performance in performances):
        return [smallest, BiasedButBetter()]
    return [smallest]
