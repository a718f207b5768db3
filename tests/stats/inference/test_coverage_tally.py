import numpy as np
import pytest
from scipy.stats import binomtest

from estimgui.stats.inference.coverage import TOO_HIGH, TOO_LOW, CoverageTally


def test_ends_are_included_and_no_interval_is_a_miss():
    ends = np.array([[0, 1], [1, 2], [-1, 0], [2, 3], [3, 4], [np.nan, np.nan]])
    tally = CoverageTally.of(ends, 1.0)
    assert (tally.coverage, tally.defined) == (2 / 6, 5)
    assert (tally.count(TOO_LOW), tally.count(TOO_HIGH)) == (1, 2)


@pytest.mark.parametrize("samples", [2, 3, 500])
@pytest.mark.parametrize("truth", [0.5, 9.0])
def test_all_hits_or_none_still_have_an_error(samples, truth):
    tally = CoverageTally.of(np.tile([0.0, 1.0], (samples, 1)), truth)
    wilson = binomtest(int(tally.hits.sum()), samples).proportion_ci(method="wilson")
    assert tally.plausible[0] <= wilson.low + 1e-12
    assert tally.plausible[1] >= wilson.high - 1e-12
    assert (wilson.high - wilson.low) / 4 < tally.error < (wilson.high - wilson.low) / 2


@pytest.mark.parametrize(
    ("low", "high", "side"),
    [(61, 39, None), (300, 200, None), (80, 20, TOO_LOW), (0, 20, TOO_HIGH)],
)
def test_a_usual_side_of_the_misses_needs_a_large_majority_beyond_chance(low, high, side):
    ends = np.array([[-2.0, -1.0]] * low + [[1.0, 2.0]] * high + [[-1.0, 1.0]] * 500)
    assert CoverageTally.of(ends, 0).usual_miss == side
