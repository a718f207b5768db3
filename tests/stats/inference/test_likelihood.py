import numpy as np
import pytest
from scipy import optimize, stats

from estimgui.stats.families import FAMILIES
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.sampling.draws import uniform_samples, uniforms

CUTOFF = stats.chi2.ppf(0.95, 1) / 2
HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487]


def fit(key, x, copies=1):
    found = fit_family(FAMILIES[key], np.array(x, float))
    return found and found.repeated(copies)


@pytest.mark.parametrize(
    ("key", "x", "interval"),
    [
        ("bernoulli", [1] * 7 + [0] * 3, (0.39346096909551487, 0.9154413450184902)),
        ("bernoulli", [1] * 10, (np.exp(-CUTOFF / 10), 1)),
        ("bernoulli", [0] * 50_000, (0, 1 - np.exp(-CUTOFF / 50_000))),
        ("poisson", [0, 0, 0, 0], (0, CUTOFF / 4)),
        ("exponential", HOURS, (0.004954442197384137, 0.015517347250079166)),
        ("uniform", [0.1, 0.2, 0.3, 2], (2, 2 / 0.05**0.25)),
    ],
)
def test_likelihood_intervals_match_known_values(key, x, interval):
    assert fit(key, x).likelihood_interval(0, 0.95) == pytest.approx(interval, rel=1e-6)


@pytest.mark.parametrize("n", [2, 5, 5000])
@pytest.mark.parametrize("level", [0.1, 0.95, 0.9999])
def test_normal_mean_interval_matches_its_closed_form(n, level):
    x = 1e6 + stats.norm.ppf(uniforms(1, n))
    reach = x.std() * np.sqrt(np.expm1(stats.chi2.ppf(level, 1) / n))
    ends = np.array(fit("normal", x).likelihood_interval(0, level))
    assert ends - x.mean() == pytest.approx([-reach, reach], rel=1e-5)


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize(
    ("key", "logpdf"),
    [
        ("gamma", lambda x, shape, rate: stats.gamma.logpdf(x, shape, scale=1 / rate)),
        ("laplace", stats.laplace.logpdf),
        ("cauchy", stats.cauchy.logpdf),
    ],
)
def test_profile_intervals_end_where_scipys_profile_has_dropped(key, logpdf, index):
    found = fit(key, HOURS)
    for end in found.likelihood_interval(index, 0.95):
        best = optimize.minimize_scalar(
            lambda other, end=end: -logpdf(HOURS, *[end, other][:: -1 if index else 1]).sum(),
            bounds=found.mle[1 - index] * np.array([0.1, 5]),
            options={"xatol": 1e-10},
        )
        assert found.top + best.fun == pytest.approx(CUTOFF, abs=1e-5)


def test_the_uniform_interval_covers_at_its_stated_level():
    ends = [
        fit("uniform", x).likelihood_interval(0, 0.9) for x in uniform_samples(1, range(600), 5)
    ]
    assert np.mean([low <= 1 <= high for low, high in ends]) == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("key", ["exponential", "normal", "gamma", "cauchy"])
def test_copies_are_the_same_as_repeating_the_data(key):
    copied, repeated = fit(key, HOURS, 7), fit(key, HOURS * 7)
    assert copied.top == pytest.approx(repeated.top)
    assert copied.covariance == pytest.approx(repeated.covariance, abs=1e-12)
    assert copied.expected == pytest.approx(repeated.expected)
    assert copied.likelihood_interval(0, 0.9) == pytest.approx(repeated.likelihood_interval(0, 0.9))


def test_standard_errors_follow_the_units():
    plain, huge = fit("gamma", HOURS), fit("gamma", np.array(HOURS) * 1e40)
    assert huge.standard_error(0) == pytest.approx(plain.standard_error(0))
    assert huge.standard_error(1) * 1e40 == pytest.approx(plain.standard_error(1))


def test_wald_interval_of_a_proportion():
    wanted = stats.norm.interval(0.9, 0.7, np.sqrt(0.021))
    assert fit("bernoulli", [1] * 7 + [0] * 3).wald_interval(0, 0.9) == pytest.approx(wanted)
