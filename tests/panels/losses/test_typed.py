import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import estimgui
from estimgui.panels.losses.typed.model import CAPPED, HUBER, QUANTILE
from estimgui.text.messages import InputError


def rows(n, unit=1):
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 10, n)
    return {"x": x, "y": unit * (2 + x + rng.standard_t(2, n))}


def typed(data, formula, **settings):
    return estimgui.run("losses", data=data, formula=formula, **settings)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("n", [11, 201])
@pytest.mark.parametrize(("noise", "formula"), [("normal", "e^2"), ("laplace", "abs(e)")])
def test_a_typed_loss_gives_the_built_in_numbers(noise, formula, n, unit):
    found = typed(rows(n, unit), formula).quantities
    expected = estimgui.run("losses", data=rows(n, unit), noise=noise).quantities
    for name in ("coefficients", "mean_loss", "max_loglik"):
        assert found[name] == approx(expected[name], rel=1e-8), name


@pytest.mark.parametrize("n", [12, 30, 150])
@pytest.mark.parametrize("k", [0.1, 0.5, 0.93])
def test_the_quantile_loss_matches_linear_programming(n, k):
    x, y = rows(n).values()
    design = np.column_stack([np.ones(n), x, np.eye(n), -np.eye(n)])
    costs, bounds = [0, 0] + [k] * n + [1 - k] * n, [(None, None)] * 2 + [(0, None)] * 2 * n
    loss = optimize.linprog(costs, A_eq=design, b_eq=y, bounds=bounds).fun / n
    found = typed(rows(n), QUANTILE, k=k).quantities
    assert found["mean_loss"] == approx(loss, rel=1e-8)
    assert found["max_loglik"] == approx(n * (np.log(k * (1 - k) / loss) - 1))


@pytest.mark.parametrize("k", [0.05, 1.345, 8])
def test_the_huber_loss_matches_scipy(k):
    x, y = rows(30).values()
    best = optimize.least_squares(lambda b: y - b[0] - b[1] * x, [2, 1], loss="huber", f_scale=k)
    loss = special.huber(k, best.fun).mean()
    assert loss * (1 - 1e-5) < typed(rows(30), HUBER, k=k).quantities["mean_loss"] < loss + 1e-12


def test_the_cauchy_loss_implies_a_t_distribution():
    x, y = rows(30).values()
    found = typed(rows(30), "log(1 + e^2)").quantities
    residuals = y - np.polyval(found["coefficients"][::-1], x)
    df = 2 / found["loss_scale"] - 1
    assert found["max_loglik"] == approx(stats.t.logpdf(residuals, df, scale=df**-0.5).sum())


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        *((each, "loss_does_not_grow") for each in (CAPPED, "1 - exp(-e^2)")),
        *((each, "no_best_line") for each in ("e", "-e^2", "exp(e)", "e^3", "max(e, 0)")),
    ],
)
def test_a_loss_with_no_density_says_why(formula, reason):
    report = typed(rows(30), formula)
    assert (report.quantities["max_loglik"], report.notices[0].id) == (None, reason)


def test_only_a_loss_that_is_not_convex_is_called_so():
    def notices(formula):
        return [notice.id for notice in typed(rows(11), formula).notices]

    assert "not_convex" in notices("log(1 + e^2)")
    assert "not_convex" not in notices("e^2 + 1e12") + notices("exp(e^2)") + notices(QUANTILE)


@pytest.mark.parametrize("formula", ["1 / e", "tan(e)"])
def test_a_loss_with_a_pole_is_refused(formula):
    with pytest.raises(InputError, match="without limit"):
        typed(rows(30), formula)


ON_A_LINE = {"x": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], "y": [0.3, 0.6, 0.9, 1.2, 1.5, 1.8, 2.1]}


@pytest.mark.parametrize("formula", ["e^2", "e^4", "ln(1 + e^2)", "max(0, abs(e) - 1)"])
def test_points_on_a_line_tie_only_under_a_loss_with_a_flat_bottom(formula):
    found = typed(ON_A_LINE, formula)
    assert found.quantities["coefficients"] == [0, approx(3)]
    assert ("tied_lines" in [each.id for each in found.notices]) == formula.startswith("max")


def test_equal_residuals_have_no_noise_scale():
    assert typed(ON_A_LINE, "(e - 3)^2").quantities["max_loglik"] is None
