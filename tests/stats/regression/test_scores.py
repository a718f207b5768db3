import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import bernoulli

from estimgui.stats.regression.scores import SCORING_RULES, calibration, score_errors

PAIRS = st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=1, max_size=12)


def scored(actual, predicted):
    return score_errors(np.array(actual, dtype=float), np.array(predicted, dtype=float))


@settings(derandomize=True, deadline=None)
@given(PAIRS)
def test_scores_match_a_plain_loop_and_rmse_is_never_below_mae(pairs):
    scores = scored(*zip(*[(a / 10, p / 10) for a, p in pairs], strict=True))
    assert scores.mae == pytest.approx(sum(abs(a - p) for a, p in pairs) / 10 / len(pairs))
    assert scores.rmse == pytest.approx(
        math.dist(*zip(*pairs, strict=True)) / 10 / len(pairs) ** 0.5
    )
    assert scores.rmse >= scores.mae


def test_r2_is_negative_when_the_mean_does_better():
    assert scored([1, 2, 3], [3, 3, 0]).r2 == pytest.approx(-6)


@pytest.mark.parametrize("constant", [5, 0.1, 1e9 + 0.3])
def test_a_constant_truth_has_no_r2(constant):
    assert scored([constant] * 3, [1, 2, 3]).r2 is None


def test_squaring_raises_the_share_of_the_largest_error_even_below_one():
    assert scored([0, 0, 0], [0.1, 0.1, 0.4]).worst_shares() == pytest.approx((4 / 6, 16 / 18))
    assert scored([1, 2], [1, 2]).worst_shares() is None


def test_log_loss_is_the_negative_log_probability_and_is_not_clipped():
    outcomes, stated = np.array([0, 1, 1, 0, 0.0]), np.array([0.9, 0.6, 1, 1, 1e-20])
    losses = SCORING_RULES["log_loss"].loss(outcomes, stated)
    assert losses == pytest.approx(-bernoulli.logpmf(outcomes, stated))
    assert losses[3] == math.inf


def test_mae_rewards_exaggeration():
    assert SCORING_RULES["mae"].expected(0.2, np.array([0, 0.2])) == pytest.approx([0.2, 0.32])
    assert SCORING_RULES["mae"].best_statement(0.5) is None


@pytest.mark.parametrize("rule", SCORING_RULES.values())
@pytest.mark.parametrize("chance", [0, 0.2, 0.73, 1])
def test_the_best_statement_matches_a_grid_search(rule, chance):
    grid = np.linspace(0, 1, 101)
    assert rule.best_statement(chance) == pytest.approx(grid[rule.expected(chance, grid).argmin()])


def test_calibration_groups_forecasts_by_tenths():
    said, happened = calibration(np.array([0, 1, 1, 1.0]), np.array([0.21, 0.29, 0.9, 1]))
    assert said == pytest.approx([0.25, 0.95])
    assert happened == pytest.approx([0.5, 1])
