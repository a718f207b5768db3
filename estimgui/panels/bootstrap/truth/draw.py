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
from estimgui.panels.bootstrap.common.charts.sample import SampleLayout
from estimgui.panels.bootstrap.common.compute.samples import KnownPopulation
from estimgui.panels.bootstrap.truth.findings import InfiniteVariance, findings
from estimgui.panels.bootstrap.truth.model import TruthResult, TruthSettings
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, headline, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.resampling.sampling_plans import midpoints
from estimgui.stats.sampling.histogram import Histogram, bins_for
from estimgui.text.precision import with_error


@lru_cache(maxsize=1)
def _population_values(source: KnownPopulation) -> tuple[list[Floats], list[Floats]]:
    """Values that stand for the population, and those of them that the axes must show."""
    if len(source.names) == 2:
        pairs = [rows[0] for rows in source.population.draw(0, range(1), 250, stream="portrait")]
        return pairs, pairs
    columns = [part.at(midpoints(4000)) for part in source.population.parts]
    return columns, [np.array(bins_for(values[4:-4], 1).usual) for values in columns]


def _population_chart(settings: TruthSettings, result: TruthResult) -> Chart:
    data, (population, extent) = result.found.data, _population_values(result.source)
    layout = SampleLayout(data, settings.chosen, extent)
    size, marks = layout.dot_size, list[Mark]()
    if layout.is_scatter:
        marks.append(Points(population[0], population[1], role="muted", size=4, label="Population"))
    else:
        marks += layout.bars(population, "muted", "Population")
    marks.append(Points(*layout.dots(data.columns)[0], size=size - 1, label="This sample"))
    if settings.missed and not settings.chosen.binary:
        # With groups, only the first is sampled with a bias.
        edge = float(result.source.population.parts[0].at(np.array([settings.missed]))[0])
        floor = layout.lane(0) if data.groups else -math.inf
        label = "Never sampled"
        marks.append(
            Band(
                [-1e300, edge], math.inf, floor, role="error", opacity=0.12, fit=False, label=label
            )
        )
    if settings.chosen.location:
        marks += truth_marks(result.truth)
    return Chart("population", "The population, and one sample from it", *layout.axes, marks)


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
        Curve(*outline, role="truth", line="solid", label=f"New samples{off_chart(true.beyond)}"),
        Rule(x=found.estimate, label="Estimate"),
        *truth_marks(result.truth),
    ]
    x = Axis(wording.quantity_of(found), include=true_bins.frame)
    return Chart(
        "distribution",
        "The bootstrap distribution and the sampling distribution",
        x,
        Axis("Density", include=(0,)),
        marks,
    )


def _true_error(result: TruthResult) -> Headline:
    sampling = result.sampling
    if not math.isnan(result.exact_error):
        note = f"simulated {with_error(sampling.standard_error, sampling.standard_error_error)}"
        return headline(result, "exact_standard_error", "True SE, exact", note=note)
    note = "no finite variance"
    if result.has_finite_variance:
        note = wording.simulated_note(sampling.standard_error_error)
    return headline(result, "true_standard_error", "True SE", note=note)


def draw(settings: TruthSettings, sample: Sample, result: TruthResult) -> Scene:
    found = result.found
    weights = (1, 1.5) if settings.chosen.layout == "one" else (1, 1)
    claims = findings(result, settings.method)
    explained = ["unpaired", "extreme"]
    if any(isinstance(claim, InfiniteVariance) for claim in claims):
        explained.append("infinite_variance")
    return Scene(
        stack(
            _population_chart(settings, result), _distributions(settings, result), weights=weights
        ),
        [
            wording.error_headline(result),
            _true_error(result),
            wording.interval_headline(result, settings.method),
            wording.truth_headline(result, found.replicates.standard_error),
            wording.estimate_headline(result),
        ],
        claims,
        explains=wording.omitted_notices(settings.method, *explained),
        main=["distribution"],
    )
