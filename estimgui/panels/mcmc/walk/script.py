"""A Metropolis, Gibbs or Hamiltonian chain as a script."""

import math

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.tree import call
from estimgui.model.sample import Sample
from estimgui.panels.mcmc.walk.model import WalkResult, WalkSettings
from estimgui.scripts.families import write_log_density, write_loglik
from estimgui.scripts.script import Script
from estimgui.stats import special
from estimgui.stats.arrays import Floats
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.stats.mcmc.samplers import chain_noise, unconstrained_widths
from estimgui.stats.transforms import Transform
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


def _write_noise(script: Script, normals: Floats, **uniforms: Floats) -> str:
    """Gives the code for one step's normal numbers."""
    named = {f"z{place + 1}": each for place, each in enumerate(special.ndtri(normals.T))}
    kinds = "standard normal numbers z and " * bool(named)
    comment = f"The {kinds}uniform numbers that estimgui drew. Draw your own for another chain."
    script.data(named | uniforms, comment, "random")
    return script.vector([f"{name}[step]" for name in named])


def _write_metropolis(
    script: Script, settings: WalkSettings, posterior: Posterior, noise: Floats
) -> None:
    jump_sd = settings.step_size * posterior.exact.widths
    script.settings("The SD of a proposal's move in each parameter.", jump_sd=jump_sd)
    normals = _write_noise(script, noise[:, : posterior.size], u=noise[:, 3])
    script.step(
        "Metropolis: propose a move, and accept it if u is below the ratio of the posterior "
        "densities. Otherwise stay.",
        f"""
        for step in range(steps):
            proposal = position + jump_sd * {normals}
            if np.log(u[step]) < log_posterior(proposal) - log_posterior(position):
                position, accepted = proposal, accepted + 1
            chain[step] = position
        """,
        f"""
        for (step in 1:steps) {{
            proposal <- position + jump_sd * {normals}
            if (isTRUE(log(u[step]) < log_posterior(proposal) - log_posterior(position))) {{
                position <- proposal
                accepted <- accepted + 1
            }}
            chain[step, ] <- position
        }}
        """,
    )


def _write_gibbs(script: Script, _: WalkSettings, posterior: Posterior, noise: Floats) -> None:
    uniforms: dict[str, Floats] = {}
    python = r = ""
    for place, axis in enumerate(posterior.exact.axes):
        k = place + 1
        cells = {f"middles{k}": axis.values, f"widths{k}": axis.lengths}
        script.data(cells, f"The range of parameter {k}, cut into small cells.", f"cells{k}")
        uniforms |= {f"u{k}": noise[:, place], f"v{k}": noise[:, place + 2]}
        python += f"""
            cell = choose_cell({place}, middles{k}, widths{k}, u{k}[step])
            position[{place}] = middles{k}[cell]
            chain[step, {place}] = middles{k}[cell] + widths{k}[cell] * (v{k}[step] - 0.5)"""
        r += f"""
            cell <- choose_cell({k}, middles{k}, widths{k}, u{k}[step])
            position[{k}] <- middles{k}[cell]
            chain[step, {k}] <- middles{k}[cell] + widths{k}[cell] * (v{k}[step] - 0.5)"""
    _write_noise(script, noise[:, :0], **uniforms)
    script.step(
        "Gibbs: draw each parameter in turn, with the other held fixed. The number u chooses a "
        "cell by its conditional probability, and v a value in that cell. Nothing is rejected.",
        f"""
        def choose_cell(place, middles, widths, u):
            thetas = np.tile(position, (len(middles), 1))
            thetas[:, place] = middles
            logs = np.array([log_posterior(theta) for theta in thetas])
            sums = np.cumsum(np.exp(logs - np.max(logs)) * widths)
            return np.sum(sums < u * sums[-1])

        for step in range(steps):{python}
        position, accepted = chain[-1], steps
        """,
        f"""
        choose_cell <- function(place, middles, widths, u) {{
            logs <- sapply(middles, function(at) log_posterior(replace(position, place, at)))
            sums <- cumsum(exp(logs - max(logs)) * widths)
            sum(sums < u * max(sums)) + 1
        }}
        for (step in 1:steps) {{{r}
        }}
        position <- chain[steps, ]
        accepted <- steps
        """,
    )


def _transform_formulas(transform: Transform, w: str) -> tuple[str, str]:
    """The parameter at `w`, and the log of the Jacobian up to a constant."""
    low, high = float(transform.low), float(transform.high)
    if transform.is_identity:
        return w, f"0 * {w}"
    if math.isfinite(high - low):
        return f"{low} + {high - low} / (1 + exp(-{w}))", f"-{w} - 2 * log(1 + exp(-{w}))"
    if math.isinf(low):
        return f"{high} - exp(-{w})", f"-{w}"
    return f"{low} + exp({w})" if low else f"exp({w})", w


