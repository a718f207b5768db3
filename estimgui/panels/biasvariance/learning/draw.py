"""The fits at one n, beside the learning curves."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import ERROR, TOO_FEW, dial_chart, fits_chart
from estimgui.panels.biasvariance.common.compute.repeated_fits import StudySettings
from estimgui.panels.biasvariance.learning.model import MORE, LearningResult
from estimgui.scene.marks import Axis, Band, Curve, Handle, Rule
from estimgui.scene.scene import Headline, Scene, row
from estimgui.text.numbers import percent, show


def _sentence(result: LearningResult) -> str:
    errors, chosen = result.errors, result.chosen
    error, bias2 = errors.error[chosen], errors.bias2[chosen]
    if np.isnan(error + result.error_with_more):
        return TOO_FEW
    if error == 0:
        return "The fit is already exact, so only the noise is left."
    cause = "bias" if bias2 > error / 2 else "variance"
    start = f"The error above the noise is mostly {cause}, and {MORE} times the data would "
    saved = 1 - result.error_with_more / error
    if saved >= 0.4:
        return f"{start}remove {percent(saved)} of it. More data is worth having."
    effect = f"remove only {percent(saved)} of it" if saved > 0.005 else "not reduce it"
    return f"{start}{effect}. Change the model instead."


def draw(settings: StudySettings, sample: Sample, result: LearningResult) -> Scene:
    sizes, errors, chosen = result.sizes, result.errors, result.chosen
    noise2 = result.picture.population.noise**2
    floor, new = noise2 + errors.bias2, noise2 + errors.error
    handle = Handle("Sample size n", settings.n, None, lambda x, y: {"n": x})
    marks = [
        Band(sizes, floor, noise2, role="bias", label="Bias²", opacity=0.5, fit=False, answer=True),
        Band(
            sizes,
            new,
            floor,
            role="variance",
            label="Variance",
            opacity=0.5,
            fit=False,
            answer=True,
        ),
        Rule(y=noise2, role="theory", label="Noise σ²"),
        Curve(sizes, result.training, role="data", label="Training", fit=False),
        Curve(sizes, new, role="error", label="New data", fit=False, answer=True),
        handle,
    ]
    # Just above interpolation the error is wild; it leaves through the top unless it is the choice.
    top = np.fmax.reduce([2 * noise2, 1.5 * new[-1], new[chosen]])
    curves = dial_chart(
        "Exact expected error",
        Axis("Sample size n", (sizes[0] / 1.08, sizes[-1] * 1.08), log=True),
        Axis(ERROR, include=(0, top)),
        marks,
        handle,
    )
    headlines = [
        Headline("Training error", show(result.training[chosen]), f"at n = {settings.n:,}", "data"),
        Headline("Error on new data", show(new[chosen]), f"at n = {settings.n:,}", "error"),
        Headline(
            f"With {MORE}× the data",
            show(result.error_with_more + noise2),
            f"at n = {MORE * settings.n:,}",
        ),
        Headline("Noise σ²", show(noise2), "floor for new data", "theory"),
    ]
    return Scene(row(fits_chart(result.picture, sample), curves), headlines, _sentence(result))
