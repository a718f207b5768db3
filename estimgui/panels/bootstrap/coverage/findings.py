"""How the simulated coverage compares with the confidence level."""

from estimgui.scene.finding import Finding
from estimgui.stats.inference.coverage import HIT, TOO_LOW, CoverageTally
from estimgui.text.precision import level_name

_FEWEST_SAMPLES = 100


class NoIntervals(Finding):
    text = "No sample gave a {method} interval."
    method: str


class TooFewSamples(Finding):
    text = (
        "The interval contains the true value in {hits} of {samples:sample}. Add 1,000 samples "
        "to estimate the coverage precisely."
    )
    hits: int
    samples: int


class CoverageNearLevel(Finding):
    text = (
        "The {method} interval contains the true value in {coverage:%1} of the samples. The "
        "difference from {level} could be Monte Carlo error."
    )
    method: str
    coverage: float
    level: str


class CoverageAboveLevel(Finding):
    text = (
        "The {method} interval contains the true value in {coverage:%1} of the samples. This is"
        " more than its confidence level of {level}."
    )
    method: str
    coverage: float
    level: str


class CoverageBelowLevel(Finding):
    text = (
        "The {method} interval contains the true value in {coverage:%1} of the samples. This is"
        " less than its confidence level of {level}."
    )
    method: str
    coverage: float
    level: str


class OftenNoInterval(Finding):
    text = "In {share:%1} of the samples there is no interval."
    share: float


class MostlyTooLow(Finding):
    text = "When it fails, it usually lies below the true value."


class MostlyTooHigh(Finding):
    text = "When it fails, it usually lies above the true value."


def _failures(tally: CoverageTally) -> list[Finding]:
    absent = tally.samples - tally.defined
    if absent > tally.defined - tally.count(HIT):
        return [OftenNoInterval(absent / tally.samples)]
    if (side := tally.usual_miss) is None:
        return []
    return [MostlyTooLow() if side == TOO_LOW else MostlyTooHigh()]


def findings(tally: CoverageTally, method: str, level: float) -> list[Finding]:
    if not tally.defined:
        return [NoIntervals(method)]
    if tally.samples < _FEWEST_SAMPLES:
        return [TooFewSamples(tally.count(HIT), tally.samples)]
    slots, (low, high) = (method, tally.coverage, level_name(level)), tally.plausible
    if level < low:
        return [CoverageAboveLevel(*slots)]
    if level > high:
        return [CoverageBelowLevel(*slots), *_failures(tally)]
    return [CoverageNearLevel(*slots)]
