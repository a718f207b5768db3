"""How the two intervals compare, and how far their confidence level holds."""

import math

from estimgui.panels.likelihood.curvature.model import CurvatureResult
from estimgui.scene.finding import Finding
from estimgui.stats.inference.score_function import ScoreFunction


class NoWaldInterval(Finding):
    text = "No parabola approximates this maximum, so there is no Wald interval."


class OtherPeakNotSmooth(Finding):
    text = "The maximum is not a smooth peak in another parameter, so no Wald interval is given."


class WaldIncludesImpossible(Finding):
    text = "The Wald interval includes impossible values. The likelihood interval does not."


class InformationsDiffer(Finding):
    ratio: float
    text = "The observed information is {ratio:2} times the expected information."


class IntervalsAgree(Finding):
    text = "The parabola is close to the log-likelihood, so the two intervals nearly agree."


class IntervalsDiffer(Finding):
    text = "The parabola differs from the log-likelihood, so the two intervals differ."


class ExactLevel(Finding):
    level: float
    text = "The likelihood interval has exactly {level:4}% coverage."


class ApproximateLevel(Finding):
    level: float
    text = "The {level:4}% confidence level is approximate."


class CoverageAtN(Finding):
    n: int
    level: float
    coverage: float
    text = (
        "The {level:4}% level is approximate: in samples of {n} from this model, the likelihood"
        " interval has about {coverage:%} coverage."
    )


def _is_due_to_another(result: CurvatureResult) -> bool:
    fit = result.fit
    if not fit.family.is_typed:
        return bool(result.index)
    is_smooth = [ScoreFunction(fit, j).information is not None for j in range(len(fit.mle))]
    return is_smooth[result.index] and not all(is_smooth)


def _comparison(result: CurvatureResult) -> Finding:
    if result.wald is None:
        return OtherPeakNotSmooth() if _is_due_to_another(result) else NoWaldInterval()
    if result.wald_is_impossible:
        return WaldIncludesImpossible()
    if result.observed and result.expected and abs(result.observed / result.expected - 1) > 0.2:
        return InformationsDiffer(result.observed / result.expected)
    gap = max(abs(a - b) for a, b in zip(result.wald, result.interval, strict=True))
    return IntervalsAgree() if gap < 0.03 * (result.wald[1] - result.wald[0]) else IntervalsDiffer()


def findings_of(result: CurvatureResult, level: float) -> list[Finding]:
    coverage = result.coverages.get("likelihood")
    if coverage and coverage.mc_error is None and math.isclose(coverage.probability, level):
        return [_comparison(result), ExactLevel(100 * level)]
    if coverage is None or coverage.probability > 0.995:
        return [_comparison(result), ApproximateLevel(100 * level)]
    return [_comparison(result), CoverageAtN(result.fit.n, 100 * level, coverage.probability)]
