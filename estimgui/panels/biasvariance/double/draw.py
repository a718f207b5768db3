"""Minimum-norm fits, beside their exact error on both sides of the peak."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    ERROR,
    bias_headline,
    fits_chart,
    slider_chart,
)
from estimgui.panels.biasvariance.double.findings import findings
from estimgui.panels.biasvariance.double.model import MOST_TERMS, DoubleResult, DoubleSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Curve, Handle, Mark, Rule
from estimgui.scene.scene import Scene, SliderHint, headline, row


def draw(settings: DoubleSettings, sample: Sample, result: DoubleResult) -> Scene:
    terms, errors, chosen = result.terms, result.errors, result.chosen
    handle = Handle("Coefficients", settings.terms, None, lambda x, y: {"terms": x})
    marks: list[Mark] = []
    if settings.ridge:
        marks.append(Curve(terms, result.unpenalised.error, role="muted", label="No ridge"))
    # Either part alone can be vanishingly small, so only their sum sets the axis.
    marks += [
        Curve(
            terms, errors.bias2, role="bias", label="Bias²", line="solid", weight="thin", fit=False
        ),
        Curve(terms, errors.variance, role="variance", label="Variance", weight="thin", fit=False),
        Curve(terms, errors.error, role="error", label="Sum"),
    ]
    noise2 = result.repeated.population.noise**2
    curves = slider_chart(
        "Exact error against the true curve",
        Axis("Coefficients", (1.85, MOST_TERMS * 1.08), log=True),
        Axis(
            ERROR, include=(noise2 / 50, np.fmax(2 * errors.error[result.at_n], noise2)), log=True
        ),
        [Rule(x=settings.n, role="theory", label="n", weight="thin"), *as_answer(marks), handle],
        handle,
    )
    headlines = [
        bias_headline(result, "bias2", "Bias²", errors.error[chosen]),
        headline(result, "variance", "Variance", note="exact", role="variance"),
        headline(result, "error", "Bias² + variance", note="exact", role="error"),
        headline(result, "error_at_interpolation", "At n coefficients", note=f"n = {settings.n}"),
    ]
    if result.best is not None:
        note = f"at {terms[result.best]:.0f} coefficients"
        headlines.append(headline(result, "best_error", "Lowest error", note=note))
    return Scene(
        row(fits_chart(result.repeated, sample, own_fit="normal"), curves),
        headlines,
        findings(settings, result),
        sliders={"terms": [SliderHint(landmark=(settings.n, "n"))]},
        main=["fits", "errors"],
    )
