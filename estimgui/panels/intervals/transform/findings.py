import numpy as np

from estimgui.panels.intervals.transform.model import TransformResult
from estimgui.scene.finding import Finding

SIMILAR = 0.1
"""How far an end of one interval may lie from the other's, as a share of the width."""


class CarriesOver(Finding):
    text = "The MLE of g is the value of g at the MLE: {estimate}."
    estimate: float


class ZeroSlope(Finding):
    text = (
        "The slope of g is 0 there, so the delta method gives a standard error of 0, "
        "although the bootstrap estimates vary."
    )


class NoTangent(Finding):
    text = "The function has no single finite slope there, so only the bootstrap gives an interval."


class IntervalsAgree(Finding):
    text = "The delta method and the bootstrap give similar intervals."


class IntervalsDiffer(Finding):
    text = (
        "The delta method and the bootstrap give different intervals: "
        "their ends are up to {gap:2} apart."
    )
    gap: float


def findings(result: TransformResult) -> list[Finding]:
    found: list[Finding] = [CarriesOver(result.estimate)]
    delta, bootstrap = result.delta, result.bootstrap
    if bootstrap and not np.isfinite(result.gradient).all():
        return [*found, NoTangent()]
    if delta is None or bootstrap is None or bootstrap[0] == bootstrap[1]:
        return found
    if not result.gradient.any():
        return [*found, ZeroSlope()]
    gap = max(abs(one - other) for one, other in zip(delta, bootstrap, strict=True))
    if gap <= SIMILAR * (delta[1] - delta[0]):
        return [*found, IntervalsAgree()]
    return [*found, IntervalsDiffer(gap)] if gap > 2 * result.end_error else found
