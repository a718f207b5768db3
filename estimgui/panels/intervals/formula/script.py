"""A confidence interval by formula, as a script."""

from estimgui.model.sample import Sample
from estimgui.panels.intervals.formula.model import FormulaResult, FormulaSettings
from estimgui.scripts.script import Script

_WILSON = (
    """
        z = stats.norm.ppf((1 + level) / 2)
        sides = np.array([-z, z])

        def wilson(k, n):
            root = np.sqrt(k * (n - k) / n + z**2 / 4)
            return np.clip((k + z**2 / 2 + sides * root) / (n + z**2), 0, 1)
""",
    """
        z <- qnorm((1 + level) / 2)
        sides <- c(-z, z)
        wilson <- function(k, n) {
            root <- sqrt(k * (n - k) / n + z^2 / 4)
            pmin(pmax((k + z^2 / 2 + sides * root) / (n + z^2), 0), 1)
        }
""",
)
_METHODS = {
    "mean": (
        "The mean plus or minus a critical value times its standard error.",
        """
        estimate = mean1
        standard_error = np.sqrt(variance1 / n1)
        t_interval = estimate + stats.t.ppf(tails, n1 - 1) * standard_error
        z_interval = estimate + stats.norm.ppf(tails) * standard_error
        """,
        """
        estimate <- mean1
        standard_error <- sqrt(variance1 / n1)
        t_interval <- estimate + qt(tails, n1 - 1) * standard_error
        z_interval <- estimate + qnorm(tails) * standard_error
        """,
    ),
    "variance": (
        "For normal data, (n - 1) s^2 / sigma^2 has a chi-squared distribution.",
        """
        estimate = variance1
        chi2_interval = (n1 - 1) * estimate / stats.chi2.ppf(tails[::-1], n1 - 1)
        """,
        """
        estimate <- variance1
        chi2_interval <- (n1 - 1) * estimate / qchisq(rev(tails), n1 - 1)
        """,
    ),
    "proportion": (
        "The Wilson, Wald, Agresti-Coull and exact (Clopper-Pearson) intervals.",
        _WILSON[0]
        + """
        def wald(k, n):
            return np.clip(k / n + sides * np.sqrt(k / n * (1 - k / n) / n), 0, 1)

        estimate = k1 / n1
        wilson_interval = wilson(k1, n1)
        wald_interval = wald(k1, n1)
        agresti_coull_interval = wald(k1 + z**2 / 2, n1 + z**2)
        exact_interval = [
            stats.beta.ppf(tails[0], k1, n1 - k1 + 1) if k1 > 0 else 0,
            stats.beta.ppf(tails[1], k1 + 1, n1 - k1) if k1 < n1 else 1,
        ]
        """,
        _WILSON[1]
        + """
        wald <- function(k, n) pmin(pmax(k / n + sides * sqrt(k / n * (1 - k / n) / n), 0), 1)
        estimate <- k1 / n1
        wilson_interval <- wilson(k1, n1)
        wald_interval <- wald(k1, n1)
        agresti_coull_interval <- wald(k1 + z^2 / 2, n1 + z^2)
        exact_interval <- qbeta(tails, k1 + c(0, 1), n1 - k1 + c(1, 0))
        """,
    ),
    "mean_difference": (
        "Welch's t interval does not assume that the groups have equal variances.",
        """
        estimate = mean1 - mean2
        v1, v2 = variance1 / n1, variance2 / n2
        freedom = (v1 + v2)**2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1))
        t_interval = estimate + stats.t.ppf(tails, freedom) * np.sqrt(v1 + v2)
        """,
        """
        estimate <- mean1 - mean2
        v1 <- variance1 / n1
        v2 <- variance2 / n2
        freedom <- (v1 + v2)^2 / (v1^2 / (n1 - 1) + v2^2 / (n2 - 1))
        t_interval <- estimate + qt(tails, freedom) * sqrt(v1 + v2)
        """,
    ),
    "proportion_difference": (
        "Newcombe's interval joins the groups' Wilson intervals. Wald's uses a standard error.",
        _WILSON[0]
        + """
        p1, p2 = k1 / n1, k2 / n2
        estimate = p1 - p2
        margins = np.hypot(wilson(k1, n1) - p1, wilson(k2, n2)[::-1] - p2)
        newcombe_interval = estimate + np.array([-1, 1]) * margins
        standard_error = np.sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)
        wald_interval = np.clip(estimate + sides * standard_error, -1, 1)
        """,
        _WILSON[1]
        + """
        p1 <- k1 / n1
        p2 <- k2 / n2
        estimate <- p1 - p2
        margins <- sqrt((wilson(k1, n1) - p1)^2 + (rev(wilson(k2, n2)) - p2)^2)
        newcombe_interval <- estimate + c(-1, 1) * margins
        standard_error <- sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)
        wald_interval <- pmin(pmax(estimate + sides * standard_error, -1), 1)
        """,
    ),
}


def _write_group(
    script: Script, settings: FormulaSettings, sample: Sample, result: FormulaResult, at: int
) -> None:
    """Defines the group's size, and its number of successes or its mean and variance."""
    x, prefix = f"x{at}", "second_" * (at - 1)
    if result.rows:
        comment = f"The values of group {at}." if result.target.two_groups else "The data."
        script.data({x: sample["x"][result.rows[at - 1]]}, comment, x)
        python = f"len({x})", f"np.sum({x})", f"np.mean({x})", f"np.var({x}, ddof=1)"
        r = f"length({x})", f"sum({x})", f"mean({x})", f"var({x})"
        comment, (n, k, mean, variance) = "", r if script.is_r else python
    else:
        keys = "n", "successes", "mean", "sd"
        n, k, mean, sd = (script.literal(settings.values()[prefix + key]) for key in keys)
        comment, variance = "The totals.", f"{sd}{script.pick('**', '^')}2"
    if result.target.yes_no:
        script.assign(comment, **{f"n{at}": n, f"k{at}": k})
    else:
        script.assign(comment, **{f"n{at}": n, f"mean{at}": mean, f"variance{at}": variance})


def write(script: Script, settings: FormulaSettings, sample: Sample, result: FormulaResult) -> None:
    for place in range(len(result.groups)):
        _write_group(script, settings, sample, result, place + 1)
    if result.rows and result.target.two_groups:
        script.settings("The groups' names.", groups=(settings.first, settings.second))
    script.assign(
        "The confidence level, and the probability below each critical value.",
        level=script.literal(settings.level),
        tails=script.vector(["1 - level", "1 + level"]) + " / 2",
    )
    script.step(*_METHODS[settings.target])
    listed = ", ".join(f"{key}_interval" for key in result.intervals)
    script.report(f"estimate {listed.replace(',', '')}")
    names = script.literal(list(result.intervals))
    script.plot(
        f"""
        plt.hlines({names}, *np.transpose([{listed}]))
        plt.axvline(estimate, color="grey")
        plt.xlabel("Confidence interval")
        """,
        f"""
        ends <- rbind({listed})
        dotchart(rep(estimate, nrow(ends)), rownames(ends), xlim = range(ends))
        segments(ends[, 1], 1:nrow(ends), ends[, 2])
        """,
    )
