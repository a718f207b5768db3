"""A simulated sampling distribution as a script."""

from estimgui.formulas.tree import Node
from estimgui.model.sample import Sample
from estimgui.panels.estimators.sampling.model import SamplingResult, SamplingSettings
from estimgui.scripts.families import MLES
from estimgui.scripts.script import Script
from estimgui.stats.sampling.estimators import TYPED_KEY
from estimgui.stats.sampling.populations import FamilyPopulation
from estimgui.text.messages import InputError

_DRAWS = {
    "bernoulli": ("1.0 * rng.binomial(1, p, n)", "1 * rbinom(n, 1, p)"),
    "poisson": ("1.0 * rng.poisson(rate, n)", "1 * rpois(n, rate)"),
    "exponential": ("rng.exponential(1 / rate, n)", "rexp(n, rate)"),
    "normal": ("rng.normal(mu, sigma, n)", "rnorm(n, mu, sigma)"),
    "uniform": ("rng.uniform(0, theta, n)", "runif(n, 0, theta)"),
    "gamma": ("rng.gamma(shape, 1 / rate, n)", "rgamma(n, shape, rate)"),
    "laplace": ("rng.laplace(location, scale, n)", "location + scale * (rexp(n) - rexp(n))"),
    "cauchy": ("location + scale * rng.standard_cauchy(n)", "rcauchy(n, location, scale)"),
}
_SQUARES = "sum((x - mean(x))^2)"
_ESTIMATORS = {
    "mean": "mean(x)",
    "median": "median(x)",
    "var_n_minus_1": f"{_SQUARES} / (n(x) - 1)",
    "var_n": f"{_SQUARES} / n(x)",
    "var_n_plus_1": f"{_SQUARES} / (n(x) + 1)",
}
_MOMENTS = {
    "uniform": ["2 * mean(x)"],
    "gamma": [f"n(x) * mean(x)^2 / {_SQUARES}", f"n(x) * mean(x) / {_SQUARES}"],
    "laplace": ["mean(x)", f"sqrt({_SQUARES} / n(x) / 2)"],
}
_UNBIASING_FACTORS = {
    "exponential": "(n(x) - 1) / n(x)",
    "uniform": "(n(x) + 1) / n(x)",
    "normal": "sqrt(n(x) / 2) * exp(lgamma((n(x) - 1) / 2) - lgamma(n(x) / 2))",
}


def _estimator(settings: SamplingSettings) -> str | Node:
    key, family = settings.estimator, settings.family
    if key == TYPED_KEY:
        return SamplingSettings.formula.read(settings).tree
    if key in _ESTIMATORS:
        return _ESTIMATORS[key]
    if not (formulas := (key == "moments" and _MOMENTS.get(family)) or MLES.get(family)):
        raise InputError(
            "This MLE has no formula, so there is no script; choose another estimator."
        )
    formula = formulas[settings.index]
    return f"{_UNBIASING_FACTORS[family]} * {formula}" if key == "corrected" else formula


def write(
    script: Script, settings: SamplingSettings, sample: Sample, result: SamplingResult
) -> None:
    population = result.target.population
    if not isinstance(population, FamilyPopulation):
        script.data({"population": sample["x"]}, "The population.")
        draw = "rng.choice(population, n)", "sample(population, n, replace = TRUE)"
    elif population.family.key in _DRAWS:
        keys = [each.key for each in population.family.parameters]
        script.settings("The population.", **dict(zip(keys, population.theta, strict=True)))
        draw = _DRAWS[population.family.key]
    else:
        raise InputError("A script cannot draw from a typed density; choose another family.")
    script.settings(
        "The value to estimate, the size of a sample, and the number of samples.",
        true_value=result.target.truth,
        n=settings.n,
        samples=settings.samples,
    )
    script.random_numbers(settings.seed)
    script.function("The estimator.", "estimator", ["x"], _estimator(settings), ["x"])
    script.step(
        "Estimate from each sample, and leave out any estimate that is undefined.",
        f"""
        with np.errstate(all="ignore"):
            estimates = np.array([estimator({draw[0]}) for _ in range(samples)])
        estimates = estimates[np.isfinite(estimates)]
        """,
        f"""
        estimates <- replicate(samples, estimator({draw[1]}))
        estimates <- estimates[is.finite(estimates)]
        """,
    )
    script.step(
        "The mean squared error is the squared bias plus the variance.",
        """
        bias = np.mean(estimates) - true_value
        variance = np.mean((estimates - np.mean(estimates))**2)
        mse = np.mean((estimates - true_value)**2)
        """,
        """
        bias <- mean(estimates) - true_value
        variance <- mean((estimates - mean(estimates))^2)
        mse <- mean((estimates - true_value)^2)
        """,
    )
    script.report("bias variance mse", f"{settings.estimator}.")
    script.plot(
        """
        plt.hist(estimates, bins=30)
        plt.axvline(true_value, color="black")
        plt.gca().set(xlabel="Estimate", ylabel="Samples")
        """,
        'hist(estimates, 30, xlab = "Estimate", main = "")\nabline(v = true_value, lwd = 2)',
    )
