"""The posterior as a compromise between the prior and the likelihood."""

from dataclasses import dataclass

from estimgui.model.fields import Choice
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import BayesianUpdate, summary, update_of
from estimgui.panels.bayes.common.settings import UpdateSettings, zoom_toggle
from estimgui.stats.bayesian.distributions import Interval


class PosteriorSettings(UpdateSettings):
    interval = Choice(
        "central",
        "Credible interval",
        "Equal tails, or the shortest interval.",
        {"central": "Central", "hpd": "Highest density"},
        more=True,
    )
    zoom = zoom_toggle()


@dataclass(frozen=True)
class PosteriorResult(Result):
    update: BayesianUpdate
    shaded: list[Interval]


def compute(settings: PosteriorSettings, sample: Sample) -> PosteriorResult:
    update = update_of(settings, sample)
    region = update.posterior.highest_density(settings.level)
    quantities, notices = summary(update, settings.level, region)
    shaded = region if settings.interval == "hpd" else [update.posterior.central(settings.level)]
    return PosteriorResult(update, shaded, quantities=quantities, notices=notices)


PRESETS = [
    Preset("seven-of-ten", "7 heads in 10"),
    Preset("flat-prior", "A flat prior", {"prior_a": 1, "prior_b": 1}),
    Preset("strong-prior", "A strong prior for a fair coin", {"prior_a": 50, "prior_b": 50}),
    Preset("more-data", "70 heads in 100", {"trials": 100, "successes": 70}),
    Preset("no-data", "No data yet", {"trials": 0, "successes": 0}),
    Preset("no-successes", "No heads in 10", {"prior_a": 0.5, "prior_b": 0.5, "successes": 0}),
    Preset("counts", "Counts: 30 events", {"model": "gamma_poisson"}),
    Preset(
        "measurements",
        "Four measurements",
        {"model": "normal_normal", "trials": 4, "prior_sd": 1},
    ),
    Preset(
        "unknown_sigma", "Measurements, σ unknown", {"model": "normal_unknown_sigma", "trials": 6}
    ),
    Preset("remission", "Real data: cancer remission", {"source": "example"}),
]
VIEW = View(
    "posterior",
    "Posterior",
    "How should the data change what I believe?",
    PosteriorSettings,
    compute,
    PRESETS,
)
