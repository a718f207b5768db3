import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import approx_fprime

from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions, descend
from estimgui.stats.optimization.problems import (
    LANDSCAPE,
    classes_problem,
    line_problem,
    slopes_problem,
)
from estimgui.text.messages import InputError

NAMES = ("a", "b", "y")


def table(rows=60):
    rng = np.random.default_rng(4)
    x = rng.normal([5, -2], [2, 0.5], (rows, 2))
    y = x @ [1, 2] + rng.normal(size=rows)
    return x, y, (y > 1).astype(float)


def problems(standardize):
    x, y, classes = table()
    design = sm.add_constant(x)
    return [
        (line_problem(x[:, 0], y, NAMES[1:], standardize), sm.OLS(y, design[:, :2]).fit().params),
        (slopes_problem(x, y, NAMES, standardize), sm.OLS(y, design).fit().params[1:]),
        (classes_problem(x, classes, NAMES, standardize), sm.Logit(classes, design).fit().params),
    ]


@pytest.mark.parametrize("standardize", [False, True])
def test_the_optimum_is_statsmodels_fit_in_the_datas_units(standardize):
    for problem, oracle in problems(standardize):
        assert problem.in_units(problem.surface.optimum) == pytest.approx(oracle)
        assert problem.working(oracle) == pytest.approx(problem.surface.optimum)


def test_derivatives_match_finite_differences():
    for surface in [LANDSCAPE.surface, *(problem.surface for problem, _ in problems(True))]:
        point = surface.optimum + 0.4
        slope = approx_fprime(point, lambda at, surface=surface: surface.loss(at[None])[0])
        assert surface.gradient(point) == pytest.approx(slope, abs=1e-5)
        assert surface.hessian(point) == pytest.approx(
            approx_fprime(point, surface.gradient), abs=1e-5
        )
        everything = np.arange(surface.rows)
        assert surface.batch_gradient(point, everything) == pytest.approx(surface.gradient(point))


def test_the_landscape_lists_every_minimum_that_a_grid_finds():
    ticks = np.linspace(-6, 6, 241)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    height = LANDSCAPE.surface.loss(grid.reshape(-1, 2)).reshape(241, 241)
    lowest = np.lib.stride_tricks.sliding_window_view(height, (3, 3)).min(axis=(2, 3))
    dips = height[1:-1, 1:-1] == lowest
    found = grid[1:-1, 1:-1][dips][np.argsort(lowest[dips])]
    assert np.array(LANDSCAPE.surface.minima) == pytest.approx(found, abs=0.05)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["plain", "newton"])
def test_a_constant_column_is_named_and_descent_still_fits_the_mean(standardize, name):
    problem = line_problem(np.full(3, 0.1), np.array([1.0, 2, 6]), ("dose", "y"), standardize)
    assert problem.surface.optimum is None
    assert "dose is constant" in problem.obstacle.text
    path = descend(problem.surface, OPTIMIZERS[name], OptimizerOptions(0.3), np.zeros(2), 100)
    assert problem.in_units(path.positions[-1]) @ [1, 0.1] == pytest.approx(3)


def test_dependent_columns_are_not_mistaken_for_separable_classes():
    x, _, classes = table()
    problem = classes_problem(x[:, [0, 0]] * [1, 2.54], classes, NAMES, True)
    assert problem.obstacle.id == "dependent_columns"
    assert problem.surface.has_minimum


def test_the_sketch_of_many_rows_is_close_to_their_loss():
    x, _, classes = table(20_000)
    problem = classes_problem(x, classes, NAMES, True)
    points = problem.surface.optimum * np.array([[0.0], [0.5], [1], [2]])
    assert problem.sketch.rows < 1200
    assert problem.sketch.loss(points) == pytest.approx(problem.surface.loss(points), rel=0.02)


def test_values_too_large_to_square_are_refused():
    with pytest.raises(InputError, match="mass reaches"):
        line_problem(np.array([1.0, 1e200]), np.ones(2), ("mass", "y"), False)
