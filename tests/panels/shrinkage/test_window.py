import pytest
from PySide6.QtWidgets import QLineEdit


def test_scale_and_penalty_set_each_other(new_user):
    user = new_user("shrinkage").open("shrinkage", "contours").type("scale", "0.25")
    assert float(user.control(QLineEdit, "penalty").text()) == 64
    user.type("penalty", "1")
    assert float(user.control(QLineEdit, "scale").text()) == 2
    assert user.slide("scale", 0.2).quantities["penalty"] > 1


def test_dragging_the_lasso_map_lands_it_on_an_axis(new_user):
    user = new_user("shrinkage").open("shrinkage", "contours", prior="laplace")
    assert user.quantities["nonzero"] == 2
    user.drag_handle(0, "MAP", 0.8, 0.1)
    assert user.quantities["map"][1:] == [pytest.approx(0.8, abs=0.02), 0]
    user.press("Show where contours touch")
    assert "Posterior" not in {mark.label for mark in user.pane().chart.marks}


def test_dragging_the_truth_moves_least_squares_with_it(new_user):
    user = new_user("shrinkage").open("shrinkage", "contours")
    before = user.quantities["ols_distance"]
    user.drag_handle(0, "Truth", 1.5, 0.5)
    assert user.settings.truth == pytest.approx((1.5, 0.5), abs=0.03)
    assert user.quantities["ols_distance"] == pytest.approx(before)


def test_dragging_the_penalty_drops_slopes(new_user):
    user = new_user("shrinkage").open("shrinkage", preset="lasso-paths")
    assert user.drag_handle(0, "Penalty λ", x=100).quantities["nonzero"] == 1
    assert user.drag_handle(0, "Penalty λ", x=0.4).quantities["nonzero"] == 8
