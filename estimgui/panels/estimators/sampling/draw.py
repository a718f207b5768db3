"""The population, one sample and the sampling distribution, one above another."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.estimators.common.charts import in_order
from estimgui.panels.estimators.common.settings import MOST_SAMPLES
from estimgui.panels.estimators.sampling.findings import findings_of
from estimgui.panels.estimators.sampling.model import PILOT, SamplingResult, SamplingSettings
from estimgui.scene.common.buttons import add_buttons
from estimgui.scene.common.distributions import (
    count_bars,
    distribution,
    headroom,
    off_chart,
    peak_height,
)
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Mark, Points, Role, Rule
from estimgui.scene.motion import Motion, Places, SampleAnimation
from estimgui.scene.scene import Action, Headline, Play, Scene, headline, stack
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.sampling import populations
from estimgui.stats.sampling.histogram import bin_counts, bin_edges, bulk, stack_places
from estimgui.stats.sampling.populations import FinitePopulation, Population
from estimgui.text.numbers import count, show
from estimgui.text.precision import digits_for, error_note

MOST_DOTS = 150


@dataclass(frozen=True)
class _PopulationMark:
    span: Span
    mark: Mark
    tallest: float
    whole: bool


def _population_mark(population: Population) -> _PopulationMark:
    if isinstance(population, FinitePopulation):
        edges = bin_edges(population.ordered, *bulk(population.ordered), 30)
        counts = bin_counts(population.ordered, edges)
        bars = Bars(edges[:-1], edges[1:], counts, role="muted", fit=False)
        return _PopulationMark((edges[0], edges[-1]), bars, counts.max(), False)
    family, theta = population.family, population.theta
    low, high = bulk(family.quantile(np.linspace(0.002, 0.998, 13), theta))
    room = 0.5
    if family.discrete:
        low, high = family.quantile(np.array([1e-5, 1 - 1e-5]), theta)
        room = min(room, max(1, high - low) / 16)  # A proportion's axis ends near 0 and 1.
        low, high = low - room, high + room
    else:
        low, high = low - (high - low) / 25, high + (high - low) / 25
    role: Role = "muted" if family.discrete else "data"
    mark = distribution(family, theta, (low, high), role, "", (-0.8 * room, 0.8 * room))
    return _PopulationMark((low, high), mark, peak_height(family, theta), family.discrete)


@dataclass(frozen=True)
class _Histogram:
    """The sampling distribution's bins. It shares the population's axis while it shows there."""

    span: Span
    edges: Floats
    counts: Floats


def _histogram(result: SamplingResult, samples: int, wide: Span | None) -> _Histogram:
    performance, truth = result.performance, result.target.truth
    pilot, ordered = in_order(performance.estimates[:PILOT]), in_order(performance.estimates)
    low, high = bulk(pilot if len(pilot) else np.array([truth]))
    share = (high - low) / (wide[1] - wide[0]) if wide else 0
    shared = share > 1 / 30
    margin = (high - low) / 4
    low, high = min(low, truth) - margin, max(high, truth) + margin
    columns = min(20, round(120 * share)) if shared else 20  # Each is at least a dot wide.
    edges = bin_edges(ordered, low, high, columns if samples <= MOST_DOTS else 40)
    span = (min(max(low, edges[0]), truth), max(min(high, edges[-1]), truth))
    counts = bin_counts(in_order(performance.estimates[:samples]), edges)
    return _Histogram(wide if wide and shared else span, edges, counts)


_population_marks: Memo[_PopulationMark] = Memo()
_histograms: Memo[_Histogram] = Memo()


def _sample_marks(values: Floats, span: Span) -> list[Mark]:
    ordered = np.sort(values)
    # Close values share a bin and are stacked, however little of the axis the sample covers.
    covered = (min(ordered[-1], span[1]) - max(ordered[0], span[0])) / (span[1] - span[0])
    edges = bin_edges(ordered, *span, max(1, round(40 * covered)) if covered > 0 else 40)
    counts = bin_counts(ordered, edges)
    if len(values) > MOST_DOTS or counts.max() > 8:
        gap = max(0.1 * (width := edges[1] - edges[0]), width / 2 - 0.045 * (span[1] - span[0]))
        heights = counts / max(1, counts.max())
        return [Bars(edges[:-1] + gap, edges[1:] - gap, heights, role="data", fit=False)]
    under = stack_places(values, edges)[1]
    return [
        Points(values, (under + 0.6) / max(4, counts.max() + 0.4), size=7, fit=False, readout="x")
    ]


def _stacked(estimates: Floats, edges: Floats) -> tuple[Floats, Floats]:
    centres, under = stack_places(estimates, edges)
    return np.where(np.isnan(centres), estimates, centres), under + 0.5


def _estimate_dots(x: Floats, y: Floats, label: str = "") -> Points:
    return Points(x, y, role="estimate", label=label, fit=False, readout="x", arrives=True)


def _picked_dot(x: float, y: float) -> Points:
    return Points(x, y, role="guess", size=11, fit=False, readout="x", arrives=True)


def _animation(
    settings: SamplingSettings,
    result: SamplingResult,
    population: _PopulationMark,
    edges: Floats,
    index: int,
) -> SampleAnimation:
    one = range(index, index + 1)
    values = populations.draw(result.target.population, settings.seed, one, settings.n)[0]
    arrived, moving = _sample_marks(values, population.span), values[:MOST_DOTS]
    # Each value sets out from somewhere under the density, or else from the axis.
    heights = np.zeros(len(moving))
    if isinstance(curve := population.mark, Curve):
        shares = 0.15 + 0.7 * (0.618 * np.arange(len(moving)) % 1)
        heights = shares * np.interp(moving, np.asarray(curve.x), np.asarray(curve.y))
    estimates = result.performance.estimates[: index + 1]
    x, y = _stacked(estimates, edges)
    return SampleAnimation(
        Places("population", moving, np.clip(np.nan_to_num(heights), 0, population.tallest)),
        Places("sample", moving, arrived[0].y if isinstance(arrived[0], Points) else 0.05),
        float(estimates[-1]) if settings.target == "mean" else None,
        result.performance.label,
        Places("distribution", x[-1], y[-1]),
        f"Sample number {index + 1:,}",
        arrived,
        {"distribution": [_estimate_dots(x[:-1], y[:-1])] * (settings.samples <= MOST_DOTS)},
    )


def _estimates_chart(
    settings: SamplingSettings, result: SamplingResult, histogram: _Histogram
) -> Chart:
    estimates, edges = result.performance.estimates[: settings.samples], histogram.edges
    picked, dots = settings.shown - 1, None
    marks: list[Mark]
    if settings.samples <= MOST_DOTS:
        dots = _stacked(estimates, edges)
        marks = [_estimate_dots(*dots, label="Estimates")]
        marks.append(_picked_dot(dots[0][picked], dots[1][picked]))
    else:
        marks = [count_bars(edges, histogram.counts, label="Estimates", fit=False)]
        marks.append(_picked_dot(result.estimate, 0))
    marks.append(Rule(x=result.target.truth, role="truth", label="Truth"))
    exact_mean = result.performance.exact.mean
    if exact_mean is not None and math.isfinite(exact_mean) and result.performance.exact.bias:
        marks.append(Rule(x=exact_mean, role="theory", label="Exact mean", fit=False, answer=True))

    def pick(x: float, y: float) -> Changes:
        distances = np.abs((dots[0] if dots else estimates) - x) / (edges[1] - edges[0])
        if dots:
            distances += 1e-3 * np.abs(dots[1] - y)  # the column first, then the dot in it
        return {"shown": int(np.nan_to_num(distances, nan=np.inf).argmin()) + 1}

    beyond = off_chart(result.performance.simulated.count - histogram.counts.sum())
    return Chart(
        "distribution",
        f"The estimates from {count(settings.samples, 'sample')}{beyond}",
        Axis(
            f"{result.performance.label}, estimating the {result.target.name}",
            include=histogram.span,
        ),
        Axis("Samples", include=[0, headroom(max(4, histogram.counts.max()))], whole=True),
        marks,
        hint="Click one to see its sample",
        click=pick,
        slide=True,
    )


def _headlines(settings: SamplingSettings, result: SamplingResult) -> list[Headline]:
    performance, key = result.performance, settings.estimator
    simulated, exact = performance.simulated, performance.exact
    digits = digits_for(result.target.truth, math.sqrt(performance.mse))
    write = partial(show, digits=digits)
    mean_note = error_note(simulated.mean_error, exact.mean, digits)
    sd_note = error_note(simulated.sd_error, exact.sd)
    variance_note = error_note(simulated.variance_error, exact.variance)
    if result.target.unit_bound is not None and settings.target == "parameter":
        last = headline(result, "cramer_rao", "Cramér–Rao bound", note="variance, if unbiased")
    else:
        note = f"sample {settings.shown:,}"
        last = headline(result, "estimate", "This estimate", write=write, note=note, role="guess")
    return [
        headline(result, "true_value", f"True {result.target.name}", write=write, role="truth"),
        headline(
            result, f"{key}.mean", "Mean of estimates", write=write, note=mean_note, role="estimate"
        ),
        headline(result, f"{key}.standard_error", "Standard error", note=sd_note),
        headline(result, f"{key}.variance", "Variance", note=variance_note),
        last,
    ]


def draw(settings: SamplingSettings, sample: Sample, result: SamplingResult) -> Scene:
    target = result.target
    population = _population_marks.get(
        target.population, lambda: _population_mark(target.population)
    )
    is_centre = settings.target == "mean"
    histogram = _histograms.get(
        (target, settings.estimator, settings.n, settings.samples, settings.seed),
        lambda: _histogram(result, settings.samples, population.span if is_centre else None),
    )
    name = sample.name("x") if sample.names("x") else "x"
    x = Axis(name, include=population.span, whole=population.whole)
    above, within = [population.mark], _sample_marks(result.values, population.span)
    if is_centre:
        above.append(Rule(x=target.truth, role="truth", fit=False))
        within.append(Rule(x=result.estimate, role="guess", fit=False))
    beyond = ((result.values < population.span[0]) | (result.values > population.span[1])).sum()
    charts = stack(
        Chart(
            "population",
            "The population",
            x,
            Axis("", (0, 1.1 * population.tallest), categories=[]),
            above,
        ),
        Chart(
            "sample",
            f"Sample number {settings.shown:,}"
            + ", and its estimate" * is_centre
            + off_chart(beyond),
            x,
            Axis("", (0, 1.05), categories=[]),
            [replace(mark, arrives=True) for mark in within],
        ),
        _estimates_chart(settings, result, histogram),
        weights=[3, 3, 5],
    )
    actions: list[Action | Play] = [
        *add_buttons(settings, "samples", (1, 10, 1000), MOST_SAMPLES, "Draw {:,}"),
        Action(f"All {MOST_SAMPLES:,}", lambda s: {"samples": MOST_SAMPLES}),
        Play("samples", 1, MOST_DOTS),
    ]
    return Scene(
        charts,
        _headlines(settings, result),
        findings_of(settings, result),
        actions=actions,
        motion=Motion(
            "samples", partial(_animation, settings, result, population, histogram.edges)
        ),
        explains=("one_sample", "infinite_variance", "no_bound"),
        main=["population", "sample", "distribution"],
    )
