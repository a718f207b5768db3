import numpy as np
import pytest

from estimgui.scene.marks import Points
from estimgui.scene.scene import panes
from tests.driver import wait_until

SAMPLE, RESAMPLE, HISTOGRAM = range(3)


@pytest.fixture
def user(new_user):
    return new_user("bootstrap")


def dots(user, pane, *labels):
    marks = list(panes(user.scene.layout))[pane].marks
    chosen = [mark for mark in marks if isinstance(mark, Points) and mark.label in labels]
    return np.hstack([np.vstack([mark.x, mark.y]) for mark in chosen]).T


def headline(user, label):
    return next(each.value for each in user.scene.headlines if each.label == label)


def test_buttons_build_the_histogram(user):
    user.press("Start again")
    assert user.quantities["standard_error"] is None
    user.press("Add 1").press("Add 10").press("Add 1,000")
    assert user.settings.resamples == 1012
    assert user.quantities["standard_error"] == pytest.approx(37.7, rel=0.1)


def test_clicking_the_histogram_shows_a_resample_with_that_mean(user):
    before = user.quantities
    user.drag(HISTOGRAM, (170, 3))
    mean = dots(user, RESAMPLE, "Drawn", "Drawn again")[:, 0].mean()
    assert mean == pytest.approx(170, abs=6)
    assert headline(user, "This resample") == f"{mean:.0f}"
    assert user.quantities == {**before, "shown_replicate": pytest.approx(mean)}


def test_dragging_the_outlier_in_shrinks_the_error(user):
    x, y = max(dots(user, SAMPLE, "Not drawn").tolist())
    user.drag(SAMPLE, (x, y), (400, y), (250, y))
    assert user.quantities["estimate"] == pytest.approx(108.08 - (487 - 250) / 12, abs=0.3)
    assert user.quantities["standard_error"] < 27


def test_dragging_a_point_keeps_the_groups_in_order(user):
    user.open("bootstrap", preset="mice")
    x, y = max(dots(user, SAMPLE, "Not drawn").tolist())
    user.drag(SAMPLE, (x, y), (160, y), (127, y))
    assert user.quantities["estimate"] == pytest.approx(30.63 - 70 / 7, abs=0.3)


def test_dragging_a_pair_moves_both_coordinates(user):
    user.open("bootstrap", preset="law_schools").drag(SAMPLE, (576, 3.39), (590, 3.2), (600, 3.1))
    assert user.quantities["estimate"] == pytest.approx(0.89, abs=0.01)


def test_a_resample_is_drawn_one_point_at_a_time(user):
    whole = dots(user, RESAMPLE, "Drawn", "Drawn again").tolist()
    user.press("Draw point by point")
    wait_until(lambda: user.settings.draws >= 2)
    user.press("Pause")
    part = dots(user, RESAMPLE, "Drawn", "Drawn again").tolist()
    assert len(part) == user.settings.draws < len(whole)
    assert all(point in whole for point in part)


def test_a_statistic_brings_an_example_that_suits_it(user):
    for statistic, example in [
        ("slope", "law_schools"),
        ("median_difference", "mice"),
        ("proportion", "penguins"),
        ("correlation", "penguins"),
    ]:
        user.choose("statistic", statistic)
        assert user.settings.example == example
        assert user.quantities["standard_error"] > 0


def test_the_studentized_interval_comes_on_request(user):
    user.press("Bootstrap intervals")
    assert "studentized_interval" not in user.quantities
    user.press("More controls").press("Add studentized")
    assert user.quantities["studentized_interval"][1] > user.quantities["bca_interval"][1]


def test_a_coverage_study_grows_and_starts_afresh(user):
    user.press("Bootstrap coverage").press("Add 100")
    assert headline(user, "Samples") == "110"
    user.drag(1, (90, 0))
    assert (user.settings.method, user.settings.samples) == ("bca", 110)
    user.type("n", "15")
    assert headline(user, "Samples") == "10"
