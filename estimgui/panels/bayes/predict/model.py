"""The posterior predictive distribution, beside the forecast that trusts one estimate."""

from dataclasses import dataclass, replace

from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import BayesianUpdate, heavy_tail_notices, update_of
from estimgui.panels.bayes.common.settings import UpdateSettings
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution
from estimgui.stats.bayesian.predictive import Forecast


class PredictSettings(UpdateSettings):
    future = Integer(
        20,
        lambda s: f"Future {s.wording.unit}s m",
        "How many new observations to forecast.",
        Scale((1, 100), (1, 10_000)),
    )


@dataclass(frozen=True)
class PredictResult(Result):
    update: BayesianUpdate
    predictive: Forecast
    plug_in: Forecast
    interval: Interval
    plug_in_interval: Interval


def compute(settings: PredictSettings, sample: Sample) -> PredictResult:
    update, m = update_of(settings, sample), settings.future
    model = update.observed.model
    # The plug-in uses the posterior mean, so that the two differ in their spread alone.
    predictive, plug_in = (
        replace(total, a=total.a / m, b=total.b / m)
        if isinstance(total, ParameterDistribution)
        else total
        for total in (
            model.total_under(update.posterior, m),
            model.total_given(update.posterior.mean, m),
        )
    )
    interval, narrow = predictive.central(settings.level), plug_in.central(settings.level)
    quantities = {
        "predictive_mean": predictive.mean if update.posterior.has_mean else None,
        "predictive_sd": predictive.sd,
        "predictive_interval": interval,
        "predictive_interval_probability": predictive.chance(*interval),
        "plug_in_sd": plug_in.sd,
        "plug_in_interval": narrow,
        "plug_in_interval_probability": predictive.chance(*narrow),
    }
    return PredictResult(
        update,
        predictive,
        plug_in,
        interval,
        narrow,
        quantities=quantities,
        notices=[*heavy_tail_notices(update.posterior), *update.notices],
    )


_FLAT = {"prior_a": 1, "prior_b": 1}
PRESETS = [
    Preset("next-twenty", "The next 20 tosses"),
    Preset("well-known", "After 1,000 tosses", {"trials": 1000, "successes": 700}),
    Preset("sunrise", "Will it happen again?", {**_FLAT, "successes": 10, "future": 1}),
    Preset("anything-goes", "Flat prior, no data", {**_FLAT, "trials": 0, "successes": 0}),
    Preset("next-counts", "Next year's events", {"model": "gamma_poisson", "future": 12}),
    Preset(
        "next-value", "The next measurement", {"model": "normal_normal", "trials": 2, "future": 1}
    ),
]
VIEW = View(
    "predict",
    "Posterior predictive",
    "What will the next observations be?",
    PredictSettings,
    compute,
    PRESETS,
)
