import pytest
from scipy import stats

import estimgui


def test_the_slider_runs_from_independent_to_an_exact_copy(new_user):
    user = new_user("ols").open("ols", "collinearity")
    assert user.slide("gap", 1).quantities["vif"][0] < 1.05
    assert user.slide("gap", 0.05).quantities["vif"][0] > 1e10
    assert user.slide("gap", 0).quantities["coefficients"] is None
    assert user.quantities["slope_sum"] == pytest.approx(1, abs=0.1)


def test_dragging_the_penalty_trades_variance_for_bias(new_user):
    user = new_user("ols").open("ols", "ridge")
    before = user.quantities
    after = user.drag_handle(1, "Ridge penalty λ", x=10).quantities
    assert after["variance"] < before["variance"]
    assert after["bias_squared"] > before["bias_squared"]
    assert user.press("Go to the best λ").quantities["ridge_mse"] < before["ridge_mse"]


def test_the_point_among_the_contours_and_the_line_move_each_other(new_user):
    user = new_user("ols").open("ols", "hand")
    user.drag_handle(1, "Your intercept and slope", x=40, y=8)
    assert [user.settings.intercept, user.settings.slope] == pytest.approx([40, 8], abs=0.3)
    user.drag_handle(0, "Right of your line", y=60)
    point = user.scene.layout.items[0].items[1].marks[-1]
    assert point.y == user.settings.slope < 3
    assert user.press("Go to the minimum").quantities["guess_sse"] == pytest.approx(6.4)


def test_typing_in_the_table_reworks_the_sums(new_user):
    user = new_user("ols").open("ols", "hand")
    user.edit_cell(2, 4, 2, "80")
    assert user.quantities["coefficients"] == pytest.approx([43.8, 6.8])
    assert user.pane(2).table.item(5, 5).text() == "68"


def test_mending_anscombes_outlier_leaves_a_near_perfect_line(new_user):
    user = new_user("ols").open("ols", preset="anscombe-outlier")
    user.drag(0, (13, 12.74), (13, 8.5))
    assert user.quantities["n"] == 11
    assert user.quantities["r2"] > 0.999


def test_a_square_term_fits_anscombes_curve(new_user):
    user = new_user("ols").open("ols", preset="anscombe-curve")
    assert user.type("degree", "2").quantities["r2"] > 0.9999
    user.press("More controls")
    assert user.press("Include an intercept").quantities["terms"] == ["x", "x²"]


def test_dragging_p_past_the_tie_makes_descent_cheaper(new_user):
    user = new_user("ols").open("ols", "cost")
    quantities = user.drag_handle(0, "Predictors p", x=20_000).quantities
    assert quantities["descent_operations"] < quantities["closed_form_operations"] / 10


def test_the_penalty_slider_reaches_far_enough_for_many_rows(new_user):
    user = new_user("ols").open("ols", "ridge", n=20_000)
    assert user.slide("penalty", 1).quantities["coefficients"][1:] == pytest.approx(
        [0, 0], abs=0.05
    )


def test_the_axis_makes_room_for_the_band_without_squeezing_the_data(new_user):
    user = new_user("ols")
    user.store.use_table(estimgui.read({"x": [1, 2, 3, 4, 5], "y": [2, 5, 4, 9, 10]}))
    user.open("ols", "columns", source="table", x=["x"], y="y")
    margin = stats.t.ppf(0.975, 3) * (6 / 3 * (1 / 5 + 4 / 10)) ** 0.5
    assert user.pane(0).chart.y.include == pytest.approx([2 - margin, 10 + margin])
    assert user.type("level", "0.999").pane(0).chart.y.include == pytest.approx([-6, 18])
