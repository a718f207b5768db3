import numpy as np
import pytest
from scipy.special import lambertw

from estimgui.stats.optimization.roots import find_peaks, find_roots


def test_roots_match_lambert_w_in_few_calls():
    targets, calls = np.geomspace(0.01, 100, 50), []

    def f(x):
        calls.append(x)
        return x * np.exp(x) - targets

    assert find_roots(f, 0, 5) == pytest.approx(lambertw(targets).real, abs=1e-10)
    assert len(calls) < 20


def test_a_jump_to_infinity_is_found_from_either_side():
    roots = find_roots(lambda x: np.where(x < 0.3, -np.inf, 1.0), [0, 1], [1, 0])
    assert roots == pytest.approx([0.3, 0.3], abs=1e-10)


def test_without_a_crossing_the_nearer_end_is_returned():
    assert find_roots(lambda x: x - np.array([5, -5, 0.5]), 0, 1).tolist() == [1, 0, 0.5]


def test_peaks_are_found_between_grid_points():
    shapes = np.array([[1.3], [2.0], [7.7]])
    grid = np.tile(np.linspace(0.1, 10, 9), (3, 1))
    peaks = find_peaks(lambda x: shapes * np.log(x) - x, grid)
    assert peaks == pytest.approx(shapes.ravel(), abs=1e-5)
