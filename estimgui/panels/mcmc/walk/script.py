"""A Metropolis chain as a script."""

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.tree import call
from estimgui.model.sample import Sample
from estimgui.panels.mcmc.walk.model import WalkResult, WalkSettings
from estimgui.scripts.families import write_log_density, write_loglik
from estimgui.scripts.script import Script
from estimgui.stats import special
from estimgui.stats.mcmc.samplers import chain_noise
from estimgui.text.messages import InputError


def _write_prior(script: Script, settings: WalkSettings, result: WalkResult) -> None:
    prior, names = WalkSettings.prior.read(settings), [p.key for p in settings.model.parameters]
    visited = np.vstack([result.chain.points, result.chain.proposals])
    low, high = np.transpose([each.limits for each in settings.model.parameters])
    inside = visited[((low < visited) & (visited < high)).all(axis=1)]
    values = dict(zip(names, inside.T, strict=True))
    # The expanded logarithm does not overflow, but is undefined where a factor is negative.
    for tree in (prior.log().tree, call("log", prior.tree)):
        found = Evaluator([tree], prior.vocabulary)(values)[0]
        if np.allclose(found, prior.log()(values), equal_nan=True):
            script.function("The log of the prior, up to a constant.", "log_prior", names, tree)
            return
    raise InputError("The prior overflows in a script; use a wider prior.")


def write(script: Script, settings: WalkSettings, sample: Sample, result: WalkResult) -> None:
    if settings.sampler != "metropolis":
        raise InputError("Only the Metropolis sampler has a script; choose that sampler.")
    family, start = settings.model, result.chain.points[0]
    script.data({"x": sample["x"]})
    write_log_density(script, family, sample["x"], start.tolist())
    write_loglik(script, family)
    _write_prior(script, settings, result)
    script.settings(
        "The start, and the SD of a proposal's move in each parameter.",
        position=start,
        jump_sd=settings.step_size * result.posterior.exact.widths,
        steps=settings.step,
        names=[each.key for each in family.parameters],
    )
    noise = chain_noise(settings.seed, 0, settings.step)
    normals = {f"z{place + 1}": special.ndtri(noise[:, place]) for place in range(len(start))}
    script.data(
        {**normals, "u": noise[:, 3]},
        "The standard normal numbers z and uniform numbers u that estimgui drew. Draw your own for "
        "another chain.",
        "random",
    )
    moves = script.vector([f"{name}[step]" for name in normals])
    listed = ", ".join(f"theta[{place + 1}]" for place in range(len(start)))
    script.step(
        "Metropolis: propose a move, and accept it if u is below the ratio of the posterior "
        "densities. Otherwise stay.",
        f"""
        def log_posterior(theta):
            height = loglik(theta)
            return height + log_prior(*theta) if height > -np.inf else height

        chain, accepted = np.zeros((steps, len(position))), 0
        for step in range(steps):
            proposal = position + jump_sd * {moves}
            if np.log(u[step]) < log_posterior(proposal) - log_posterior(position):
                position, accepted = proposal, accepted + 1
            chain[step] = position
        acceptance_rate = accepted / steps
        posterior_mean = np.mean(chain, axis=0)
        """,
        f"""
        log_posterior <- function(theta) {{
            height <- loglik(theta)
            if (height > -Inf) height + log_prior({listed}) else height
        }}
        chain <- matrix(0, steps, length(position))
        accepted <- 0
        for (step in 1:steps) {{
            proposal <- position + jump_sd * {moves}
            if (isTRUE(log(u[step]) < log_posterior(proposal) - log_posterior(position))) {{
                position <- proposal
                accepted <- accepted + 1
            }}
            chain[step, ] <- position
        }}
        acceptance_rate <- accepted / steps
        posterior_mean <- colMeans(chain)
        """,
    )
    script.report("position acceptance_rate posterior_mean")
    python, r = ('"Step"', '"Step"') if len(start) == 1 else ("names[0]", "names[1]")
    script.plot(
        f'plt.plot(*chain.T, marker=".")\nplt.gca().set(xlabel={python}, ylabel=names[-1])',
        f'plot({"c(chain)" if len(start) == 1 else "chain"}, type = "o", xlab = {r}, '
        f"ylab = names[{len(start)}])",
    )
