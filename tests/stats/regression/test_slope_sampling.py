import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from statsmodels.regression.linear_model import OLS

from estimgui.stats.regression.least_squares import fit_least_squares
from estimgui.stats.regression.slope_sampling import SlopeSampling, confidence_ellipse
from estimgui.stats.sampling.draws import normal_samples, normals

TRUTH = np.array([3.0, -2.0])
X = normal_samples(1, range(50), 2) @ np.array([[1, 1], [0, 0.05]])
X -= X.mean(axis=0)


def sampling(x=X, rank=2, truth=TRUTH):
    return SlopeSampling.of(np.linalg.qr(x, mode="r"), rank, truth, 0.5)


def smoother(x, penalty):
    return np.linalg.solve(x.T @ x + penalty * np.eye(2), x.T)


@pytest.mark.parametrize("penalty", [0, 0.1, 30])
def test_estimates_are_what_refitting_noisy_samples_gives(penalty):
    noise = normal_samples(2, range(5), 50)
    basis, triangle = np.linalg.qr(X)
    along = noise @ (basis * np.sign(triangle.diagonal()))
    refits = (X @ TRUTH + 0.5 * noise) @ smoother(X, penalty).T
    assert sampling().estimates(penalty, along) == pytest.approx(refits)


@pytest.mark.parametrize(("x", "rank"), [(X, 2), (X[:, [0, 0]], 1)])
def test_bias_and_variance_match_the_smoother_matrix(x, rank):
    matrix, penalty = smoother(x, 0.3), np.array([0.3])
    bias = matrix @ x @ TRUTH - TRUTH
    assert sampling(x, rank).bias_squared(penalty) == pytest.approx([bias @ bias])
    assert sampling(x, rank).variance(penalty) == pytest.approx([0.25 * np.sum(matrix**2)])


def test_the_best_penalty_matches_scipy():
    def error(penalty):
        matrix = smoother(X, penalty)
        return np.sum((matrix @ X @ TRUTH - TRUTH) ** 2) + 0.25 * np.sum(matrix**2)

    best = minimize_scalar(error, bounds=(0, 1), options={"xatol": 1e-9}).x
    assert sampling().best_penalty() == pytest.approx(best, rel=1e-3)
    assert sampling(truth=np.zeros(2)).best_penalty() is None


def test_the_ellipse_is_where_the_f_test_just_rejects():
    y = X @ TRUTH + normals(3, 50)
    fit = fit_least_squares(X, y)
    root = fit.residual_sd * fit.covariance_root[1:]
    oracle = OLS(y, np.column_stack([np.ones(50), X])).fit()
    for point in confidence_ellipse(fit.coefficients[1:], root, 47, 0.95)[::12]:
        assert oracle.f_test((np.eye(3)[1:], point)).pvalue == pytest.approx(0.05)
