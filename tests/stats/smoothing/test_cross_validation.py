import numpy as np
import pytest
import statsmodels.api as sm

from estimgui.stats.smoothing.cross_validation import cross_validate, deal_folds
from estimgui.stats.smoothing.smoothers import polynomials

RNG = np.random.default_rng(5)
X = RNG.uniform(-1, 1, 23)
Y = np.sin(2 * X) + RNG.normal(0, 0.3, 23)


def cubic(x):
    return polynomials(x, np.array([3.0]))


def test_folds_are_even_and_follow_the_seed():
    assert np.bincount(deal_folds(23, 5, 1)).tolist() == [5, 5, 5, 4, 4]
    assert (deal_folds(23, 5, 1) == deal_folds(23, 5, 1)).all()
    assert (deal_folds(23, 5, 1) != deal_folds(23, 5, 2)).any()


def test_errors_match_a_polyfit_loop():
    dealt = deal_folds(23, 5, 1)
    squares = [
        (np.polyval(np.polyfit(X[~held], Y[~held], 3), X[held]) - Y[held]) ** 2
        for held in dealt == np.arange(5)[:, None]
    ]
    by_fold = [part.mean() for part in squares]
    result = cross_validate(cubic, X, Y, dealt)
    assert result.by_fold[:, 0] == pytest.approx(by_fold)
    assert result.error[0] == pytest.approx(np.concatenate(squares).mean())
    assert result.standard_error[0] == pytest.approx(np.std(by_fold, ddof=1) / 5**0.5)


def test_leave_one_out_matches_statsmodels_press():
    press = sm.OLS(Y, np.vander(X, 4)).fit().get_influence().ess_press
    assert cross_validate(cubic, X, Y, deal_folds(23, 23, 1)).error[0] == pytest.approx(press / 23)


@pytest.mark.parametrize("x", [[0, 0, 1, 1, 2, 2, 3], [0, 1, 2, 3, 4, 5, 1e150]])
def test_a_fit_that_fails_on_one_fold_has_no_error(x):
    result = cross_validate(cubic, np.array(x, dtype=float), Y[:7], np.arange(7))
    assert np.isnan(result.error[0])
