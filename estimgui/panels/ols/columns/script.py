"""Multiple regression as a script."""

from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.ols.columns.model import RegressionResult, RegressionSettings
from estimgui.scripts.regression import plot_fit, require_well_conditioned, write_design, write_wald
from estimgui.scripts.script import Script


def write(
    script: Script, settings: RegressionSettings, sample: Sample, result: RegressionResult
) -> None:
    script.require("coefficients")
    design = result.regression.design
    terms = replace(design.terms, degree=settings.degree)
    ones = [np.ones(len(sample))] * settings.intercept
    require_well_conditioned(np.column_stack([*ones, terms.matrix(design.values)]))
    write_design(script, sample, design, terms, result.point if settings.at else None)
    python, r = ("(y - np.mean(y))", "(y - mean(y))") if settings.intercept else ("y", "y")
    script.step(
        "Least squares by the decomposition X = QR, which keeps more digits than the normal "
        "equations." + script.pick("", " The function lm() works in the same way."),
        f"""
        Q, R = np.linalg.qr(X)
        coefficients = np.linalg.solve(R, Q.T @ y)
        fitted = X @ coefficients
        residuals = y - fitted
        sse = np.sum(residuals**2)
        r2 = 1 - sse / np.sum({python}**2)
        """,
        f"""
        decomposition <- qr(X, tol = 0)
        Q <- qr.Q(decomposition)
        R <- qr.R(decomposition)
        coefficients <- drop(backsolve(R, t(Q) %*% y))
        fitted <- drop(X %*% coefficients)
        residuals <- y - fitted
        sse <- sum(residuals^2)
        r2 <- 1 - sse / sum({r}^2)
        """,
    )
    if settings.at:
        script.assign(
            "", prediction=script.pick("x_new @ coefficients", "sum(x_new * coefficients)")
        )
    shown = "n coefficients r2 prediction"
    # The errors of a perfect fit are only rounding.
    if script.defines("p_values"):
        _write_inference(script, settings)
        shown += " sse residual_sd standard_errors intervals p_values aic"
        shown += " mean_interval prediction_interval"
    script.report(shown)
    plot_fit(script, design)


def _write_inference(script: Script, settings: RegressionSettings) -> None:
    script.settings("The confidence level.", level=settings.level)
    script.step(
        "The SD of the noise, AIC, and the matrix H for which coefficients = H y.",
        """
        freedom = n - X.shape[1]
        residual_sd = np.sqrt(sse / freedom)
        aic = n * (np.log(2 * np.pi * sse / n) + 1) + 2 * (X.shape[1] + 1)
        H = np.linalg.solve(R, Q.T)
        """,
        """
        freedom <- n - ncol(X)
        residual_sd <- sqrt(sse / freedom)
        aic <- n * (log(2 * pi * sse / n) + 1) + 2 * (ncol(X) + 1)
        H <- backsolve(R, t(Q))
        """,
    )
    if settings.errors == "robust":
        script.step(
            "Robust errors (HC3) estimate the noise SD of each row from its own residual.",
            "noise = residuals / (1 - np.sum(Q**2, axis=1))",
            "noise <- residuals / (1 - rowSums(Q^2))",
        )
    else:
        script.step("Classical errors give every row the same noise SD.", "noise = residual_sd")
    script.assign(
        "", covariance=script.pick("(H * noise) @ (H * noise).T", "crossprod(t(H) * noise)")
    )
    write_wald(script, has_freedom=True)
    if settings.at:
        script.step(
            "Intervals for the mean of y, and for one new y.",
            """
            mean_se = np.linalg.norm(x_new @ H * noise)
            mean_interval = prediction + sides * mean_se
            new_sd = np.sqrt(residual_sd**2 + mean_se**2)
            prediction_interval = prediction + sides * new_sd
            """,
            """
            mean_se <- sqrt(sum((drop(x_new %*% H) * noise)^2))
            mean_interval <- prediction + sides * mean_se
            new_sd <- sqrt(residual_sd^2 + mean_se^2)
            prediction_interval <- prediction + sides * new_sd
            """,
        )
