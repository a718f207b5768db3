"""The estimates before and after shrinking, beside the error at every amount of shrinkage."""

import math
from dataclasses import replace

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.estimators.common.charts import histograms_chart, mse_headline
from estimgui.panels.estimators.shrink.findings import findings_of
from estimgui.panels.estimators.shrink.model import AMOUNTS, ShrinkResult, ShrinkSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Band, Chart, Curve, Handle, Points, Rule
from estimgui.scene.scene import Scene, SliderHint, headline, row
from estimgui.stats.sampling.estimators import TYPED_KEY
from estimgui.text.numbers import show


def _shrink(x: float, y: float) -> Changes:
    return {"shrink": round(x, 2)}


def _error_chart(settings: ShrinkSettings, result: ShrinkResult) -> Chart:
    total = result.variances + result.squared_biases
    errors = [
        Band(AMOUNTS, result.variances, role="variance", label="Variance", opacity=0.4),
        Band(AMOUNTS, total, result.variances, role="bias", label="Bias²", opacity=0.4),
        Curve(AMOUNTS, total, role="error", label="MSE"),
        Points(result.best, result.best_mse, role="theory", shape="star", size=14),
    ]
    marks = [
        *as_answer(errors),
        Rule(y=result.plain.mse, role="theory", weight="thin", label="Original"),
        Handle("Shrinkage", settings.shrink, None, _shrink, "x"),
    ]
    # Scaled to the unshrunk error, so that the minimum shows however high the far end climbs.
    y = Axis("Mean squared error", (0, 2 * result.plain.mse or 1))
    title = "Simulated MSE" if result.plain.exact.mse is None else "Exact MSE"
    x = Axis("Shrinkage", (0, 1))
    return Chart("errors", title, x, y, marks, hint="Drag the line", click=_shrink, slide=True)


def draw(settings: ShrinkSettings, sample: Sample, result: ShrinkResult) -> Scene:
    plain, shrunk, truth = result.plain, result.shrunk, result.target.truth
    anchor = Handle(
        "Fixed value",
        settings.anchor,
        None,
        lambda x, y: {"anchor": x},
        "x",
        role="prior",
        label="Fixed value",
    )
    estimates = histograms_chart(
        result.target,
        [(replace(plain, short_label="Original"), "data"), (shrunk, "estimate")],
        settings.samples,
        [anchor],
    )
    estimates = replace(estimates, hint="Drag the fixed value")
    variance = "shrunk.variance" if shrunk.exact.mse is None else "shrunk.exact_variance"
    headlines = [
        mse_headline(result, "plain", plain, "MSE, original", "data"),
        mse_headline(result, "shrunk", shrunk, "MSE, shrunk", "estimate"),
        headline(
            result,
            "best_shrink",
            "Best shrinkage",
            write=lambda amount: show(amount, 2),
            note=f"MSE {show(result.best_mse)}",
            role="theory",
        ),
        headline(result, "shrunk.squared_bias", "Bias², shrunk", role="bias"),
        headline(result, variance, "Variance, shrunk", role="variance"),
    ]
    reach = 5 * math.sqrt(plain.mse) or 1
    return Scene(
        row(estimates, _error_chart(settings, result)),
        headlines,
        findings_of(result, TYPED_KEY in (settings.estimator, settings.family)),
        sliders={"anchor": [SliderHint((min(0, truth - reach), max(0, truth + reach)))]},
    )
