"""Logistic and Poisson regression as a script."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.losses.glm.model import GlmResult, GlmSettings
from estimgui.scripts.regression import plot_fit, require_well_conditioned, write_design, write_wald
from estimgui.scripts.script import Script

_MODELS = {
    "bernoulli": {
        "inverse_link": (["eta"], "1 / (1 + exp(-eta))"),
        "variance": (["mu"], "mu * (1 - mu)"),
        "log_probability": (["y", "mu"], "log(if(y = 1, mu, 1 - mu))"),
    },
    "poisson": {
        "inverse_link": (["eta"], "exp(eta)"),
        "variance": (["mu"], "mu"),
        "log_probability": (["y", "mu"], "y * log(if(y = 0, 1, mu)) - mu - lgamma(y + 1)"),
    },
}


def write(script: Script, settings: GlmSettings, sample: Sample, result: GlmResult) -> None:
    script.require("coefficients")
    design = result.design
    require_well_conditioned(np.column_stack([np.ones(len(sample)), design.columns]))
    write_design(script, sample, design, design.terms, result.point if settings.at else None)
    script.settings("The confidence level.", level=settings.level)
    comment = "The model: the mean mu from the linear predictor eta, and the distribution of y."
    for name, (arguments, formula) in _MODELS[settings.noise].items():
        script.function(comment, name, arguments, formula, arguments)
        comment = ""
    start = "(y + 0.5) / (1.5 - y)" if settings.model.is_binary else "y + 0.5"
    script.step(
        "Newton's method: each step is a weighted least-squares fit."
        + script.pick("", " The function glm() works in the same way."),
        f"""
        eta = np.log({start})
        for step in range(100):
            fitted = inverse_link(eta)
            root = np.sqrt(np.maximum(variance(fitted), 1e-100))
            Q, R = np.linalg.qr(X * root[:, None])
            coefficients = np.linalg.solve(R, Q.T @ (root * eta + (y - fitted) / root))
            before, eta = eta, X @ coefficients
            if np.allclose(eta, before, rtol=1e-8, atol=1e-8):
                break
        else:
            sys.exit("Newton's method did not converge.")
        fitted = inverse_link(eta)
        covariance = np.linalg.inv(R) @ np.linalg.inv(R).T
        """,
        f"""
        eta <- log({start})
        for (step in 1:100) {{
            fitted <- inverse_link(eta)
            root <- sqrt(pmax(variance(fitted), 1e-100))
            decomposition <- qr(X * root, tol = 0)
            coefficients <- qr.coef(decomposition, root * eta + (y - fitted) / root)
            before <- eta
            eta <- drop(X %*% coefficients)
            if (all(abs(eta - before) < 1e-8 * (1 + abs(before)))) break
            if (step == 100) stop("Newton's method did not converge.")
        }}
        fitted <- inverse_link(eta)
        covariance <- chol2inv(qr.R(decomposition))
        """,
    )
    write_wald(script, has_freedom=False)
    script.step(
        "The odds ratios or rate ratios. The deviance compares the fit with a perfect one.",
        """
        ratios = np.exp(coefficients)
        loglik = np.sum(log_probability(y, fitted))
        deviance = 2 * (np.sum(log_probability(y, y)) - loglik)
        aic = 2 * X.shape[1] - 2 * loglik
        """,
        """
        ratios <- exp(coefficients)
        loglik <- sum(log_probability(y, fitted))
        deviance <- 2 * (sum(log_probability(y, y)) - loglik)
        aic <- 2 * ncol(X) - 2 * loglik
        """,
    )
    if settings.at:
        script.step(
            "The predicted mean. Its interval is worked out for eta and then transformed.",
            """
            centre = x_new @ coefficients
            prediction = inverse_link(centre)
            mean_interval = inverse_link(centre + sides * np.sqrt(x_new @ covariance @ x_new))
            """,
            """
            centre <- sum(x_new * coefficients)
            prediction <- inverse_link(centre)
            mean_interval <- inverse_link(centre + sides * sqrt(sum(x_new * covariance %*% x_new)))
            """,
        )
    script.report(
        "n coefficients standard_errors intervals p_values ratios deviance aic prediction "
        "mean_interval"
    )
    plot_fit(script, design)
