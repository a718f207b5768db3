"""The chart of the observations, with a model laid over them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.panels.likelihood.common.compute import FitSettings, Unfitted
from estimgui.scene.common.distributions import (
    density,
    distribution,
    has_bars,
    headroom,
    off_chart,
    peak_height,
)
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Points, Role, Segments
from estimgui.scene.scene import Draw, Headline, Scene
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families import Family, Theta
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.sampling.histogram import (
    bin_counts,
    bin_edges,
    bulk,
    places_in_line,
    stack_places,
)

MOST_STICKS = 40
MOST_DOTS = 150


@dataclass(frozen=True)
class _Shape:
    """The part of the chart that only the data decide."""

    span: Span
    barred: bool
    bars: Bars | None
    dots: tuple[Floats, Floats] | None
    tallest: float
    hidden: int


def _shape(family: Family, x: Floats) -> _Shape:
    n, ordered = len(x), np.sort(x)
    if not n:
        return _Shape((0, 1), family.discrete, None, None, 1, 0)
    low, high = bulk(ordered)
    if n <= MOST_DOTS:
        low, high = min(low, ordered[0]), max(high, ordered[-1])
    if family.discrete:
        near = np.array([0, 1, ordered[0] - 1, ordered[0], ordered[-1], ordered[-1] + 1])
        near = near[2 * (ordered[0] > 5) :]
        near = near[family.allows(near)]
        if has_bars(family, low := near.min() - 0.5, high := near.max() + 0.5):
            edges = np.arange(low, high + 0.5)
            shares = bin_counts(ordered, edges) / n
            bars = Bars(edges[:-1] + 0.1, edges[:-1] + 0.5, shares, role="muted")
            dots = (x - 0.2, (stack_places(x, edges)[1] + 0.5) / n) if n <= MOST_DOTS else None
            return _Shape((low, high), True, bars, dots, float(shares.max()), 0)
    bars_or_none, tallest = None, 0.0
    if n > MOST_STICKS:
        edges = bin_edges(ordered, low, high, min(40, round(2 * n ** (1 / 3))))
        heights = bin_counts(ordered, edges) / (n * (edges[1] - edges[0]))
        bars_or_none = Bars(edges[:-1], edges[1:], heights, role="muted", fit=False)
        tallest = float(heights.max())
    hidden = n - int(ordered.searchsorted(high, "right") - ordered.searchsorted(low))
    margin = (high - low) / 10
    starts_at_zero = not family.allows(np.array([-1.0]))[0] and low < high / 2
    has_end = family.information(family.defaults) is None  # leave room to see the support end
    span = (0 if starts_at_zero else low - margin, high + (5 if has_end else 1) * margin)
    dots = None
    if n <= MOST_DOTS:
        # Equal values are stacked, in shares of the chart's height.
        under = places_in_line(x).astype(float)
        dots = x, under * min(0.035, 0.3 / max(1, under.max()))
    return _Shape(span, False, bars_or_none, dots, tallest, hidden)


def _nearest_allowed(family: Family, value: float, span: Span) -> float:
    """A dragged point stays in the support, and gets a value that is short to type."""
    digits = 0 if family.discrete else 2 - int(np.floor(np.log10(span[1] - span[0])))
    choices = np.array([round(value, digits) + 0.0, 0, 10.0**-digits])
    choices = choices[family.allows(choices)]
    return float(choices[np.abs(choices - value).argmin()])


_shapes: Memo[_Shape] = Memo()


def data_chart(
    settings: FitSettings,
    sample: Sample,
    fit: LikelihoodFit | None,
    theta: Theta = (),
    keep: Changes | None = None,
) -> Chart:
    """`theta` is the student's guess, or else the MLE is shown. Editing the data holds `keep`."""
    family = settings.model
    shape = _shapes.get((family, sample), lambda: _shape(family, sample["x"]))
    held = {"copies": settings.repeats, **(keep or {})}
    marks: list[Mark] = []
    if shape.bars:
        marks.append(replace(shape.bars, label="" if shape.dots else "Data"))
    tallest = shape.tallest
    if fit:
        tallest = max(tallest, peak_height(family, fit.mle))
        if not (theta and shape.barred):
            best = distribution(family, fit.mle, shape.span, "estimate", "Best fit", (0, 0.4))
            marks.append(replace(best, answer=True, weight="thin" if theta else "normal"))
    if theta:
        marks.append(distribution(family, theta, shape.span, "guess", "Your model", (0, 0.4)))
    if fit and not shape.barred and not shape.bars:
        heights = density(family, theta or fit.mle, fit.x)
        role: Role = "guess" if theta else "estimate"
        marks.append(Segments(fit.x, 0, fit.x, heights, role=role, weight="thin", fit=False))

    def placed(x: float) -> float:
        return _nearest_allowed(family, x, shape.span)

    is_binary = shape.barred and shape.span == (-0.5, 1.5)
    top = 1.0 if is_binary else headroom((1.4 if theta else 1.1) * (tallest or 1))
    if shape.dots:
        across, up = shape.dots
        marks.append(
            Points(
                across,
                up if shape.barred else up * top,
                label="Data",
                size=10 if len(sample) <= 25 else 7,
                move=lambda i, x, y: {**sample.moved(i, x=placed(x)), **held},
                remove=(lambda i: {**sample.removed(i), **held}) if len(sample) > 1 else None,
            )
        )
    # A stray click must not slip an invented value into real or simulated data.
    can_add = sample.is_typed and len(sample) < MOST_DOTS
    hint = ""
    if shape.dots or can_add:
        hint = "Drag a point" + "; click to add" * can_add
    y_label = "Probability" if family.discrete else "Density"
    floor = 0 if shape.barred else -0.03 * top  # dots on the baseline need room beneath them
    return Chart(
        "data",
        "The data" + f" × {settings.repeats:,}" * (settings.repeats > 1) + off_chart(shape.hidden),
        Axis(sample.name("x"), include=shape.span, whole=family.discrete),
        Axis(y_label, (floor, top)),
        marks,
        hint=hint,
        click=(lambda x, y: {**sample.added(x=placed(x)), **held}) if can_add else None,
    )


def or_data_alone(draw: Draw) -> Draw:
    """Where the data have no MLE, show them alone, so that they can be mended on the chart."""

    def either(settings: Any, sample: Sample, result: Result) -> Scene:
        if not isinstance(result, Unfitted):
            return draw(settings, sample, result)
        headlines = [
            Headline("Observations", f"{len(sample):,}"),
            Headline("MLE", "undefined", role="estimate"),
            Headline("Standard error", "undefined"),
        ]
        sentence = "These data give the likelihood no peak. Add a value, or move one."
        return Scene(data_chart(settings, sample, None), headlines, sentence)

    return either
