"""One chain, a step at a time."""

from dataclasses import dataclass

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
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.stats.mcmc.samplers import Chain, chain_noise

MOST_STEPS = 100_000


class WalkSettings(ChainSettings):
    step = Integer(
        30,
        "Step number",
        "How many steps the chain has taken. The newest one is worked out.",
        Scale((1, 2000), (1, MOST_STEPS), log=True),
    )
    start = start_setting("Start")


@dataclass(frozen=True)
class WalkResult(Result):
    posterior: Posterior
    chain: Chain
    """Up to the newest step."""
    path: Floats
    """From where the newest step began to its proposal."""
    log_ratio: float
    is_accepted: bool


def compute(settings: WalkSettings, sample: Sample) -> WalkResult:
    posterior, step = posterior_of(settings, sample), settings.step
    whole = chain_of(settings, posterior, 0, settings.start, step)
    chain = Chain(
        whole.points[: step + 1],
        whole.proposals[:step],
        whole.log_ratios[:step],
        whole.uniforms[:step],
    )
    ends = chain.points[-2:].copy()
    ends[1] = chain.proposals[-1]
    noise = chain_noise(settings.seed, 0, step)[-1]
    path = settings.method.path(posterior, ends, settings.tuning, noise)
    accepted, (exact, notices) = chain.accepted, exact_quantities(posterior)
    notices += overdispersion_notices(settings.source, settings.model, sample)
    quantities = {
        "n": len(sample),
        "position": chain.points[-1],
        "acceptance_probability": chain.acceptance_probability(-1),
        "acceptance_rate": float(accepted.mean()),
        "posterior_mean": chain.points[1:].mean(axis=0),
    }
    return WalkResult(
        posterior,
        chain,
        path,
        float(chain.log_ratios[-1]),
        bool(accepted[-1]),
        quantities=quantities | exact,
        notices=notices + start_notices(posterior, settings.start),
    )


PRESETS = [
    Preset("metropolis", "Metropolis: a mean and an SD"),
    Preset(
        "one_parameter",
        "Metropolis: one rate",
        {"example": "air_conditioning", "family": "exponential"},
    ),
    Preset("gibbs", "Gibbs: one parameter at a time", {"sampler": "gibbs", "step": 12}),
    Preset(
        "hamiltonian",
        "Hamiltonian: following the gradient",
        {"sampler": "hamiltonian", "step": 8, "leapfrog_steps": 8},
    ),
    Preset("long_run", "After 2,000 steps", {"step": 2000}),
    Preset("slow_walk", "Tiny steps explore very little", {"step_size": 0.05, "step": 300}),
]
VIEW = View(
    "walk",
    "Steps of a chain",
    "How can random steps draw from a posterior?",
    WalkSettings,
    compute,
    PRESETS,
)
