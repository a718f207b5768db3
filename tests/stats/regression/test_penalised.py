from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

from estimgui.stats.regression.penalised import penalised_problem


def regression(seed, rows=40, predictors=5):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, predictors)) + rng.normal(size=(rows, 1)) + 3
    return x, 2 + x @ rng.normal(size=predictors) + rng.normal(size=rows)


def assert_lasso_is_optimal(x, y, smallest=0, tolerance=1e-8):
    """The Karush-Kuhn-Tucker conditions, which are sufficient for a convex problem."""
    problem = penalised_problem(x, y)
    shares = np.array([2, 1, 0.9, 0.5, 0.21, 0.1, 0.01, 1e-4, 0])
    penalties = problem.lasso_knots[-1] * shares[shares >= smallest]
    centred = x - x.mean(axis=0)
    slack = tolerance * np.linalg.norm(centred, axis=0) * np.linalg.norm(y) + 1e-12
    for penalty, fit in zip(penalties, problem.coefficients(problem.lasso(penalties)), strict=True):
        pull = 2 * centred.T @ (y - fit[0] - x @ fit[1:])
        assert np.all(np.abs(pull) <= penalty + slack)
        assert np.all((np.abs(pull - penalty * np.sign(fit[1:])) <= slack)[fit[1:] != 0])


@pytest.mark.parametrize("penalty", [0.0, 0.3, 50.0])
def test_ridge_matches_least_squares_on_augmented_rows(penalty):
    x, y = regression(1)
    design = np.vstack([sm.add_constant(x), np.sqrt(penalty) * np.eye(6)[1:]])
    oracle = sm.OLS(np.r_[y, np.zeros(5)], design).fit()
    problem = penalised_problem(x, y)
    slopes = problem.ridge(np.array([penalty]))[0]
    assert problem.coefficients(slopes) == pytest.approx(oracle.params)
    assert problem.rss(slopes) == pytest.approx(np.sum(oracle.resid[:40] ** 2))
    leverage = oracle.get_influence().hat_matrix_diag[:40].sum()
    assert problem.ridge_freedom(penalty) == pytest.approx(leverage - 1)


def test_ridge_matches_exact_fractions_across_very_different_units():
    x, y = regression(2, predictors=2)
    x *= [1e-6, 1e9]
    a, b, c = (np.array([Fraction(v) for v in column]) for column in (*x.T, y))
    a, b = a - a.sum() / 40, b - b.sum() / 40
    aa, bb = a @ a + Fraction(1e-11), b @ b + Fraction(1e-11)
    exact = np.array([bb * (a @ c) - (a @ b) * (b @ c), aa * (b @ c) - (a @ b) * (a @ c)])
    exact /= aa * bb - (a @ b) ** 2
    slopes = penalised_problem(x, y).ridge(np.array([1e-11]))[0]
    np.testing.assert_allclose(slopes, exact.astype(float), rtol=1e-9)


def test_lasso_matches_coordinate_descent():
    x, y = regression(3)
    centred, slopes = x - x.mean(axis=0), np.zeros(5)
    for _ in range(500):
        for j, column in enumerate(centred.T):
            pull = column @ (y - centred @ slopes + column * slopes[j])
            slopes[j] = np.sign(pull) * max(abs(pull) - 60 / 2, 0) / (column @ column)
    found = penalised_problem(x, y).lasso(np.array([60.0]))[0]
    assert found == pytest.approx(slopes)
    assert 0 < np.sum(found == 0) == np.sum(slopes == 0) < 5


@pytest.mark.parametrize(("rows", "predictors"), [(40, 8), (6, 12), (2, 3), (1, 2)])
def test_lasso_is_optimal_on_tall_and_wide_tables(rows, predictors):
    for seed in range(15):
        x, y = regression(seed, rows, predictors)
        assert_lasso_is_optimal(x * 10.0 ** (np.arange(predictors) % 3 * (seed % 4)), y)


def test_lasso_is_optimal_with_ties_copies_and_constants():
    rng = np.random.default_rng(0)
    for _ in range(200):
        rows, predictors = rng.integers(2, 9, size=2)
        x, y = rng.integers(0, 2, (rows, predictors)), rng.integers(0, 3, rows)
        assert_lasso_is_optimal(x.astype(float), y.astype(float))


@pytest.mark.parametrize("gap", [1e-3, 1e-5, 1e-7, 1e-9, 0])
def test_lasso_is_optimal_after_a_near_copy_has_left(gap):
    for seed in range(12):
        x, y = regression(seed, 12, 6)
        x[:, 3:] = x[:, :3] + gap * x[:, 3:]
        assert_lasso_is_optimal(x, y, smallest=1e-2, tolerance=1e-5)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_stack_matches_its_problems_alone(standardize):
    x, y = regression(6, 14, 6)
    x[1:, 2] = 0.1  # Constant, unless the first row is used.
    used = np.random.default_rng(1).random((9, 14)) < np.linspace(0.3, 0.9, 9)[:, None]
    stack, penalties = penalised_problem(x, y, standardize, used), np.geomspace(1e-3, 500, 9)
    for rows, ridge, lasso in zip(
        used, stack.ridge(penalties), stack.lasso(penalties), strict=True
    ):
        alone = penalised_problem(x[rows], y[rows], standardize)
        assert ridge == pytest.approx(alone.ridge(penalties))
        assert lasso == pytest.approx(alone.lasso(penalties))


def test_standardising_makes_the_fit_independent_of_units():
    x, y = regression(4)
    units = np.array([1, 1e3, 1e-3, 7, 1e6])
    scaled = penalised_problem(x * units, y, standardize=True)
    by_hand = penalised_problem(x / x.std(axis=0), y)
    penalty = np.array([20.0])
    assert scaled.lasso(penalty) == pytest.approx(by_hand.lasso(penalty))
    own = scaled.coefficients(scaled.ridge(penalty))[0, 1:]
    assert own * units * x.std(axis=0) == pytest.approx(by_hand.ridge(penalty)[0])


def test_ridge_shares_between_copies_and_ignores_a_constant():
    x, y = regression(5, rows=30_000, predictors=1)
    problem = penalised_problem(np.column_stack([x, np.full(len(y), 0.1), x]), y)
    slope = np.polyfit(x[:, 0], y, 1)[0]
    assert problem.rank == 1
    assert problem.ridge(np.zeros(1))[0] == pytest.approx([slope / 2, 0, slope / 2])
