"""How the error falls as the sample grows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from estimgui.model.fields import Choice, Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.estimators.common.compute import (
    ExperimentSettings,
    Outcome,
    aim,
    notices_of,
    outcome_quantities,
    outcomes,
    quantities_of,
    samples_integer,
)
from estimgui.stats.sampling.estimators import Target


class GrowthSettings(ExperimentSettings):
    n = Integer(
        10,
        "Sample size n",
        "It is compared with a sample four times as large.",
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
    """`ladder` has the outcomes at each of `sizes`; `at_n` and `at_4n` at the chosen two."""

    target: Target
    sizes: tuple[int, ...]
    ladder: Sequence[Mapping[str, Outcome]]
    at_n: Mapping[str, Outcome]
    at_4n: Mapping[str, Outcome]


# Kept apart, so that dragging n never pushes the whole ladder out of the cache.
_ladders: Memo[list[dict[str, Outcome]]] = Memo(1)


def compute(settings: GrowthSettings, sample: Sample) -> GrowthResult:
    target, n = aim(settings, sample), settings.n
    sizes = tuple(2**power for power in range(1, int(settings.largest).bit_length()))
    run = (target, sizes, settings.samples, settings.seed)
    ladder = _ladders.get(run, lambda: outcomes(*run))
    at_n, at_4n = outcomes(target, (n, 4 * n), settings.samples, settings.seed)
    quantities = {"sizes": sizes} | quantities_of(target, at_n, n)
    for key, outcome in at_4n.items():
        quantities |= outcome_quantities(f"{key}.at_4n", outcome)
        quantities[f"{key}.mse_by_size"] = [found[key].simulated.score.mse for found in ladder]
    return GrowthResult(
        target,
        sizes,
        ladder,
        at_n,
        at_4n,
        quantities=quantities,
        notices=notices_of(target, at_n, settings.samples),
    )


VIEW = View(
    "growth",
    "More data",
    "How fast does more data shrink the error?",
    GrowthSettings,
    compute,
    [
        Preset("root-n", "Four times the data"),
        Preset(
            "on-the-bound", "Sitting on the bound", {"family": "bernoulli", "target": "parameter"}
        ),
        Preset(
            "reaching-the-bound",
            "Reaching the bound",
            {"family": "exponential", "target": "parameter"},
        ),
        Preset("faster", "Uniform: faster than 1/n", {"family": "uniform", "target": "parameter"}),
        Preset(
            "never-settles", "The Cauchy mean never settles", {"family": "cauchy", "largest": "512"}
        ),
        Preset("stuck-bias", "A bias that data cannot cure", {"family": "exponential", "n": 30}),
    ],
)
