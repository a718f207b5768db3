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
from estimgui.panels.bootstrap.common.compute.bootstrap import Findings
from estimgui.panels.bootstrap.common.settings import MOST_RESAMPLES
from estimgui.panels.bootstrap.resample.charts import Drawing
from estimgui.panels.bootstrap.resample.model import (
    LONGEST_ANIMATION,
    BootstrapResult,
    ResampleSettings,
)
from estimgui.scene.common.distributions import count_bars, off_chart
from estimgui.scene.marks import Axis, Chart, Mark, Points, Rule
from estimgui.scene.scene import Action, Headline, Play, Scene, row, stack
from estimgui.stats.sampling.histogram import Bins, Histogram, places_in_line
from estimgui.text.numbers import count, show

_MOST_DOTS = 60
_FEWEST_FOR_INTERVAL = 20


def _clicked(found: Findings, bins: Bins, x: float, y: float) -> Changes:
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


def _histogram(settings: ResampleSettings, found: Findings, drawing: Drawing) -> Chart:
    bins, values = replicate_bins(found, settings.bins), found.values
    histogram = Histogram.of(found.replicates.ordered, bins)
    marks: list[Mark] = []
    if found.replicates.count >= _FEWEST_FOR_INTERVAL:
        marks += interval_marks(found, settings.method)
    if len(values) <= _MOST_DOTS:
        cells = bins.index(values)
        # The replicate of a resample that is still being drawn is not known yet.
        ready = (
            (np.arange(len(values)) != drawing.index)
            & (values >= bins.reach[0])
            & (values <= bins.reach[1])
        )
        marks.append(Points(bins.centre(cells)[ready], places_in_line(cells)[ready] + 0.5, size=10))
    else:
        marks.append(count_bars(histogram.edges, histogram.counts, role="data"))
    marks.append(Rule(x=found.estimate, label="Estimate", answer=True))
    cell = bins.index(values[drawing.index] if drawing.draws is None else math.nan)
    height = (bins.index(values[: drawing.index]) == cell).sum() + 0.5
    marks.append(
        Points(bins.centre(cell), height, role="guess", size=12, opacity=1, label="This resample")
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


def _sentence(found: Findings, drawing: Drawing) -> str:
    label, error = found.settings.chosen.label, found.replicates.standard_error
    if drawing.draws is not None:
        return (
            f"Draw {drawing.draws} of {len(drawing.times)}: pick any point, copy it, and put it "
            "back, so that it can be picked again."
        )
    if found.settings.is_unpaired:
        return (
            "Each x got the y of a random row, so the link is gone: the replicates gather around "
            "0, whatever the estimate. Resample whole rows instead."
        )
    left, again = int((drawing.times == 0).sum()), int((drawing.times > 1).sum())
    value = wording.near(float(found.values[drawing.index]), error)
    this = f"This resample repeats {count(again, 'point')} and leaves out {left:,}"
    if found.replicates.count < _FEWEST_FOR_INTERVAL:
        return f"{this}; its {label} is {value}. Add more resamples to see how far that moves."
    if found.settings.chosen.extreme:
        return f"{this}. It can never go past the sample's {label}, as a new sample could."
    if error == 0:
        return f"{this}. Every resample has the same {label}, so the bootstrap sees no spread."
    return (
        f"{this}. The histogram suggests that from sample to sample the {label} varies by "
        f"about {show(error, 2)}."
    )


def _add(more: int, resamples: int) -> Action:
    return Action(
        f"+{more:,}",
        lambda settings: {"resamples": min(MOST_RESAMPLES, settings.resamples + more)},
        enabled=resamples < MOST_RESAMPLES,
    )


def draw(settings: ResampleSettings, sample: Sample, result: BootstrapResult) -> Scene:
    found = result.found
    index = min(settings.shown or len(found.values), len(found.values)) - 1
    size = sum(map(len, found.data.places)) or len(sample)
    is_animated = size <= LONGEST_ANIMATION
    draws = settings.draws if is_animated and settings.draws < size else None
    drawing = Drawing(found, sample, index, draws)
    value = wording.near(float(found.values[index]), found.replicates.standard_error)
    actions: list[Action | Play] = [_add(more, settings.resamples) for more in (1, 10, 1000)]
    actions.append(Action("Start over", lambda _: {"resamples": 1}, settings.resamples > 1))
    if is_animated:
        actions.append(Play("draws", 0, size, max(2.5, size / 8), "Watch it drawn"))
    return Scene(
        stack(
            row(drawing.sample_chart(), drawing.resample_chart()),
            _histogram(settings, found, drawing),
            weights=(1.25, 1) if drawing.picture.is_scatter else (1, 1.1),
        ),
        [
            wording.estimate_headline(found),
            Headline(
                "This resample", value if draws is None else "…", f"number {index + 1:,}", "guess"
            ),
            wording.error_headline(found),
            wording.formula_headline(found),
            wording.interval_headline(found, settings.method),
        ],
        _sentence(found, drawing),
        actions=actions,
        explains=wording.unsaid(settings.method, "unpaired"),
    )
