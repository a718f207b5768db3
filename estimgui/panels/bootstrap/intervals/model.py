"""Five intervals from the same replicates."""

from estimgui.model.common.simulation import level_setting
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bootstrap.common.compute.bootstrap import (
    BootstrapResult,
    BootstrapSummary,
    run_bootstrap,
)
from estimgui.panels.bootstrap.common.compute.samples import observed
from estimgui.panels.bootstrap.common.settings import (
    BootstrapSettings,
    bins_setting,
    resamples_setting,
    studentized_setting,
)


class BootstrapIntervalSettings(BootstrapSettings):
    resamples = resamples_setting(2000, (100, 20_000))
    level = level_setting(more=False)
    studentized = studentized_setting()
    bins = bins_setting()


def compute(settings: BootstrapIntervalSettings, sample: Sample) -> Result:
    def finish(found: BootstrapSummary) -> Result:
        notices = found.notices(found.intervals)
        return BootstrapResult(found, quantities=found.quantities(), notices=notices)

    return run_bootstrap(settings, observed(settings, sample), settings.studentized, finish)


VIEW = View(
    "intervals",
    "Bootstrap intervals",
    "Do the different bootstrap intervals agree?",
    BootstrapIntervalSettings,
    compute,
    [
        Preset("skewed", "Skewed data: they disagree"),
        Preset(
            "all_five", "All five, 10,000 resamples", {"studentized": True, "resamples": 10_000}
        ),
        Preset(
            "agree",
            "Normal data: they agree",
            {"source": "simulated", "n": 100, "studentized": True},
        ),
        Preset("past_one", "A correlation above 1?", {"statistic": "correlation"}),
        Preset(
            "typed_geometric_mean",
            "Typed: the geometric mean",
            {"statistic": "custom", "formula": "exp(mean(log(x)))"},
        ),
        Preset("shaky_ends", "Too few resamples", {"resamples": 100}),
    ],
)
