import math

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.intervals.clt.findings import findings
from estimgui.panels.intervals.clt.model import (
    DRAWN_VALUES,
    SIZES,
    TALLEST,
    LimitResult,
    LimitSettings,
)
from estimgui.scene.common.distributions import (
    count_bars,
    distribution,
    headroom,
    off_chart,
    peak_height,
)
from estimgui.scene.common.freehand import drawn_over
from estimgui.scene.common.quantile_plot import quantile_chart
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Handle, Mark, Points
from estimgui.scene.scene import Play, Scene, headline, row, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.histogram import bin_counts, bin_edges
from estimgui.stats.sampling.populations import FamilyPopulation
from estimgui.text.numbers import percent, show
from estimgui.text.precision import plus_minus

REACH = 4.5
QUANTILES = 100
_Z = np.linspace(-REACH, REACH, 91)
_NORMAL = np.exp(-(_Z**2) / 2) / math.sqrt(2 * math.pi)
_TITLE = "The population"


def _drawn_chart(settings: LimitSettings) -> Chart:
    heights = np.round(settings.heights)

    def stroke(x: Floats, y: Floats) -> Changes:
        drawn = drawn_over(DRAWN_VALUES, heights, x, y)
        if drawn is None or np.count_nonzero(drawn := drawn.clip(0, TALLEST).round()) < 2:
            return {}
        return {"heights": drawn.tolist()}

    bars = Bars(DRAWN_VALUES - 0.45, DRAWN_VALUES + 0.45, heights, role="data")
    axes = Axis("Value", (-0.5, 20.5)), Axis("Count", (0, TALLEST))
    return Chart("population", _TITLE, *axes, [bars], stroke=stroke, hint="Draw here")


def _population_chart(settings: LimitSettings, sample: Sample, result: LimitResult) -> Chart:
    if settings.source == "drawn":
        return _drawn_chart(settings)
    if not isinstance(population := result.theory.population, FamilyPopulation):
        values = population.ordered
        edges = bin_edges(values, values[0], values[-1], 24)
        bars = count_bars(edges, bin_counts(values, edges), role="data")
        return Chart(
            "population", _TITLE, Axis(sample.name("x")), Axis("Count", include=[0]), [bars]
        )
    family, tail = population.family, 0.04 if population.variance is None else 0.004
    low, high = population.sample(np.array([tail, 1 - tail])).tolist()
    margin = 0.08 * (high - low) + 0.6 * family.discrete
    span = low - margin, high + margin
    top = headroom(peak_height(family, population.theta))
    up = Axis("Probability" if family.discrete else "Density", (0, top))
    shape = distribution(family, population.theta, span, "data", "")
    return Chart("population", _TITLE, Axis("Value", span, whole=family.discrete), up, [shape])


def _histogram_chart(settings: LimitSettings, result: LimitResult) -> Chart:
    ordered = result.ordered
    edges = bin_edges(ordered, -REACH, REACH, 30)
    counts = bin_counts(ordered, edges)
    heights = counts / len(ordered) / np.diff(edges)
    marks = [
        Bars(edges[:-1], edges[1:], heights, label="Simulated", answer=True),
        Curve(_Z, _NORMAL, role="theory", label="Normal curve"),
    ]
    outside = off_chart(int((np.abs(ordered) > REACH).sum()))
    return Chart(
        "standardised",
        f"The {settings.statistic} of each of {len(ordered):,} samples{outside}",
        Axis(f"Standardised {settings.statistic}", (-REACH, REACH)),
        Axis("Density", (0, headroom(max(0.55, min(heights.max(), 3.0))))),
        marks,
    )


def _distance_chart(settings: LimitSettings, result: LimitResult) -> Chart:
    label = "Exact" if result.distances_are_exact else "Simulated"
    marks: list[Mark] = [
        Curve(SIZES, result.distances, role="theory", label=label, answer=True),
        Points(settings.n, result.distance, role="estimate", label="These samples", answer=True),
        Handle("Sample size", settings.n, None, lambda x, y: {"n": x}),
    ]
    axes = Axis("Sample size n", log=True), Axis("Distance", include=[0])
    return Chart("distance", "Distance from normal", *axes, marks)


def draw(settings: LimitSettings, sample: Sample, result: LimitResult) -> Scene:
    ranks = ((np.arange(QUANTILES) + 0.5) / QUANTILES * len(result.ordered)).astype(int)
    label = f"Standardised {settings.statistic}"
    quantiles = quantile_chart(result.ordered[ranks], label, role="estimate", answer=True)
    names = [
        ("exact_distance", "Distance from normal", "exact"),
        ("exact_skewness", "Skewness", "exact; normal 0"),
        ("distance", "Simulated distance", plus_minus(result.error)),
    ]
    headlines = [
        headline(result, "n", "Sample size n"),
        *(
            headline(result, key, name, write=lambda value: show(value, 2), note=note)
            for key, name, note in names
            if key in result.quantities
        ),
        headline(
            result,
            "tail_share",
            "Beyond ±1.96",
            write=lambda v: percent(v, 1),
            note="simulated; normal 5%",
        ),
    ]
    population = _population_chart(settings, sample, result)
    return Scene(
        row(
            stack(population, _histogram_chart(settings, result), weights=[1, 2]),
            stack(quantiles, _distance_chart(settings, result)),
            weights=[3, 2],
        ),
        headlines,
        findings(settings, result),
        main=("population", "standardised"),
        actions=[Play("n", 1, 100, label="Increase n")],
    )
