"""The sample, one resample, and the histogram that many of them build."""

import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import (
    interval_marks,
    replicate_bins,
)
from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapResult, BootstrapSummary
from estimgui.panels.bootstrap.common.settings import MOST_RESAMPLES
from estimgui.panels.bootstrap.resample.charts import ShownResample
from estimgui.panels.bootstrap.resample.findings import FEWEST_FOR_INTERVAL, findings
from estimgui.panels.bootstrap.resample.model import (
    LONGEST_ANIMATION,
    ResampleSettings,
    shown_index,
)
from estimgui.panels.bootstrap.resample.motion import motion_of
from estimgui.scene.common.buttons import add_buttons
from estimgui.scene.common.distributions import count_bars, off_chart
from estimgui.scene.marks import Axis, Chart, Mark, Points, Rule
from estimgui.scene.scene import Action, Play, Scene, headline, row, stack
from estimgui.stats.sampling.histogram import Bins, Histogram, places_in_line
from estimgui.text.numbers import count

_MOST_DOTS = 60


def _clicked(found: BootstrapSummary, bins: Bins, x: float, y: float) -> Changes:
    """The replicate at that height in the nearest bar, where they stack in order of drawing."""
    values = found.values
    if not found.replicates.count:
        return {}
    inside = np.flatnonzero(bins.index(values) == bins.index(x))
    if not len(inside):
        inside = np.flatnonzero(
            bins.index(values) == bins.index(values[np.nanargmin(abs(values - x))])
        )
    return {"shown": int(inside[min(max(0, int(y)), len(inside) - 1)]) + 1}


def _histogram(settings: ResampleSettings, shown: ShownResample, bins: Bins) -> Chart:
    found, values = shown.found, shown.found.values
    histogram = Histogram.of(found.replicates.ordered, bins)
    marks: list[Mark] = []
    if found.replicates.count >= FEWEST_FOR_INTERVAL:
        marks += interval_marks(found, settings.method)
    if len(values) <= _MOST_DOTS:
        cells = bins.index(values)
        # The replicate of a resample that is still being drawn is not known yet.
        ready = (
            (np.arange(len(values)) != shown.index)
            & (values >= bins.reach[0])
            & (values <= bins.reach[1])
        )
        marks.append(
            Points(
                bins.centre(cells)[ready],
                places_in_line(cells)[ready] + 0.5,
                size=10,
                readout="x",
                arrives=True,
            )
        )
    else:
        marks.append(count_bars(histogram.edges, histogram.counts, role="data"))
    marks.append(Rule(x=found.estimate, label="Estimate", answer=True))
    cell = bins.index(values[shown.index] if shown.draws is None else math.nan)
    height = (bins.index(values[: shown.index]) == cell).sum() + 0.5
    marks.append(
        Points(
            bins.centre(cell),
            height,
            role="guess",
            size=12,
            opacity=1,
            label="This resample",
            readout="x",
            arrives=True,
        )
    )
    return Chart(
        "distribution",
        f"The estimate in {count(len(values), 'resample')}{off_chart(histogram.beyond)}",
        Axis(wording.quantity_of(found), include=bins.frame),
        Axis("Resamples", include=(0, 8), whole=True),
        marks,
        hint="Click to see a resample",
        click=lambda x, y: _clicked(found, bins, x, y),
    )


def draw(settings: ResampleSettings, sample: Sample, result: BootstrapResult) -> Scene:
    found = result.found
    index = shown_index(settings, len(found.values))
    size = sum(map(len, found.data.places)) or len(sample)
    is_animated = size <= LONGEST_ANIMATION
    draws = settings.draws if is_animated and settings.draws < size else None
    shown = ShownResample(found, sample, index, draws)
    bins = replicate_bins(found, settings.bins)
    error = found.replicates.standard_error
    actions: list[Action | Play] = [
        *add_buttons(settings, "resamples", (1, 10, 1000), MOST_RESAMPLES)
    ]
    if is_animated:
        actions.append(Play("draws", 0, size, max(2.5, size / 8), "Draw point by point"))
    return Scene(
        stack(
            row(shown.sample_chart(), shown.resample_chart()),
            _histogram(settings, shown, bins),
            weights=(1.25, 1) if shown.layout.is_scatter else (1, 1.1),
        ),
        [
            wording.estimate_headline(result),
            wording.error_headline(result),
            wording.interval_headline(result, settings.method),
            headline(
                result,
                "shown_replicate",
                "This resample",
                write=lambda value: wording.near(value, error) if draws is None else "…",
                note=f"number {index + 1:,}",
                role="guess",
            ),
            *wording.formula_headlines(result),
        ],
        findings(found, shown),
        actions=actions,
        motion=motion_of(shown, bins, has_dots=len(found.values) <= _MOST_DOTS),
        explains=wording.omitted_notices(settings.method, "unpaired", "extreme"),
        main=["sample", "resample", "distribution"],
    )
