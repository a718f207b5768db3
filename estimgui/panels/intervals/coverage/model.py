from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from estimgui.model.common.population import SamplingSource
from estimgui.model.common.simulation import level_setting, sample_size_setting, samples_setting
from estimgui.model.fields import Choice, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import population_of
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.suitability import is_yes_no
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.inference.rival_intervals import METHODS, RivalInterval, sample_moments
from estimgui.text.messages import InputError


def _targets(settings: "CoverageSettings") -> dict[str, str]:
    options = {"mean": "The mean", "variance": "The variance"}
    proportion = {"proportion": "The proportion"}
    if not is_simulated(settings):
        return options | proportion
    return proportion | options if settings.model is FAMILIES["bernoulli"] else options


def _methods(settings: "CoverageSettings", other: str = "") -> dict[str, str]:
    methods = METHODS[settings.target]
    return {key: f"The {each.label} interval" for key, each in methods.items() if key != other}


def _is_typed(settings: "CoverageSettings") -> bool:
    return is_simulated(settings) and settings.model.is_typed


class CoverageSettings(SamplingSource):
    target = Choice(
        lambda s: next(iter(_targets(s))),
        "Estimate",
        "The quantity of the population that the intervals are for.",
        _targets,
        follows=("source", "family"),
    )
    n = sample_size_setting(
        5, Scale((2, 500), (2, 10_000), log=True, why="one value shows no spread")
    )
    method = Choice(
        lambda s: next(iter(_methods(s))),
        "Left interval",
        "The method on the left.",
        _methods,
        follows=("target",),
        more=_is_typed,
    )
    rival = Choice(
        lambda s: next(iter(_methods(s, s.method))),
        "Right interval",
        "The method on the right. It gets the same samples.",
        lambda s: _methods(s, s.method),
        follows=("target", "method"),
        more=_is_typed,
    )
    level = level_setting(more=True)
    samples = samples_setting(2000, Scale((20, 20_000), (2, 100_000), log=True), more=True)


class Rival(NamedTuple):
    method: RivalInterval
    tally: CoverageTally
    exact: float | None


@dataclass(frozen=True)
class CoverageResult(Result):
    truth: float
    rivals: dict[str, Rival]


def compute(settings: CoverageSettings, sample: Sample) -> CoverageResult:
    population, notices = population_of(settings, sample)
    n, level, target = settings.n, settings.level, settings.target
    if target == "proportion" and not (is_simulated(settings) or is_yes_no(sample["x"])):
        raise InputError("A proportion needs values of 0 and 1; choose another column or the mean.")
    if population.mean is None or population.variance is None:
        raise InputError(
            "These intervals need a population with a mean and a finite variance; "
            "choose another family."
        )
    truth = population.variance if target == "variance" else population.mean
    moments = sample_moments(population, settings.seed, settings.samples, n)
    is_normal = is_simulated(settings) and settings.model is FAMILIES["normal"]
    rivals: dict[str, Rival] = {}
    quantities: dict[str, object] = {"true_value": truth, "level": level}
    for key, method in METHODS[target].items():
        tally = CoverageTally.of(
            np.column_stack(method.bounds(moments, level)), truth, rounded=True
        )
        exact = method.binomial_coverage(n, level, truth) if method.from_count else None
        if is_normal and method.normal_coverage:
            exact = method.normal_coverage(n, level)
        rivals[key] = Rival(method, tally, exact)
        quantities |= tally.quantities(f"{key}.")
        if exact is not None:
            quantities[f"{key}.exact_coverage"] = exact
    return CoverageResult(truth, rivals, quantities=quantities, notices=notices)


_SKEWED = {"family": "exponential", "n": 30}
PRESETS = [
    Preset("z_and_t", "z and t with five observations"),
    Preset("z_and_t_large", "z and t with 100 observations", {"n": 100}),
    Preset(
        "skewed_mean",
        "The mean of a skewed population",
        _SKEWED | {"n": 10, "method": "t", "rival": "known_sd"},
    ),
    Preset(
        "wald_and_wilson",
        "A proportion: Wald and Wilson",
        {"family": "bernoulli", "truth": [0.1], "n": 20},
    ),
    Preset(
        "skewed_variance", "The χ² interval fails on skewed data", _SKEWED | {"target": "variance"}
    ),
    Preset(
        "skewed_variance_large",
        "More data do not repair the χ² interval",
        _SKEWED | {"target": "variance", "n": 500},
    ),
]
VIEW = View(
    "coverage",
    "Coverage",
    "How often does an interval contain the truth?",
    CoverageSettings,
    compute,
    PRESETS,
)
