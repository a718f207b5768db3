"""Whether the choice of prior matters."""

import numpy as np

from estimgui.panels.bayes.rivals.model import RivalResult
from estimgui.scene.finding import Finding


class EachPosteriorIsItsPrior(Finding):
    text = "There are no data yet, so each posterior is the same as its prior."


class GapBetweenMeans(Finding):
    before: float
    after: float
    n: int
    text = (
        "The largest gap between the prior means is {before}. After {n:observation}, the "
        "largest gap between the posterior means is {after}."
    )


class PosteriorsSimilar(Finding):
    text = "The posteriors are similar, so the choice among these priors matters little."


class PosteriorsDiffer(Finding):
    text = "The posteriors differ clearly, so the choice of prior still matters."


def findings_of(result: RivalResult) -> list[Finding]:
    if not (n := result.updates[0].observed.n):
        return [EachPosteriorIsItsPrior()]
    gap = GapBetweenMeans(result.gap_before, result.gap_after, n)
    # The ends of the intervals show a difference in spread as well as in position.
    ends = np.array([update.posterior.central(0.95) for update in result.updates])
    shift, width = np.ptp(ends, axis=0).max(), np.diff(ends).min()
    if shift <= width / 4:
        return [gap, PosteriorsSimilar()]
    return [gap, PosteriorsDiffer()] if shift > width / 2 else [gap]
