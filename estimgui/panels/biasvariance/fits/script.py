"""The exact bias and variance of a fitted curve, as a script."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.settings.complexity import SHRUNK_DEGREE
from estimgui.panels.biasvariance.common.settings.population import SCORED, CurvePopulation
from estimgui.panels.biasvariance.fits.model import FitsResult, FitsSettings
from estimgui.scripts.regression import require_well_conditioned
from estimgui.scripts.script import Script

_TRUTHS = {
    "sine": "sin(2x)",
    "cosine": "cos(3x)",
    "wave": "sin(6x)",
    "line": "x",
    "step": "sign(x)",
}


def _write_truth(
    script: Script, settings: FitsSettings, population: CurvePopulation, x: np.ndarray
) -> None:
    if settings.source == "simulated" and settings.truth != "drawn":
        formula = _TRUTHS.get(settings.truth) or FitsSettings.formula.read(settings).tree
        script.function("The true curve.", "truth", ["x"], formula, ["x"])
        script.step(
            "Its heights at the points of a sample, and where the fit is scored.",
            "true_y = truth(x) + 0 * x\ntrue_grid = truth(grid) + 0 * grid",
        )
        return
    script.data({"true_y": population.truth(x)}, "The true curve's height at each x.", "truth")
    script.settings("Its heights where the fit is scored.", true_grid=population.truth(SCORED))


def _write_smoother(script: Script, settings: FitsSettings, x: np.ndarray) -> None:
    if settings.model == "knn":
        script.settings(k=settings.neighbours)
        script.step(
            "The fit is the mean of the k nearest y. Points at an equal distance share a place.",
            """
            def weights_at(point):
                distances = np.abs(x - point)
                gaps = distances - np.sort(distances)[k - 1]
                nearer, tied = gaps < -1e-14, np.abs(gaps) <= 1e-14
                return (nearer + tied * (k - np.sum(nearer)) / np.sum(tied)) / k

            S = np.array([weights_at(point) for point in grid])
            """,
            """
            weights_at <- function(point) {
                distances <- abs(x - point)
                gaps <- distances - sort(distances)[k]
                nearer <- gaps < -1e-14
                tied <- abs(gaps) <= 1e-14
                (nearer + tied * (k - sum(nearer)) / sum(tied)) / k
            }
            S <- t(sapply(grid, weights_at))
            """,
        )
        return
    is_ridge = settings.model == "ridge"
    powers = np.arange((SHRUNK_DEGREE if is_ridge else settings.degree) + 1)
    powers = np.array(settings.powers, int) if settings.has_powers else powers
    if not len(powers):
        script.step(
            "With no terms the fit is 0.",
            "S = np.zeros((len(grid), n))",
            "S <- matrix(0, length(grid), n)",
        )
        return
    rows = np.diag(np.sqrt(is_ridge * settings.penalty) * (powers > 0))
    require_well_conditioned(np.vstack([x[:, None] ** powers, rows]), 1e9)
    script.settings("The powers of x that the fit uses.", powers=powers)
    script.step("", "X = x[:, None]**powers", 'X <- outer(x, powers, "^")')
    if is_ridge:
        script.settings("The ridge penalty.", penalty=settings.penalty)
        script.step(
            "Ridge is least squares with an extra row that pulls each slope towards 0.",
            "X = np.vstack([X, np.diag(np.sqrt(penalty) * (powers > 0))])",
            "X <- rbind(X, diag(sqrt(penalty) * (powers > 0)))",
        )
    script.step(
        "Least squares is linear in y, so the fitted curve is S y for a matrix S.",
        "Q, R = np.linalg.qr(X)\nS = grid[:, None]**powers @ np.linalg.solve(R, Q[:n].T)",
        'S <- outer(grid, powers, "^") %*% qr.solve(X, diag(1, nrow(X), n), tol = 0)',
    )


def write(script: Script, settings: FitsSettings, sample: Sample, _: FitsResult) -> None:
    script.require("error")
    population = settings.population(sample)
    x = settings.experiment(population, settings.n).x
    script.settings(n=settings.n, noise_sd=population.noise)
    script.step(
        "Evenly spaced points from -1 to 1. The fit is scored on a grid of them.",
        "def even(n):\n    return (2 * np.arange(n) - (n - 1)) / (n - 1)\n\n"
        f"grid = even({len(SCORED)})",
        f"even <- function(n) (2 * (1:n) - (n + 1)) / (n - 1)\ngrid <- even({len(SCORED)})",
    )
    if settings.design == "even":
        script.step("Every sample has these x.", "x = even(n)")
    else:
        script.data({"x": x}, "Every sample has these x.")
    _write_truth(script, settings, population, x)
    _write_smoother(script, settings, x)
    script.step(
        "The mean fit is the fit to data with no noise. The variance comes from the noise alone.",
        """
        bias2 = np.mean((S @ true_y - true_grid)**2)
        variance = noise_sd**2 * np.mean(np.sum(S**2, axis=1))
        error = bias2 + variance
        new_data_error = error + noise_sd**2
        """,
        """
        bias2 <- mean((S %*% true_y - true_grid)^2)
        variance <- noise_sd^2 * mean(rowSums(S^2))
        error <- bias2 + variance
        new_data_error <- error + noise_sd^2
        """,
    )
    script.report("bias2 variance error new_data_error")
    script.plot(
        """
        samples = np.random.default_rng().normal(true_y, noise_sd, (30, n))
        plt.plot(grid, S @ samples.T, color="lightblue")
        plt.plot(grid, true_grid, color="black")
        plt.gca().set(xlabel="x", ylabel="The truth and 30 fits")
        """,
        """
        fits <- S %*% replicate(30, rnorm(n, true_y, noise_sd))
        matplot(grid, fits, type = "l", lty = 1, col = "lightblue", xlab = "x")
        lines(grid, true_grid, lwd = 2)
        """,
    )
