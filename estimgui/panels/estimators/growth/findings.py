"""What four times the data does to each estimator's error."""

import math

from estimgui.panels.estimators.common.compute import EstimatorPerformance
from estimgui.panels.estimators.common.findings import infinity_caveat
from estimgui.panels.estimators.growth.model import GrowthResult
from estimgui.scene.finding import Finding


class RmseHalves(Finding):
    estimator: str
    text = "Four times the data halves the RMSE of “{estimator}”."


class RmseRatio(Finding):
    estimator: str
    ratio: float
    text = "Four times the data multiplies the RMSE of “{estimator}” by {ratio:2}."


class SimulatedRmseRatio(Finding):
    estimator: str
    ratio: float
    text = (
        "In these samples, four times the data multiplies the RMSE of “{estimator}” by {ratio:2}."
    )


class RmseStaysInfinite(Finding):
    estimator: str
    text = "The RMSE of “{estimator}” is infinite at both sample sizes."


class RmseBecomesFinite(Finding):
    estimator: str
    text = "The RMSE of “{estimator}” is infinite at n, but finite at 4n."


class MostlyBias(Finding):
    estimator: str
    text = "With four times the data, most of the MSE of “{estimator}” comes from its bias."


def is_exact(before: EstimatorPerformance, after: EstimatorPerformance) -> bool:
    return before.exact.mse is not None and after.exact.mse is not None


def _finding(before: EstimatorPerformance, after: EstimatorPerformance) -> Finding | None:
    if math.isinf(after.mse):
        return RmseStaysInfinite(before.label)
    if math.isinf(before.mse):
        return RmseBecomesFinite(before.label)
    if not (before.mse > 0 and after.mse > 0):
        return None
    ratio = math.sqrt(after.mse / before.mse)
    if not is_exact(before, after):
        return SimulatedRmseRatio(before.label, ratio)
    if ratio > 0.7 and (after.exact.bias or 0) ** 2 > after.mse / 2:
        return MostlyBias(before.label)
    return RmseHalves(before.label) if abs(ratio - 0.5) < 0.005 else RmseRatio(before.label, ratio)


def findings_of(result: GrowthResult) -> list[Finding]:
    """For two estimators at most; the headlines have them all."""
    findings = [_finding(result.at_n[key], result.at_4n[key]) for key in result.at_n]
    said = [finding for finding in findings if finding][:2]
    if any(isinstance(each, RmseStaysInfinite | RmseBecomesFinite) for each in said):
        return [*said, *infinity_caveat(result.target)]
    return said
