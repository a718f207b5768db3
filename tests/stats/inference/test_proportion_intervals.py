import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from estimgui.stats.inference.proportion_intervals import coverage_curve, wald_bounds, wilson_bounds


@pytest.mark.parametrize("trials", [1, 10, 37])
@pytest.mark.parametrize(("bounds", "method"), [(wald_bounds, "normal"), (wilson_bounds, "wilson")])
def test_bounds_match_statsmodels_and_coverage_matches_a_plain_sum(bounds, method, trials):
    successes = np.arange(trials + 1.0)
    low, high = bounds(successes, trials, 0.9)
    expected = proportion_confint(successes, trials, alpha=0.1, method=method)
    np.testing.assert_allclose((low, high), expected, atol=1e-12)
    assert (low[0], high[-1]) == (0, 1)

    chances, coverage = coverage_curve((low, high))
    p = chances[:, None]
    summed = np.sum(stats.binom.pmf(successes, trials, p) * ((low <= p) & (p <= high)), axis=1)
    np.testing.assert_allclose(coverage, summed, atol=1e-10)
