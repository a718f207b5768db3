"""Learning curves: the expected error on the training sample and on new data, against n."""

from dataclasses import dataclass, replace

import numpy as np

from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, View
from estimgui.panels.biasvariance.common.compute.repeated_fits import (
    ErrorParts,
    RepeatedFitSettings,
    RepeatedFitsResult,
    defined,
    fit_repeatedly,
)
from estimgui.panels.biasvariance.common.settings.population import SCORED, CurvePopulation
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.decomposition import decompose, leftover_noise

SIZES = (5, 7, 10, 14, 22, 40, 80, 200)
MORE = 4


@dataclass(frozen=True)
class LearningResult(RepeatedFitsResult):
    sizes: Floats
    errors: ErrorParts
    training: Floats
    chosen: int
    error_with_more: float


# Enough to remember a whole sweep of a slider.
_known: Memo[Floats] = Memo(50)


def _parts(settings: RepeatedFitSettings, population: CurvePopulation, n: int) -> list[float]:
    """Bias², variance, training misfit and leftover noise, for noise of SD 1."""
    experiment = replace(settings.experiment(population, n), noise=1.0)
    fits = settings.fit(experiment.x)
    at, scored = np.append(SCORED, experiment.x), len(SCORED)
    exact = decompose(fits, experiment, at, population.truth(at))
    bias2, spread = exact.bias2[0], exact.variance
    leftover = leftover_noise(fits.freedom, spread[:, scored:])[0]
    return [bias2[:scored].mean(), spread[0, :scored].mean(), bias2[scored:].mean(), leftover]


def compute(settings: RepeatedFitSettings, sample: Sample) -> LearningResult:
    population = settings.population(sample)
    model = settings.model, settings.level, settings.powers

    def parts(*sizes: int) -> Floats:
        return _known.get(
            (sizes, model, settings.design, settings.seed, population.key),
            lambda: np.array([_parts(settings, population, n) for n in sizes]),
        )

    now, larger = parts(settings.n, MORE * settings.n)
    sizes, source = np.unique([settings.n, *SIZES], return_index=True)
    chosen, noise2 = int(np.searchsorted(sizes, settings.n)), population.noise**2
    bias2, variance, misfit, leftover = np.vstack([now, parts(*SIZES)])[source].T
    errors = ErrorParts(bias2, noise2 * variance)
    training = misfit + noise2 * leftover
    with_more = float(larger[0] + noise2 * larger[1])
    experiment = settings.experiment(population, settings.n)
    fits = settings.fit(experiment.x)
    quantities = errors.quantities(chosen, population.noise) | {
        "training_error": defined(training[chosen]),
        f"error_with_{MORE}n": defined(with_more),
        f"new_data_error_with_{MORE}n": defined(with_more + noise2),
    }
    return LearningResult(
        fit_repeatedly(fits, population, experiment),
        np.array(sizes, dtype=float),
        errors,
        training,
        chosen,
        with_more,
        quantities=quantities,
        notices=settings.notices(population, fits),
    )


VIEW = View(
    "learning",
    "Learning curve",
    "Would more data help?",
    RepeatedFitSettings,
    compute,
    [
        Preset("learning", "Degree 3 learns quickly"),
        Preset("learning-bias", "Bias: both errors stay high", {"truth": "cosine", "degree": 1}),
        Preset("learning-variance", "Variance: a wide gap", {"degree": 9}),
        Preset("learning-neighbours", "Neighbours: the gap remains", {"model": "knn"}),
    ],
)
