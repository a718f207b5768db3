"""The chart of the observations, with a model laid over them."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.panels.likelihood.common.compute import Unfitted
from estimgui.panels.likelihood.common.findings import NoMaximum, NotIdentifiable
from estimgui.panels.likelihood.common.settings import FitSettings
from estimgui.scene.common.coin import FACES, holds_tosses
from estimgui.scene.common.distributions import (
    density,
    distribution,
    has_bars,
    headroom,
    off_chart,
    peak_height,
)
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Points, Role, Segments
from estimgui.scene.scene import Draw, Scene, SliderHint, headline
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
# Stands in for −∞, so that a curve is drawn leaving the chart instead of stopping short.
BELOW_CHART = -1e4


def parabola(fit: LikelihoodFit, index: int, drop: float) -> tuple[Floats, Floats] | None:
    """The quadratic with the peak's curvature, measured from the peak and down to `drop`."""
    if (error := fit.standard_error(index)) is None:
        return None
    z = np.linspace(-1, 1, 41) * math.sqrt(2 * drop)
    return fit.mle[index] + error * z, -(z**2) / 2


def slider_hint(fit: LikelihoodFit, index: int, span: Span, value: float) -> SliderHint:
    low, high = span
    if fit.family.parameters[index].is_scale:
        low = low or min(value, high / 100)
    return SliderHint((low, high), value)


@dataclass(frozen=True)
class _DataLayout:
    """The part of the chart that only the data decide."""

    span: Span
    barred: bool
    bars: Bars | None
    dots: tuple[Floats, Floats] | None
    tallest: float
    hidden: int


def _layout(family: Family, x: Floats) -> _DataLayout:
    n, ordered = len(x), np.sort(x)
    if not n:
        return _DataLayout((0, 1), family.discrete, None, None, 1, 0)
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
            return _DataLayout((low, high), True, bars, dots, float(shares.max()), 0)
    bars_or_none, tallest = None, 0.0
    if n > MOST_STICKS:
        edges = bin_edges(ordered, low, high, min(40, round(2 * n ** (1 / 3))))
        heights = bin_counts(ordered, edges) / (n * (edges[1] - edges[0]))
        bars_or_none = Bars(edges[:-1], edges[1:], heights, role="muted", fit=False)
        tallest = float(heights.max())
    hidden = n - int(ordered.searchsorted(high, "right") - ordered.searchsorted(low))
    margin = (high - low) / 10
    starts_at_zero = not family.allows(np.array([-1.0]))[0] and low < high / 2
    # Leave room to see the support end.
    has_end = not family.is_typed and family.information(family.defaults) is None
    span = (0 if starts_at_zero else low - margin, high + (5 if has_end else 1) * margin)
    dots = None
    if n <= MOST_DOTS:
        # Equal values are stacked, in shares of the chart's height.
        under = places_in_line(x).astype(float)
        dots = x, under * min(0.035, 0.3 / max(1, under.max()))
    return _DataLayout(span, False, bars_or_none, dots, tallest, hidden)


def _layout_of_totals(family: Family, fit: LikelihoodFit | None) -> _DataLayout:
    """Unless the totals fix the values, there are no observations to draw."""
    if fit and family.totals_fix_values:
        return replace(_layout(family, fit.x), dots=None)
    typical = family.quantile(np.linspace(0.005, 0.995, 9), fit.mle) if fit else np.empty(0)
    return replace(_layout(family, typical), bars=None, dots=None, tallest=0)


def _nearest_allowed(family: Family, value: float, span: Span) -> float:
    """A dragged point stays in the support, and gets a value that is short to type."""
    digits = 0 if family.discrete else 2 - int(np.floor(np.log10(span[1] - span[0])))
    choices = np.array([round(value, digits) + 0.0, 0, 10.0**-digits])
    if family.is_typed:  # Its support may end anywhere.
        choices = np.append(choices, np.linspace(*span, 200).round(digits))
    choices = choices[family.allows(choices)]
    return float(choices[np.abs(choices - value).argmin()]) if len(choices) else value


_layouts: Memo[_DataLayout] = Memo()


