"""The claims that several of the bootstrap's views make."""

import math

from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapSummary
from estimgui.scene.finding import Finding


class TooFewResamples(Finding):
    text = "Add more resamples to see how much the {statistic} varies."
    statistic: str


class PairsSeparated(Finding):
    text = (
        "Resampling x and y separately removes any relation between them. Resample whole pairs "
        "instead."
    )


class ZeroWidth(Finding):
    text = (
        "The percentile interval has a width of 0. This does not prove that the estimate is exact."
    )


class CannotExceedEstimate(Finding):
    text = (
        "No resample can have a larger {statistic} than the sample has, and {share:%} of the "
        "resamples have the same {statistic}."
    )
    statistic: str
    share: float


class SelectionBias(Finding):
    text = (
        "Leaving out the lowest values changes the {statistic}. The bootstrap cannot detect "
        "this bias."
    )
    statistic: str


def bias_findings(found: BootstrapSummary, truth: float, bias: float) -> list[Finding]:
    """Nothing is said of a bias that is small beside the standard error."""
    matters = not math.isnan(truth) and abs(bias) > found.replicates.standard_error / 4
    return [SelectionBias(found.settings.chosen.label)] if matters else []
