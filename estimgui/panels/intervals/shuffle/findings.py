from estimgui.panels.intervals.shuffle.model import ShuffleResult
from estimgui.scene.finding import Finding
from estimgui.stats import special

SIGNIFICANCE = 0.05


class ExtremeShuffles(Finding):
    text = (
        "In {extreme} of {shuffles:shuffle}, the difference is at least as far from 0 as the "
        "observed {observed}."
    )
    extreme: int
    shuffles: int
    observed: float


class TooFewSplits(Finding):
    text = (
        "The exact p-value is {p}, and no split of these values gives a smaller one: "
        "these data cannot reach 0.05."
    )
    p: float


class ChanceCanExplain(Finding):
    text = "The p-value is above 0.05, so chance alone could explain the difference."


class ChanceRarelyGives(Finding):
    text = "The p-value is at most 0.05: chance alone rarely gives such a difference."


class ShuffleMore(Finding):
    text = "More shuffles are needed to tell whether the p-value is above or below 0.05."


def _could_be_at_the_limit(extreme: int, shuffles: int) -> bool:
    """Whether a p-value of exactly 0.05 could well give this count."""
    at_most = special.bdtr(extreme, shuffles, SIGNIFICANCE)
    at_least = special.bdtr(shuffles - extreme, shuffles, 1 - SIGNIFICANCE)
    return bool(min(at_most, at_least) > 0.002)


def findings(result: ShuffleResult) -> list[Finding]:
    test = result.test
    counted = ExtremeShuffles(result.extreme, len(result.differences), test.observed)
    exact, splits = test.exact_p_value, test.every_split
    if exact is not None and splits is not None:
        is_largest = abs(test.observed) >= max(-splits[0], splits[-1]) * (1 - 1e-12)
        if is_largest and exact > SIGNIFICANCE:
            return [counted, TooFewSplits(exact)]
    if exact is None and _could_be_at_the_limit(result.extreme, len(result.differences)):
        return [counted, ShuffleMore()]
    # A verdict must agree with both of the p-values that are on the screen.
    known = [result.p_value] if exact is None else [exact, result.p_value]
    if min(known) > SIGNIFICANCE:
        return [counted, ChanceCanExplain()]
    if max(known) <= SIGNIFICANCE:
        return [counted, ChanceRarelyGives()]
    return [counted]
