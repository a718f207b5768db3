from fractions import Fraction

import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.outliers_influence import variance_inflation_factor

from estimgui.stats.regression.inference import classical_inference
from estimgui.stats.regression.least_squares import fit_least_squares, fit_line
from estimgui.stats.sampling.draws import normal_samples, normals, uniforms
from estimgui.text.messages import InputError

FIVE = np.arange(1.0, 6.0)
SCORES = np.array([1.0, 3, 2, 5, 4])


def exact_solution(rows, y):
    """The normal equations, solved in fractions."""
    size = len(rows[0])
    rows = [[*map(Fraction, row), Fraction(value)] for row, value in zip(rows, y, strict=True)]
    system = [[sum(r[i] * r[j] for r in rows) for j in range(size + 1)] for i in range(size)]
    for i in range(size):
        pivot = [value / system[i][i] for value in system[i]]
        system = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system[i] = pivot
    return [float(row[-1]) for row in system]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [1, 3])
def test_everything_matches_statsmodels(intercept, degree):
    x = normal_samples(1, range(40), 2) + np.array([1.0, -0.5])
    y = x @ [2, -1] + normals(1, 40, "noise")
    fit = fit_least_squares(x, y, degree=degree, intercept=intercept)
    full = np.column_stack([np.ones(40)] + [c ** (k + 1) for c in x.T for k in range(degree)])
    matrix = full if intercept else full[:, 1:]
    oracle = OLS(y, matrix).fit()
    assert fit.coefficients == pytest.approx(oracle.params)
    assert fit.standard_errors == pytest.approx(oracle.bse)
    assert classical_inference(fit).p_values == pytest.approx(oracle.pvalues)
    assert fit.r2 == pytest.approx(oracle.rsquared)
    assert fit.predict(x) == pytest.approx(oracle.fittedvalues)
    assert fit.leverage(x) == pytest.approx(oracle.get_influence().hat_matrix_diag)
    assert fit.condition_xtx == pytest.approx(np.linalg.cond(matrix) ** 2)
    assert classical_inference(fit).intervals(0.95) == pytest.approx(oracle.conf_int())
    inflation = [variance_inflation_factor(full, j) for j in range(1, full.shape[1])]
    assert fit.vif == pytest.approx(inflation)


@pytest.mark.parametrize(
    ("start", "width", "degree"), [(-9, 6, 10), (2000, 20, 5), (1.7e9, 300, 2), (1e5, 3e6, 3)]
)
def test_awkward_polynomials_match_exact_fractions(start, width, degree):
    x = start + width * uniforms(3, 40)
    y = np.sin(5 * (x - start) / width) + 0.01 * normals(3, 40, "noise")
    exact = exact_solution([[Fraction(v) ** k for k in range(degree + 1)] for v in x], y)
    assert fit_least_squares(x, y, degree=degree).coefficients == pytest.approx(exact, rel=1e-9)


def test_near_copies_explode_in_exact_arithmetic_too():
    first = normals(1, 200, "first")
    x = np.column_stack([first, first + 1e-6 * normals(1, 200, "second")])
    y = x @ [3, -2] + 0.5 * normals(1, 200, "noise")
    fit = fit_least_squares(x, y)
    assert fit.coefficients == pytest.approx(exact_solution([[1, *row] for row in x], y), rel=1e-7)
    assert abs(fit.coefficients[1]) > 1000


def test_large_means_are_not_collinearity():
    x = np.array([[1, 1], [1, 3], [3, 1], [3, 3], [2, 2]]) + np.array([1e12, 5e9])
    fit = fit_least_squares(x, SCORES)
    assert fit.vif == pytest.approx([1, 1])
    assert fit.coefficients[1:] == pytest.approx([0.75, 1.25])


@pytest.mark.parametrize(
    "copy", [2 * FIVE, FIVE / 2.54, FIVE / 7 + 273.15, (1.7e9 + FIVE * 60) / 3600, FIVE * 1e-30]
)
def test_dependent_columns_are_named_and_the_fit_stands(copy):
    fit = fit_least_squares(np.column_stack([FIVE, copy]), SCORES, ["a", "b"])
    assert fit.obstacle.text.startswith("a and b are exactly dependent")
    assert fit.coefficients is fit.standard_errors is fit.vif is fit.condition_xtx is None
    assert fit.r2 == pytest.approx(0.64)
    assert fit.degrees_of_freedom == 3


def test_an_innocent_column_is_not_named():
    a, b, c = normal_samples(1, range(3), 30)
    fit = fit_least_squares(np.column_stack([a, b, c, a - c]), b**2, ["a", "b", "c", "d"])
    assert fit.obstacle.text.startswith("a, c and d ")


@pytest.mark.parametrize(
    ("x", "degree", "cause"),
    [
        ([0.1, 0.1, 0.1], 1, "constant_column"),
        ([4.0], 1, "too_few_rows"),
        ([1.0, 2, 3], 3, "too_few_rows"),
        ([1.0, 2, 1, 2], 2, "too_few_values"),
    ],
)
def test_undefined_coefficients_come_with_their_cause(x, degree, cause):
    fit = fit_least_squares(np.array(x), SCORES[: len(x)], degree=degree)
    assert fit.obstacle.id == cause
    assert fit.coefficients is None
    assert fit.fitted.mean() == pytest.approx(SCORES[: len(x)].mean())


def test_a_constant_column_is_fine_without_an_intercept():
    fit = fit_least_squares(np.full(5, 2.0), SCORES, intercept=False)
    assert fit.coefficients == pytest.approx([1.5])
    assert fit.vif is None


def test_a_constant_response_has_no_r2_and_a_perfect_fit_no_p_values():
    assert fit_least_squares(FIVE, np.full(5, 0.1)).r2 is None
    perfect = fit_least_squares(FIVE, 1000 + 0.1 * FIVE)
    assert (perfect.r2, perfect.sse, classical_inference(perfect).p_values) == (1, 0, None)
    assert fit_least_squares(FIVE[:2], SCORES[:2]).standard_errors is None


def test_blocks_of_rows_agree_with_one_solve():
    x = normal_samples(4, range(50_000), 3)
    y = x @ [1, 2, 3] + normals(4, 50_000, "noise")
    whole = np.linalg.lstsq(np.column_stack([np.ones(len(y)), x]), y)[0]
    assert fit_least_squares(x, y).coefficients == pytest.approx(whole, rel=1e-9)


@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_extreme_units_only_rescale_the_answer(unit):
    fit = fit_least_squares(FIVE * unit, SCORES / unit)
    assert fit.coefficients[1] * unit**2 == pytest.approx(0.8)
    assert fit.standard_errors[1] * unit**2 == pytest.approx(0.12**0.5)
    assert fit.vif == pytest.approx([1])


def test_values_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="too large to raise to the power 4"):
        fit_least_squares(FIVE * 1e40, SCORES, degree=4)


def test_the_quick_line_matches_polyfit():
    line = fit_line(FIVE, SCORES)
    assert [line.slope, line.intercept] == pytest.approx(np.polyfit(FIVE, SCORES, 1))
    assert fit_line(np.full(5, 0.1), SCORES) is None
