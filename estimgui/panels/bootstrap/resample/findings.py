"""What one resample, and the spread of many, show."""

from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapSummary
from estimgui.panels.bootstrap.common.findings import (
    CannotExceedEstimate,
    PairsSeparated,
    TooFewResamples,
)
from estimgui.panels.bootstrap.resample.charts import ShownResample
from estimgui.scene.finding import Finding

FEWEST_FOR_INTERVAL = 20


class DrawInProgress(Finding):
    text = (
        "Draw {draw} of {total}: one point is chosen at random and copied. It stays in the "
        "sample, so it can be chosen again."
    )
    draw: int
    total: int


class ResampleContents(Finding):
    text = "This resample repeats {repeated:point} and leaves out {left_out:point}."
    repeated: int
    left_out: int


class EqualReplicates(Finding):
    text = "Every resample gives the same {statistic}, so the bootstrap SE is 0."
    statistic: str


class EstimatedStandardError(Finding):
    text = "The bootstrap estimates that the standard error of the {statistic} is {error:2}."
    statistic: str
    error: float


def findings(found: BootstrapSummary, shown: ShownResample) -> list[Finding]:
    statistic, replicates = found.settings.chosen, found.replicates
    if shown.draws is not None:
        return [DrawInProgress(shown.draws, len(shown.times))]
    if found.run.bootstrap.separately:
        return [PairsSeparated()]
    contents = ResampleContents(int((shown.times > 1).sum()), int((shown.times == 0).sum()))
    if replicates.count < FEWEST_FOR_INTERVAL:
        return [contents, TooFewResamples(statistic.label)]
    if statistic.extreme:
        return [CannotExceedEstimate(statistic.label, replicates.share_at_estimate)]
    if replicates.standard_error == 0 and not replicates.undefined:
        return [EqualReplicates(statistic.label), contents]
    return [EstimatedStandardError(statistic.label, replicates.standard_error), contents]
