import numpy as np
import pytest
from scipy import stats

from estimgui.stats.regression.coefficient_priors import SLOPE_PRIORS
from estimgui.stats.regression.penalised import penalised_problem

SIGMA = 1.5
RNG = np.random.default_rng(0)
X = RNG.normal(size=(15, 2)) + RNG.normal(size=(15, 1))
Y = X @ [1.2, 0.1] + SIGMA * RNG.normal(size=15)
LOG_PRIORS = {
    "normal": lambda b, scale: stats.norm.logpdf(b, 0, scale),
    "laplace": lambda b, scale: stats.laplace.logpdf(b, 0, scale),
    "flat": lambda b, scale: 0 * b,
}


def log_posterior(slopes, key, scale):
    residuals = Y - Y.mean() - slopes @ (X - X.mean(axis=0)).T
    return -np.sum(residuals**2, -1) / (2 * SIGMA**2) + LOG_PRIORS[key](slopes, scale).sum(-1)


@pytest.mark.parametrize("scale", [0.04, 0.2, 3.0])
@pytest.mark.parametrize("key", SLOPE_PRIORS)
def test_mode_contours_and_mean_match_the_posterior_on_a_grid(key, scale):
    prior, problem = SLOPE_PRIORS[key], penalised_problem(X, Y)
    penalty = prior.penalty(SIGMA, scale)
    mode = prior.solve(problem, np.array([penalty]))[0]
    objective = prior.objective(
        problem.root.T @ problem.root, problem.root.T @ problem.target, penalty, mode
    )

    axis = np.linspace(-4, 4, 401) * (min(1, 8 * scale) if prior.shrinks else 1)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    drops = log_posterior(mode, key, scale) - log_posterior(grid, key, scale)
    assert drops.min() >= -1e-9
    assert objective.rise_to(grid[7]) == pytest.approx(2 * SIGMA**2 * drops[7])
    mean = np.average(grid, axis=0, weights=np.exp(-drops))
    assert objective.mean(SIGMA**2) == pytest.approx(mean, abs=5e-4)

    ring = objective.contours(np.array([2 * SIGMA**2 * 3]))[0]
    assert log_posterior(mode, key, scale) - log_posterior(ring, key, scale) == pytest.approx(3)
    if prior.shrinks:
        assert prior.scale(SIGMA, penalty) == pytest.approx(scale)
