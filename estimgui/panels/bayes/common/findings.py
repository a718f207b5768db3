"""What several views can say."""

import math

from estimgui.panels.bayes.common.compute import BayesianUpdate
from estimgui.scene.finding import Finding


class PriorDataConflict(Finding):
    bound: float
    text = (
        "The data conflict with the prior: under this prior, outcomes as unlikely as these have"
        " a total probability below {bound}."
    )


class PosteriorIsPrior(Finding):
    text = "There are no data yet, so the posterior is the prior."


def conflict_findings(update: BayesianUpdate) -> list[Finding]:
    conflict_p, mle = update.conflict_p, update.observed.mle
    if conflict_p is None or mle is None or conflict_p >= 0.01:
        return []
    # A nearly flat or U-shaped prior has a least probable outcome too, but it does not oppose it.
    low, high = update.prior.central(0.95)
    if low <= mle <= high:
        return []
    return [PriorDataConflict(10.0 ** (math.floor(math.log10(max(conflict_p, 1e-5))) + 1))]
