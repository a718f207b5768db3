import math

import numpy as np
import pytest
from statsmodels.discrete.discrete_model import Logit

import estimgui
from estimgui.model.view import PartlyDefinedError
from estimgui.tables.examples import load_example
from estimgui.text.messages import InputError


def run(view, **settings):
    return estimgui.run("scoreboard", view=view, **settings)


def scored(view, actual, predicted):
    return run(view, data={"a": actual, "p": predicted}, actual="a", predicted="p")


def causes(report):
    return [notice.id for notice in report.notices]


def test_the_worked_examples_match_pencil_and_paper():
    log_loss = -math.log(0.1 * 0.2 * 0.3 * 0.6 * 0.05) / 5
    assert run("forecasts").quantities == pytest.approx(
        {"n": 5, "mae": 0.75, "brier": 0.6005, "log_loss": log_loss, "rmse": 0.6005**0.5}
    )
    assert run("numbers").quantities == pytest.approx(
        {"n": 5, "mae": 1.8, "mse": 4.6, "rmse": 4.6**0.5, "r2": 0.425}
    )


@pytest.mark.parametrize("constant", [5, 0.1])
def test_a_constant_truth_loses_only_r2(constant):
    report = scored("numbers", [constant] * 3, [constant, constant + 1, constant + 2])
    assert report.quantities["r2"] is None
    assert report.quantities["mae"] == pytest.approx(1)
    assert causes(report) == ["constant_truth"]


@pytest.mark.parametrize(
    ("actual", "predicted", "named"),
    [
        ([0, 1], [0.5, 1.2], "'p' holds 1.2"),
        ([0, 1], [0.5, -3], "'p' holds -3"),
        ([0, 2], [0.5, 0.5], "'a' holds 2"),
    ],
)
def test_an_impossible_row_is_named_and_the_others_are_still_scored(actual, predicted, named):
    with pytest.raises(PartlyDefinedError, match=f"Row 2 of {named}") as refusal:
        scored("forecasts", actual, predicted)
    assert refusal.value.result.scores["brier"] == 0.25


def test_certain_and_wrong_has_no_finite_log_loss():
    report = estimgui.run("scoreboard", preset="certain-and-wrong")
    assert report.quantities["log_loss"] is None
    assert "row 4" in report.notices[0].text


def test_yes_and_no_count_as_outcomes():
    report = run("forecasts", data={"said": [0.9, 0.2], "rained": ["Yes", "no"]})
    assert report.quantities["mae"] == pytest.approx(0.15)


def test_only_mae_prefers_the_overbold_forecaster():
    honest, bold = (
        estimgui.run("scoreboard", preset=f"{kind}-forecaster").quantities
        for kind in ("honest", "bold")
    )
    assert [key for key in ("mae", "brier", "log_loss") if bold[key] < honest[key]] == ["mae"]


def test_example_forecasts_match_statsmodels_logistic_regression():
    x, y = (column.values for column in load_example("remission").columns)
    oracle = Logit(y, np.column_stack([np.ones_like(x), x])).fit(disp=False)
    log_loss = run("forecasts", source="example").quantities["log_loss"]
    assert log_loss == pytest.approx(-oracle.llf / len(y))


def test_separable_outcomes_are_refused_by_name():
    with pytest.raises(InputError, match="'x' separates"):
        run("forecasts", data={"y": [0, 0, 1, 1], "x": [1, 2, 3, 4]}, fitted=True)


def test_example_predictions_have_the_squared_correlation_as_r2():
    lsat, gpa = (column.values for column in load_example("law_schools").columns)
    r2 = run("numbers", source="example").quantities["r2"]
    assert r2 == pytest.approx(np.corrcoef(lsat, gpa)[0, 1] ** 2)


def test_mae_pays_for_exaggeration():
    quantities = run("honesty", chance=0.2, stated=0).quantities
    assert quantities["expected_mae"] == pytest.approx(0.2)
    assert quantities["honest_mae"] == pytest.approx(0.32)
    assert [quantities[f"best_for_{key}"] for key in ("mae", "brier", "log_loss")] == [0, 0.2, 0.2]


def test_a_growing_outlier_moves_least_squares_but_not_least_absolute():
    near, far = (
        run("line", data={"x": [1, 2, 3, 4, 5], "y": [1, 2, 3, wild, 5]}).quantities
        for wild in (10, 1000)
    )
    assert near["least_absolute"] == far["least_absolute"] == pytest.approx([0, 1])
    assert far["least_squares"] == pytest.approx(
        np.polyfit(range(1, 6), [1, 2, 3, 1000, 5], 1)[::-1]
    )


def test_a_constant_x_leaves_your_scores_standing():
    report = run("line", data={"x": [2, 2, 2], "y": [1, 2, 3]})
    assert report.quantities["least_squares"] is None
    assert report.quantities["mae"] == pytest.approx(2 / 3)
    assert causes(report) == ["constant_column"]


def test_tied_absolute_lines_are_pointed_out():
    report = run("line", data={"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]}, show_absolute=True)
    assert causes(report) == ["tied_lines"]


def test_points_on_one_line_leave_no_rounding_in_its_scores():
    quantities = run("line", data={"x": [1, 2, 3, 7], "y": [0.1, 0.2, 0.3, 0.7]}).quantities
    assert quantities["least_squares"][0] == quantities["least_absolute"][0] == 0
    assert quantities["least_rmse"] == quantities["least_mae"] == quantities["r2"] == 0
