"""A known population and one sample, above the bootstrap and the true sampling distribution."""

import math
from functools import lru_cache

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.bootstrap.common import wording
from estimgui.panels.bootstrap.common.charts.histogram import (
    interval_marks,
    replicate_bins,
    truth_marks,
)
from estimgui.panels.bootstrap.common.charts.sample import Picture
from estimgui.panels.bootstrap.common.compute.samples import Known
from estimgui.panels.bootstrap.truth.model import TruthResult, TruthSettings
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.resampling.sampling_plans import midpoints
from estimgui.stats.sampling.histogram import Histogram, bins_for
from estimgui.text.numbers import percent, show
from estimgui.text.precision import with_error


@lru_cache(maxsize=1)
def _portrait(source: Known) -> tuple[list[Floats], list[Floats]]:
    """Values that stand for the population, and those of them that the axes must show."""
    if len(source.names) == 2:
        pairs = [rows[0] for rows in source.population.draw(0, range(1), 250, stream="portrait")]
        return pairs, pairs
    columns = [part.at(midpoints(4000)) for part in source.population.parts]
    return columns, [np.array(bins_for(values[4:-4], 1).usual) for values in columns]


def _population_chart(settings: TruthSettings, result: TruthResult) -> Chart:
    data, (portrait, extent) = result.found.data, _portrait(result.source)
    picture = Picture(data, settings.chosen, extent)
    size, marks = picture.dot_size, list[Mark]()
    if picture.is_scatter:
        marks.append(Points(portrait[0], portrait[1], role="muted", size=4, label="Population"))
    else:
        marks += picture.bars(portrait, "muted", "Population")
    marks.append(Points(*picture.dots(data.columns)[0], size=size - 1, label="This sample"))
    if settings.missed and not settings.chosen.binary:
        # With groups, only the first is sampled with a bias.
        edge = float(result.source.population.parts[0].at(np.array([settings.missed]))[0])
        floor = picture.lane(0) if data.groups else -math.inf
        label = "Never reached"
        marks.append(
            Band(
                [-1e300, edge], math.inf, floor, role="error", opacity=0.12, fit=False, label=label
            )
        )
    if settings.chosen.location:
        marks += truth_marks(result.truth)
    return Chart("population", "The population, and one sample from it", *picture.axes, marks)


def _distributions(settings: TruthSettings, result: TruthResult) -> Chart:
    found, sampling = result.found, result.sampling
    true_bins = bins_for(
        sampling.ordered if sampling.count else np.array([found.estimate]),
        max(2, settings.bins // 2),
    )
    bins = replicate_bins(found, settings.bins, true_bins.width)
    boot, true = (
        Histogram.of(found.replicates.ordered, bins),
        Histogram.of(sampling.ordered, true_bins),
    )
    # Both are densities, so bars of different widths can be compared.
    heights = boot.counts / (max(1, found.replicates.count) * bins.width)
    outline = true.outline(1 / (max(1, sampling.count) * true_bins.width))
    marks = [
        *interval_marks(found, settings.method),
        Bars(
            boot.edges[:-1],
            boot.edges[1:],
            heights,
            role="data",
            label=f"Resamples{off_chart(boot.beyond)}",
        ),
        Curve(*outline, role="truth", line="solid", label=f"Fresh samples{off_chart(true.beyond)}"),
        Rule(x=found.estimate, label="Estimate"),
        *truth_marks(result.truth),
    ]
    x = Axis(wording.quantity_of(found), include=true_bins.frame)
    return Chart(
        "distribution",
        "The bootstrap, and what it tries to imitate",
        x,
        Axis("Density", include=(0,)),
        marks,
    )


def _sentence(settings: TruthSettings, result: TruthResult) -> str:
    found, interval = result.found, result.found.best(settings.method)
    if interval is None:
        return "Draw more resamples to compare the bootstrap with fresh samples."
    if settings.is_unpaired:
        return (
            "With the pairs broken up, the replicates gather around 0, as if there were no link, "
            "so the interval is wrong. Resample whole rows instead."
        )
    is_exact = math.isclose(found.estimate, result.truth, rel_tol=1e-12)
    if settings.chosen.extreme and is_exact:
        return (
            f"This sample happens to hold the population's {settings.chosen.label}. Had it not, "
            "no resample could have found it."
        )
    if settings.chosen.extreme:
        return (
            f"{percent(found.replicates.share_at_estimate)} of resamples equal the sample's "
            f"{settings.chosen.label} and none exceeds it, so the bootstrap fails: it is blind "
            "to everything beyond that value."
        )
    if math.isnan(result.truth):
        return "There is no true value to find here, yet the bootstrap still reports an interval."
    verdict = "holds" if interval.holds(result.truth) else "misses"
    if settings.missed:
        return (
            f"The interval {verdict} the truth. Resampling repeats the sample's bias, so the "
            "bootstrap measures chance error only, and gives no warning."
        )
    if not result.has_spread:
        return f"The interval {verdict} the truth, but no standard error can describe these tails."
    true_error = (
        result.sampling.standard_error if math.isnan(result.exact_error) else result.exact_error
    )
    if not true_error > 0:
        return f"The fresh samples show no spread, and the interval {verdict} the truth."
    ratio = found.replicates.standard_error / true_error
    centre = "which here equals" if is_exact else "not"
    return (
        f"The bootstrap centres near the estimate, {centre} the truth. Its spread is "
        f"{percent(ratio)} of the real one, and this interval {verdict} the truth. "
        "Try a new sample."
    )


def _true_error(result: TruthResult) -> Headline:
    sampling = result.sampling
    if not result.has_spread:
        return Headline("True SE", "undefined", "tails too heavy")
    if math.isnan(result.exact_error):
        return Headline(
            "True SE",
            show(sampling.standard_error),
            wording.simulated_note(sampling.standard_error_error),
        )
    note = f"fresh: {with_error(sampling.standard_error, sampling.standard_error_error)}"
    return Headline("True SE, exact", show(result.exact_error), note)


def draw(settings: TruthSettings, sample: Sample, result: TruthResult) -> Scene:
    found = result.found
    weights = (1, 1.5) if settings.chosen.layout == "one" else (1, 1)
    return Scene(
        stack(
            _population_chart(settings, result), _distributions(settings, result), weights=weights
        ),
        [
            Headline(
                "Truth",
                wording.near(result.truth, found.replicates.standard_error),
                "in the population",
                "truth",
            ),
            wording.estimate_headline(found),
            wording.error_headline(found),
            _true_error(result),
            wording.interval_headline(found, settings.method),
        ],
        _sentence(settings, result),
        explains=wording.unsaid(settings.method, "unpaired", "extreme"),
    )
