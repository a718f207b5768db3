import numpy as np
import pytest
from scipy import optimize, stats

from estimgui.stats.hierarchical.pooling import estimate_tau, james_stein, james_stein_risks


@pytest.mark.parametrize("seed", range(8))
def test_tau_maximises_the_likelihood_of_the_contrasts(seed):
    rng = np.random.default_rng(seed)
    variances = rng.uniform(0.2, 4, 6)
    means, contrasts = rng.normal(0, seed / 2 + 0.1, 6), np.diff(np.eye(6), axis=0)

    def cost(tau):
        covariance = contrasts @ np.diag(variances + tau**2) @ contrasts.T
        return -stats.multivariate_normal.logpdf(contrasts @ means, cov=covariance)

    best = optimize.minimize_scalar(cost, bounds=(0, 20), options={"xatol": 1e-7})
    assert estimate_tau(means, variances) == pytest.approx(best.x, abs=1e-4)


def test_exact_risks_agree_with_a_simulation():
    truths, variances = np.array([6.0, 0, 0, 1, 0, -1, 0, 0]), np.linspace(0.5, 4, 8)[::-1]
    samples = np.random.default_rng(0).normal(truths, np.sqrt(variances), (10_000, 8))
    errors = (np.array([james_stein(y, variances) for y in samples]) - truths) ** 2 / variances
    gap = james_stein_risks(truths, variances) - errors.mean(axis=0)
    assert (abs(gap) < 4 * stats.sem(errors)).all()


def test_equal_true_means_give_a_total_risk_of_three():
    assert james_stein_risks(np.zeros(9), np.arange(1.0, 10)).sum() == pytest.approx(3)
