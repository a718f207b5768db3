"""How one sample's bootstrap compares with the truth."""

import math

from estimgui.panels.bootstrap.common.findings import (
    CannotExceedEstimate,
    PairsSeparated,
    TooFewResamples,
    bias_findings,
)
from estimgui.panels.bootstrap.truth.model import TruthResult
from estimgui.scene.finding import Finding


class ContainsTruth(Finding):
    text = "The interval contains the true value."


class ExcludesTruth(Finding):
    text = "The interval does not contain the true value."


class NoTrueValue(Finding):
    text = (
        "The {statistic} has no true value in this population, but the bootstrap still gives an"
        " interval."
    )
    statistic: str


class InfiniteVariance(Finding):
    text = "The {statistic} has no finite standard error here, so the bootstrap SE is misleading."
    statistic: str


class StandardErrorRatio(Finding):
    text = "For this sample, the bootstrap SE is {ratio:%} of the true standard error."
    ratio: float


def _comparison(result: TruthResult) -> list[Finding]:
    found, statistic = result.found, result.found.settings.chosen
    if found.run.bootstrap.separately:
        return [PairsSeparated()]
    if statistic.extreme:
        return [CannotExceedEstimate(statistic.label, found.replicates.share_at_estimate)]
    if bias := bias_findings(found, result.truth, result.selection_bias):
        return bias
    if not result.has_finite_variance:
        return [InfiniteVariance(statistic.label)]
    exact = result.exact_error
    true_error = result.sampling.standard_error if math.isnan(exact) else exact
    # A statistic that cannot vary still differs by rounding error.
    if not true_error > 1e-12 * abs(found.estimate):
        return []
    return [StandardErrorRatio(found.replicates.standard_error / true_error)]


def findings(result: TruthResult, method: str) -> list[Finding]:
    label, interval = result.found.settings.chosen.label, result.found.best(method)
    if interval is None:
        return [TooFewResamples(label)]
    if math.isnan(result.truth):
        return [*_comparison(result), NoTrueValue(label)]
    return [
        *_comparison(result),
        ContainsTruth() if interval.holds(result.truth) else ExcludesTruth(),
    ]
