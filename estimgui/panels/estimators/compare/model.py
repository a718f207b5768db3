"""Several estimators on the same samples."""

from collections.abc import Mapping
from dataclasses import dataclass

from estimgui.model.common.families import exercise_settings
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
    estimator_formula,
    samples_integer,
    size_integer,
    target_choice,
)
from estimgui.stats.sampling.estimators import Target


class CompareSettings(PopulationSettings):
    target = target_choice("variance")
    formula = estimator_formula(optional=True)
    n = size_integer(5)
    samples = samples_integer(2000, 100, 20_000)


@dataclass(frozen=True)
class CompareResult(Result):
    target: Target
    performances: Mapping[str, EstimatorPerformance]


def compute(settings: CompareSettings, sample: Sample) -> CompareResult:
    target = estimation_target(settings, sample)
    (found,) = performances(target, (settings.n,), settings.samples, settings.seed)
    return CompareResult(
        target,
        found,
        quantities=quantities_of(target, found, settings.n),
        notices=notices_of(target, found, settings.samples),
    )


VIEW = View(
    "compare",
    "Comparing estimators",
    "Which estimator has the smallest mean squared error?",
    CompareSettings,
    compute,
    [
        Preset("divisors", "Divide by n − 1, n or n + 1?"),
        Preset(
            "coin-divisors",
            "For a fair coin, n − 1 is best",
            {"family": "bernoulli", "truth": [0.5], "n": 10},
        ),
        Preset("mean-median", "Mean against median", {"target": "mean", "n": 15}),
        Preset(
            "heavy-tails",
            "Heavy tails: the median is better",
            {"family": "laplace", "target": "mean", "n": 15},
        ),
        Preset(
            "no-bound",
            "Uniform: there is no bound",
            {"family": "uniform", "target": "parameter", "n": 10},
        ),
        Preset(
            "moments-mle",
            "Gamma: moments against MLE",
            {"family": "gamma", "truth": [1, 1], "target": "parameter", "n": 30},
        ),
        Preset(
            "midrange",
            "Typed: the midrange is better",
            {"family": "uniform", "target": "mean", "n": 10, "formula": "(min(x) + max(x)) / 2"},
        ),
        Preset(
            "typed_family",
            "Typed: a Rayleigh family",
            exercise_settings("rayleigh")
            | {"target": "parameter", "n": 10, "formula": "mean(x) * sqrt(2 / pi)"},
        ),
    ],
)
