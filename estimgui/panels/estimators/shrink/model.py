"""Shrink an estimator towards a fixed value, and trade variance for bias."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import truth_vector
from estimgui.model.fields import Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, Result, View
from estimgui.panels.estimators.common.compute import (
    EstimatorPerformance,
    estimation_target,
    notices_of,
    performance_quantities,
    performances,
    scored,
)
from estimgui.panels.estimators.common.settings import (
    PopulationSettings,
    estimator_choice,
    estimator_formula,
    samples_integer,
    size_integer,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families import ExactMoments
from estimgui.stats.sampling.estimators import Target
from estimgui.text.messages import InputError

AMOUNTS = np.linspace(0, 1, 41)


class ShrinkSettings(PopulationSettings):
    truth = truth_vector(is_simulated, {"normal": (1.0, 2.0)})
    n = size_integer(5)
    shrink = Number(
        0.2, "Shrinkage", "0 keeps the estimate; 1 replaces it with the fixed value.", Scale((0, 1))
    )
    anchor = Number(
        0,
        "Shrink towards",
        "A fixed value that you choose before seeing the data.",
        Scale((-10, 10), (-1e100, 1e100)),
    )
    estimator = estimator_choice(more=True)
    formula = estimator_formula()
    samples = samples_integer(1000, 100, 20_000)


@dataclass(frozen=True)
class ShrinkResult(Result):
    """`squared_biases` and `variances` are at AMOUNTS: exact if theory gives them."""

    target: Target
    plain: EstimatorPerformance
    shrunk: EstimatorPerformance
    squared_biases: Floats
    variances: Floats
    best: float
    best_mse: float


def compute(settings: ShrinkSettings, sample: Sample) -> ShrinkResult:
    target = estimation_target(settings, sample)
    (found,) = performances(
        target, (settings.n,), settings.samples, settings.seed, only=settings.estimator
    )
    plain, kept = found[settings.estimator], 1 - settings.shrink
    known = plain.simulated.score if plain.exact.mse is None else plain.exact
    bias, variance = known.bias or 0.0, known.variance or 0.0
    if not math.isfinite(variance):
        raise InputError(
            f"With n = {settings.n}, “{plain.label}” has an infinite variance; "
            "choose another estimator or family, or raise n."
        )
    anchor_bias = settings.anchor - target.truth
    moments = ExactMoments()
    if plain.exact.mse is not None:
        moments = ExactMoments(
            target.truth + kept * bias + settings.shrink * anchor_bias, kept**2 * variance
        )
    estimates = kept * plain.estimates + settings.shrink * settings.anchor
    shrunk = scored("Shrunk", estimates, settings.samples, moments, target.truth)
    bend = variance + (bias - anchor_bias) ** 2
    best = min(max((variance + bias * (bias - anchor_bias)) / bend, 0.0), 1.0) if bend else 0.0
    best_mse = (1 - best) ** 2 * variance + (bias + best * (anchor_bias - bias)) ** 2
    known = shrunk.simulated.score if shrunk.exact.mse is None else shrunk.exact
    quantities = performance_quantities("plain", plain) | performance_quantities("shrunk", shrunk)
    return ShrinkResult(
        target,
        plain,
        shrunk,
        (bias + AMOUNTS * (anchor_bias - bias)) ** 2,
        (1 - AMOUNTS) ** 2 * variance,
        best,
        best_mse,
        quantities={"shrunk.squared_bias": (known.bias or 0.0) ** 2}
        | {"true_value": target.truth, "best_shrink": best, "best_mse": best_mse}
        | quantities,
        notices=[
            notice
            for notice in notices_of(target, {"plain": plain}, settings.samples)
            if notice.id != "no_bound"
        ],
    )


VIEW = View(
    "shrink",
    "Shrinkage estimator",
    "Can a biased estimator have a smaller error?",
    ShrinkSettings,
    compute,
    [
        Preset("towards-zero", "Shrink a mean towards 0"),
        Preset("poor-anchor", "A fixed value far from the truth", {"anchor": -3}),
        Preset("plenty", "A larger sample", {"n": 50}),
        Preset(
            "towards-half",
            "A proportion towards ½",
            {"family": "bernoulli", "anchor": 0.5, "n": 10, "shrink": 0.3},
        ),
    ],
)
