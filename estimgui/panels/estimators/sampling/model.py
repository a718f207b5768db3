"""One estimator: the population, a sample, and the estimates of many samples."""

from dataclasses import dataclass

from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.estimators.common.compute import (
    EstimatorPerformance,
    estimation_target,
    notices_of,
    performances,
    quantities_of,
)
from estimgui.panels.estimators.common.settings import (
    PopulationSettings,
    estimator_choice,
    estimator_formula,
    samples_integer,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.estimators import Target
from estimgui.stats.sampling.populations import draw
from estimgui.tables.table import Table

# However few samples are shown, this many set the axes, which then hold still as more arrive.
PILOT = 300


class SamplingSettings(PopulationSettings):
    estimator = estimator_choice()
    formula = estimator_formula()
    samples = samples_integer(40, 1, 10_000, more=False)
    shown = Integer(
        lambda s: s.samples,
        "Sample shown",
        "Which sample the middle chart shows.",
        lambda s: Scale((1, max(2, s.samples)), (1, s.samples)),
        follows=("samples",),
        more=True,
    )


@dataclass(frozen=True)
class SamplingResult(Result):
    target: Target
    performance: EstimatorPerformance
    values: Floats
    estimate: float

    def drawn_sample(self) -> Table:
        return Table.from_columns({"x": self.values}, "Sample")


def compute(settings: SamplingSettings, sample: Sample) -> SamplingResult:
    target = estimation_target(settings, sample)
    (found,) = performances(target, (settings.n,), settings.samples, settings.seed, at_least=PILOT)
    performance, shown = found[settings.estimator], range(settings.shown - 1, settings.shown)
    estimate = float(performance.estimates[shown.start])
    return SamplingResult(
        target,
        performance,
        draw(target.population, settings.seed, shown, settings.n)[0],
        estimate,
        quantities={"estimate": estimate} | quantities_of(target, found, settings.n),
        notices=notices_of(target, found, settings.samples),
    )


VIEW = View(
    "sampling",
    "Sampling distribution",
    "How does an estimate vary from sample to sample?",
    SamplingSettings,
    compute,
    [
        Preset("means", "Means of ten observations"),
        Preset("first-sample", "Start with one sample", {"samples": 1}),
        Preset("skewed", "A skewed population", {"family": "exponential", "samples": 2000}),
        Preset(
            "proportion",
            "A proportion reaches the bound",
            {"family": "bernoulli", "target": "parameter", "n": 100, "samples": 2000},
        ),
        Preset(
            "reciprocal",
            "1/mean is biased",
            {"family": "exponential", "target": "parameter", "n": 10, "samples": 5000},
        ),
        Preset(
            "maximum",
            "The maximum is too small",
            {"family": "uniform", "target": "parameter", "samples": 2000},
        ),
        Preset(
            "cauchy-mean",
            "The mean of Cauchy data",
            {"family": "cauchy", "n": 100, "samples": 2000},
        ),
        Preset(
            "typed_estimator",
            "Type your own estimator",
            {"family": "uniform", "estimator": "custom", "samples": 2000},
        ),
        Preset("strikes", "Strikes as a population", {"source": "example", "samples": 2000}),
    ],
)
