import numpy as np
import pytest

from estimgui.scene.common.freehand import drawn_over

KNOTS = np.arange(-20, 21) / 20


def stroke(x, y):
    return drawn_over(KNOTS, np.zeros(len(KNOTS)), np.array(x, float), np.array(y, float))


def test_a_stroke_replaces_only_what_it_passes_and_the_last_pass_wins():
    expected = np.select([KNOTS < -0.5, KNOTS <= 0, KNOTS <= 0.5], [0, 2, 1])
    assert stroke([0.5, -0.5, -0.5, 0], [1, 1, 2, 2]) == pytest.approx(expected)


def test_a_fast_stroke_fills_the_knots_that_it_jumps():
    assert stroke([1, -1], [1, -1]) == pytest.approx(KNOTS)


def test_a_click_draws_nothing():
    assert stroke([0.5, 0.51], [1, 1]) is None
