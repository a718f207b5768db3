import tracemalloc

import numpy as np
import pytest
from scipy import stats

from estimgui.stats.resampling import parallel
from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.indices import Stream
from estimgui.stats.resampling.statistics import STATISTICS, StatisticOptions

TUNING = StatisticOptions(trim=0.2, quantile=0.83, lower_quantile=0.25)
PLAIN = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda x: np.std(x, ddof=1),
    "proportion": np.mean,
    "trimmed_mean": lambda x: stats.trim_mean(x, 0.2),
    "quantile": lambda x: np.quantile(x, 0.83),
    "quantile_ratio": lambda x: np.quantile(x, 0.83) / np.quantile(x, 0.25),
    "maximum": np.max,
    "correlation": lambda x, y: np.corrcoef(x, y)[0, 1],
    "slope": lambda x, y: np.polyfit(x, y, 1)[0],
    "mean_difference": lambda a, b: np.mean(a) - np.mean(b),
    "median_difference": lambda a, b: np.median(a) - np.median(b),
    "proportion_difference": lambda a, b: np.mean(a) - np.mean(b),
}


def columns_for(name, n):
    rng = np.random.default_rng(n)
    statistic = STATISTICS[name]
    sizes = {"one": [n], "pairs": [n, n], "groups": [n, n + 3]}[statistic.layout]
    columns = [rng.exponential(size=size) + 1 for size in sizes]
    return [(c > 1.6).astype(float) for c in columns] if statistic.binary else columns


def boot(name, *columns, **options):
    columns = [np.array(column, dtype=float) for column in columns]
    return Bootstrap(columns, STATISTICS[name], TUNING, seed=1, **options)


def run(bootstrap, stop, start=0):
    return np.concatenate(list(bootstrap.replicates(range(start, stop))))


def resample(bootstrap, columns, index):
    return [np.asarray(c)[rows] for c, rows in zip(columns, bootstrap.resample(index), strict=True)]


@pytest.mark.parametrize("n", [10, 13, 101])
@pytest.mark.parametrize("name", STATISTICS)
def test_replicates_match_a_plain_loop(name, n):
    columns = columns_for(name, n)
    bootstrap = boot(name, *columns)
    assert bootstrap.estimate == pytest.approx(PLAIN[name](*columns))
    chosen = range(0, 12_000, 997)
    expected = [PLAIN[name](*resample(bootstrap, columns, i)) for i in chosen]
    assert run(bootstrap, 12_000)[chosen] == pytest.approx(expected)


@pytest.mark.parametrize("separately", [False, True])
@pytest.mark.parametrize("name", ["mean", "sd", "trimmed_mean", "correlation", "slope"])
def test_a_long_sample_summed_in_parts_matches_a_plain_loop(name, separately):
    columns = columns_for(name, 25_001)
    bootstrap = boot(name, *columns, separately=separately)
    expected = [PLAIN[name](*resample(bootstrap, columns, i)) for i in range(11)]
    assert run(bootstrap, 11) == pytest.approx(expected)


@pytest.mark.parametrize("n", [5, 6, 31])
@pytest.mark.parametrize("name", STATISTICS)
def test_jackknife_matches_a_plain_loop(name, n):
    columns = columns_for(name, n)
    if STATISTICS[name].layout == "pairs":
        expected = [[PLAIN[name](*(np.delete(c, i) for c in columns)) for i in range(n)]]
    else:
        expected = [
            [
                PLAIN[name](*columns[:g], np.delete(np.sort(column), i), *columns[g + 1 :])
                for i in range(len(column))
            ]
            for g, column in enumerate(columns)
        ]
    for got, want in zip(boot(name, *columns).jackknife(), expected, strict=True):
        assert got == pytest.approx(want)


def test_one_huge_outlier_costs_no_digits():
    x = np.array([-1e12, 1.0, 1.5, 2.25, 3.0, 7.0])
    bootstrap = boot("sd", x)
    expected = [np.std(resample(bootstrap, [x], i)[0], ddof=1) for i in range(40)]
    assert run(bootstrap, 40) == pytest.approx(expected, rel=1e-9)
    assert bootstrap.jackknife()[0][0] == pytest.approx(np.std(x[1:], ddof=1), rel=1e-9)


def test_a_correlation_is_undefined_exactly_where_a_column_is_constant():
    x, y = [0.1, 0.7, 0.3], [0.3, 0.3, 0.9]
    bootstrap = boot("correlation", x, y)
    constant = [min(map(np.ptp, resample(bootstrap, [x, y], i))) == 0 for i in range(100)]
    assert np.isnan(run(bootstrap, 100)).tolist() == constant


def test_separate_resampling_destroys_a_correlation():
    x = np.arange(50.0)
    assert run(boot("correlation", x, x, separately=True), 2000).mean() == pytest.approx(
        0, abs=0.02
    )


