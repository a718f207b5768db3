"""The model over the data, beside the likelihood curve."""

import math
from functools import partial

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import (
    BELOW_CHART,
    data_chart,
    or_data_alone,
    parabola,
    slider_hint,
)
from estimgui.panels.likelihood.common.compute import moments_are_impossible
from estimgui.panels.likelihood.common.wording import (
    coverage_note,
    from_log,
    interval_of,
    loglik_of,
    value_of,
)
from estimgui.panels.likelihood.curve.findings import findings_of
from estimgui.panels.likelihood.curve.model import CurveResult, LikelihoodCurveSettings
from estimgui.panels.likelihood.curve.tosses import with_tosses
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points, Role, Rule
from estimgui.scene.scene import Action, Scene, headline, row
from estimgui.stats.arrays import Floats
from estimgui.text.precision import level_name


def _curve_chart(settings: LikelihoodCurveSettings, result: CurveResult) -> Chart:
    fit, index = result.fit, settings.index
    depth = 10.0

    def shown(drops: Floats | float) -> Floats:
        return np.asarray(
            fit.top + np.maximum(drops, BELOW_CHART) if settings.log else np.exp(drops)
        )

    def move(x: float, y: float) -> Changes:
        low, high = slider_hint(fit, index, result.span, result.theta[index]).span or result.span
        return {"guess": min(max(x, low), high)}

    name = "Log-likelihood" if settings.log else "Likelihood"
    heights = shown(result.heights - fit.top)
    marks: list[Mark] = [Curve(result.grid, heights, role="data", answer=True)]
    if settings.parabola and (bend := parabola(fit, index, depth)):
        label = "Parabola" if settings.log else "Approximation"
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
        others = ", ".join(each.symbol for each in parameters if each is not parameters[index])
        name += f", maximized over {others}"
    x = Axis(parameter_name(parameters[index]), result.span)
    return Chart("curve", name, x, y, marks, hint="Drag the line", click=move, slide=True)


@with_tosses
@or_data_alone
def draw(settings: LikelihoodCurveSettings, sample: Sample, result: CurveResult) -> Scene:
    fit, index = result.fit, settings.index
    guess, write = result.theta[index], partial(value_of, fit, index)
    name, write_log = ("Log-likelihood", loglik_of) if settings.log else ("Likelihood", from_log)
    note = "same as the MLE" if fit.family.moments_are_mle else ""
    note = "impossible value" if moments_are_impossible(fit) else note
    role: Role | None = "rival2" if fit.moments and not fit.family.moments_are_mle else None
    maximum, level = f"maximum {write_log(fit.top)}", level_name(settings.level)
    is_exact = result.coverage and math.isclose(result.coverage.probability, settings.level)
    formula = "" if settings.log else "exp(loglik)"
    headlines = [
        headline(
            result, "loglik", name, write=write_log, note=maximum, role="guess", formula=formula
        ),
        headline(
            result, f"mle[{index}]", "MLE", write=write, note=f"from n = {fit.n:,}", role="estimate"
        ),
        headline(result, f"standard_errors[{index}]", "Standard error", note="from the curvature"),
        headline(
            result, f"moments[{index}]", "Method of moments", write=write, note=note, role=role
        ),
        headline(
            result,
            "likelihood_interval",
            f"{level} interval" if is_exact else f"Approx. {level} interval",
            write=partial(interval_of, fit, index),
            note=coverage_note(result.coverage),
        ),
    ]
    if fit.family.is_typed:
        del headlines[3]  # It has no method of moments.
    data = data_chart(settings, sample, fit, result.theta, {"guess": guess})
    return Scene(
        row(data, _curve_chart(settings, result)),
        headlines,
        findings_of(result, index),
        actions=[Action("Go to the maximum", lambda s: {"guess": fit.mle[index]})],
        sliders={"guess": [slider_hint(fit, index, result.span, guess)]},
        explains=("impossible_guess", "no_moments"),
        main=["data", "curve"],
        main_numbers=["loglik", f"mle[{index}]"],
    )
