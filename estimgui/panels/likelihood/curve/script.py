"""Maximum likelihood as a script."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.likelihood.common.compute import plot_range, rounded_near
from estimgui.panels.likelihood.curve.model import CurveResult, LikelihoodCurveSettings
from estimgui.scripts.families import MLES, write_log_density, write_loglik
from estimgui.scripts.script import Script
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.text.messages import InputError

_FROM_TOTALS = {
    "bernoulli": ("1.0 * (np.arange(n) < successes)", "1 * (1:n <= successes)"),
    "exponential": ("np.full(n, total / n)", "rep(total / n, n)"),
    "normal": (
        "mean + sd * stats.zscore(np.arange(n), ddof=1)",
        "mean + sd * drop(scale(1:n))",
    ),
}
_STANDARD_ERRORS = {
    "bernoulli": ["sqrt(p * (1 - p) / n)"],
    "poisson": ["sqrt(rate / n)"],
    "exponential": ["rate / sqrt(n)"],
    "normal": ["sigma / sqrt(n)", "sigma / sqrt(2 * n)"],
}
# The best value of the other parameter, for each parameter that is held at `value`.
_OTHER_ESTIMATES = {
    "normal": ["sqrt(mean((x - value)^2))", "mean(x)"],
    "laplace": ["mean(abs(x - value))", "median(x)"],
}


def _write_model(
    script: Script, settings: LikelihoodCurveSettings, sample: Sample, fit: LikelihoodFit
) -> None:
    family = fit.family
    if settings.uses_data():
        script.data({"x": sample["x"]})
        size = script.pick("len(x)", "length(x)")
        if fit.copies > 1:
            script.assign(
                "The data count several times.", copies=str(fit.copies), n=f"copies * {size}"
            )
        else:
            script.assign("", n=size)
    else:
        totals = {key: settings.values()[key] for key in family.totals}
        script.settings("The totals.", n=fit.n, **totals)
        if family.key not in _FROM_TOTALS:
            script.assign("The total count is one Poisson observation.", x="events")
            formula = f"if(x = 0, 0, x * log({fit.n} * rate)) - {fit.n} * rate - lgamma(x + 1)"
            script.function("Its mean is n times the rate.", "log_density", ["x", "rate"], formula)
            write_loglik(script, family)
            return
        comment = "Every sample with these totals has the same likelihood, so take one."
        script.assign(comment, x=script.pick(*_FROM_TOTALS[family.key]))
    write_log_density(script, family, fit.x, fit.mle)
    write_loglik(script, family, "copies * " * (fit.copies > 1))


def _write_search(script: Script, result: CurveResult) -> None:
    fit = result.fit
    hard = {"several_maxima", "local_maximum", "on_boundary"} & {n.id for n in result.notices}
    if hard or fit.covariance is None or np.linalg.cond(_correlations(fit)) > 1e4:
        raise InputError(
            "This likelihood has no single rounded peak that a short script would be sure to find; "
            "choose another family or add data."
        )
    errors = np.sqrt(fit.covariance.diagonal())
    if (np.abs(fit.mle) > 1e5 * errors).any():
        raise InputError(
            "The values are so far from 0 that a short script would lose digits; subtract a "
            "constant from them."
        )
    places = range(len(fit.mle))
    reaches = [fit.reach(place, 0.5) for place in places]
    script.settings(
        "A rough start for the search, and the size of a sensible step in each parameter.",
        start=[rounded_near(fit, place, reaches[place][1]) for place in places],
        size=[float(f"{error:.0e}") for error in errors],
    )
    script.step(
        "The MLE has no formula here, so search for it. The search finds about six digits.",
        """
        def maximise(f, start, size):
            simplex = np.vstack([np.zeros(len(start)), np.eye(len(start))])
            options = {"initial_simplex": simplex, "xatol": 1e-7, "maxiter": 5000}
            found = optimize.minimize(lambda z: -f(start + size * z), simplex[0],
                                      method="Nelder-Mead", options=options)
            return start + size * found.x

        mle = maximise(loglik, start, size)
        """,
        """
        maximise <- function(f, start, size) {
            for (attempt in 1:3) {  # Starting again adds digits.
                height <- f(start)
                if (height == -Inf) break
                found <- nlminb(0 * start, function(z) height - f(start + size * z))
                start <- start + size * found$par
            }
            start
        }
        mle <- maximise(loglik, start, size)
        """,
    )
    script.step(
        "The observed information is minus the second derivative of the log-likelihood, here by "
        "finite differences. Its inverse gives the standard errors.",
        """
        h = np.sqrt(n) / 3000
        steps = h * np.diag(size)
        information = np.array([[
            loglik(mle + a - b) + loglik(mle - a + b) - loglik(mle + a + b) - loglik(mle - a - b)
            for a in steps] for b in steps]) / (2 * h)**2
        standard_errors = size * np.sqrt(np.diag(np.linalg.inv(information)))
        """,
        """
        h <- rep(sqrt(n) / 3000, length(mle))
        information <- optimHess(0 * mle, function(z) -loglik(mle + size * z),
            control = list(ndeps = h))
        standard_errors <- size * sqrt(diag(solve(information)))
        """,
    )


def _correlations(fit: LikelihoodFit) -> np.ndarray:
    assert fit.covariance is not None
    errors = np.sqrt(fit.covariance.diagonal())
    return np.asarray(fit.covariance / errors / errors[:, None])


def _write_estimates(script: Script, settings: LikelihoodCurveSettings, fit: LikelihoodFit) -> None:
    key, comment = fit.family.key, "The MLE has a formula."
    if key == "poisson" and not settings.uses_data():
        script.assign(comment, mle=script.vector(["events / n"]))
    else:
        script.function(comment, "estimate", ["x"], MLES[key], ["x"])
        script.assign("", mle="estimate(x)")
    if script.defines("standard_errors"):
        names = [each.key for each in fit.family.parameters]
        comment = "A standard error is 1 over the square root of the information."
        script.function(comment, "errors", ["n", *names], _STANDARD_ERRORS[key])
        listed = ", ".join(f"mle[{place + 1}]" for place in range(len(names)))
        script.assign("", standard_errors=f"errors(n, {script.pick('*mle', listed)})")


def _write_profile(script: Script, fit: LikelihoodFit, index: int) -> None:
    comment = "The profile log-likelihood keeps the other parameters at their best values."
    if len(fit.mle) == 1:
        comment, theta = "The curve to draw.", script.vector(["value"])
    elif formulas := _OTHER_ESTIMATES.get(fit.family.key):
        script.function(comment, "best_other", ["x", "value"], formulas[index], ["x"])
        parts = ["value", "best_other(x, value)"]
        comment, theta = "", script.vector(parts[::-1] if index else parts)
    else:
        script.step(
            comment,
            f"""
            def profile(value):
                def f(others):
                    return loglik(np.insert(others, {index}, value))
                if f(np.delete(mle, {index})) == -np.inf:
                    return -np.inf
                return f(maximise(f, np.delete(mle, {index}), np.delete(size, {index})))
            """,
            f"""
            profile <- function(value) {{
                f <- function(others) loglik(append(others, value, {index}))
                f(maximise(f, mle[-{index + 1}], size[-{index + 1}]))
            }}
            """,
        )
        return
    script.step(
        comment,
        f"def profile(value):\n    return loglik({theta})",
        f"profile <- function(value) loglik({theta})",
    )


def write(
    script: Script, settings: LikelihoodCurveSettings, sample: Sample, result: CurveResult
) -> None:
    script.require("mle")
    fit, index, level = result.fit, settings.index, settings.level
    _write_model(script, settings, sample, fit)
    if fit.family.key in MLES:
        _write_estimates(script, settings, fit)
    else:
        _write_search(script, result)
    script.assign("", max_loglik="loglik(mle)")
    _write_profile(script, fit, index)
    span = plot_range(fit, index, fit.cutoff(level, index) + 2)
    script.settings("The range of the plot.", span=span)
    shown = "n mle max_loglik standard_errors"
    # A typed likelihood may flatten out, so that the search for the others' best has no end.
    low, high = fit.likelihood_interval(index, level)
    is_sure = not fit.family.is_typed or (span[0] < low and high < span[1])
    if is_sure and script.defines("likelihood_interval"):
        _write_interval(script, fit, index, level)
        shown += " likelihood_interval"
    script.report(shown)
    name = script.literal(fit.family.parameters[index].key)
    label = '"Log-likelihood"' if settings.log else '"Relative likelihood"'
    python, r = (
        ("heights",) * 2 if settings.log else (f"{f}exp(heights - max_loglik)" for f in ("np.", ""))
    )
    script.plot(
        f"""
        values = np.linspace(*span, 100)
        heights = np.array([profile(value) for value in values])
        plt.plot(values, {python})
        plt.axvline(mle[{index}], color="grey")
        plt.gca().set(xlabel={name}, ylabel={label})
        """,
        f"""
        values <- seq(span[1], span[2], length.out = 100)
        heights <- sapply(values, profile)
        plot(values, {r}, type = "l", xlab = {name}, ylab = {label})
        abline(v = mle[{index + 1}], col = "grey")
        """,
    )


def _write_interval(script: Script, fit: LikelihoodFit, index: int, level: float) -> None:
    freedom = fit.family.drop_freedom(index)
    script.settings("The confidence level.", level=level)
    script.step(
        "The likelihood interval holds the values whose log-likelihood is above a cut-off. "
        "Bisection finds each end.",
        f"""
        cutoff = max_loglik - stats.chi2.ppf(level, {freedom}) / 2

        def end(outside, inside=mle[{index}]):
            for step in range(36):
                middle = (inside + outside) / 2
                if profile(middle) >= cutoff:
                    inside = middle
                else:
                    outside = middle
            return inside

        likelihood_interval = [end(span[0]), end(span[1])]
        """,
        f"""
        cutoff <- max_loglik - qchisq(level, {freedom}) / 2
        end <- function(outside, inside = mle[{index + 1}]) {{
            for (step in 1:36) {{
                middle <- (inside + outside) / 2
                if (profile(middle) >= cutoff) inside <- middle else outside <- middle
            }}
            inside
        }}
        likelihood_interval <- c(end(span[1]), end(span[2]))
        """,
    )