@pytest.mark.parametrize("n", [2, 3, 30, 2000, 4096, 5000])
def test_picks_are_uniform(n):
    stream = Stream(3)
    stream.start("test")
    picks = stream.picks(n, 2000, 1000)
    assert stats.chisquare(np.bincount(picks.ravel(), minlength=n)).pvalue > 0.001
    assert picks.max() == n - 1


def test_a_resamples_picks_are_independent():
    bootstrap = boot("mean", 5.0 ** np.arange(4))
    totals = np.rint(4 * run(bootstrap, 100_000))  # in base 5, the digits are the counts
    every = np.add.reduce(np.meshgrid(*[5 ** np.arange(4)] * 4)).ravel()
    values, ways = np.unique(every, return_counts=True)
    seen = (totals[:, None] == values).sum(axis=0)
    assert stats.chisquare(seen, ways / 256 * 100_000).pvalue > 0.001


@pytest.mark.parametrize("name", ["median", "quantile", "quantile_ratio", "maximum"])
def test_drawing_by_rank_has_the_law_of_plain_resampling(name):
    x = np.arange(1.0, 71) ** 1.5
    drawn = np.random.default_rng(0).choice(x, (40_000, 70))
    low, middle, high, top = np.quantile(drawn, [0.25, 0.5, 0.83, 1], axis=1)
    plain = {"median": middle, "quantile": high, "quantile_ratio": high / low, "maximum": top}
    assert stats.ks_2samp(run(boot(name, x), 40_000).round(8), plain[name].round(8)).pvalue > 0.001


def test_a_resample_drawn_by_rank_fills_in_evenly():
    bootstrap = boot("quantile", np.arange(64.0))
    picks = np.array([bootstrap.resample(i)[0] for i in range(200)])
    for part in (picks.ravel(), picks[:, :8].ravel()):
        assert stats.chisquare(np.bincount(part, minlength=64)).pvalue > 0.001


@pytest.mark.parametrize("name", ["mean", "median"])
def test_more_resamples_extend_the_same_run(name):
    bootstrap = boot(name, np.arange(300.0) ** 2)
    assert np.array_equal(
        run(bootstrap, 4700), np.r_[run(bootstrap, 201), run(bootstrap, 4700, 201)]
    )


def test_formulas_match_scipy():
    x, y = columns_for("slope", 20)
    assert boot("mean", x).formula_error == pytest.approx(stats.sem(x))
    assert boot("slope", x, y).formula_error == pytest.approx(stats.linregress(x, y).stderr)
    welch = (x.mean() - y.mean()) / stats.ttest_ind(x, y, equal_var=False).statistic
    assert boot("mean_difference", x, y).formula_error == pytest.approx(welch)
    assert boot("proportion", [1, 0, 0, 0]).formula_error == pytest.approx((3 / 64) ** 0.5)


@pytest.mark.parametrize("name", ["sd", "median"])
def test_nested_errors_agree_with_a_plain_inner_bootstrap(name):
    (x,) = columns_for(name, 70)
    plain_statistic = np.std if name == "sd" else np.median
    bootstrap, rng = boot(name, x), np.random.default_rng(0)
    plain = [
        plain_statistic(rng.choice(resample(bootstrap, [x], i)[0], (200, 70)), axis=1).std()
        for i in range(150)
    ]
    ratio = np.concatenate(list(bootstrap.errors(range(150)))) / plain
    assert ratio.mean() == pytest.approx(1, abs=0.06)
    assert ratio.std() < 0.2


@pytest.mark.parametrize("name", STATISTICS)
def test_a_large_table_takes_little_memory_on_each_core(name, monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 1)
    columns = columns_for(name, 100_000)
    tracemalloc.start()
    bootstrap = boot(name, *columns)
    run(bootstrap, 20)
    bootstrap.jackknife()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 24e6


@pytest.mark.parametrize("n", [11, 64, 503])
@pytest.mark.parametrize("outlier", [1, 1e7])
def test_a_slope_keeps_its_digits_when_the_columns_differ_in_size(n, outlier):
    x, y = columns_for("slope", n)
    x[0] *= outlier
    columns = [x * 1e30, (y + x.clip(0, 9)) * 1e-30]
    bootstrap = boot("slope", *columns, block=20)
    expected = [stats.linregress(*resample(bootstrap, columns, i)).slope for i in range(20)]
    assert run(bootstrap, 20) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("rows", [199, 200])
def test_a_word_that_is_left_over_is_drawn_again_in_its_place(rows):
    n, stream = 2001, Stream(5)
    stream.start("words")
    words = stream._bits.random_raw(-(-rows * n // 4)).view("u2")[: rows * n] // (65535 // n)
    again = stream._bits.random_raw(rows * n).view("u4") // ((2**32 - 1) // n)
    words[words >= n] = again[: (words >= n).sum()]
    stream.start("words")
    assert np.array_equal(stream.picks(n, rows, n).ravel(), words)
