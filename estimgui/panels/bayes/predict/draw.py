"""The belief about the parameter, above the forecast that it implies."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.predict.model import PredictResult, PredictSettings
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.stats.bayesian.distributions import NormalDistribution
from estimgui.stats.bayesian.predictive import Count
from estimgui.text.numbers import count, percent, show
from estimgui.text.precision import level_name

_MOST_BARS = 101


def draw(settings: PredictSettings, sample: Sample, result: PredictResult) -> Scene:
    study, evidence = result.study, result.study.evidence
    predictive, plug_in = result.predictive, result.plug_in
    window = Window.around(evidence, study.prior, study.posterior)
    belief = Chart(
        "posterior",
        f"What I believe about {settings.words.symbol}",
        window.axis(),
        window.density_axis(study.prior, study.posterior),
        [
            window.curve(study.posterior, "estimate", "Posterior"),
            Rule(x=study.posterior.mean, role="theory", label="Its mean, to plug in"),
            window.curve(study.prior, "prior", "Prior"),
            charts.prior_handle(study.prior, charts.own_prior(settings)),
        ],
    )
    level = level_name(settings.level)
    unit = settings.words.unit
    future = unit if settings.future == 1 else count(settings.future, unit)
    label = f"{settings.words.outcome} the next {future}"
    if isinstance(predictive, Count):
        forecast = _bars(predictive, result, label, level)
    else:
        forecast = _curves(predictive, result, label, level)
    digits = Digits(predictive.mean, predictive.sd)
    held, narrow = predictive.chance(*result.interval), predictive.chance(*result.plug_in_interval)
    headlines = [
        Headline("Expected", digits(predictive.mean)),
        Headline("Predictive SD", show(predictive.sd), f"plug-in {show(plug_in.sd)}"),
        Headline(f"{level} predictive", digits.span(result.interval), _holds(held), "estimate"),
        Headline(
            f"{level} plug-in", digits.span(result.plug_in_interval), _holds(narrow), "theory"
        ),
    ]
    return Scene(
        stack(belief, forecast, weights=[1, 1.45]),
        headlines,
        _sentence(settings, result),
        actions=charts.data_actions(settings, evidence),
        sliders=charts.hints(evidence, study.prior),
    )


def _holds(chance: float) -> str:
    return f"holds {percent(chance, 1)}"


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
    return Chart("prediction", "What I expect", across, Axis(chance, include=[0]), marks)


def _curves(predictive: NormalDistribution, result: PredictResult, label: str, level: str) -> Chart:
    window = Window.close_to(result.study.evidence, predictive)
    plug_in = NormalDistribution(result.plug_in.mean, result.plug_in.sd)
    marks = [
        window.shade(predictive, result.interval, "estimate", f"Central {level}"),
        window.curve(predictive, "estimate", "Predictive", weight="thick", answer=True),
        window.curve(plug_in, "theory", "Plug-in"),
    ]
    across = Axis(label, include=[window.low, window.high])
    return Chart("prediction", "What I expect", across, window.density_axis(plug_in), marks)


def _sentence(settings: PredictSettings, result: PredictResult) -> str:
    symbol = settings.words.symbol
    if settings.kind.is_yes_no and settings.future == 1:
        return (
            f"The chance that the next trial succeeds is the posterior mean, "
            f"{show(result.predictive.mean)}. For one trial the plug-in forecast is the same."
        )
    ratio = (result.predictive.sd / result.plug_in.sd) ** 2
    return (
        f"The plug-in forecast treats the posterior mean as the true {symbol}. The predictive one "
        f"also allows for not knowing {symbol}, and so has {show(ratio)} times the variance."
    )
