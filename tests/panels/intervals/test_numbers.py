import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import estimgui
from estimgui.panels.intervals.formula.targets import TARGETS
from estimgui.stats.inference.textbook_intervals import Summary

Z = np.linspace(-6, 6, 2401)
X = np.array([2.6, 1.2, 2.1, 0.8, 5.6, 1.9, 0.3, 3.9, 1.4])


def run(view, **settings):
    return estimgui.run("intervals", view=view, **settings).quantities


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"family": "exponential", "n": 8}, stats.gamma(8)),
        ({"family": "gamma", "truth": [0.5, 2], "n": 3}, stats.gamma(1.5)),
        ({"family": "uniform", "n": 1}, stats.uniform()),
        ({"family": "uniform", "n": 2}, stats.triang(0.5)),
        ({"family": "laplace", "n": 1}, stats.laplace()),
        ({"family": "uniform", "n": 9, "statistic": "maximum"}, stats.beta(9, 1)),
    ],
)
def test_distance_and_skewness_match_scipy(settings, exact):
    found = run("clt", **settings)
    gaps = exact.cdf(exact.mean() + Z * exact.std()) - stats.norm.cdf(Z)
    assert found["exact_distance"] == approx(np.abs(gaps).max(), rel=0.01)
    assert found["exact_skewness"] == approx(exact.stats("s"), abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"family": "bernoulli", "truth": [0.02], "n": 30}, stats.binom(30, 0.02)),
        ({"family": "poisson", "truth": [3], "n": 400}, stats.poisson(1200)),
        ({"data": {"x": [0.5, 0.5, 0.5, 2.1]}, "n": 7}, stats.binom(7, 0.25)),
    ],
)
def test_a_discrete_distance_counts_both_sides_of_each_jump(settings, exact):
    totals = np.arange(2000)
    normal = stats.norm.cdf(totals, exact.mean(), exact.std())
    gaps = [np.abs(exact.cdf(totals - side) - normal).max() for side in (0, 1)]
    assert run("clt", **settings)["exact_distance"] == approx(max(gaps))


@pytest.mark.parametrize("successes", [0, 3, 25])
def test_intervals_for_a_proportion_match_statsmodels(successes):
    found = run("formula", source="totals", target="proportion", successes=successes)
    names = {
        "wald": "normal",
        "wilson": "wilson",
        "agresti_coull": "agresti_coull",
        "exact": "beta",
    }
    for key, method in names.items():
        expected = proportion_confint(successes, 25, method=method)
        assert found[f"{key}_interval"] == approx(expected, abs=1e-12)


@pytest.mark.parametrize("target", TARGETS.values())
def test_the_working_ends_at_the_interval(target):
    groups = [Summary(20, 0.35, 0.24), Summary(10, 0.6, 0.27)]
    ends = next(iter(target.methods.values())).bounds(groups, 0.9)
    assert [step.value for step in target.steps(groups, 0.9)[-2:]] == approx(list(map(float, ends)))


def test_the_chi2_interval_fails_on_exponential_data():
    found = run("coverage", family="exponential", target="variance", n=30, samples=20_000)
    assert found["chi2.coverage"] == approx(0.715, abs=0.012)


@pytest.mark.parametrize("statistic", ["mean", "median"])
@pytest.mark.parametrize("size", [3, 6])
def test_the_exact_p_value_matches_scipy(statistic, size):
    centre = getattr(np, statistic)
    expected = stats.permutation_test(
        (X[:size], X[size:]), lambda a, b: abs(centre(a) - centre(b)), alternative="greater"
    )
    data = {"x": X, "g": ["a"] * size + ["b"] * (9 - size)}
    found = run("shuffle", data=data, statistic=statistic, shuffles=5000)
    assert found["exact_p_value"] == approx(expected.pvalue)
    assert found["p_value"] == approx(expected.pvalue, abs=4 * found["p_value_mc_error"])


def test_the_tests_of_a_normal_mean_are_functions_of_t():
    found, n = run("tests", data={"x": X}, family="normal", null=1), len(X)
    ratio = stats.ttest_1samp(X, 1).statistic ** 2 / (n - 1)
    expected = n * ratio, n * ratio / (1 + ratio), n * math.log1p(ratio)
    assert (found["wald"], found["score"], found["likelihood_ratio"]) == approx(expected)


@pytest.mark.parametrize("successes", [0, 1, 9, 15])
def test_the_score_interval_for_a_proportion_is_wilsons(successes):
    found = run("tests", data={"x": 1 * (np.arange(15) < successes)}, family="bernoulli")
    expected = proportion_confint(successes, 15, method="wilson")
    assert found["score_interval"] == approx(expected, abs=1e-6)


@pytest.mark.parametrize("x", [[0], [1], [1, 1]])
def test_the_first_null_value_is_not_on_a_boundary(x):
    assert 0 < run("tests", data={"x": x}, family="bernoulli", picture="null")["null_value"] < 1


def test_the_null_distribution_for_counts_matches_a_sum_over_totals():
    found, totals = run("tests", picture="null", samples=5000), np.arange(200)
    exact = stats.poisson.pmf(totals, 60) @ ((totals - 60) ** 2 / 60 > stats.chi2.ppf(0.95, 1))
    assert found["score_error_rate"] == approx(exact, abs=3 * found["score_error_rate_mc_error"])


def test_a_typed_family_gives_the_tests_of_the_built_in_one():
    typed = {
        "family": "custom",
        "density": "r exp(-r x)",
        "parameters": "r > 0",
        "support": "x > 0",
    }
    found = run("tests", data={"x": X}, null=0.9, **typed)
    expected = run("tests", data={"x": X}, null=0.9, family="exponential")
    for key in "wald", "score", "likelihood_ratio", "score_interval":
        assert found[key] == approx(expected[key], rel=1e-4)


def test_the_delta_method_uses_the_correlation_of_the_estimates():
    found = run("transform", data={"x": X}, family="gamma", formula="shape / rate", samples=20_000)
    shape = stats.gamma.fit(X, floc=0)[0]
    error = X.mean() / math.sqrt(shape * len(X))
    assert (found["estimate"], found["delta_se"]) == approx((X.mean(), error))
    assert found["bootstrap_se"] == approx(error, rel=0.03)


def test_a_population_without_a_third_moment_shows_no_skewness():
    pareto = {"density": "a / x^(a+1)", "parameters": "a > 0", "support": "x >= 1"}
    found = estimgui.run("intervals", view="clt", family="custom", truth=[2.5], **pareto)
    assert found.quantities.get("exact_skewness") is None


def test_the_exact_skewness_of_a_typed_lognormal_is_right_or_left_out():
    typed = {
        "density": "exp(-log(x)^2 / (2 s^2)) / (x s)",
        "parameters": "s > 0",
        "support": "x > 0",
    }
    narrow, wide = (
        estimgui.run("intervals", view="clt", family="custom", n=1, truth=[s], **typed).quantities
        for s in (1, 3)
    )
    assert narrow["exact_skewness"] == approx(stats.lognorm(1).stats("s"), rel=1e-3)
    assert wide.get("exact_skewness") is None


def test_two_equal_humps_are_not_given_a_skewness():
    humps = {"density": "exp(-(x-m)^2/2) + exp(-(x+m)^2/2)", "parameters": "m > 0", "support": ""}
    found = estimgui.run("intervals", view="clt", family="custom", truth=[9], samples=100, **humps)
    assert found.quantities.get("exact_skewness", 0) == 0
