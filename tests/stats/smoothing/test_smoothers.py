from fractions import Fraction

import numpy as np
import pytest
from numpy.polynomial import Polynomial, legendre

from estimgui.stats.regression.penalised import penalised_problem
from estimgui.stats.smoothing.neighbours import nearest_neighbours
from estimgui.stats.smoothing.smoothers import (
    chosen_powers,
    minimum_norm_polynomials,
    polynomials,
    ridge_polynomials,
    stopped_polynomials,
)

RNG = np.random.default_rng(3)
X = RNG.uniform(-1, 1, 18)
Y = np.sin(2 * X) + RNG.normal(0, 0.3, 18)
AT = np.linspace(-1, 1, 11)


def levels(*values):
    return np.array(values, dtype=float)


def curves(fits, y=Y, at=AT):
    return fits.fit(y[None])(at)[:, 0]


def powers(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


def test_polynomials_match_numpy():
    expected = [Polynomial.fit(X, Y, degree)(AT) for degree in range(10)]
    assert curves(polynomials(X, np.arange(10.0))) == pytest.approx(np.array(expected))


def test_a_polynomial_on_skewed_x_matches_exact_lagrange_interpolation():
    x, y = 2.0 ** np.arange(10), Y[:10]
    exact = sum(
        Fraction(y[i]) * np.prod([(3 - Fraction(o)) / Fraction(x[i] - o) for o in x if o != x[i]])
        for i in range(10)
    )
    assert curves(polynomials(x, levels(9)), y, levels(3))[0, 0] == pytest.approx(float(exact))


@pytest.mark.parametrize(("x", "last"), [([0, 1, 2], 2), ([0, 0, 1, 1, 1], 1), ([0.1] * 7, 0)])
def test_a_degree_needs_one_more_distinct_x(x, last):
    fits = polynomials(levels(*x), np.arange(6.0))
    assert fits.defined.tolist() == [degree <= last for degree in range(6)]


def test_chosen_powers_match_lstsq():
    beta = np.linalg.lstsq(X[:, None] ** [1, 3], Y)[0]
    assert curves(chosen_powers(X, (1, 3)))[0] == pytest.approx(AT[:, None] ** [1, 3] @ beta)
    assert not curves(chosen_powers(X, ())).any()
    assert not chosen_powers(levels(-1, 0, 1), (1, 3)).defined[0]


def test_ridge_matches_the_penalised_coefficients():
    penalties = levels(1e-6, 0.1, 50)
    problem = penalised_problem(powers(X, 12), Y)
    beta = problem.coefficients(problem.ridge(penalties))
    expected = beta[:, :1] + beta[:, 1:] @ powers(AT, 12).T
    assert curves(ridge_polynomials(X, penalties, 12)) == pytest.approx(expected)


def test_early_stopping_matches_a_plain_descent_loop():
    means = powers(X, 8).mean(axis=0)
    design = powers(X, 8) - means
    rate = 0.25 * 2 / np.linalg.eigvalsh(2 * design.T @ design / len(X)).max()
    beta, expected = np.zeros(8), []
    for _ in range(300):
        beta = beta - rate * 2 * design.T @ (design @ beta + Y.mean() - Y) / len(X)
        expected.append(Y.mean() + (powers(AT, 8) - means) @ beta)
    assert curves(stopped_polynomials(X, np.arange(1.0, 301), 8)) == pytest.approx(
        np.array(expected)
    )


@pytest.mark.parametrize("build", [ridge_polynomials, stopped_polynomials])
def test_shrunk_fits_on_constant_x_give_the_mean(build):
    assert curves(build(np.full(18, 0.1), levels(1), 5)) == pytest.approx(Y.mean())


@pytest.mark.parametrize("penalty", [0, 0.05])
def test_minimum_norm_matches_the_pseudoinverse(penalty):
    x, y, degrees = np.linspace(-1, 1, 10), Y[:10], [1, 4, 9, 10, 60]
    fitted = curves(minimum_norm_polynomials(x, levels(*degrees))(penalty), y)
    for degree, curve in zip(degrees, fitted, strict=True):
        raw = legendre.legvander(x, degree)[:, 1:]
        design = np.vstack([raw - raw.mean(axis=0), penalty**0.5 * np.eye(degree)])
        beta = np.linalg.pinv(design, 1e-10) @ np.append(y - y.mean(), np.zeros(degree))
        at = legendre.legvander(AT, degree)[:, 1:] - raw.mean(axis=0)
        assert curve == pytest.approx(y.mean() + at @ beta)


def test_minimum_norm_is_undefined_where_rounding_decides_it():
    fits = minimum_norm_polynomials(np.linspace(0, 0.01, 12), levels(2, 11))
    assert fits(0).defined.tolist() == [True, False]
    assert fits(0.1).defined.all()


@pytest.mark.parametrize("seed", range(8))
def test_neighbours_match_a_plain_loop_that_shares_ties(seed):
    rng = np.random.default_rng(seed)
    grid, y = rng.integers(-5, 6, 14) * 2, rng.normal(size=14)
    points = np.arange(-12, 13)
    fitted = curves(nearest_neighbours(grid / 10, np.arange(1.0, 16)), y, points / 10)
    for k in range(1, 15):
        for point, value in zip(points, fitted[k - 1], strict=True):
            distance = np.abs(grid - point)
            radius = np.sort(distance)[k - 1]
            near = distance < radius
            tied = (k - near.sum()) * y[distance == radius].mean()
            assert value == pytest.approx((y[near].sum() + tied) / k)
    assert np.isnan(fitted[14]).all()


@pytest.mark.parametrize(
    "build",
    [
        lambda x: polynomials(x, levels(0, 3, 7)),
        lambda x: chosen_powers(x, (0, 2, 5)),
        lambda x: ridge_polynomials(x, levels(0.001, 3), 12),
        lambda x: stopped_polynomials(x, levels(1, 1000), 12),
        lambda x: minimum_norm_polynomials(x, levels(3, 40))(0.01),
        lambda x: nearest_neighbours(x, levels(1, 2, 7)),
    ],
)
@pytest.mark.parametrize("x", [X, X.round(1)])
def test_summaries_match_the_smoother_matrix(build, x):
    fits = build(x)
    weights = fits.fit(np.eye(len(x)))
    mean, spread = fits.moments(Y, AT)
    assert mean == pytest.approx(Y @ weights(AT))
    assert spread == pytest.approx((weights(AT) ** 2).sum(axis=1))
    assert fits.freedom == pytest.approx(np.trace(weights(x), axis1=1, axis2=2))
    assert fits.training_error(Y) == pytest.approx(((Y @ weights(x) - Y) ** 2).mean(axis=1))
