"""Four chains, and what can be learnt by comparing them."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import overdispersion_notices
from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.mcmc.common.compute import (
    chain_of,
    exact_quantities,
    posterior_of,
    start_notices,
)
from estimgui.panels.mcmc.common.settings import ChainSettings, start_setting
from estimgui.stats.arrays import Floats
from estimgui.stats.mcmc.diagnostics import Diagnostics, diagnose
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.text.messages import Notice

STARTS = ("start_1", "start_2", "start_3", "start_4")
NOT_MOVING = Notice(
    "not_moving",
    "The chains hardly move, so R-hat and the effective sample size are undefined. Use a smaller "
    "step size.",
)


class DiagnoseSettings(ChainSettings):
    draws = Integer(
        1000,
        "Draws in each chain",
        "How many steps of each of the four chains are kept, after the warm-up.",
        Scale((20, 5000), (10, 100_000), log=True),
    )
    warmup = Integer(
        100,
        "Warm-up steps",
        "How many steps at the beginning of each chain are left out.",
        Scale((0, 1000), (0, 100_000)),
        more=True,
    )
    start_1 = start_setting("Start of chain 1")
    start_2 = start_setting("Start of chain 2")
    start_3 = start_setting("Start of chain 3")
    start_4 = start_setting("Start of chain 4")


@dataclass(frozen=True)
class DiagnoseResult(Result):
    posterior: Posterior
    points: Floats
    """By parameter, chain and step, from the start."""
    draws: Floats
    """The same after the warm-up."""
    diagnostics: list[Diagnostics]
    """For each parameter; empty if the chains do not move."""
    acceptance_rate: float


def compute(settings: DiagnoseSettings, sample: Sample) -> DiagnoseResult:
    posterior, steps = posterior_of(settings, sample), settings.warmup + settings.draws
    chains = [
        chain_of(settings, posterior, number, settings.values()[key], steps)
        for number, key in enumerate(STARTS)
    ]
    points = np.empty((posterior.size, len(chains), steps + 1))
    for number, chain in enumerate(chains):
        points[:, number] = chain.points[: steps + 1].T
    draws = np.ascontiguousarray(points[..., -settings.draws :])
    accepted = sum(int(np.count_nonzero(each.accepted[settings.warmup : steps])) for each in chains)
    rate = accepted / draws[0].size
    found = [each for each in map(diagnose, draws) if each]
    found = found if len(found) == posterior.size else []
    r_hats, sizes, errors = map(list, zip(*found, strict=True)) if found else (None, None, None)
    exact, notices = exact_quantities(posterior)
    notices += overdispersion_notices(settings.source, settings.model, sample)
    quantities = {
        "n": len(sample),
        "posterior_mean": draws.mean(axis=(1, 2)),
        "posterior_mean_mc_error": errors,
        "posterior_sd": draws.std(axis=(1, 2), ddof=1),
        **exact,
        "r_hat": r_hats,
        "largest_r_hat": max(r_hats) if r_hats else None,
        "effective_sample_size": sizes,
        "smallest_effective_sample_size": min(sizes) if sizes else None,
        "acceptance_rate": rate,
    }
    notices += start_notices(posterior, *(settings.values()[key] for key in STARTS))
    notices += [] if found else [NOT_MOVING]
    return DiagnoseResult(
        posterior, points, draws, found, rate, quantities=quantities, notices=notices
    )


_TWO_CLUSTERS = [-5.5, -5.3, -5.1, -5.0, -4.9, -4.7, -4.5, 4.5, 4.7, 4.9, 5.0, 5.1, 5.3, 5.5]
_ONE_SIDE = ((3.5, 0.3), (6.0, 0.9), (4.0, 1.0), (6.2, 0.3))
PRESETS = [
    Preset("healthy", "Chains that agree"),
    Preset("longer", "Enough draws for final results", {"draws": 2000}),
    Preset("small_steps", "Steps that are too small", {"step_size": 0.08}),
    Preset("large_steps", "Steps that are too large", {"step_size": 20}),
    Preset("ridge", "A narrow ridge", {"example": "penguins", "family": "gamma"}),
    Preset(
        "ridge_hamiltonian",
        "The ridge with Hamiltonian steps",
        {
            "example": "penguins",
            "family": "gamma",
            "sampler": "hamiltonian",
            "step_size": 0.9,
            "leapfrog_steps": 20,
        },
    ),
    Preset(
        "two_modes",
        "Two modes: good diagnostics, wrong answer",
        {
            "source": "typed",
            "typed": {"x": _TWO_CLUSTERS},
            "family": "cauchy",
            "prior": "exp(-15 scale)",
            **dict(zip(STARTS, _ONE_SIDE, strict=True)),
        },
    ),
]
VIEW = View(
    "diagnose",
    "MCMC diagnostics",
    "Can we trust the draws from these chains?",
    DiagnoseSettings,
    compute,
    PRESETS,
)
