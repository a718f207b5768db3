"""Many fits of one model, beside the exact bias² and variance of every level of flexibility."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, View
from estimgui.panels.biasvariance.common.compute.repeated_fits import (
    ErrorParts,
    RepeatedFitSettings,
    RepeatedFitsResult,
    defined,
    exact_errors,
    fit_repeatedly,
    repeats_setting,
)
from estimgui.panels.biasvariance.common.settings.complexity import lowest
from estimgui.panels.biasvariance.common.settings.population import SCORED
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.decomposition import SimulatedDecomposition, simulate
from estimgui.stats.smoothing.smoothers import Smoothers


class FitsSettings(RepeatedFitSettings):
    show_noise = Toggle(False, "Show the noise too", "Add σ², which no model can remove, on top.")
    repeats = repeats_setting(200)


@dataclass(frozen=True)
class FitsResult(RepeatedFitsResult):
    levels: Floats
    """Chosen powers come first, as level 0, before the whole polynomials."""
    errors: ErrorParts
    chosen: int
    best: int | None
    simulated_levels: Floats
    simulated: SimulatedDecomposition
    simulated_chosen: int
    interpolates: bool


_candidate_fits: Memo[tuple[ErrorParts, SimulatedDecomposition | None]] = Memo()


def compute(settings: FitsSettings, sample: Sample) -> FitsResult:
    population = settings.population(sample)
    experiment = settings.experiment(population, settings.n)
    complexity, own = settings.complexity, settings.fit(experiment.x)
    level = 0.0 if settings.has_powers else settings.level
    candidates = settings.candidates(settings.n)
    # A few degrees can each be checked by simulation; of many levels, only the chosen one is.
    check_all = not (complexity.log or settings.has_powers)
    if check_all:
        candidates = np.union1d(candidates, [level])

    def check(fits: Smoothers) -> SimulatedDecomposition:
        return simulate(fits, experiment, SCORED, population.truth(SCORED), settings.repeats)

    def score_candidates() -> tuple[ErrorParts, SimulatedDecomposition | None]:
        candidate_fits = complexity.fit(experiment.x, candidates)
        errors = exact_errors(candidate_fits, population, experiment)
        return errors, check(candidate_fits) if check_all else None

    # Changing the complexity leaves the other levels as they were.
    design = experiment.x.tobytes(), population.noise, population.key, settings.seed
    key = settings.model, candidates.tobytes(), settings.repeats, design
    levels, (errors, simulated) = candidates, _candidate_fits.get(key, score_candidates)
    if level not in candidates:
        levels, errors = errors.including(
            candidates, level, exact_errors(own, population, experiment)
        )
    chosen, best = int(np.searchsorted(levels, level)), lowest(errors.error)
    if settings.has_powers:
        best = None if (rival := lowest(errors.error[1:])) is None else rival + 1
    simulated, checked = simulated or check(own), chosen if check_all else 0
    quantities = errors.quantities(chosen, population.noise) | {
        f"best_{complexity.key}": complexity.setting(levels, best),
        "best_error": None if best is None else errors.error[best],
        "effective_parameters": defined(own.freedom[0]),
        "simulated_bias2": defined(simulated.bias2[checked]),
        "simulated_variance": defined(simulated.variance[checked]),
        "simulated_variance_se": defined(simulated.variance_se[checked]),
        "simulated_error": defined(simulated.error[checked]),
        "simulated_error_se": defined(simulated.error_se[checked]),
    }
    return FitsResult(
        fit_repeatedly(own, population, experiment),
        levels,
        errors,
        chosen,
        best,
        levels if check_all else np.array([level]),
        simulated,
        checked,
        bool(own.freedom[0] > settings.n - 1e-9),
        quantities=quantities,
        notices=settings.notices(population, own),
    )


VIEW = View(
    "fits",
    "Under- and overfitting",
    "How flexible should the fitted curve be?",
    FitsSettings,
    compute,
    [
        Preset("balanced", "Degree 3: the lowest error"),
        Preset("underfit", "Degree 1: underfitting", {"degree": 1}),
        Preset("overfit", "Degree 9: overfitting", {"degree": 9}),
        Preset("degree-2-loses", "Degree 2 is worse than degree 1", {"degree": 2}),
        Preset("noise-floor", "The irreducible error", {"show_noise": True}),
        Preset("even-truth", "An even true curve", {"truth": "cosine", "degree": 2}),
        Preset("more-data", "More data, less variance", {"degree": 9, "n": 200}),
        Preset("interpolation", "Through every point", {"degree": 9, "n": 10}),
        Preset("random-design", "Gaps in x", {"design": "random", "degree": 7}),
        Preset("odd-powers", "Only x and x³", {"model": "powers"}),
        Preset("wrong-powers", "Only x² and x⁴", {"model": "powers", "powers": ("2", "4")}),
        Preset("ridge", "Ridge regression, degree 12", {"model": "ridge", "penalty": 0.05}),
        Preset("step", "Neighbours follow a step", {"model": "knn", "truth": "step", "n": 40}),
        Preset(
            "typed_curve", "Type your own true curve", {"truth": "custom", "degree": 6, "n": 40}
        ),
        Preset("drawn", "Draw your own true curve", {"truth": "drawn", "degree": 6, "n": 40}),
        Preset(
            "crash-population",
            "A table as the population",
            {"source": "example", "degree": 7, "n": 40},
        ),
    ],
)
