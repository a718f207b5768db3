from estimgui.panels.intervals.shuffle.model import ShuffleResult
from estimgui.scene.finding import Finding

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


def findings(result: ShuffleResult) -> list[Finding]:
    test = result.test
    counted = ExtremeShuffles(result.extreme, len(result.differences), test.observed)
    exact, splits = test.exact_p_value, test.every_split
    if exact is not None and splits is not None:
        is_largest = abs(test.observed) >= max(-splits[0], splits[-1]) * (1 - 1e-12)
        if is_largest and exact > SIGNIFICANCE:
            return [counted, TooFewSplits(exact)]
    low, high = result.p_value - 3 * result.error, result.p_value + 3 * result.error
    # A verdict must agree with both of the p-values that are on the screen.
    known = [low, high] if exact is None else [exact, result.p_value]
    if min(known) > SIGNIFICANCE:
        return [counted, ChanceCanExplain()]
    if max(known) <= SIGNIFICANCE:
        return [counted, ChanceRarelyGives()]
    return [counted, ShuffleMore()] if exact is None else [counted]
