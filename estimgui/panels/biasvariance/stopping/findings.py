"""How this many steps compare with the others plotted."""

from estimgui.panels.biasvariance.common.settings.complexity import lowest
from estimgui.panels.biasvariance.stopping.model import StoppingResult
from estimgui.scene.finding import Finding


class LowestAtTheEnd(Finding):
    text = (
        "The validation error is lowest after the longest training plotted, so stopping early "
        "does not lower it."
    )


class NearLowestValidation(Finding):
    text = (
        "The validation error is within 5% of its lowest value, so early stopping could stop here."
    )


class BeforeLowestValidation(Finding):
    text = (
        "The validation error is lowest after {best:step}, so early stopping would train for "
        "longer."
    )
    best: int


class AfterLowestValidation(Finding):
    text = "The validation error was lowest after {best:step}, so early stopping would stop there."
    best: int


class TrueErrorLowestElsewhere(Finding):
    text = "But the error on new data is lowest after {steps:step}."
    steps: int


def _verdict(result: StoppingResult) -> Finding:
    holdout, best = result.holdout, result.best
    if holdout.validation[holdout.chosen] <= 1.05 * holdout.validation[best]:
        return LowestAtTheEnd() if best == len(holdout.levels) - 1 else NearLowestValidation()
    kind = BeforeLowestValidation if holdout.chosen < best else AfterLowestValidation
    return kind(int(holdout.levels[best]))


def findings(result: StoppingResult) -> list[Finding]:
    holdout, verdict = result.holdout, _verdict(result)
    if holdout.actual is None or (truly_best := lowest(holdout.actual)) is None:
        return [verdict]
    # The validation error is only an estimate, so say when following it would cost something.
    advised = holdout.chosen if isinstance(verdict, NearLowestValidation) else result.best
    if holdout.actual[advised] > 1.05 * holdout.actual[truly_best]:
        return [verdict, TrueErrorLowestElsewhere(int(holdout.levels[truly_best]))]
    return [verdict]
