import tracemalloc

import numpy as np
import pytest
from scipy import stats

import estimgui
from estimgui import api
from estimgui.panels.bootstrap.coverage import findings
from estimgui.scene.output import Request, compute_output
from estimgui.stats.progress import listening
from estimgui.stats.resampling.indices import Stream
from estimgui.stats.sampling.histogram import Histogram, bins_for
from estimgui.text.messages import InputError

HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487]


def run(data=None, **settings):
    return estimgui.run("bootstrap", data=data, **settings)


def ids(report):
    return {notice.id for notice in report.notices}


def test_failure_times_match_scipy():
    got = run({"x": HOURS}, resamples=100_000).quantities
    theirs = stats.bootstrap((HOURS,), np.mean, n_resamples=100_000, rng=1)
    assert got["bca_interval"] == pytest.approx(theirs.confidence_interval, rel=0.02)
    assert got["ideal_standard_error"] == pytest.approx(stats.sem(HOURS, ddof=0))
    assert got["standard_error"] == pytest.approx(got["ideal_standard_error"], rel=0.01)
    assert got["formula_standard_error"] == pytest.approx(stats.sem(HOURS))


def test_constant_data_have_no_bca_interval():
    report = run({"x": [0.1] * 7})
    assert report.quantities["standard_error"] == 0
    assert report.quantities["percentile_interval"] == [0.1, 0.1]
    assert report.quantities["bca_interval"] is None
    assert {"no_bca", "no_spread"} <= ids(report)


def test_undefined_resamples_are_counted():
    report = run({"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}, statistic="correlation", resamples=64_000)
    assert report.quantities["undefined_resamples"] == pytest.approx(1000, abs=120)
    assert "undefined_resamples" in ids(report)


@pytest.mark.parametrize("n", [8, 500])
def test_the_maximum_repeats_as_theory_says(n):
    report = run({"x": range(n)}, statistic="maximum", resamples=50_000)
    assert report.quantities["share_at_estimate"] == pytest.approx(1 - (1 - 1 / n) ** n, abs=0.01)
    assert "extreme" in ids(report)


def test_groups_and_yes_no_columns_are_found():
    data = {
        "arm": ["new"] * 4 + ["old"] * 5 + ["other"],
        "cured": ["yes"] * 3 + ["no"] * 6 + ["yes"],
    }
    got = run(data, statistic="proportion_difference").quantities
    assert got["estimate"] == 0.75


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ({"x": [1]}, {}, "at least 2"),
        ({"x": [0, 1, 2]}, {"statistic": "proportion"}, "Row 3 of 'x' holds 2"),
        ({"x": [1, 1, 1], "y": [1, 2, 3]}, {"statistic": "slope"}, "x does not vary"),
        ({"x": [1, 2, 3], "g": list("aab")}, {"statistic": "mean_difference"}, "Group 'b'"),
        ({"x": [1, 2, 3], "g": list("aaa")}, {"statistic": "mean_difference"}, "Both groups"),
        ({"x": HOURS}, {"resamples": 1_000_001}, "1,000,000"),
        (None, {"view": "coverage", "family": "cauchy"}, "no mean"),
    ],
)
def test_bad_input_is_refused_in_a_sentence(data, settings, words):
    with pytest.raises(InputError, match=words):
        run(data, **settings)


def test_level_method_and_bins_do_not_resample(monkeypatch):
    first = run({"x": HOURS}, resamples=20_000, seed=5).quantities
    monkeypatch.delattr(Stream, "picks")
    again = run({"x": HOURS}, resamples=20_000, seed=5, level=0.8, method="bca", bins=12).quantities
    assert again["standard_error"] == first["standard_error"]
    assert again["percentile_interval"][0] > first["percentile_interval"][0]


def test_a_long_run_shows_partial_results_and_resumes_after_cancelling():
    partials = []

    def listen(fraction, partial):
        partials.append(partial().quantities)
        if fraction > 0.4:
            raise KeyboardInterrupt

    with listening(listen), pytest.raises(KeyboardInterrupt):
        run({"x": HOURS}, resamples=50_000, seed=6)
    resumed = run({"x": HOURS}, resamples=50_000, seed=6).quantities
    run({"x": HOURS}, seed=7)
    assert run({"x": HOURS}, resamples=50_000, seed=6).quantities == resumed
    assert partials[-1]["standard_error_mc_error"] < partials[0]["standard_error_mc_error"]