def _data_axis(settings: FitSettings, sample: Sample, span: Span) -> Axis:
    if settings.family == "bernoulli" and (
        holds_tosses(settings, sample) or settings.source == "simulated"
    ):
        return Axis("Toss of the coin", (-0.5, 1.5), categories=FACES)
    if settings.family == "bernoulli" and not settings.uses_data():
        return Axis("Outcome", (-0.5, 1.5), categories=("Failure (0)", "Success (1)"))
    name = sample.name("x") if sample.names("x") else "x"
    return Axis(name, include=span, whole=settings.model.discrete)


def data_chart(
    settings: FitSettings,
    sample: Sample,
    fit: LikelihoodFit | None,
    theta: Theta = (),
    keep: Changes | None = None,
) -> Chart:
    """`theta` is the student's guess, or else the MLE is shown. Editing the data holds `keep`."""
    family = settings.model
    if settings.uses_data():
        layout = _layouts.get((family, sample), lambda: _layout(family, sample["x"]))
    else:
        layout = _layouts.get((family, fit), lambda: _layout_of_totals(family, fit))
    held = {"copies": settings.repeats, **(keep or {})}
    marks: list[Mark] = []
    if layout.bars:
        marks.append(replace(layout.bars, label="" if layout.dots else "Data"))
    tallest = layout.tallest
    if fit:
        tallest = max(tallest, peak_height(family, fit.mle))
        if not (theta and layout.barred):
            best = distribution(family, fit.mle, layout.span, "estimate", "Best fit", (0, 0.4))
            marks.append(replace(best, answer=True, weight="thin" if theta else "normal"))
    if theta:
        marks.append(distribution(family, theta, layout.span, "guess", "Your model", (0, 0.4)))
    if fit and len(sample) and not layout.barred and not layout.bars:
        heights = density(family, theta or fit.mle, fit.x)
        role: Role = "guess" if theta else "estimate"
        marks.append(Segments(fit.x, 0, fit.x, heights, role=role, weight="thin", fit=False))

    def placed(x: float) -> float:
        return _nearest_allowed(family, x, layout.span)

    is_binary = layout.barred and layout.span == (-0.5, 1.5)
    top = 1.0 if is_binary else headroom((1.4 if theta else 1.1) * (tallest or 1))
    if layout.dots:
        across, up = layout.dots
        marks.append(
            Points(
                across,
                up if layout.barred else up * top,
                label="Data",
                size=10 if len(sample) <= 25 else 7,
                move=lambda i, x, y: {**sample.moved(i, x=placed(x)), **held},
                remove=(lambda i: {**sample.removed(i), **held}) if len(sample) > 1 else None,
                observations=sample.rows,
                readout="x",
            )
        )
    # A stray click must not slip an invented value into real or simulated data.
    can_add = sample.is_typed and len(sample) < MOST_DOTS
    hint = ""
    if layout.dots or can_add:
        hint = "Drag a point" + "; click to add" * can_add
    y_label = "Probability" if family.discrete else "Density"
    floor = 0 if layout.barred else -0.03 * top  # dots on the baseline need room beneath them
    title = "The data" if settings.uses_data() or layout.bars else "The model"
    return Chart(
        "data",
        title + f" × {settings.repeats:,}" * (settings.repeats > 1) + off_chart(layout.hidden),
        _data_axis(settings, sample, layout.span),
        Axis(y_label, (floor, top)),
        marks,
        hint=hint,
        click=(lambda x, y: {**sample.added(x=placed(x)), **held}) if can_add else None,
    )


def or_data_alone(draw: Draw) -> Draw:
    """Where the data have no MLE, show them alone, so that they can be corrected on the chart."""

    def either(settings: Any, sample: Sample, result: Result) -> Scene:
        if not isinstance(result, Unfitted):
            return draw(settings, sample, result)
        headlines = [
            headline(result, "n", "Observations"),
            headline(result, "mle", "MLE", role="estimate"),
            headline(result, "standard_errors", "Standard error"),
        ]
        finding = NoMaximum() if settings.model.is_identifiable else NotIdentifiable()
        return Scene(data_chart(settings, sample, None), headlines, [finding])

    return either
