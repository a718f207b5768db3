import numpy as np
import pytest
from scipy import stats

from estimgui.stats.families import FAMILIES
from estimgui.stats.resampling.sampling_plans import (
    FamilyMarginal,
    FiniteMarginal,
    FinitePairs,
    Independent,
    LinePairs,
)
from estimgui.stats.resampling.statistics import STATISTICS, StatisticOptions
from estimgui.stats.sampling.populations import FamilyPopulation

TUNING = StatisticOptions(trim=0.2, quantile=0.8, lower_quantile=0.25)
EXPONENTIAL = FamilyMarginal(FamilyPopulation(FAMILIES["exponential"], (0.5,)))
LAW = stats.expon(scale=2)
VALUES = np.array([1.0, 2, 2, 3, 5, 8, 13])


def truth(plan, name):
    return plan.truth(STATISTICS[name], TUNING)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mean", 2),
        ("sd", 2),
        ("median", LAW.median()),
        ("quantile_ratio", LAW.ppf(0.8) / LAW.ppf(0.25)),
        ("trimmed_mean", LAW.expect(lb=LAW.ppf(0.2), ub=LAW.ppf(0.8), conditional=True)),
    ],
)
def test_a_familys_truth_matches_scipy(name, expected):
    assert truth(Independent(EXPONENTIAL), name) == pytest.approx(expected)


def test_only_bounded_families_have_a_maximum():
    tops = {
        key: truth(
            Independent(FamilyMarginal(FamilyPopulation(family, family.defaults))), "maximum"
        )
        for key, family in FAMILIES.items()
    }
    assert {key: top for key, top in tops.items() if top == top} == {"bernoulli": 1, "uniform": 1}


@pytest.mark.parametrize("name", ["mean", "median", "sd", "trimmed_mean", "quantile", "maximum"])
def test_a_tables_truth_is_what_huge_samples_settle_on(name):
    plan = Independent(FiniteMarginal(VALUES))
    estimates = plan.estimates(STATISTICS[name], TUNING, 4, 50_000, 0)
    assert truth(plan, name) == pytest.approx(estimates.mean(), rel=0.01)


def test_pairs_have_the_stated_slope_and_correlation():
    y = np.array([2.0, 1, 4, 3, 7, 5, 6])
    line = stats.linregress(VALUES, y)
    for plan, slope, r in [
        (LinePairs(EXPONENTIAL, -0.6), -0.6, -0.6),
        (FinitePairs(VALUES[::-1], y[::-1]), line.slope, line.rvalue),
    ]:
        seen = stats.linregress(*(rows[0] for rows in plan.draw(1, range(1), 50_000)))
        assert (truth(plan, "slope"), truth(plan, "correlation")) == pytest.approx((slope, r))
        assert (seen.slope, seen.rvalue) == pytest.approx((slope, r), abs=0.015)


def test_fresh_means_follow_their_exact_law():
    means = Independent(EXPONENTIAL).estimates(STATISTICS["mean"], TUNING, 20_000, 5, 0)
    assert stats.kstest(means, stats.gamma(5, scale=2 / 5).cdf).pvalue > 0.001


def test_a_biased_sample_never_reaches_the_lowest_values():
    (rows,) = Independent(EXPONENTIAL).draw(1, range(1), 5000, missed=0.3)
    assert stats.kstest(rows[0] - LAW.ppf(0.3), LAW.cdf).pvalue > 0.001
