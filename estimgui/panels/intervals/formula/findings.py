from estimgui.panels.intervals.common.wording import interval_digits
from estimgui.panels.intervals.formula.model import FormulaResult
from estimgui.scene.finding import Finding


class IntervalIs(Finding):
    text = (
        "The {percent:4}% {method} interval for the {target} is {low:{digits}} to {high:{digits}}."
    )
    percent: float
    method: str
    target: str
    low: float
    high: float
    digits: int


class ContainsZero(Finding):
    text = "It contains 0, so the data do not show a difference."


class ExcludesZero(Finding):
    text = "It does not contain 0."


class AssumesNormal(Finding):
    text = "It assumes a normal population."


class WaldHasNoWidth(Finding):
    text = "The Wald interval has width 0, as if the estimate were certain."


class SizeNeeded(Finding):
    text = "A margin of {margin} needs about {n:observation}, if new data are like these."
    margin: float
    n: int


class SizeNeededInEachGroup(SizeNeeded):
    text = "A margin of {margin} needs about {n:observation} in each group."


def findings(result: FormulaResult, level: float) -> list[Finding]:
    target, ends = result.target, result.intervals[result.method]
    name = target.methods[result.method].label
    found: list[Finding] = [
        IntervalIs(100 * level, name, target.name, *ends, interval_digits(ends))
    ]
    if (wald := result.intervals.get("wald")) and wald[0] == wald[1]:
        return [*found, WaldHasNoWidth()]
    if target.two_groups:
        found.append(ContainsZero() if ends[0] <= 0 <= ends[1] else ExcludesZero())
    elif result.method == "chi2":
        found.append(AssumesNormal())
    if result.needed:
        kind = SizeNeededInEachGroup if target.two_groups else SizeNeeded
        found.append(kind(result.wanted, result.needed))
    return found
