"""Exact laws against enumeration, integration and simulation."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.estimators import target_of
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation, draw
from estimgui.stats.sampling.repeated_sampling import exact_score, simulate, simulated_score
from estimgui.text.messages import InputError

AIMS = [
    (key, kind, index)
    for key, family in FAMILIES.items()
    for kind, index in [("mean", 0), ("variance", 0), ("parameter", 0), ("parameter", 1)]
    if index < len(family.parameters) and (key, kind) != ("cauchy", "variance")
]


def member(key, *theta):
    return FamilyPopulation(FAMILIES[key], theta or FAMILIES[key].defaults)


@pytest.mark.parametrize("n", [11, 12])
@pytest.mark.parametrize(("key", "kind", "index"), AIMS)
def test_exact_laws_agree_with_simulation_and_respect_the_bound(key, kind, index, n):
    target = target_of(member(key), kind, index)
    runs = simulate(target, list(target.distinct_estimators), [n], 10_000, 1)[0]
    for estimator, estimates in zip(target.distinct_estimators.values(), runs, strict=True):
        exact = exact_score(estimator.exact_moments(n), target.truth)
        simulated = simulated_score(estimates, target.truth, exact)
        assert simulated.score.mse == pytest.approx(np.mean((estimates - target.truth) ** 2))
        if exact.variance == math.inf:
            assert math.isnan(simulated.mean_error)
            continue
        assert simulated.mean_error == pytest.approx(stats.sem(estimates))
        assert simulated.mse_error == pytest.approx(stats.sem((estimates - target.truth) ** 2))
        if exact.mean is not None:
            assert abs(simulated.score.mean - exact.mean) < 4 * simulated.mean_error
        if exact.mse is not None:
            assert abs(simulated.score.mse - exact.mse) < 4 * simulated.mse_error
            assert exact.bias or exact.variance >= (target.bound(n) or 0) * (1 - 1e-8)


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_a_tables_laws_match_every_possible_sample(n):
    values = np.array([1.0, 1, 2, 4.5, 20])
    samples = np.array(list(itertools.product(values, repeat=n)))
    oracles = {
        ("mean", "mean"): samples.mean(axis=1),
        ("mean", "median"): np.median(samples, axis=1),
        ("variance", "var_n_minus_1"): samples.var(axis=1, ddof=1),
        ("variance", "var_n"): samples.var(axis=1),
        ("variance", "var_n_plus_1"): samples.var(axis=1, ddof=-1),
    }
    for (kind, key), wanted in oracles.items():
        estimator = target_of(FinitePopulation(values), kind).estimators[key]
        assert estimator.factor(n) * estimator.statistic(samples) == pytest.approx(wanted)
        assert estimator.exact_moments(n) == pytest.approx((wanted.mean(), wanted.var()))


@pytest.mark.parametrize("n", [2, 5, 10, 101, 1000])
def test_the_exponential_median_matches_renyis_spacings(n):
    ranks = np.arange(1, n + 1)
    weights = ((ranks <= (n + 1) // 2) * 0.5 + (ranks <= n // 2 + 1) * 0.5) / (n + 1 - ranks)
    moments = member("exponential", 1.0).median_moments(n)
    assert moments == pytest.approx((weights.sum(), weights @ weights), rel=1e-7)


@pytest.mark.parametrize("key", ["laplace", "cauchy"])
@pytest.mark.parametrize("n", [5, 15])
def test_heavy_tailed_medians_match_scipys_integration(key, n):
    k, oracle = (n + 1) // 2, getattr(stats, key)
    wanted = 2 * stats.beta(k, k).expect(lambda u: oracle.ppf(u) ** 2, ub=0.5)
    assert member(key).median_moments(n).variance == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize(
    ("population", "kind", "bound"),
    [
        (member("bernoulli", 0.3), "parameter", 0.21),
        (member("normal", 1e6, 0.001), "mean", 1e-6),
        (member("normal", 0, 2), "variance", 32),
        (member("exponential", 0.5), "variance", 64),
        (member("gamma", 3, 2), "mean", 0.75),
        (member("cauchy", 0, 3), "mean", 18),
    ],
)
def test_bounds_match_the_textbook(population, kind, bound):
    assert target_of(population, kind).bound(1) == pytest.approx(bound, rel=1e-7)


def test_any_one_sample_can_be_drawn_again_alone():
    target = target_of(member("gamma"), "mean")
    estimates = simulate(target, ["median"], [30], 5000, 4)[0, 0]
    assert estimates[4321] == np.median(draw(target.population, 4, range(4321, 4322), 30))


def test_a_cauchy_has_no_variance_to_estimate():
    with pytest.raises(InputError, match="no variance"):
        target_of(member("cauchy"), "variance")
