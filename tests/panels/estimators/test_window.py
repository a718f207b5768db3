import numpy as np
import pytest

from estimgui.scene.scene import panes


@pytest.fixture
def user(new_user):
    return new_user("estimators").open("estimators", "sampling")


def first_mark(user, pane):
    return list(panes(user.scene.layout))[pane].marks[0]


def test_drawing_adds_samples_and_shows_the_newest(user):
    first = user.press("Start again").quantities["estimate"]
    user.press("Draw 1").press("Draw 10")
    assert (user.settings.samples, user.settings.shown) == (12, 12)
    assert user.type("shown", "1").quantities["estimate"] == first
    assert user.press("All 100,000").quantities["mean.variance"] == pytest.approx(0.4, rel=0.02)


def test_clicking_a_dot_shows_the_sample_behind_it(user):
    dots = first_mark(user, 2)
    user.drag(2, (dots.x[6], dots.y[6]))
    assert user.settings.shown == 7
    assert np.mean(first_mark(user, 1).x) == pytest.approx(user.quantities["estimate"])


def test_clicking_the_histogram_finds_the_nearest_estimate(user):
    user.press("Draw 1,000").drag(2, (1, 10))
    assert user.quantities["estimate"] == pytest.approx(1, abs=0.03)


def test_the_shrinkage_and_the_anchor_can_be_dragged(user):
    user.open("estimators", "shrink").drag_handle(1, "Shrinkage", x=0.5)
    assert user.quantities["shrunk.exact_mse"] == pytest.approx(0.25 * 0.8 + 0.25)
    user.drag_handle(0, "Fixed value", x=1)
    assert user.quantities["best_shrink"] == pytest.approx(1, abs=0.01)


def test_n_can_be_dragged_along_the_log_axis(user):
    assert user.open("estimators", "growth").drag_handle(0, "Sample size", x=20).settings.n == 20


def test_choosing_a_table_leaves_the_parameter_behind(user):
    user.choose("target", "parameter").choose("source", "example")
    assert user.quantities["true_value"] == pytest.approx(42.66, abs=0.01)
