"""What shrinkage does to the mean squared error."""

import math

from estimgui.panels.estimators.shrink.model import ShrinkResult
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_for


class MseUnchanged(Finding):
    text = (
        "The MSE is the same as that of the original estimator. Change the shrinkage, and watch"
        " the MSE."
    )


class ShrinkageHelps(Finding):
    before: float
    after: float
    digits: int
    text = (
        "Shrinkage reduces the MSE from {before:{digits}} to {after:{digits}}. The best amount "
        "depends on the true value, which is unknown in practice."
    )


class ShrinkageHurts(Finding):
    before: float
    after: float
    digits: int
    text = (
        "Shrinkage increases the MSE from {before:{digits}} to {after:{digits}}: it adds more "
        "squared bias than it removes variance."
    )


class MseIsSimulated(Finding):
    text = "These values are simulated."


class MseMayBeInfinite(Finding):
    text = "These values are simulated, and cannot show whether the true MSE is finite."


def findings_of(result: ShrinkResult, is_typed: bool) -> list[Finding]:
    before, after = result.plain.mse, result.shrunk.mse
    if math.isclose(before, after, rel_tol=1e-7):
        return [MseUnchanged()]
    digits = digits_for(before, 10 * abs(after - before))
    change = (ShrinkageHelps if after < before else ShrinkageHurts)(before, after, digits)
    if result.plain.exact.mse is not None:
        return [change]
    return [change, MseMayBeInfinite() if is_typed else MseIsSimulated()]
