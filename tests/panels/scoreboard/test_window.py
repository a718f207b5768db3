import pytest


def test_dragging_a_forecast_and_an_outcome_rescores_them(new_user):
    user = new_user("scoreboard").open("scoreboard", "forecasts")
    user.drag(0, (0, 0.9), (0, 0.4))
    assert user.quantities["mae"] == pytest.approx(0.65, abs=0.003)
    user.drag(0, (4, 0), (4, 0.8))
    assert user.quantities["mae"] == pytest.approx(0.47, abs=0.003)


def test_a_forecast_dragged_past_the_top_stops_at_certainty(new_user):
    user = new_user("scoreboard").open("scoreboard", "forecasts")
    user.drag(0, (0, 0.9), (0, 1.3))
    assert user.quantities["log_loss"] is None
    assert user.scene.headlines[2].value == "∞"


def test_entering_an_event_of_your_own(new_user):
    user = new_user("scoreboard").open("scoreboard", "forecasts")
    user.press("Add an event").edit_cell(2, 5, 1, "Bus is late")
    user.edit_cell(2, 5, 2, "No").edit_cell(2, 5, 3, "25%")
    assert [cells[-1] for _, cells in user.settings.typed.columns] == ["Bus is late", 0, 0.25]
    assert user.quantities["mae"] == pytest.approx(4 / 6)


def test_a_typed_impossible_forecast_is_explained_and_changes_nothing(new_user):
    user = new_user("scoreboard").open("scoreboard", "forecasts")
    user.edit_cell(2, 0, 3, "1.2")
    assert "1.2 is not a probability" in user.message
    assert user.quantities["mae"] == pytest.approx(0.75)


def test_a_table_with_an_impossible_forecast_still_scores_its_other_rows(new_user):
    typed = {"output": [0, 1], "forecast": [0.5, 1.2]}
    user = new_user("scoreboard").open("scoreboard", "forecasts", typed=typed, event="")
    assert [headline.value for headline in user.scene.headlines[:2]] == ["0.5", "0.25"]
    user.edit_cell(2, 1, 2, "1")
    assert user.quantities["mae"] == 0.25


def test_predictions_can_be_dragged_typed_and_removed(new_user):
    user = new_user("scoreboard").open("scoreboard", "numbers")
    user.drag(0, (4, 22), (4, 20))
    assert user.quantities["mae"] == pytest.approx(1.4, abs=0.03)
    user.edit_cell(2, 4, 2, "28")
    assert user.quantities["mae"] == pytest.approx(3)
    user.right_click(0, 4, 28)
    assert user.quantities["mae"] == pytest.approx(1.25)


def test_a_line_fitted_by_hand_comes_close_to_the_revealed_one(new_user):
    user = new_user("scoreboard").open("scoreboard", "line")
    assert user.quantities["r2"] == 0
    user.drag_handle(0, "Left of your line", y=3).drag_handle(0, "Right of your line", y=7.05)
    assert user.quantities["rmse"] == pytest.approx(user.quantities["least_rmse"], rel=0.01)
    assert user.pane(1).table.item(2, 2).text() == "?"
    user.press("Show the best lines")
    assert "within 1%" in user.scene.sentence
    user.press("Reset to the mean")
    assert user.quantities["r2"] == 0


def test_an_outlier_moves_rmse_more_than_mae_and_leaves_your_line_alone(new_user):
    user = new_user("scoreboard").open("scoreboard", "line", intercept=2.1, slope=0.58)
    before = user.quantities
    user.drag(0, (7, 6.2), (7, 2))
    assert user.quantities["rmse"] / before["rmse"] > 1.4 * user.quantities["mae"] / before["mae"]
    assert (user.settings.intercept, user.settings.slope) == (2.1, 0.58)


def test_points_are_added_by_a_click_and_removed_by_a_right_click(new_user):
    user = new_user("scoreboard").open("scoreboard", "line")
    assert user.drag(0, (3, 7)).quantities["n"] == 10
    assert user.right_click(0, 3, 7).quantities["n"] == 9


def test_telling_the_truth_minimises_the_proper_scores(new_user):
    user = new_user("scoreboard").open("scoreboard", "honesty")
    user.drag_handle(0, "True probability", x=0.3).press("Forecast the true probability")
    assert user.quantities["expected_brier"] == pytest.approx(0.21)
    user.drag_handle(0, "Your forecast", x=0.1)
    assert user.scene.sentence.startswith("MAE rewards")


def test_a_forecast_that_sits_on_its_outcome_is_the_one_grabbed(new_user):
    user = new_user("scoreboard").open("scoreboard", preset="certain-and-wrong")
    assert user.drag(0, (0, 0), (0, 0.3)).quantities["mae"] == pytest.approx(0.26, abs=0.003)


def test_a_dragged_line_has_short_coefficients_and_keeps_its_other_end(new_user):
    user = new_user("scoreboard").open("scoreboard", "line")
    user.drag_handle(0, "Right of your line", y=7.5)
    intercept, slope = user.settings.intercept, user.settings.slope
    assert (round(intercept, 2), round(slope, 3)) == (intercept, slope)
    assert [intercept + slope * x for x in (1.56, 8.44)] == pytest.approx([5.03, 7.5], abs=0.06)


def test_many_forecasts_are_told_how_sure_and_how_right_they_were(new_user):
    typed = {"output": [1] * 18 + [0] * 12, "forecast": [0.9] * 24 + [0.1] * 6}
    user = new_user("scoreboard").open("scoreboard", "forecasts", typed=typed, event="")
    assert "90% sure, and they were right 80% of the time" in user.scene.sentence
