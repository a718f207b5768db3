"""Whether the intervals reach their stated level at the chosen p."""

from estimgui.panels.bayes.exact.model import ExactResult, ExactSettings
from estimgui.scene.finding import Finding
from estimgui.text.precision import digits_apart


class LowestCoverage(Finding):
    p: float
    digits: int
    method: str
    coverage: float
    text = (
        "When p = {p:{digits}}, the {method} interval contains p in {coverage:%1} of samples, which"
        " is below its stated level."
    )


class CoverageNearLevel(Finding):
    p: float
    digits: int
    text = (
        "When p = {p:{digits}}, the coverage of each interval shown is above its stated level,"
        " or within 2 percentage points of it."
    )


class CoverageJumps(Finding):
    outcomes: int
    text = "The curves are exact. They jump because there are only {outcomes:possible outcome}."


_NOUNS = {"credible": "credible", "wilson": "Wilson", "wald": "Wald"}


def findings_of(settings: ExactSettings, result: ExactResult) -> list[Finding]:
    worst = min(result.curves, key=result.at_p.__getitem__)
    jumps = CoverageJumps(settings.n + 1)
    at = settings.p, digits_apart(settings.p, 1)
    if result.at_p[worst] < settings.level - 0.02:
        return [LowestCoverage(*at, _NOUNS[worst], result.at_p[worst]), jumps]
    return [CoverageNearLevel(*at), jumps]
