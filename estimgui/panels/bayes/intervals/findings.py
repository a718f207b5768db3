"""The posterior probability of the chosen range."""

from estimgui.panels.bayes.common.charts import ParameterFormat
from estimgui.panels.bayes.common.findings import conflict_findings
from estimgui.panels.bayes.intervals.model import CredibleIntervalResult
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart


class RangeProbability(Finding):
    symbol: str
    low: float
    high: float
    digits: int
    probability: float
    text = (
        "Given this prior and these data, {symbol} lies between {low:{digits}} and "
        "{high:{digits}} with probability {probability:%1}."
    )


class RangeAlmostCertain(Finding):
    symbol: str
    low: float
    high: float
    digits: int
    text = (
        "Given this prior and these data, {symbol} lies between {low:{digits}} and "
        "{high:{digits}} with a probability above 99.9%."
    )


class RangeAlmostImpossible(Finding):
    symbol: str
    low: float
    high: float
    digits: int
    text = (
        "Given this prior and these data, {symbol} lies between {low:{digits}} and "
        "{high:{digits}} with a probability below 0.1%."
    )


def findings_of(result: CredibleIntervalResult) -> list[Finding]:
    update, (low, high) = result.update, sorted(map(float, result.ends))
    digits = max(ParameterFormat.of(update).count, digits_apart(high, low))
    slots = update.observed.wording.symbol, low, high, digits
    found: Finding = RangeProbability(*slots, result.chance)
    if result.chance > 0.999:
        found = RangeAlmostCertain(*slots)
    elif result.chance < 0.001:
        found = RangeAlmostImpossible(*slots)
    return [found, *conflict_findings(update)]
