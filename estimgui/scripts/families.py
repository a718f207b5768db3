"""Each family's log-density and estimates as formulas, for scripts to translate."""

from collections.abc import Sequence

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.tree import Number, call
from estimgui.scripts.script import Script
from estimgui.stats.arrays import Floats
from estimgui.stats.families import Family
from estimgui.stats.families.typed.family import TypedFamily
from estimgui.text.messages import InputError

LOG_DENSITIES = {
    "bernoulli": "log(if(x = 1, p, 1 - p))",
    "poisson": "if(x = 0, 0, x * log(rate)) - rate - lgamma(x + 1)",
    "exponential": "log(rate) - rate * x",
    "normal": "-log(sigma) - log(2 * pi) / 2 - ((x - mu) / sigma)^2 / 2",
    "uniform": "if(x <= theta, -log(theta), -inf)",
    "gamma": "shape * log(rate) - lgamma(shape) + (shape - 1) * log(x) - rate * x",
    "laplace": "-log(2 * scale) - abs(x - location) / scale",
    "cauchy": "-log(pi * scale) - log(1 + ((x - location) / scale)^2)",
}
MLES = {
    "bernoulli": ["mean(x)"],
    "poisson": ["mean(x)"],
    "exponential": ["1 / mean(x)"],
    "normal": ["mean(x)", "sqrt(mean((x - mean(x))^2))"],
    "uniform": ["max(x)"],
    "laplace": ["median(x)", "mean(abs(x - median(x)))"],
}
"""For the families whose MLE has a formula."""


def write_log_density(script: Script, family: Family, x: Floats, theta: Sequence[float]) -> None:
    """Defines `log_density(x, ...)`. A typed one is first tried at `theta`."""
    comment = "The log-density of one observation."
    arguments = ["x", *(each.key for each in family.parameters)]
    if not isinstance(family, TypedFamily):
        script.function(comment, "log_density", arguments, LOG_DENSITIES[family.key], ["x"])
        return
    density = family.density
    if density.moving:
        raise InputError(
            "There is no script for a typed density whose support depends on a parameter; choose "
            "another family."
        )
    values = density.values(x, theta)
    # The expanded logarithm does not overflow, but is undefined where a factor is 0 or negative.
    for tree in (density.log.tree, call("log", density.formula.tree)):
        found = Evaluator([tree], density.formula.vocabulary)(values)[0]
        if np.allclose(found, density.log(values), rtol=1e-10, atol=1e-10):
            if family.log_integral:
                tree = call("-", tree, Number(family.log_integral))
                comment += " The last number makes the total probability 1."
            script.function(comment, "log_density", arguments, tree, ["x"])
            return
    raise InputError("The typed density overflows in a script; rescale the data.")


def write_loglik(script: Script, family: Family, factor: str = "") -> None:
    """Defines `loglik(theta)`, from `x` and `log_density`."""
    low, high = np.transpose([each.limits for each in family.parameters])
    script.settings("The range of each parameter.", lowest=low, highest=high)
    listed = ", ".join(f"theta[{place + 1}]" for place in range(len(low)))
    script.step(
        "The log-likelihood adds up the log-densities of the observations.",
        f"""
        def loglik(theta):
            if np.any(theta < lowest) or np.any(theta > highest):
                return -np.inf
            with np.errstate(all="ignore"):
                total = {factor}np.sum(log_density(x, *theta))
            return -np.inf if np.isnan(total) else total
        """,
        f"""
        loglik <- function(theta) {{
            if (anyNA(theta) || any(theta < lowest | theta > highest)) return(-Inf)
            total <- {factor}sum(log_density(x, {listed}))
            if (is.na(total)) -Inf else total
        }}
        """,
    )
