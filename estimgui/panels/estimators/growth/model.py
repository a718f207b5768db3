"""How the error falls as the sample grows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Choice, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.estimators.common.compute import (
    EstimatorPerformance,
    estimation_target,
    notices_of,
    performance_quantities,
    performances,
    quantities_of,
)
from estimgui.panels.estimators.common.settings import PopulationSettings, samples_integer
from estimgui.stats.sampling.estimators import Target


class GrowthSettings(PopulationSettings):
    n = sample_size_setting(
        10,
        lambda s: Scale((2, int(s.largest) // 4), log=True, why="a quarter of the largest n"),
    )
    samples = samples_integer(200, 100, 1000)
    largest = Choice(
        "128",
        "Largest n",
        "Where the chart ends.",
        {str(n): f"{n:,}" for n in (128, 512, 2048)},
        more=True,
    )


@dataclass(frozen=True)
class GrowthResult(Result):
    """`by_size` has the performances at each of `sizes`; `at_n` and `at_4n` at the chosen two."""

    target: Target
    sizes: tuple[int, ...]
    by_size: Sequence[Mapping[str, EstimatorPerformance]]
    at_n: Mapping[str, EstimatorPerformance]
    at_4n: Mapping[str, EstimatorPerformance]


# Kept apart, so that dragging n never pushes the whole curve out of the cache.
_curves: Memo[list[dict[str, EstimatorPerformance]]] = Memo(1)


def compute(settings: GrowthSettings, sample: Sample) -> GrowthResult:
    target, n = estimation_target(settings, sample), settings.n
    sizes = tuple(2**power for power in range(1, int(settings.largest).bit_length()))
    run = (target, sizes, settings.samples, settings.seed)
    by_size = _curves.get(run, lambda: performances(*run))
    at_n, at_4n = performances(target, (n, 4 * n), settings.samples, settings.seed)
    quantities = {"sizes": sizes, "compared_sizes": (n, 4 * n)} | quantities_of(target, at_n, n)
    if bound := target.bound(n):
        quantities["compared_bound_sd"] = math.sqrt(bound), math.sqrt(bound / 4)
    for key, performance in at_4n.items():
        quantities[f"{key}.compared_rmse"] = math.sqrt(at_n[key].mse), math.sqrt(performance.mse)
        quantities |= performance_quantities(f"{key}.at_4n", performance)
        quantities[f"{key}.mse_by_size"] = [found[key].simulated.score.mse for found in by_size]
    return GrowthResult(
        target,
        sizes,
        by_size,
        at_n,
        at_4n,
        quantities=quantities,
        notices=notices_of(target, at_n, settings.samples),
    )


VIEW = View(
    "growth",
    "Consistency",
    "How fast does the error decrease as the sample grows?",
    GrowthSettings,
    compute,
    [
        Preset("root-n", "Four times the data"),
        Preset(
            "on-the-bound", "Equal to the bound", {"family": "bernoulli", "target": "parameter"}
        ),
        Preset(
            "reaching-the-bound",
            "Approaching the bound",
            {"family": "exponential", "target": "parameter"},
        ),
        Preset("faster", "Uniform: faster than 1/n", {"family": "uniform", "target": "parameter"}),
        Preset(
            "never-settles",
            "Cauchy: the mean does not improve",
            {"family": "cauchy", "largest": "512"},
        ),
        Preset("stuck-bias", "A bias that does not go away", {"family": "exponential", "n": 30}),
    ],
)
