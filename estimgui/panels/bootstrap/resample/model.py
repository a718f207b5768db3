"""The sample, one resample, and the histogram that many of them build."""

from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import (
    BootstrapResult,
    BootstrapSummary,
    run_bootstrap,
)
from estimgui.panels.bootstrap.common.compute.samples import observed
from estimgui.panels.bootstrap.common.settings import (
    MOST_RESAMPLES,
    BootstrapSettings,
    bins_setting,
    method_setting,
)
from estimgui.stats.resampling.intervals import METHODS

LONGEST_ANIMATION = 400


class ResampleSettings(BootstrapSettings):
    method = method_setting(more=True)
    bins = bins_setting()
    shown = Integer(
        0,
        "Resample shown",
        "Which resample to look at; 0 is the latest.",
        Scale((0, MOST_RESAMPLES)),
        control=False,
        follows=("resamples",),
    )
    draws = Integer(
        LONGEST_ANIMATION,
        "Draws made",
        "How many points of the shown resample have been drawn.",
        Scale((0, LONGEST_ANIMATION)),
        control=False,
        follows=(
            *ORIGIN,
            "statistic",
            "formula",
            "x",
            "n",
            "typed",
            "resamples",
            "shown",
            "filter_value",
        ),
    )


def shown_index(settings: ResampleSettings, resamples: int) -> int:
    return min(settings.shown or resamples, resamples) - 1


def compute(settings: ResampleSettings, sample: Sample) -> Result:
    def finish(found: BootstrapSummary) -> Result:
        notices = found.notices([settings.method])
        replicate = found.values[shown_index(settings, len(found.values))]
        quantities = found.quantities() | {"shown_replicate": replicate}
        return BootstrapResult(found, quantities=quantities, notices=notices)

    return run_bootstrap(
        settings, observed(settings, sample), METHODS[settings.method].needs_pivots, finish
    )


VIEW = View(
    "resample",
    "Resampling",
    "How much does this estimate vary from sample to sample?",
    ResampleSettings,
    compute,
    [
        Preset("failure_times", "Mean of 12 failure times"),
        Preset("one_at_a_time", "One resample at a time", {"resamples": 1}),
        Preset("median", "Median: few possible values", {"statistic": "median"}),
        Preset("law_schools", "Correlation in law schools", {"statistic": "correlation"}),
        Preset(
            "mice",
            "Did the treatment help?",
            {"statistic": "mean_difference", "first": "treatment", "second": "control"},
        ),
        Preset("poll", "A poll of 50", {"source": "simulated", "statistic": "proportion", "n": 50}),
        Preset("typed_statistic", "Type your own statistic", {"statistic": "custom"}),
        Preset(
            "unpaired", "Mistake: separated pairs", {"statistic": "correlation", "separately": True}
        ),
    ],
)
