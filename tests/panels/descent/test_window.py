import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton
from scipy.interpolate import RectBivariateSpline

from estimgui.scene.marks import Contours
from estimgui.scene.scene import Grid, panes
from tests.driver import wait_until


@pytest.fixture
def user(new_user):
    return new_user("descent").settle()


def table_of(user):
    return next(pane for pane in panes(user.scene.layout) if isinstance(pane, Grid))


def test_stepping_fills_the_table_as_pencil_and_paper_would(user):
    user.press("Start again").press("Step").press("Step").press("Step back")
    assert table_of(user).rows == [["0", "−2", "−10", "1", "25"], ["1", "−1", "−8", "0.8", "16"]]


def test_play_runs_on_until_it_is_paused(user):
    user.open("descent", preset="line", steps=0).press("Play")
    wait_until(lambda: user.settings.steps >= 2)
    user.press("Pause")
    assert "Play" in [button.text() for button in user.visible(QAbstractButton)]
    assert 2 <= user.settings.steps < 100


def test_dragging_the_start_moves_the_whole_path(user):
    user.drag_handle(0, "Start", x=8)
    assert user.settings.start[0] == pytest.approx(8, abs=0.05)
    assert user.quantities["position"] == pytest.approx([3 + (user.settings.start[0] - 3) * 0.64])


def test_a_typed_rate_past_the_marked_limit_diverges(user):
    user.type("rate", "1,05")
    assert user.scene.sliders["rate"][0].landmark[0] == 1
    assert "diverges" in user.scene.sentence


def test_a_click_on_standardised_contours_sets_the_start_in_the_datas_units(user):
    user.open("descent", preset="hours_scaled").drag(0, (30, 40))
    slope = 40 / 2**0.5
    assert user.settings.start == pytest.approx((30 - 3 * slope, slope), abs=1)


def test_the_start_decides_which_valley_is_found(user):
    user.open("descent", preset="local_minimum")
    assert user.quantities["verdict"] == "local_minimum"
    assert user.drag(0, (3, -3)).quantities["verdict"] == "converges"


def test_dragging_a_data_point_moves_the_optimum_and_keeps_the_start(user):
    user.open("descent", preset="classes", standardize=True)
    before, start = user.quantities["optimum"], user.settings.start
    point = next(target for target in user.pane(1).targets() if target.move)
    user.trace(user.pane(1).viewport(), [point.pixel, user.pixel(1, 2.5, -3)])
    assert (user.settings.start, user.settings.standardize) == (start, True)
    assert user.quantities["optimum"] != pytest.approx(before, rel=0.01)


def test_choosing_a_formula_drops_mini_batches(user):
    user.open("descent", preset="minibatch").choose("problem", "bowl")
    assert (user.settings.optimizer, user.settings.start, user.message) == ("plain", (-2,), "")


def test_unticking_newton_lets_momentum_win_the_race(user):
    user.open("descent", "race").press("Newton")
    assert user.scene.headlines[0].value == "Momentum"


def test_any_bowl_of_the_hunt_moves_the_common_start(user):
    user.open("descent", "hunt").drag_handle(0, "Start C", x=2.23)
    assert user.settings.start[0] == pytest.approx(6, abs=0.1)


def test_separable_classes_still_show_their_path(user):
    typed = {"a": [0, 1, 3, 4], "b": [1, 0, 4, 2], "y": [0, 0, 1, 1]}
    user.open("descent", problem="classes", source="typed", typed=typed, steps=50)
    assert (user.quantities["verdict"], user.quantities["accuracy"]) == ("no_minimum", 1)
    assert np.isfinite(user.quantities["position"]).all()


def test_passing_the_limit_brings_no_notice_to_shift_the_charts(user):
    user.type("rate", "1.05")
    assert user.quantities["steps_to_converge"] is None
    assert not user.window.page.notices


def test_momentum_in_a_valley_is_not_said_to_stall(user):
    sentence = user.open("descent", problem="valley", optimizer="momentum").scene.sentence
    assert "narrow valley" in sentence and "stops" not in sentence


def test_near_copies_are_said_to_stall(user):
    assert "almost stops" in user.open("descent", preset="copies").scene.sentence


def test_the_race_says_when_adams_rate_is_too_small_for_the_units(user):
    user.open("descent", preset="race", source="example", example="penguins")
    assert "Adam moves only about 0.3 per step" in user.scene.sentence
    assert user.scene.sliders["adam_rate"][0].span[1] > 400


def test_the_contours_of_two_classes_give_the_loss_of_the_current_step(user):
    user.open("descent", preset="classes", start=[3, -1, 1.5], steps=1)
    contours = next(mark for mark in user.pane(0).chart.marks if isinstance(mark, Contours))
    _, x, y = user.quantities["position"]
    height = RectBivariateSpline(contours.y, contours.x, contours.z)(y, x).item()
    assert height == pytest.approx(user.quantities["loss"], rel=0.01)


def test_paths_with_different_intercepts_are_not_drawn_on_one_slice(user):
    user.open("descent", preset="race_classes")
    assert not any(isinstance(mark, Contours) for mark in user.pane(0).chart.marks)
