"""Many fits of one model, beside the exact bias² and variance of every level of flexibility."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.biasvariance.common.compute.repeated_fits import (
    Errors,
    Picture,
    StudySettings,
    defined,
    exact_errors,
    picture,
    repeats_setting,
)
from estimgui.panels.biasvariance.common.settings.complexity import lowest
from estimgui.panels.biasvariance.common.settings.population import SCORED
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.decomposition import SimulatedDecomposition, simulate
from estimgui.stats.smoothing.smoothers import Smoothers


class FitsSettings(StudySettings):
    show_noise = Toggle(False, "Stack the noise too", "Add σ², which no model can remove, on top.")
    repeats = repeats_setting(200)


@dataclass(frozen=True)
class FitsResult(Result):
    picture: Picture
    levels: Floats
    """Chosen powers come first, as level 0, before the whole polynomials."""
    errors: Errors
    chosen: int
    best: int | None
    simulated_levels: Floats
    simulated: SimulatedDecomposition
    simulated_chosen: int
    interpolates: bool


_ladders: Memo[tuple[Errors, SimulatedDecomposition | None]] = Memo()


def compute(settings: FitsSettings, sample: Sample) -> FitsResult:
    population = settings.population(sample)
    experiment = settings.experiment(population, settings.n)
    dial, own = settings.dial, settings.fit(experiment.x)
    level, rungs = 0.0 if settings.has_powers else settings.level, settings.rungs(settings.n)
    # A few degrees can each be checked by simulation; along a continuous dial, the chosen one is.
    check_all = not (dial.log or settings.has_powers)
    if check_all:
        rungs = np.union1d(rungs, [level])

    def check(fits: Smoothers) -> SimulatedDecomposition:
        return simulate(fits, experiment, SCORED, population.truth(SCORED), settings.repeats)

    def climb() -> tuple[Errors, SimulatedDecomposition | None]:
        ladder = dial.fit(experiment.x, rungs)
        return exact_errors(ladder, population, experiment), check(ladder) if check_all else None

    # Turning the dial leaves the other levels as they were.
    design = experiment.x.tobytes(), population.noise, population.key, settings.seed
    key = settings.model, rungs.tobytes(), settings.repeats, design
    levels, (errors, simulated) = rungs, _ladders.get(key, climb)
    if level not in rungs:
        levels, errors = errors.including(rungs, level, exact_errors(own, population, experiment))
    chosen, best = int(np.searchsorted(levels, level)), lowest(errors.error)
    if settings.has_powers:
        best = None if (rival := lowest(errors.error[1:])) is None else rival + 1
    simulated, checked = simulated or check(own), chosen if check_all else 0
    quantities = errors.quantities(chosen, population.noise) | {
        f"best_{dial.key}": dial.setting(levels, best),
        "best_error": None if best is None else errors.error[best],
        "effective_parameters": defined(own.freedom[0]),
        "simulated_bias2": defined(simulated.bias2[checked]),
        "simulated_variance": defined(simulated.variance[checked]),
        "simulated_variance_se": defined(simulated.variance_se[checked]),
        "simulated_error": defined(simulated.error[checked]),
        "simulated_error_se": defined(simulated.error_se[checked]),
    }
    return FitsResult(
        picture(own, population, experiment),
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
    "Many fits",
    "How flexible should the fitted curve be?",
    FitsSettings,
    compute,
    [
        Preset("balanced", "Degree 3: about right"),
        Preset("underfit", "Degree 1: too stiff", {"degree": 1}),
        Preset("overfit", "Degree 9: too flexible", {"degree": 9}),
        Preset("degree-2-loses", "Degree 2 loses to degree 1", {"degree": 2}),
        Preset("noise-floor", "The noise never goes away", {"show_noise": True}),
        Preset("even-truth", "An even truth", {"truth": "cosine", "degree": 2}),
        Preset("more-data", "More data, less variance", {"degree": 9, "n": 200}),
        Preset("interpolation", "Through every point", {"degree": 9, "n": 10}),
        Preset("random-design", "Gaps in x", {"design": "random", "degree": 7}),
        Preset("odd-powers", "Only x and x³", {"model": "powers"}),
        Preset("wrong-powers", "Only x² and x⁴", {"model": "powers", "powers": ("2", "4")}),
        Preset("ridge", "Ridge tames degree 12", {"model": "ridge", "penalty": 0.05}),
        Preset("step", "Neighbours follow a step", {"model": "knn", "truth": "step", "n": 40}),
        Preset("drawn", "Draw your own truth", {"truth": "drawn", "degree": 6, "n": 40}),
        Preset(
            "crash-population",
            "A table as the population",
            {"source": "example", "degree": 7, "n": 40},
        ),
    ],
)
