"""The model over the data, beside the likelihood curve."""

import math

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import data_chart, or_data_alone
from estimgui.panels.likelihood.common.compute import moments_are_impossible
from estimgui.panels.likelihood.common.wording import from_log, interval_of, loglik_of, value_of
from estimgui.panels.likelihood.curve.model import CurveResult, CurveSettings
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule
from estimgui.scene.scene import Action, Headline, Scene, SliderHint, row
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.text.numbers import percent
from estimgui.text.precision import level_name

# Stands in for −∞, so that a curve is drawn plunging off the chart instead of stopping short.
PLUNGE = -1e4


def parabola(fit: LikelihoodFit, index: int, drop: float) -> tuple[Floats, Floats] | None:
    """The quadratic with the peak's curvature, measured from the peak and down to `drop`."""
    if (error := fit.standard_error(index)) is None:
        return None
    z = np.linspace(-1, 1, 41) * math.sqrt(2 * drop)
    return fit.mle[index] + error * z, -(z**2) / 2


def slider_hint(fit: LikelihoodFit, index: int, span: Span, value: float) -> SliderHint:
    low, high = span
    if fit.family.parameters[index].is_scale:
        low = low or min(value, high / 100)
    return SliderHint((low, high), value)


def _curve_chart(settings: CurveSettings, result: CurveResult) -> Chart:
    fit, index = result.fit, settings.index
    depth = 10.0

    def shown(drops: Floats | float) -> Floats:
        return np.asarray(fit.top + np.maximum(drops, PLUNGE) if settings.log else np.exp(drops))

    def move(x: float, y: float) -> Changes:
        low, high = slider_hint(fit, index, result.span, result.theta[index]).span or result.span
        return {"guess": min(max(x, low), high)}

    name = "Log-likelihood" if settings.log else "Likelihood"
    heights = shown(result.heights - fit.top)
    marks: list[Mark] = [Curve(result.grid, heights, role="data", answer=True)]
    if settings.parabola and (bend := parabola(fit, index, depth)):
        label = "Parabola" if settings.log else "exp(parabola)"
        marks.append(Curve(bend[0], shown(bend[1]), role="theory", label=label, answer=True))
    if settings.source == "simulated":
        marks.append(Rule(x=settings.truth[index], role="truth", label="Truth"))
    if fit.moments and not fit.family.moments_are_mle:
        marks.append(Rule(x=fit.moments[index], role="rival2", label="Moments", answer=True))
    guess, drop = result.theta[index], result.loglik - fit.top
    marks += [
        Points(
            fit.mle[index],
            shown(0),
            role="estimate",
            shape="diamond",
            size=11,
            label="MLE",
            answer=True,
        ),
        Handle("Your guess", guess, None, move, "x", label="Your guess"),
        Points(guess, shown(drop), role="guess", size=11),
    ]
    if settings.log:
        y = Axis(name, (fit.top - depth, fit.top + 0.06 * depth))
    else:
        y = Axis("Likelihood ÷ its maximum", (0, 1.06))
    parameters = fit.family.parameters
    if len(parameters) > 1:
        name += f", {parameters[1 - index].symbol} at its best"
    x = Axis(parameter_name(parameters[index]), result.span)
    return Chart("curve", name, x, y, marks, hint="Drag the line", click=move, slide=True)


def _sentence(settings: CurveSettings, result: CurveResult) -> str:
    fit, index = result.fit, settings.index
    symbol, guess = fit.family.parameters[index].symbol, result.theta[index]
    drop, at = fit.top - result.loglik, f"{symbol} = {value_of(fit, index, guess)}"
    way = "left" if guess > fit.mle[index] else "right"
    if math.isinf(drop):
        return f"With {at} these data could never happen: the likelihood is 0. Move {way}."
    if drop < 1e-9:
        return f"You are at the top: no {symbol} makes these data more likely than {at} does."
    if drop < 0.002:
        return f"With {at} you are all but at the top. The peak is just to the {way}."
    if drop > 1e7:
        return f"With {at} these data are all but impossible. Move {way} to climb."
    share = percent(math.exp(-drop), 1 if drop < 0.05 else 0) if drop < 4 else from_log(-drop)
    times = "" if drop < 4 else " times"
    return f"With {at} these data are {share}{times} as likely as at the peak. Move {way} to climb."


@or_data_alone
def draw(settings: CurveSettings, sample: Sample, result: CurveResult) -> Scene:
    fit, index = result.fit, settings.index
    guess, error = result.theta[index], fit.standard_error(index)
    likelihood, loglik = from_log(result.loglik), loglik_of(result.loglik)
    if fit.moments is None:
        note = "no mean to match" if fit.family.mean(fit.family.defaults) is None else ""
        moments = Headline("Moments", "undefined", note)
    else:
        note = "same as the MLE" * fit.family.moments_are_mle
        note = "impossible!" if moments_are_impossible(fit) else note
        role: Role | None = None if fit.family.moments_are_mle else "rival2"
        moments = Headline("Moments", value_of(fit, index, fit.moments[index]), note, role)
    headlines = [
        Headline("Log-likelihood", loglik, f"at best {loglik_of(fit.top)}", "guess")
        if settings.log
        else Headline("Likelihood", likelihood, f"at best {from_log(fit.top)}", "guess"),
        Headline("MLE", value_of(fit, index, fit.mle[index]), f"from n = {fit.n:,}", "estimate"),
        moments,
        Headline(
            "Standard error",
            "undefined" if error is None else value_of(fit, index, error),
            "from the curvature",
        ),
        Headline(
            f"{level_name(settings.level)} interval",
            interval_of(fit, index, result.interval),
            "from the likelihood",
        ),
    ]
    data = data_chart(settings, sample, fit, result.theta, {"guess": guess})
    return Scene(
        row(data, _curve_chart(settings, result)),
        headlines,
        _sentence(settings, result),
        actions=[Action("Go to the peak", lambda s: {"guess": fit.mle[index]})],
        sliders={"guess": [slider_hint(fit, index, result.span, guess)]},
        explains=("impossible_guess", "no_moments"),
    )
