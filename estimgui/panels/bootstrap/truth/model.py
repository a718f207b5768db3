"""One sample's bootstrap beside the sampling distribution that it imitates."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import Findings, find
from estimgui.panels.bootstrap.common.compute.samples import Known, known, shown_sample
from estimgui.panels.bootstrap.common.settings import (
    PopulationSettings,
    bins_setting,
    method_setting,
    resamples_setting,
)
from estimgui.panels.bootstrap.resample.model import BootstrapResult
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.resampling.replicates import Replicates
from estimgui.stats.sampling.samples import IndexedSamples
from estimgui.text.messages import Notice
from estimgui.text.numbers import count


class TruthSettings(PopulationSettings):
    resamples = resamples_setting(2000, (100, 10_000))
    method = method_setting(more=True)
    bins = bins_setting()
    fresh_samples = Integer(
        1000,
        "Fresh samples",
        "How many samples from the population trace the true sampling distribution.",
        Scale((200, 5000), (10, 100_000), log=True),
        more=True,
    )


@dataclass(frozen=True)
class TruthResult(BootstrapResult):
    source: Known
    truth: float
    sampling: Replicates
    """The statistic in fresh samples from the population."""
    exact_error: float
    has_spread: bool
    """False where the sampling distribution's variance is infinite."""


_sampling: Memo[Replicates] = Memo(2)


def no_truth(settings: PopulationSettings) -> str:
    return f"This population has no {(settings.chosen.each_group or settings.chosen).label}"


def _reads_the_extremes(settings: TruthSettings) -> bool:
    """In a Cauchy sample, the two highest and the two lowest values have infinite variance."""
    rows = np.tile(np.arange(1.0, settings.n + 1), (3, 1))
    moved = rows.copy()
    moved[1, -2:] += 0.5
    moved[2, :2] -= 0.5 * (not settings.missed)
    groups = [moved, rows] if settings.chosen.layout == "groups" else [moved]
    values = settings.chosen.value(
        [IndexedSamples.from_rows(each) for each in groups], settings.tuning
    )
    return bool(np.ptp(values) > 1e-9)


def compute(settings: TruthSettings, sample: Sample) -> Result:
    source, statistic, tuning = known(settings, sample), settings.chosen, settings.tuning
    population, design = source.population, (settings.fresh_samples, settings.n, settings.missed)
    truth = population.truth(statistic, tuning)
    sampling = _sampling.get(
        (source, settings.statistic, tuning, design),
        lambda: Replicates(
            population.estimates(statistic, tuning, *design), 0 if math.isnan(truth) else truth
        ),
    )
    exact = math.nan if settings.missed else population.exact_error(statistic, settings.n)
    heavy = math.isnan(population.parts[0].variance()[0])
    has_spread = not (heavy and (math.isnan(truth) or _reads_the_extremes(settings)))
    extra = list(source.notices)
    if math.isnan(truth):
        lacks = "" if has_spread else ", and the estimate has no finite standard error"
        extra.append(Notice("no_truth", f"{no_truth(settings)}{lacks}."))
    elif not has_spread:
        text = "With so few values from tails this heavy, the true standard error is infinite."
        extra.append(Notice("infinite_variance", text))
    if sampling.undefined:
        text = f"Left out {count(sampling.undefined, 'fresh sample')} where "
        extra.append(Notice("undefined_samples", f"{text}{statistic.undefined_when}."))

    def finish(found: Findings) -> Result:
        quantities = found.quantities() | {
            "truth": truth,
            "true_standard_error": sampling.standard_error if has_spread else None,
            "true_standard_error_mc_error": sampling.standard_error_error if has_spread else None,
            "true_bias": None if math.isnan(truth) else sampling.bias,
            "true_bias_mc_error": None if math.isnan(truth) else sampling.bias_error,
        }
        if not math.isnan(exact):
            quantities["exact_standard_error"] = exact
        notices = extra + found.notices([settings.method])
        return TruthResult(
            found,
            source,
            truth,
            sampling,
            exact,
            has_spread,
            quantities=quantities,
            notices=notices,
        )

    data = shown_sample(settings, source)
    return find(settings, data, METHODS[settings.method].needs_pivots, finish)


VIEW = View(
    "truth",
    "The truth",
    "Does the bootstrap match what really happens?",
    TruthSettings,
    compute,
    [
        Preset("works", "Right spread, own centre"),
        Preset("penguins", "Penguins as the population", {"source": "example", "x": "body_mass_g"}),
        Preset("maximum", "Failure: the maximum", {"statistic": "maximum", "family": "uniform"}),
        Preset("biased", "Failure: a biased sample", {"n": 200, "missed": 0.3}),
        Preset("tiny", "Failure: only 3 values", {"n": 3}),
        Preset(
            "unpaired_truth",
            "Failure: broken pairs",
            {"statistic": "correlation", "n": 40, "separately": True},
        ),
    ],
)
