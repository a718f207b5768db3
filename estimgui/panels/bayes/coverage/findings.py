"""How often each kind of interval contains the true value."""

from estimgui.panels.bayes.common.charts import ParameterFormat
from estimgui.panels.bayes.coverage.model import CredibleCoverageResult, CredibleCoverageSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart


class CoverageOverPrior(Finding):
    symbol: str
    level: float
    text = (
        "Each sample has its own {symbol}, drawn from the prior. In the long run, the credible "
        "interval then contains {symbol} in {level:%1} of samples, which is its stated level."
    )


class ExactCredibleCoverage(Finding):
    symbol: str
    truth: float
    digits: int
    coverage: float
    text = (
        "When {symbol} = {truth:{digits}}, the credible interval contains {symbol} in "
        "{coverage:%1} of samples in the long run."
    )


class SimulatedCredibleCoverage(Finding):
    symbol: str
    truth: float
    digits: int
    coverage: float
    samples: int
    text = (
        "With {symbol} = {truth:{digits}}, the credible interval contained {symbol} in "
        "{coverage:%1} of {samples:sample}."
    )


class ConfidenceFallsShort(Finding):
    method: str
    coverage: float
    text = (
        "The {method} confidence interval contains it in {coverage:%1}, which is below the"
        " stated level."
    )


class LevelIsPriorAverage(Finding):
    text = "Its stated level is an average over the prior, and need not hold at one true value."


def findings_of(
    settings: CredibleCoverageSettings, result: CredibleCoverageResult
) -> list[Finding]:
    symbol, credible = settings.wording.symbol, result.credible
    if result.truth is None:
        return [CoverageOverPrior(symbol, settings.level)]
    digits = ParameterFormat(result.truth, result.update.observed.unit).count
    if result.update.observed.model.is_yes_no:
        digits = max(digits, digits_apart(result.truth, 1))
    slots = symbol, result.truth, digits
    if credible.exact is None:
        return [SimulatedCredibleCoverage(*slots, credible.tally.coverage, settings.samples)]
    found = ExactCredibleCoverage(*slots, credible.exact)
    confidence = result.confidence.exact
    if confidence is not None and confidence < settings.level - 0.05:
        method = settings.kind.confidence_methods[settings.method]
        return [found, ConfidenceFallsShort(method, confidence)]
    return [found, LevelIsPriorAverage()] if result.update.has_proper_prior else [found]