def test_a_million_resamples_take_little_memory():
    tracemalloc.start()
    run({"x": np.arange(60.0)}, resamples=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize(("family", "expected"), [("normal", 0.90), ("exponential", 0.865)])
def test_percentile_intervals_undercover_at_n_10(family, expected):
    got = run(view="coverage", family=family, samples=1000, studentized=True).quantities
    assert got["percentile_coverage"] == pytest.approx(expected, abs=0.025)
    assert got["studentized_coverage"] == pytest.approx(0.945, abs=0.02)


def test_a_table_can_be_the_population():
    report = run({"x": HOURS}, view="truth", n=5, fresh_samples=20_000)
    got = report.quantities
    assert got["truth"] == pytest.approx(np.mean(HOURS))
    assert got["exact_standard_error"] == pytest.approx(np.std(HOURS) / 5**0.5)
    assert got["true_standard_error"] == pytest.approx(got["exact_standard_error"], rel=0.03)
    assert "table_is_population" in ids(report)


def test_failure_presets_fail():
    assert run(preset="maximum_coverage", samples=50).quantities["percentile_coverage"] == 0
    for preset in ("biased", "unpaired_truth"):
        got = run(preset=preset).quantities
        assert not got["percentile_interval"][0] <= got["truth"] <= got["percentile_interval"][1]


def test_only_data_narrow_the_interval():
    got = run(preset="many_resamples").quantities
    assert got["width_by_resamples"][-1] == pytest.approx(got["width_by_resamples"][10], rel=0.1)
    assert got["width_by_sample_size"][-1] < 0.35 * got["width_by_sample_size"][0]


@pytest.mark.parametrize("bins", [7, 23, 40, 90])
def test_proportions_show_no_false_comb(bins):
    shares = np.repeat(np.arange(61) / 60, 10)
    counts = Histogram.of(shares, bins_for(shares, bins)).counts
    assert counts.sum() == len(shares)
    assert len(set(counts[1:-1])) == 1


def test_a_sample_with_no_interval_does_not_hold_the_truth():
    found = run(view="coverage", statistic="proportion", p=0.1, samples=1000).quantities
    assert found["bca_undefined"] == pytest.approx(1000 * 0.9**10, abs=50)
    shares = sum(found[f"bca_{side}"] for side in ("coverage", "too_low", "too_high"))
    assert shares == pytest.approx(1 - found["bca_undefined"] / 1000)


@pytest.mark.parametrize(
    ("statistic", "least"),
    [("median", 5), ("median_difference", 5), ("trimmed_mean", 10), ("quantile", 21)],
)
def test_a_cauchy_estimate_has_a_standard_error_only_two_values_in(statistic, least):
    def error(n):
        found = run(view="truth", family="cauchy", statistic=statistic, n=n)
        return found.quantities["true_standard_error"]

    assert error(least - 1) is None
    assert error(least) > 0


RATIO = {"statistic": "quantile_ratio"}


@pytest.mark.parametrize(
    ("infinite", "repair"),
    [
        ({"statistic": "slope", "n": 3}, {"n": 4}),
        ({"statistic": "slope", "n": 3}, {"rho": 1}),
        ({"statistic": "slope", "n": 3, "family": "gamma"}, {"family": "poisson"}),
        ({**RATIO, "n": 200}, {"missed": 0.6}),
        ({**RATIO, "family": "laplace"}, {"quantile": 0.1}),
        ({**RATIO, "family": "exponential", "n": 11}, {"n": 12}),
        ({**RATIO, "family": "uniform", "n": 5}, {"family": "gamma"}),
        ({**RATIO, "family": "uniform", "n": 5}, {"quantile": 0.2}),
        ({**RATIO, "family": "cauchy", "missed": 0.6, "n": 20}, {"n": 21}),
    ],
)
def test_there_is_no_true_standard_error_without_a_finite_variance(infinite, repair):
    report = run(view="truth", **infinite)
    assert report.quantities["true_standard_error"] is None
    assert "infinite_variance" in ids(report)
    assert run(view="truth", **infinite | repair).quantities["true_standard_error"] >= 0


@pytest.mark.parametrize(
    ("level", "verdict"),
    [(0.75, findings.CoverageNearLevel), (0.95, findings.CoverageBelowLevel)],
)
def test_coverage_verdicts_agree_with_a_known_coverage(level, verdict):
    # For the median of 3 values, both intervals are the sample's range, which covers 75%.
    given = {"view": "coverage", "statistic": "median", "n": 3, "resamples": 200, "level": level}
    right = 0
    for seed in range(20):
        chosen = api.configure("bootstrap", None, None, given | {"samples": 100, "seed": seed})
        right += type(compute_output(Request(*chosen, None)).scene.findings[0]) is verdict
    assert right >= 17


@pytest.mark.parametrize("statistic", ["correlation", "slope"])
def test_a_standard_error_that_is_only_rounding_gives_no_studentized_interval(statistic):
    # A third of these resamples hold two points, and so have a correlation of exactly ±1.
    data = {"x": [0.13, 0.71, 1.37, 2.93], "y": [0.41, 0.17, 1.93, 1.31]}
    report = run(data, view="intervals", statistic=statistic, studentized=True, level=0.8)
    assert report.quantities["studentized_interval"] is None
    assert "no_studentized" in ids(report)


def test_more_resamples_are_not_advised_for_an_end_that_many_replicates_share():
    given = {"view": "intervals", "statistic": "maximum"}
    assert "few_resamples" not in ids(run({"x": HOURS}, resamples=4000, **given))
    assert "few_resamples" in ids(run({"x": HOURS}, resamples=40, **given))


def test_two_resamples_lie_within_their_monte_carlo_error_of_the_ideal_standard_error():
    for seed in range(30):
        found = run({"x": HOURS}, resamples=2, seed=seed).quantities
        gap = abs(found["standard_error"] - np.std(HOURS) / 12**0.5)
        assert gap < 3 * found["standard_error_mc_error"]
