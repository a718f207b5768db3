"""One sample's bootstrap beside the sampling distribution that it imitates."""

import math
from dataclasses import dataclass

from estimgui.model.fields import Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import (
    BootstrapSummary,
    KnownPopulationResult,
    run_bootstrap,
)
from estimgui.panels.bootstrap.common.compute.samples import (
    known,
    no_truth,
    selection_bias,
    shown_sample,
)
from estimgui.panels.bootstrap.common.settings import (
    KnownPopulationSettings,
    bins_setting,
    method_setting,
    resamples_setting,
)
from estimgui.stats.resampling.finite_variance import has_finite_variance
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.resampling.replicates import Replicates
from estimgui.text.messages import Notice
from estimgui.text.numbers import count


class TruthSettings(KnownPopulationSettings):
    resamples = resamples_setting(2000, (100, 10_000))
    method = method_setting(more=True)
    bins = bins_setting()
    fresh_samples = Integer(
        1000,
        "New samples",
        "How many samples from the population are used to show the true sampling distribution.",
        Scale((200, 5000), (10, 100_000), log=True),
        more=True,
    )


@dataclass(frozen=True)
class TruthResult(KnownPopulationResult):
    sampling: Replicates
    """The statistic in fresh samples from the population."""
    exact_error: float
    has_finite_variance: bool
    selection_bias: float


_sampling: Memo[Replicates] = Memo(2)


def compute(settings: TruthSettings, sample: Sample) -> Result:
    source, statistic, options = known(settings, sample), settings.chosen, settings.options
    population, design = source.population, (settings.fresh_samples, settings.n, settings.missed)
    truth = population.truth(statistic, options)
    sampling = _sampling.get(
        (source, settings.statistic, options, design),
        lambda: Replicates(
            population.estimates(statistic, options, *design), 0 if math.isnan(truth) else truth
        ),
    )
    exact = math.nan if settings.missed else population.exact_error(statistic, settings.n)
    is_finite = has_finite_variance(population, statistic, options, settings.n, settings.missed)
    extra = list(source.notices)
    if math.isnan(truth):
        extra.append(Notice("no_truth", no_truth(settings)))
    if not is_finite:
        text = f"The {statistic.label} has no finite variance here, so it has no standard error."
        extra.append(Notice("infinite_variance", text))
    # Without a variance, a simulated mean has no Monte Carlo error, and may have no limit.
    has_bias = is_finite and not math.isnan(truth)
    if sampling.undefined:
        text = f"Left out {count(sampling.undefined, 'new sample')} where "
        extra.append(Notice("undefined_samples", f"{text}{statistic.undefined_when}."))

    def finish(found: BootstrapSummary) -> Result:
        quantities = found.quantities() | {
            "truth": truth,
            "true_standard_error": sampling.standard_error if is_finite else None,
            "true_standard_error_mc_error": sampling.standard_error_error if is_finite else None,
            "true_bias": sampling.bias if has_bias else None,
            "true_bias_mc_error": sampling.bias_error if has_bias else None,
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
            is_finite,
            selection_bias(settings, source),
            quantities=quantities,
            notices=notices,
        )

    data = shown_sample(settings, source)
    return run_bootstrap(settings, data, METHODS[settings.method].needs_pivots, finish)


VIEW = View(
    "truth",
    "Bootstrap accuracy",
    "Does the bootstrap match the true sampling distribution?",
    TruthSettings,
    compute,
    [
        Preset("works", "Similar spread, different centre"),
        Preset("penguins", "Penguins as the population", {"source": "example", "x": "body_mass_g"}),
        Preset("maximum", "Failure: the maximum", {"statistic": "maximum", "family": "uniform"}),
        Preset("biased", "Failure: a biased sample", {"n": 200, "missed": 0.3}),
        Preset("tiny", "Failure: only 3 values", {"n": 3}),
        Preset(
            "unpaired_truth",
            "Failure: separated pairs",
            {"statistic": "correlation", "n": 40, "separately": True},
        ),
    ],
)
