"""Whether the typed loss comes from a noise model, and where its line lies."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.losses.typed.model import TypedLossResult
from estimgui.scene.finding import Finding
from estimgui.stats.regression.typed_loss import LOSS_DOES_NOT_GROW, ImpliedNoise


class LossImpliesNoise(Finding):
    text = "Minimising this loss is the same as maximum likelihood with the noise density shown."


class LossImpliesNoNoise(Finding):
    text = (
        "No noise density gives this loss, because the loss does not keep growing for large "
        "residuals."
    )


class NoBestLine(Finding):
    text = "No single line fits these data best."


class PointsAroundLine(Finding):
    text = "The fitted line has {above:point} above it and {below:point} below it."
    above: int
    below: int


def findings(sample: Sample, result: TypedLossResult) -> list[Finding]:
    if result.line is None:
        return [NoBestLine()]
    residuals = sample["y"] - result.line.at(sample["x"])
    size = abs(result.line.intercept) + np.abs(sample["y"]).max()
    rounding = 1e-7 * np.abs(residuals).mean() + 1e-13 * size
    around = PointsAroundLine(int((residuals > rounding).sum()), int((residuals < -rounding).sum()))
    if isinstance(result.noise, ImpliedNoise):
        return [LossImpliesNoise(), around]
    return [LossImpliesNoNoise(), around] if result.noise is LOSS_DOES_NOT_GROW else [around]
