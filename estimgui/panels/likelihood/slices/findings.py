"""Why a likelihood is not a distribution."""

from estimgui.panels.likelihood.slices.model import SliceResult
from estimgui.scene.finding import Finding


class AreaIsNotOne(Finding):
    denominator: int
    text = (
        "The bars are probabilities, so they add up to 1. The area under the likelihood is "
        "1/{denominator}, so it is not a probability distribution for p."
    )


def findings_of(result: SliceResult) -> list[Finding]:
    return [AreaIsNotOne(round(1 / result.area))]
