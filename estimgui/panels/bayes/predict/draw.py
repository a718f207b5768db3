"""The distribution about the parameter, above the forecast that it implies."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.predict.findings import findings_of
from estimgui.panels.bayes.predict.model import PredictResult, PredictSettings
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Points, Rule
from estimgui.scene.scene import Scene, headline, stack
from estimgui.stats.bayesian.distributions import NormalDistribution, ParameterDistribution
from estimgui.stats.bayesian.predictive import Count
from estimgui.text.numbers import percent, show
from estimgui.text.precision import level_name
from estimgui.text.sentences import fill

_MOST_BARS = 101


def draw(settings: PredictSettings, sample: Sample, result: PredictResult) -> Scene:
    update, observed = result.update, result.update.observed
    predictive, plug_in = result.predictive, result.plug_in
    theta_axis = ParameterAxis.around(observed, update.prior, update.posterior)
    distribution = Chart(
        "posterior",
        f"The posterior for {settings.wording.symbol}",
        theta_axis.axis(),
        theta_axis.density_axis(update.prior, update.posterior),
        [
            theta_axis.curve(update.posterior, "estimate", "Posterior"),
            Rule(x=update.posterior.mean, role="theory", label="Plug-in estimate"),
            *theta_axis.prior(update, settings),
        ],
    )
    level = level_name(settings.level)
    label = fill(settings.wording.outcome, {"m": settings.future})
    if isinstance(predictive, Count):
        forecast = _bars(predictive, result, label, level)
    else:
        forecast = _curves(predictive, result, label, level)
    digits = ParameterFormat(
        predictive.mean, predictive.sd if isinstance(predictive, Count) else predictive.scale
    )
    held, narrow = predictive.chance(*result.interval), predictive.chance(*result.plug_in_interval)
    headlines = [
        headline(result, "predictive_mean", "Predictive mean", write=digits),
        headline(
            result,
            "predictive_interval",
            f"{level} predictive",
            write=digits.span,
            note=_probability_note(held),
            role="estimate",
        ),
        headline(
            result,
            "plug_in_interval",
            f"{level} plug-in",
            write=digits.span,
            note=_probability_note(narrow),
            role="theory",
        ),
        headline(result, "predictive_sd", "Predictive SD", note=f"plug-in {show(plug_in.sd)}"),
    ]
    return Scene(
        stack(distribution, forecast, weights=[1, 1.45]),
        headlines,
        findings_of(result, settings.future),
        actions=charts.data_actions(settings, observed),
        sliders=charts.hints(observed, update.prior),
        main=["prediction"],
    )


def _probability_note(chance: float) -> str:
    return f"probability {percent(chance, 1)}"


def _bars(predictive: Count, result: PredictResult, label: str, level: str) -> Chart:
    first, last = (
        (0, predictive.most) if predictive.most < _MOST_BARS else predictive.central(0.999)
    )
    width = math.ceil((last - first + 1) / _MOST_BARS)
    edges = np.arange(first - 1, last + width, width, dtype=float)
    middles = edges[:-1] + (width + 1) / 2
    heights = np.diff(predictive.cdf(edges))
    inside = (result.interval[0] <= middles) & (middles <= result.interval[1])
    left, right = middles - 0.42 * width, middles + 0.42 * width
    central = f"Predictive, central {level}"
    marks: list[Mark] = [
        Bars(left[~inside], right[~inside], heights[~inside], opacity=0.2, answer=True),
        Bars(left[inside], right[inside], heights[inside], label=central, answer=True),
        Points(middles, np.diff(result.plug_in.cdf(edges)), role="theory", label="Plug-in", size=5),
    ]
    chance = "Probability" if width == 1 else f"Probability per {width:,}"
    across = Axis(label, include=[edges[0] + 0.4, edges[-1] + 0.6], whole=True)
    return Chart(
        "prediction",
        "The posterior predictive distribution",
        across,
        Axis(chance, include=[0]),
        marks,
    )


def _curves(
    predictive: ParameterDistribution, result: PredictResult, label: str, level: str
) -> Chart:
    theta_axis = ParameterAxis.close_to(result.update.observed, predictive)
    plug_in = NormalDistribution(result.plug_in.mean, result.plug_in.sd)
    marks = [
        theta_axis.shade(predictive, result.interval, "estimate", f"Central {level}"),
        theta_axis.curve(predictive, "estimate", "Predictive", weight="thick", answer=True),
        theta_axis.curve(plug_in, "theory", "Plug-in"),
    ]
    across = Axis(label, include=[theta_axis.low, theta_axis.high])
    return Chart(
        "prediction",
        "The posterior predictive distribution",
        across,
        theta_axis.density_axis(plug_in),
        marks,
    )
