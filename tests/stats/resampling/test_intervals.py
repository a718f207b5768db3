import tracemalloc

import numpy as np
import pytest
from scipy import stats

from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.incremental import IncrementalBootstrap
from estimgui.stats.resampling.interval_inputs import IntervalInputs, ManyIntervalInputs, NoInterval
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.resampling.replicates import Replicates
from estimgui.stats.resampling.statistics import STATISTICS, StatisticOptions

HOURS = np.array([3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487.0])
RNG = np.random.default_rng(2)
X, Y, Z = RNG.exponential(size=25), RNG.exponential(size=25), RNG.exponential(size=14)


def evidence_of(name, columns, seed=1, resamples=2000):
    run = IncrementalBootstrap(Bootstrap(columns, STATISTICS[name], StatisticOptions(), seed))
    return run.interval_inputs(resamples, studentize=STATISTICS[name].is_average)


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize(
    ("name", "columns", "plain"),
    [
        ("mean", [X], np.mean),
        ("sd", [X], lambda x, axis: np.std(x, ddof=1, axis=axis)),
        ("correlation", [X, X + Y], lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic),
        ("mean_difference", [X, Z], lambda a, b, axis: a.mean(axis) - b.mean(axis)),
    ],
)
def test_intervals_match_scipy_on_scipys_own_replicates(name, columns, plain, method):
    paired = STATISTICS[name].layout == "pairs"
    theirs = stats.bootstrap(
        columns, plain, paired=paired, method=method, n_resamples=999, confidence_level=0.9, rng=1
    )
    bootstrap = Bootstrap(columns, STATISTICS[name], StatisticOptions(), 1)
    replicates = Replicates(theirs.bootstrap_distribution, bootstrap.estimate)
    ends = METHODS[method].interval(IntervalInputs(replicates, bootstrap.acceleration), 0.9)
    assert ends == pytest.approx(tuple(theirs.confidence_interval))
    assert replicates.standard_error == pytest.approx(theirs.standard_error)


def test_normal_interval_matches_scipy():
    evidence = evidence_of("mean", [X])
    expected = stats.norm.interval(0.95, X.mean(), evidence.replicates.ordered.std(ddof=1))
    assert METHODS["normal"].interval(evidence, 0.95) == pytest.approx(expected)


def test_studentized_interval_matches_a_plain_loop():
    bootstrap = Bootstrap([HOURS], STATISTICS["mean"], StatisticOptions(), 1)
    drawn = np.array([HOURS[bootstrap.resample(i)[0]] for i in range(300)])
    t = (drawn.mean(axis=1) - HOURS.mean()) / stats.sem(drawn, axis=1)
    expected = HOURS.mean() - stats.sem(HOURS) * np.quantile(t, [0.975, 0.025])
    evidence = evidence_of("mean", [HOURS], resamples=300)
    assert METHODS["studentized"].interval(evidence, 0.95) == pytest.approx(expected)


def test_monte_carlo_errors_match_the_spread_over_seeds():
    runs = [evidence_of("mean", [X], seed) for seed in range(200)]
    for method in METHODS.values():
        spread = np.std([method.interval(run, 0.95) for run in runs], axis=0)
        claimed = np.mean([method.errors(run, 0.95) for run in runs], axis=0)
        assert claimed == pytest.approx(spread, rel=0.25), method.label


def test_ties_survive_rounding():
    evidence = evidence_of("mean", [np.array([0.1, 0.2, 0.3])], resamples=20_000)
    assert evidence.replicates.share_at_estimate == pytest.approx(7 / 27, abs=0.01)


@pytest.mark.parametrize(
    ("name", "values", "method", "reason"),
    [
        ("mean", [0.1] * 6, "bca", "0/0"),
        ("median", [1, 2, 3, 3, 3, 4, 5], "bca", "0/0"),
        ("sd", [1, 2], "bca", "0/0"),
        ("proportion", [0, 0, 0, 0, 1], "studentized", "standard error of 0"),
    ],
)
def test_an_interval_that_does_not_exist_says_why(name, values, method, reason):
    with pytest.raises(NoInterval, match=reason):
        METHODS[method].interval(evidence_of(name, [np.array(values, dtype=float)]), 0.95)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_a_study_gives_each_bootstrap_its_own_interval_or_none(method, level):
    each = [
        evidence_of("mean", [X]),
        evidence_of("mean", [HOURS], resamples=1),
        evidence_of("mean", [np.full(6, 0.1)]),
        evidence_of("proportion", [np.array([0, 0, 0, 0, 1.0])]),
        evidence_of("correlation", [X[:3], Y[:3]]),
        evidence_of("maximum", [X]),
        evidence_of("mean", [np.append(np.zeros(50), 1e6)]),
        evidence_of("mean", [HOURS], resamples=41),
    ]

    def alone(evidence):
        try:
            return method.interval(evidence, level)
        except NoInterval:
            return np.nan, np.nan

    expected = np.array([alone(evidence) for evidence in each])
    assert np.isnan(expected).any()
    np.testing.assert_array_equal(method.intervals(ManyIntervalInputs(each), level), expected)


def test_a_study_does_not_copy_its_replicates():
    each = [evidence_of("mean", [X], resamples=20_000)] * 50
    tracemalloc.start()
    METHODS["studentized"].intervals(ManyIntervalInputs(each), 0.95)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 20_000 * 8 / 10