def _write_hamiltonian(
    script: Script, settings: WalkSettings, posterior: Posterior, noise: Floats
) -> None:
    names = [f"w{place + 1}" for place in range(posterior.size)]
    values, jacobians = zip(*map(_transform_formulas, posterior.transforms, names), strict=False)
    comment = "The chain moves on a scale w that has no limits. These are the parameters at w."
    script.function(comment, "parameters", names, values)
    script.function("The log of the Jacobian, in parts.", "log_jacobians", names, jacobians)
    normals = _write_noise(script, noise[:, : posterior.size], u=noise[:, 3], v=noise[:, 2])
    listed = ", ".join(f"w[{place + 1}]" for place in range(posterior.size))
    script.step(
        "Hamiltonian: from a random momentum, follow the gradient by leapfrog steps, whose length "
        "varies with v. Accept the end if u is below exp(the energy lost).",
        f"""
        def log_target(w):
            return log_posterior(parameters(*w)) + np.sum(log_jacobians(*w))

        def gradient(w):
            nudges = np.diag(widths) / 1e5
            rises = [log_target(w + each) - log_target(w - each) for each in nudges]
            return np.array(rises) / (2 * np.diag(nudges))

        np.seterr(all="ignore")
        for step in range(steps):
            lengths = step_size * widths * (0.7 + 0.6 * v[step])
            w, momentum = here, {normals}
            before = np.sum(momentum**2) / 2 - log_target(w)
            for leap in range(leapfrog_steps):
                momentum = momentum + lengths / 2 * gradient(w)
                w = w + lengths * momentum
                momentum = momentum + lengths / 2 * gradient(w)
            after = np.sum(momentum**2) / 2 - log_target(w)
            if np.log(u[step]) < before - after:
                here, accepted = w, accepted + 1
            chain[step] = position = parameters(*here)
        """,
        f"""
        log_target <- function(w) {{
            log_posterior(parameters({listed})) + sum(log_jacobians({listed}))
        }}
        gradient <- function(w) {{
            nudges <- diag(widths, length(w)) / 1e5
            rises <- apply(nudges, 1, function(each) log_target(w + each) - log_target(w - each))
            rises / (2 * diag(nudges))
        }}
        for (step in 1:steps) {{
            lengths <- step_size * widths * (0.7 + 0.6 * v[step])
            w <- here
            momentum <- {normals}
            before <- sum(momentum^2) / 2 - log_target(w)
            for (leap in 1:leapfrog_steps) {{
                momentum <- momentum + lengths / 2 * gradient(w)
                w <- w + lengths * momentum
                momentum <- momentum + lengths / 2 * gradient(w)
            }}
            after <- sum(momentum^2) / 2 - log_target(w)
            if (isTRUE(log(u[step]) < before - after)) {{
                here <- w
                accepted <- accepted + 1
            }}
            chain[step, ] <- position <- parameters({listed.replace("w", "here")})
        }}
        """,
    )


_SAMPLERS = {
    "metropolis": _write_metropolis,
    "gibbs": _write_gibbs,
    "hamiltonian": _write_hamiltonian,
}


def write(script: Script, settings: WalkSettings, sample: Sample, result: WalkResult) -> None:
    family, posterior, start = settings.model, result.posterior, result.chain.points[0]
    if settings.sampler == "gibbs":
        pairs = zip(posterior.exact.axes, start, strict=True)
        start = np.array([axis.values[axis.ends[1:-1].searchsorted(at)] for axis, at in pairs])
    script.data({"x": sample["x"]})
    write_log_density(script, family, sample["x"], start.tolist())
    write_loglik(script, family)
    _write_prior(script, settings, result)
    names = [each.key for each in family.parameters]
    script.settings("The start of the chain.", position=start, steps=settings.step, names=names)
    if settings.method.uses_gradient:
        script.settings(
            "The start and the width of the posterior's peak, on the scale w below.",
            here=[*map(Transform.unconstrained, posterior.transforms, start)],
            widths=unconstrained_widths(posterior),
            step_size=settings.step_size,
            leapfrog_steps=settings.leapfrog_steps,
        )
    listed = ", ".join(f"theta[{place + 1}]" for place in range(len(start)))
    script.step(
        "The log of the posterior density, up to a constant, and room for the chain.",
        """
        def log_posterior(theta):
            height = loglik(theta)
            return height + log_prior(*theta) if height > -np.inf else height

        chain, accepted = np.zeros((steps, len(position))), 0
        """,
        f"""
        log_posterior <- function(theta) {{
            height <- loglik(theta)
            if (height > -Inf) height + log_prior({listed}) else height
        }}
        chain <- matrix(0, steps, length(position))
        accepted <- 0
        """,
    )
    noise = chain_noise(settings.seed, 0, settings.step)
    _SAMPLERS[settings.sampler](script, settings, posterior, noise)
    mean = script.pick("np.mean(chain, axis=0)", "colMeans(chain)")
    script.assign("", acceptance_rate="accepted / steps", posterior_mean=mean)
    script.report("position acceptance_rate posterior_mean")
    python, r = ('"Step"', '"Step"') if len(start) == 1 else ("names[0]", "names[1]")
    script.plot(
        f'plt.plot(*chain.T, marker=".")\nplt.gca().set(xlabel={python}, ylabel=names[-1])',
        f'plot({"c(chain)" if len(start) == 1 else "chain"}, type = "o", xlab = {r}, '
        f"ylab = names[{len(start)}])",
    )
