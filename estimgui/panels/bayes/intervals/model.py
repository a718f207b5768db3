"""Ways to sum up one posterior, beside the confidence interval from the same data."""

from dataclasses import dataclass

from estimgui.model.fields import AutoNumber, Toggle
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.compute import BayesianUpdate, summary, update_of
from estimgui.panels.bayes.common.settings import DATA_ORIGIN, UpdateSettings, without_data
from estimgui.stats.bayesian.distributions import Interval


def _end(index: int, label: str) -> AutoNumber:
    return AutoNumber(
        without_data(lambda wording: wording.question_range[index]),
        label,
        "One end of the range whose probability you want.",
        lambda s: s.wording.theta,
        more=True,
        follows=DATA_ORIGIN,
    )


class CredibleIntervalSettings(UpdateSettings):
    range_from = _end(0, "Range from")
    range_to = _end(1, "Range to")
    show_estimates = Toggle(
        False, "Mean, median and MAP", "Mark these three estimates on the posterior."
    )


@dataclass(frozen=True)
class CredibleIntervalResult(Result):
    update: BayesianUpdate
    region: list[Interval]
    ends: Interval
    """As the two settings give them, in either order."""
    chance: float


def compute(settings: CredibleIntervalSettings, sample: Sample) -> CredibleIntervalResult:
    update = update_of(settings, sample)
    region = update.posterior.highest_density(settings.level)
    quantities, notices = summary(update, settings.level, region)
    low, high = update.posterior.central(0.5)
    ends = (
        low if settings.range_from is None else settings.range_from,
        high if settings.range_to is None else settings.range_to,
    )
    chance = update.posterior.chance(*sorted(ends))
    quantities |= {
        "range": sorted(ends),
        "range_probability": chance,
        "prior_range_probability": update.prior.chance(*sorted(ends))
        if update.has_proper_prior
        else None,
    }
    return CredibleIntervalResult(
        update, region, ends, chance, quantities=quantities, notices=notices
    )


_SKEWED = {"prior_a": 1, "prior_b": 1, "show_estimates": True}
PRESETS = [
    Preset("summaries", "7 heads in 10"),
    Preset("favours-heads", "Does it favour heads?", {"range_to": 1}),
    Preset(
        "skewed",
        "A skewed posterior",
        {**_SKEWED, "trials": 12, "successes": 1, "range_from": 0.1, "range_to": 0.25},
    ),
    Preset(
        "on-the-edge",
        "No successes at all",
        {**_SKEWED, "successes": 0, "range_from": 0, "range_to": 0.1},
    ),
    Preset("vague-normal", "Normal data, a weak prior", {"model": "normal_normal", "prior_sd": 10}),
]
VIEW = View(
    "intervals",
    "Credible intervals",
    "Where does the parameter probably lie?",
    CredibleIntervalSettings,
    compute,
    PRESETS,
)
