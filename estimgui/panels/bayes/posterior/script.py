"""A conjugate update as a script."""

from estimgui.model.sample import Sample
from estimgui.panels.bayes.posterior.model import PosteriorResult, PosteriorSettings
from estimgui.scripts.script import Script

# The posterior in scipy, R's quantile and density functions, and formulas for its summaries.
_POSTERIORS = {
    "beta_binomial": (
        "beta(a, b)",
        "qbeta(p, a, b)",
        "dbeta(theta, a, b)",
        "a / (a + b)",
        "sqrt(a * b / (a + b + 1)) / (a + b)",
    ),
    "gamma_poisson": (
        "gamma(a, scale=1 / b)",
        "qgamma(p, a, b)",
        "dgamma(theta, a, b)",
        "a / b",
        "sqrt(a) / b",
    ),
    "normal_normal": ("norm(a, b)", "qnorm(p, a, b)", "dnorm(theta, a, b)", "a", "b"),
    "normal_unknown_sigma": (
        "t(n - 1, a, b)",
        "a + b * qt(p, n - 1)",
        "dt((theta - a) / b, n - 1) / b",
        "a",
        "b * sqrt((n - 1) / max(n - 3, 0))",
    ),
}
_PRIORS = {
    "beta_binomial": ("beta.pdf(theta, prior_a, prior_b)", "dbeta(theta, prior_a, prior_b)"),
    "gamma_poisson": (
        "gamma.pdf(theta, prior_a, scale=1 / prior_b)",
        "dgamma(theta, prior_a, prior_b)",
    ),
    "normal_normal": (
        "norm.pdf(theta, prior_mean, prior_sd)",
        "dnorm(theta, prior_mean, prior_sd)",
    ),
}


def _write_data(
    script: Script, settings: PosteriorSettings, sample: Sample, result: PosteriorResult
) -> None:
    observed = result.update.observed
    is_from_table = settings.has_table and len(sample) > 0
    if is_from_table:
        script.data({"x": sample["x"]})
        script.step("", "n = len(x)\ntotal = np.sum(x)", "n <- length(x)\ntotal <- sum(x)")
    else:
        script.settings(
            "The number of observations and their sum.", n=observed.n, total=observed.total
        )
    if not observed.model.needs_sigma:
        return
    is_estimated = observed.model.estimates_sigma or settings.sigma is None
    if is_from_table and is_estimated and sample["x"].max() > sample["x"].min():
        script.assign("The sample SD.", sigma=script.pick("np.std(x, ddof=1)", "sd(x)"))
    else:
        script.settings("The SD of the observations.", sigma=observed.model.sigma)


def _write_update(script: Script, settings: PosteriorSettings, result: PosteriorResult) -> None:
    update, root = result.update, script.pick("np.sqrt", "sqrt")
    if not update.has_proper_prior:
        comment = "With a flat prior, the posterior has centre a and scale b."
        script.assign(comment, a="total / n", b=f"sigma / {root}(n)")
        return
    values = zip(settings.wording.prior_keys, (update.prior.a, update.prior.b), strict=True)
    script.settings("The prior.", **dict(values))
    if settings.model == "beta_binomial":
        comment = "The posterior is Beta(a, b): add the successes and the failures."
        script.assign(comment, a="prior_a + total", b="prior_b + (n - total)")
    elif settings.model == "gamma_poisson":
        comment = "The posterior is a gamma distribution with shape a and rate b."
        script.assign(comment, a="prior_a + total", b="prior_b + n")
    else:
        script.assign(
            "The posterior is normal with mean a and SD b. The prior is worth prior_n values.",
            prior_n=f"(sigma / prior_sd){script.pick('**', '^')}2",
            a="(prior_n * prior_mean + total) / (prior_n + n)",
            b=f"sigma / {root}(prior_n + n)",
        )


def _write_highest_density(script: Script, result: PosteriorResult) -> None:
    posterior = result.update.posterior
    if posterior.mode in posterior.support:
        is_low = posterior.mode == posterior.support[0]
        ends = script.vector(["0", "level"] if is_low else ["1 - level", "1"])
        script.assign(
            "The density is highest at an edge, so the highest-density interval includes it.",
            hpd_interval=f"{script.pick('posterior.ppf', 'quantile_at')}({ends})",
        )
        return
    script.step(
        "The highest-density interval has the same density at both ends. "
        "Bisection finds the probability that lies below it.",
        """
        low, high = 0, 1 - level
        for step in range(60):
            below = (low + high) / 2
            hpd_interval = posterior.ppf([below, min(below + level, 1)])
            left, right = posterior.pdf(hpd_interval)
            low, high = (below, high) if left < right else (low, below)
        """,
        """
        low <- 0
        high <- 1 - level
        for (step in 1:60) {
            below <- (low + high) / 2
            hpd_interval <- quantile_at(c(below, min(below + level, 1)))
            heights <- density_at(hpd_interval)
            if (heights[1] < heights[2]) low <- below else high <- below
        }
        """,
    )


def write(
    script: Script, settings: PosteriorSettings, sample: Sample, result: PosteriorResult
) -> None:
    _write_data(script, settings, sample, result)
    _write_update(script, settings, result)
    python, quantile, density, mean, sd = _POSTERIORS[settings.model]
    script.settings("The probability inside the credible interval.", level=settings.level)
    script.step(
        "Summaries of the posterior. The central interval leaves equal tails.",
        f"""
        posterior = stats.{python}
        posterior_parameters = [a, b]
        posterior_mean = posterior.mean()
        posterior_sd = posterior.std()
        posterior_median = posterior.ppf(0.5)
        credible_interval = posterior.ppf([(1 - level) / 2, (1 + level) / 2])
        """,
        f"""
        quantile_at <- function(p) {quantile}
        density_at <- function(theta) {density}
        posterior_parameters <- c(a, b)
        posterior_mean <- {mean}
        posterior_sd <- {sd}
        posterior_median <- quantile_at(0.5)
        credible_interval <- quantile_at(c(1 - level, 1 + level) / 2)
        """,
    )
    shown = "n posterior_parameters posterior_mean posterior_sd posterior_median credible_interval"
    if settings.interval == "hpd" and script.defines("hpd_interval"):
        _write_highest_density(script, result)
        shown += " hpd_interval"
    script.report(shown)
    prior = _PRIORS[settings.model] if result.update.has_proper_prior else ("", "")
    script.plot(
        f"""
        theta = np.linspace(*posterior.ppf([0.0001, 0.9999]), 400)
        plt.plot(theta, posterior.pdf(theta), label="Posterior")
        {prior[0] and f'plt.plot(theta, stats.{prior[0]}, "--", label="Prior")'}
        plt.axvspan(*credible_interval, alpha=0.2)
        plt.gca().set(xlabel="Parameter", ylabel="Density")
        plt.legend()
        """,
        f"""
        theta <- seq(quantile_at(0.0001), quantile_at(0.9999), length.out = 400)
        plot(theta, density_at(theta), type = "l", xlab = "Parameter", ylab = "Density")
        {prior[1] and f"lines(theta, {prior[1]}, lty = 2)  # the prior"}
        abline(v = credible_interval, col = "grey")
        """,
    )
