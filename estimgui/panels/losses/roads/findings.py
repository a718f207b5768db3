"""Whether the three methods have found the same line."""

from estimgui.panels.losses.roads.model import FittingMethodsResult
from estimgui.scene.finding import Finding

_AGREES = 1e-4


class EverySlopeFitsEqually(Finding):
    text = "The predictor has only one value, so every slope fits equally well."


class DescentHasNotArrived(Finding):
    text = (
        "The formula and maximum likelihood give the same line. After {steps:step}, gradient "
        "descent still has {share:%{decimals}} of its starting distance from that line."
    )
    steps: int
    share: float
    decimals: int


class ThreeMethodsAgree(Finding):
    text = (
        "All three methods give the same line. The line with the lowest squared error has the "
        "highest normal likelihood, for any σ."
    )


def findings(result: FittingMethodsResult) -> list[Finding]:
    if result.gap is None:
        return [EverySlopeFitsEqually()]
    if result.gap > _AGREES:
        return [DescentHasNotArrived(result.path.length, result.gap, 2 if result.gap < 0.01 else 0)]
    return [ThreeMethodsAgree()]
