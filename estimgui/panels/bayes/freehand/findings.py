"""What the drawn prior does to the posterior."""

import numpy as np

from estimgui.panels.bayes.common.findings import PosteriorIsPrior
from estimgui.panels.bayes.freehand.model import FreehandResult
from estimgui.scene.finding import Finding
from estimgui.stats.arrays import Floats


class EmptyPrior(Finding):
    text = (
        "Your prior is zero everywhere, so there is no posterior. Draw some part of it above zero."
    )


class MleRuledOut(Finding):
    mle: float
    digits: int
    text = (
        "Your prior is zero around the MLE, {mle:{digits}}. The posterior stays zero there, "
        "however many observations you collect."
    )


class FlatDrawing(Finding):
    text = (
        "Your prior is flat, so between the ends of the drawing the posterior has the shape of "
        "the likelihood."
    )


class SeveralPeaks(Finding):
    text = "The posterior has more than one peak."


class PriorTimesLikelihood(Finding):
    text = (
        "The posterior is your prior multiplied by the likelihood, and then scaled to have area 1."
    )


def findings_of(result: FreehandResult, heights: Floats, digits: int) -> list[Finding]:
    mle, knots = result.observed.mle, result.knots
    if result.posterior is None:
        return [EmptyPrior()]
    if mle is None:
        return [PosteriorIsPrior()]
    # A zero at one point rules nothing out: the posterior can come as close to it as it likes.
    nearby = mle + (knots[1] - knots[0]) * np.array([-0.01, 0, 0.01])
    if not np.interp(nearby, knots, heights, left=0, right=0).any():
        return [MleRuledOut(mle, digits)]
    if not np.ptp(heights):
        return [FlatDrawing()]
    return [PriorTimesLikelihood(), *([SeveralPeaks()] if result.posterior.peaks > 1 else [])]
