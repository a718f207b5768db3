import numpy as np
import pytest

from estimgui.scene.marks import Area, Bars


@pytest.fixture
def user(new_user):
    return new_user("losses").settle()


def test_a_dragged_outlier_tilts_squared_error_and_spares_absolute_error(user):
    user.open("losses", source="typed").drag(0, (5, 75), (5, 55))
    assert user.quantities["slope"] == pytest.approx(1.8, abs=0.05)
    user.open("losses", typed={"hours": [1, 2, 3, 4, 5, 6], "score": [1, 2, 3, 4, 0, 6]})
    assert user.choose("noise", "laplace").quantities["slope"] == pytest.approx(1)


def test_dragging_a_point_to_the_other_class_brings_the_fit_back(user):
    user.open("losses", preset="separable")
    assert user.quantities["coefficients"] is None
    user.drag(0, (2, 0), (2, 0.8))
    assert user.settings.typed.table.column("passed").cells() == [0, 1, 0, 1, 1, 1]
    assert user.quantities["slope"] > 0


def test_a_click_inspects_the_nearest_point_and_a_right_click_removes_one(user):
    user.open("losses", source="typed").drag(0, (2.2, 53))
    assert user.pane(1).chart.title == "How likely is y = 56?"
    assert user.right_click(0, 5, 75).settings.typed.table.rows == 4


def test_unsuitable_outcomes_stay_on_screen_with_a_way_out(user):
    user.open("losses", source="typed").choose("noise", "bernoulli")
    assert "cannot come from Bernoulli" in user.scene.sentence
    assert user.press("Simulate suitable data").quantities["slope"] > 0


def test_each_bell_is_centred_on_the_line(user):
    intercept, slope = user.quantities["coefficients"]
    bells = [mark for mark in user.pane(0).chart.marks if isinstance(mark, Area)]
    peaks = [bell.y[np.argmax(bell.x)] for bell in bells]
    assert len(bells) == 4
    assert peaks == pytest.approx([intercept + slope * bell.x[0] for bell in bells])


def test_the_bars_of_a_yes_or_no_have_the_fitted_odds(user):
    user.open("losses", preset="bernoulli")
    intercept, slope = user.quantities["coefficients"]
    bars = [mark for mark in user.pane(0).chart.marks if isinstance(mark, Bars)][1]
    no, yes = bars.right - bars.left
    assert np.log(yes / no) == pytest.approx(intercept + slope * bars.left)


def test_descent_steps_towards_the_other_two_roads(user):
    user.open("losses", "roads").press("Start again").press("Step")
    assert user.quantities["gap"] == pytest.approx(0.8)
    assert "All three methods give the same line" in user.slide("steps", 1).scene.sentence


def test_raising_the_pass_mark_moves_the_boundary_and_not_the_line(user):
    before = user.open("losses", "boundary").quantities
    after = user.drag_handle(0, "Pass mark", y=66).quantities
    assert after["boundary"] > before["boundary"]
    assert after["line"] == before["line"]


def test_an_intercept_of_zero_is_written_without_its_rounding_error(user):
    typed = {"hours": [-0.7, -0.3, -0.1, 0.1, 0.3, 0.7], "passed": [0, 1, 0, 1, 0, 1]}
    user.open("losses", "glm", source="typed", typed=typed)
    assert user.pane(2).grid.rows[0][:2] == ["intercept", "0"]
