from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from estimgui.stats.progress import listening
from estimgui.stats.regression.absolute_loss import fit_absolute_line
from estimgui.stats.sampling.draws import normals

GRID_POINTS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=9)


def loss(line, x, y):
    return np.abs(y - line.at(x)).sum()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(GRID_POINTS, st.sampled_from([1.0, 0.1]))
def test_matches_the_best_line_through_any_two_points_despite_ties(points, unit):
    x, y = np.array(points, dtype=float).T * unit
    line = fit_absolute_line(x, y)
    if x.min() == x.max():
        assert line is None
        return
    scores = {}
    for i, j in combinations(range(len(x)), 2):
        if x[i] != x[j]:
            slope = (y[j] - y[i]) / (x[j] - x[i])
            start = y[i] - slope * x[i]
            scores[round(start, 9), round(slope, 9)] = np.abs(y - start - slope * x).sum()
    best = min(scores.values())
    assert loss(line, x, y) == pytest.approx(best, abs=1e-12)
    assert line.unique == (sum(score < best + 1e-9 for score in scores.values()) == 1)


def test_matches_linear_programming_on_heavy_tails():
    x = normals(1, 401, "x")
    y = 2 + 3 * x + normals(1, 401, "top") / normals(1, 401, "bottom")
    dual = linprog(-y, A_eq=[np.ones_like(x), x], b_eq=[0, 0], bounds=(-1, 1))
    line = fit_absolute_line(x, y)
    assert [line.intercept, line.slope] == pytest.approx(-dual.eqlin.marginals, rel=1e-9)


def test_timestamps_and_an_outlier_leave_the_slope_exact():
    x = 1.7e9 + 60 * np.arange(7.0)
    assert fit_absolute_line(x, np.array([0, 1, 2, 1e9, 4, 5, 6])).slope == pytest.approx(1 / 60)


def test_a_large_table_takes_few_passes_and_ends_on_two_points():
    x = normals(2, 100_000, "x")
    y = x + normals(2, 100_000, "noise")
    passes = []
    with listening(lambda fraction, partial: passes.append(fraction)):
        line = fit_absolute_line(x, y)
    assert len(passes) < 40
    assert np.sum(np.abs(y - line.at(x)) < 1e-12) == 2
