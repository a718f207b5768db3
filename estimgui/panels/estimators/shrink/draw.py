"""The estimates before and after shrinking, beside the error at every amount of shrinkage."""

import math
from dataclasses import replace

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.estimators.common.charts import histograms_chart, mse_note
from estimgui.panels.estimators.shrink.model import AMOUNTS, ShrinkResult, ShrinkSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Band, Chart, Curve, Handle, Points, Rule
from estimgui.scene.scene import Headline, Scene, SliderHint, row
from estimgui.text.numbers import percent, show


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
        Rule(y=result.plain.mse, role="theory", weight="thin", label="Plain"),
        Handle("Shrinkage", settings.shrink, None, _shrink, "x"),
    ]
    # Scaled to the unshrunk error, so that the dip shows however high the far end climbs.
    y = Axis("Mean squared error", (0, 2 * result.plain.mse or 1))
    title = "Simulated error" if result.plain.exact.mse is None else "Exact error"
    x = Axis("Shrinkage", (0, 1))
    return Chart("errors", title, x, y, marks, hint="Drag the line", click=_shrink, slide=True)


def _sentence(settings: ShrinkSettings, result: ShrinkResult) -> str:
    if not settings.shrink or not result.plain.mse:
        return "This is the plain estimator. Shrink it a little, and watch the total error."
    ratio = result.shrunk.mse / result.plain.mse
    if ratio < 1:
        return (
            f"Shrinking cuts the error by {percent(1 - ratio, int(ratio > 0.98))}. The catch: "
            "the best amount depends on the truth, which in real life you do not know."
        )
    rise = percent(ratio - 1) + " larger" if ratio < 3 else f"{show(ratio)} times as large"
    advice = " With this anchor there is little to gain: try another." * (result.best < 0.02)
    return (
        f"Too far: the added bias² outweighs the variance saved, and the error is {rise}.{advice}"
    )


def draw(settings: ShrinkSettings, sample: Sample, result: ShrinkResult) -> Scene:
    plain, shrunk, truth = result.plain, result.shrunk, result.target.truth
    anchor = Handle(
        "Anchor",
        settings.anchor,
        None,
        lambda x, y: {"anchor": x},
        "x",
        role="prior",
        label="Anchor",
    )
    estimates = histograms_chart(
        result.target,
        [(replace(plain, short_label="Plain"), "data"), (shrunk, "estimate")],
        settings.samples,
        [anchor],
    )
    known = shrunk.simulated.score if shrunk.exact.mse is None else shrunk.exact
    headlines = [
        Headline("MSE, plain", show(plain.mse), mse_note(plain), "data"),
        Headline("MSE, shrunk", show(shrunk.mse), mse_note(shrunk), "estimate"),
        Headline("Bias², shrunk", show((known.bias or 0) ** 2), role="bias"),
        Headline("Variance, shrunk", show(known.variance), role="variance"),
        Headline(
            "★ Best shrinkage", show(result.best, 2), f"MSE {show(result.best_mse)}", "theory"
        ),
    ]
    reach = 5 * math.sqrt(plain.mse) or 1
    return Scene(
        row(estimates, _error_chart(settings, result)),
        headlines,
        _sentence(settings, result),
        sliders={"anchor": [SliderHint((min(0, truth - reach), max(0, truth + reach)))]},
    )
