"""Ridge regression and the lasso as a script."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.shrinkage.common.compute import ShrinkageFit
from estimgui.panels.shrinkage.common.settings import ManyPredictorSettings
from estimgui.panels.shrinkage.paths.model import CoefficientPathResult
from estimgui.scripts.regression import require_well_conditioned
from estimgui.scripts.script import Script
from estimgui.text.messages import InputError


def write(
    script: Script, settings: ManyPredictorSettings, sample: Sample, result: CoefficientPathResult
) -> None:
    script.require("map")
    fit, x, selects = result.fit, sample.matrix("x"), settings.slope_prior.selects
    if not np.ptp(x, axis=0).all():
        raise InputError("A predictor is constant, so there is no script; remove that predictor.")
    columns = {f"x{place + 1}": column for place, column in enumerate(x.T)}
    script.data({**columns, "y": sample["y"]})
    script.settings("The predictors' names.", x_names=sample.names("x"))
    listed = ", ".join(columns)
    units = ("np.std(X, axis=0)", "sqrt(colMeans(scale(X, scale = FALSE)^2))")
    python, r = units if settings.standardize else ("1", "rep(1, ncol(X))")
    script.step(
        "Centre the data, so that the intercept is not penalised."
        + " Measure each predictor in its own SDs." * settings.standardize,
        f"""
        X = np.column_stack([{listed}])
        n, p = X.shape
        units = {python}
        Z = (X - np.mean(X, axis=0)) / units
        centred = y - np.mean(y)
        """,
        f"""
        X <- cbind({listed})
        n <- nrow(X)
        p <- ncol(X)
        units <- {r}
        Z <- scale(X, scale = units)
        centred <- y - mean(y)
        """,
    )
    _write_penalty(script, settings, fit)
    if selects:
        _write_lasso(script, fit)
    else:
        root = fit.problem.root
        require_well_conditioned(np.vstack([root, np.sqrt(fit.penalty) * np.eye(len(root))]))
        script.step(
            "Ridge minimises RSS + penalty * sum(slopes^2). That is least squares with one extra "
            "row for each slope, which pulls the slope towards 0.",
            """
            def fit(penalty):
                Q, R = np.linalg.qr(np.vstack([Z, np.sqrt(penalty) * np.eye(p)]))
                return np.linalg.solve(R, Q[:n].T @ centred)
            """,
            """
            fit <- function(penalty) {
                qr.solve(rbind(Z, sqrt(penalty) * diag(p)), c(centred, rep(0, p)), tol = 0)
            }
            """,
        )
    script.step(
        "The MAP estimate: the intercept and then the slopes, in the data's own units.",
        """
        slopes = fit(penalty)
        rss = np.sum((centred - Z @ slopes)**2)
        map = np.r_[np.mean(y) - np.mean(X, axis=0) @ (slopes / units), slopes / units]
        """,
        """
        slopes <- fit(penalty)
        rss <- sum((centred - Z %*% slopes)^2)
        map <- c(mean(y) - sum(colMeans(X) * slopes / units), slopes / units)
        """,
    )
    script.report("penalty map rss")
    first, last = np.log10(fit.penalties[[0, -1]])
    # Coordinate descent is slow where the penalty is tiny, and a picture needs few digits.
    low, high = f"{max(first, last - 3) if selects else first:.1f}", f"{last:.1f}"
    rough = ", 1e-4" * selects
    script.plot(
        f"""
        penalties = np.logspace({low}, {high}, 40)
        plt.semilogx(penalties, [fit(each{rough}) for each in penalties])
        plt.legend(plt.gca().lines, x_names)
        plt.axvline(penalty, color="grey")
        plt.gca().set(xlabel="Penalty", ylabel="Slope")
        """,
        f"""
        penalties <- 10^seq({low}, {high}, length.out = 40)
        paths <- do.call(rbind, lapply(penalties, fit{rough}))
        matplot(penalties, paths, type = "l", log = "x", xlab = "Penalty", ylab = "Slope")
        legend("topright", x_names, col = 1:6, lty = 1:5)
        abline(v = penalty, col = "grey")
        """,
    )


def _write_penalty(script: Script, settings: ManyPredictorSettings, fit: ShrinkageFit) -> None:
    if fit.scale is None or settings.penalty is not None:
        script.settings("The penalty. A flat prior has none.", penalty=fit.penalty)
        return
    if settings.sigma or any(notice.id == "sigma_assumed" for notice in fit.notices):
        script.settings("The SD of the noise.", sigma=fit.sigma)
    else:
        require_well_conditioned(fit.problem.root)
        script.step(
            "Estimate the SD of the noise from the least-squares residuals.",
            """
            Q = np.linalg.qr(Z)[0]
            sigma = np.sqrt(np.sum((centred - Q @ (Q.T @ centred))**2) / (n - p - 1))
            """,
            "sigma <- sqrt(sum(qr.resid(qr(Z, tol = 0), centred)^2) / (n - p - 1))",
        )
    square = script.pick("**2", "^2")
    formula = (
        "2 * sigma{0} / prior_scale"
        if settings.slope_prior.selects
        else "sigma{0} / prior_scale{0}"
    )
    script.assign(
        "The scale of the prior sets the penalty.",
        prior_scale=script.literal(fit.scale),
        penalty=formula.format(square),
    )


def _write_lasso(script: Script, fit: ShrinkageFit) -> None:
    if any(notice.id == "maybe_not_unique" for notice in fit.notices):
        raise InputError(
            "With collinear predictors the lasso can have several answers, so there is no script; "
            "remove a predictor."
        )
    if fit.slopes is not None and fit.kept:
        require_well_conditioned(fit.problem.root[:, fit.slopes != 0], 300)
    if fit.ols is None and fit.penalty < 1e-4 * fit.problem.lasso_knots[-1]:
        raise InputError("A script would take too long with so small a penalty; increase it.")
    script.step(
        "The lasso minimises RSS + penalty * sum(abs(slopes)). Coordinate descent moves one slope "
        "at a time to its best value, until no slope changes.",
        """
        def fit(penalty, tolerance=1e-13):
            G, target, slopes = Z.T @ Z, Z.T @ centred, np.zeros(p)
            while True:
                before = slopes.copy()
                for j in range(p):
                    rho = target[j] - G[j] @ slopes + G[j, j] * slopes[j]
                    slopes[j] = np.sign(rho) * max(abs(rho) - penalty / 2, 0) / G[j, j]
                if np.diag(G) @ (slopes - before)**2 <= tolerance**2 * (centred @ centred):
                    return slopes
        """,
        """
        fit <- function(penalty, tolerance = 1e-13) {
            G <- crossprod(Z)
            target <- crossprod(Z, centred)
            slopes <- rep(0, p)
            repeat {
                before <- slopes
                for (j in 1:p) {
                    rho <- target[j] - sum(G[j, -j] * slopes[-j])
                    slopes[j] <- sign(rho) * max(abs(rho) - penalty / 2, 0) / G[j, j]
                }
                change <- sum(diag(G) * (slopes - before)^2)
                if (change <= tolerance^2 * sum(centred^2)) return(slopes)
            }
        }
        """,
    )
