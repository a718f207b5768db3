"""Minimum-norm fits, beside their exact error on both sides of the peak."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import ERROR, bias_headline, dial_chart, fits_chart
from estimgui.panels.biasvariance.double.model import MOST_TERMS, DoubleResult, DoubleSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Curve, Handle, Mark, Rule
from estimgui.scene.scene import Headline, Scene, SliderHint, row
from estimgui.text.numbers import show


def _sentence(settings: DoubleSettings, result: DoubleResult) -> str:
    error, n = result.errors.error, settings.n
    now, peak = error[result.chosen], error[result.at_n]
    if np.isnan(now) or result.best is None:
        return "This fit is too unstable to compute. Add a little ridge, or move away from n."
    if settings.ridge:
        bare = result.unpenalised.error[result.at_n]
        start = f"With ridge the fit need not hit every point. At {n} coefficients the error is "
        return start + show(peak) + ("." if np.isnan(bare) else f", against {show(bare)} without.")
    if settings.terms < n:
        return (
            f"With fewer coefficients than points this is ordinary least squares. Drag on to {n}, "
            "where the fit must hit every point, and then beyond."
        )
    if settings.terms == n:
        return (
            f"With {n} coefficients for {n} points, just one curve hits them all, however wildly "
            "it must swing. Now add more coefficients."
        )
    start = "Many curves now hit every point, and we take the one with the smallest coefficients. "
    if not now < peak and not np.isnan(peak):
        return start + f"Here that does no better than {n} coefficients."
    best = int(result.terms[result.best])
    return (
        start
        + "The error is down again"
        + (f", but {best} coefficients do better." if best < n else ".")
    )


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
    noise2 = result.picture.population.noise**2
    curves = dial_chart(
        "Exact error against the truth",
        Axis("Coefficients", (1.85, MOST_TERMS * 1.08), log=True),
        Axis(
            ERROR, include=(noise2 / 50, np.fmax(2 * errors.error[result.at_n], noise2)), log=True
        ),
        [Rule(x=settings.n, role="theory", label="n", weight="thin"), *as_answer(marks), handle],
        handle,
    )
    headlines = [
        bias_headline("Bias²", errors.bias2[chosen], errors.error[chosen]),
        Headline("Variance", show(errors.variance[chosen]), "exact", role="variance"),
        Headline("Bias² + variance", show(errors.error[chosen]), "exact", role="error"),
        Headline("At n coefficients", show(errors.error[result.at_n]), f"n = {settings.n}"),
    ]
    if result.best is not None:
        note = f"at {terms[result.best]:.0f} coefficients"
        headlines.append(Headline("Lowest error", show(errors.error[result.best]), note))
    return Scene(
        row(fits_chart(result.picture, sample, own_fit="normal"), curves),
        headlines,
        _sentence(settings, result),
        sliders={"terms": [SliderHint(landmark=(settings.n, "n"))]},
    )
