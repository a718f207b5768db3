import math

from estimgui.panels.intervals.common.wording import interval_digits
from estimgui.panels.intervals.tests.model import NullResult
from estimgui.scene.finding import Finding
from estimgui.stats.inference.likelihood_tests import TESTS
from estimgui.text.precision import digits_apart


class AllReject(Finding):
    text = (
        "All three tests reject {symbol} = {null:{digits}}: "
        "each statistic is above {cutoff:{cutoff_digits}}."
    )
    symbol: str
    null: float
    digits: int
    cutoff: float
    cutoff_digits: int


class NoneRejects(AllReject):
    text = (
        "No test rejects {symbol} = {null:{digits}}: "
        "no statistic is above {cutoff:{cutoff_digits}}."
    )


class OnlyOneRejects(Finding):
    text = "The tests disagree: only the {test} test rejects the null value."
    test: str


class OnlyOneDoesNotReject(OnlyOneRejects):
    text = "The tests disagree: only the {test} test does not reject the null value."


class RatioRejects(Finding):
    text = "The likelihood ratio test rejects the null value."


class NotRejected(Finding):
    text = (
        "Around the MLE, the likelihood ratio test does not reject the values from {low:{digits}} "
        "to {high:{digits}}. They form an approximate {percent:4}% confidence interval."
    )
    low: float
    high: float
    digits: int
    percent: float


class ErrorRates(Finding):
    text = (
        "These samples are simulated at the null value, so each test should reject it in "
        "{percent:3}%. Wald does so in {wald:%1}, score in {score:%1} and likelihood ratio in "
        "{likelihood_ratio:%1}. The Monte Carlo error is up to {error:%1}."
    )
    percent: float
    error: float
    wald: float
    score: float
    likelihood_ratio: float


def statistic_digits(result: NullResult) -> int:
    """Enough to tell each statistic from the critical value."""
    finite = filter(math.isfinite, result.statistics.values())
    return digits_apart(result.cutoff, 0, *finite)


def findings(result: NullResult, index: int, level: float) -> list[Finding]:
    if result.error_rates:
        return [
            ErrorRates(100 * (1 - level), max(result.rate_errors.values()), **result.error_rates)
        ]
    ends = result.fit.likelihood_interval(index, level)
    interval = NotRejected(*ends, interval_digits(ends), 100 * level)
    if any(map(math.isnan, result.statistics.values())):
        rejects = result.statistics["likelihood_ratio"] > result.cutoff
        return [RatioRejects(), interval] if rejects else [interval]
    rejecting = [key for key, value in result.statistics.items() if value > result.cutoff]
    if len(rejecting) == 1:
        return [OnlyOneRejects(TESTS[rejecting[0]]), interval]
    if len(rejecting) == 2:
        (key,) = TESTS.keys() - rejecting
        return [OnlyOneDoesNotReject(TESTS[key]), interval]
    symbol, digits = result.fit.family.parameters[index].symbol, digits_apart(result.null, *ends)
    kind = AllReject if rejecting else NoneRejects
    return [kind(symbol, result.null, digits, result.cutoff, statistic_digits(result)), interval]
