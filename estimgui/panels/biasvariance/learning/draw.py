"""The fits at one n, beside the learning curves."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    ERROR,
    fits_chart,
    slider_chart,
)
from estimgui.panels.biasvariance.common.compute.repeated_fits import RepeatedFitSettings
from estimgui.panels.biasvariance.learning.findings import findings
from estimgui.panels.biasvariance.learning.model import MORE, LearningResult
from estimgui.scene.marks import Axis, Band, Curve, Handle, Rule
from estimgui.scene.scene import Scene, headline, row


def draw(settings: RepeatedFitSettings, sample: Sample, result: LearningResult) -> Scene:
    sizes, errors, chosen = result.sizes, result.errors, result.chosen
    noise2 = result.repeated.population.noise**2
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
    # Just above interpolation the error is huge; it leaves through the top unless it is the choice.
    top = np.fmax.reduce([2 * noise2, 1.5 * new[-1], 1.2 * new[chosen], *(1.1 * result.training)])
    curves = slider_chart(
        "Exact expected error",
        Axis("Sample size n", (sizes[0] / 1.25, sizes[-1] * 1.25), log=True),
        Axis(ERROR, include=(0, top)),
        marks,
        handle,
    )
    at_n = f"at n = {settings.n:,}"
    headlines = [
        headline(result, "training_error", "Training error", note=at_n, role="data"),
        headline(result, "new_data_error", "Error on new data", note=at_n, role="error"),
        headline(
            result,
            f"new_data_error_with_{MORE}n",
            f"With {MORE}× the data",
            note=f"at n = {MORE * settings.n:,}",
        ),
        headline(result, "noise_variance", "Noise σ²", note="irreducible error", role="theory"),
    ]
    return Scene(
        row(fits_chart(result.repeated, sample), curves),
        headlines,
        findings(result),
        main=["errors"],
    )
