"""How far the means move, and who gains by it."""

from estimgui.panels.groups.pooling.model import PoolingResult
from estimgui.scene.finding import Finding
from estimgui.stats.arrays import Floats


class SmallGroupsMoveMore(Finding):
    text = (
        "A mean of {fewest:value} moves {small:%} of the way to the centre, "
        "and a mean of {most:value} moves {large:%} of the way."
    )
    fewest: int
    small: float
    most: int
    large: float


class AllMoveAlike(Finding):
    text = "The groups have equal sizes, so every mean moves {share:%} of the way to the centre."
    share: float


class PooledCompletely(Finding):
    text = "With τ = 0, every group gets the same estimate: {centre}, the mean of all the values."
    centre: float


class PoolingHelped(Finding):
    text = "In this sample, pooling lowers the RMSE from {plain} to {pooled}."
    plain: float
    pooled: float


class PoolingHurt(Finding):
    text = "In this sample, pooling raises the RMSE from {plain} to {pooled}."
    plain: float
    pooled: float


class TotalRiskLower(Finding):
    text = "The total risk of James–Stein is {saving:%} lower than that of the plain means."
    saving: float


class RisksAlmostEqual(Finding):
    text = "The means are so far apart that James–Stein lowers the total risk by less than 1%."


class NoGroupLoses(Finding):
    text = "Here no group has a higher risk than with its plain mean."


class GroupLoses(Finding):
    text = "But group {name} loses: its risk is {excess:%} higher than with its plain mean."
    name: str
    excess: float


class GroupsLose(GroupLoses):
    text = (
        "But {count} groups lose. Group {name} loses most: its risk is {excess:%} higher than "
        "with its plain mean."
    )
    count: int


def _risk(names: list[str], risks: Floats) -> list[Finding]:
    saving, worst = 1 - float(risks.mean()), int(risks.argmax())
    found: list[Finding] = [TotalRiskLower(saving) if saving >= 0.01 else RisksAlmostEqual()]
    if risks[worst] >= 1.01:
        loss, count = (names[worst], float(risks[worst]) - 1), int((risks > 1).sum())
        found.append(GroupLoses(*loss) if count == 1 else GroupsLose(*loss, count))
    elif risks[worst] < 1 and saving >= 0.01:
        found.append(NoGroupLoses())
    return found


def _movement(result: PoolingResult) -> Finding:
    if result.tau == 0:
        return PooledCompletely(result.pooled.centre)
    moved, fewest, most = 1 - result.pooled.kept, int(result.sizes.min()), int(result.sizes.max())
    if fewest == most:
        return AllMoveAlike(float(moved[0]))
    return SmallGroupsMoveMore(fewest, float(moved.max()), most, float(moved.min()))


def findings(result: PoolingResult) -> list[Finding]:
    if result.risks is not None:
        return _risk(result.names, result.risks)
    found = [_movement(result)]
    if result.errors:
        plain, pooled = result.errors["rmse_none"], result.errors["rmse_partial"]
        if abs(pooled - plain) > 0.02 * plain:
            found.append((PoolingHelped if pooled < plain else PoolingHurt)(plain, pooled))
    return found
