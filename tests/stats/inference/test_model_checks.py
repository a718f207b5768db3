import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from estimgui.stats.families import FAMILIES
from estimgui.stats.inference import model_checks
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation

COUNTS = np.random.default_rng(1).negative_binomial(2, 0.3, 80).astype(float)


def test_the_gap_of_counts_is_taken_over_every_whole_number():
    whole = np.arange(60)
    gaps = (whole[:, None] >= COUNTS).mean(axis=1) - stats.poisson.cdf(whole, 4.5)
    found = model_checks.largest_gap(FAMILIES["poisson"], [4.5], COUNTS)
    assert found.size == pytest.approx(np.abs(gaps).max(), abs=1e-7)


def test_sandwich_errors_agree_with_statsmodels_and_the_moment_formula():
    robust = sm.GLM(COUNTS, np.ones(80), sm.families.Poisson()).fit(cov_type="HC0")
    found = model_checks.sandwich_errors(fit_family(FAMILIES["poisson"], COUNTS))
    assert found == pytest.approx(robust.bse * COUNTS.mean(), rel=1e-5)
    expected = COUNTS.std() * np.sqrt(np.array([1, (stats.kurtosis(COUNTS) + 2) / 4]) / 80)
    found = model_checks.sandwich_errors(fit_family(FAMILIES["normal"], COUNTS))
    assert found == pytest.approx(expected, rel=1e-5)


def test_the_band_agrees_with_the_beta_distribution_of_order_statistics():
    ranks, band = model_checks.uniform_band(200, 2000, 1)
    exact = stats.beta(ranks + 1, 200 - ranks)
    assert exact.cdf(band[0]) == pytest.approx(0.025, abs=0.013)
    assert exact.cdf(band[1]) == pytest.approx(0.975, abs=0.013)


def test_repeated_means_have_the_exact_standard_error():
    for population in FinitePopulation(COUNTS), FamilyPopulation(FAMILIES["gamma"], (3.0, 2.0)):
        fits = model_checks.repeated_fits(FAMILIES["normal"], population, 20, 4000, 1)
        assert fits[:, 0].std() == pytest.approx((population.variance / 20) ** 0.5, rel=0.04)


@pytest.mark.parametrize(
    ("family", "truth", "expected"),
    [
        ("exponential", "gamma", [1 / 3]),
        ("normal", "laplace", [0, 2**0.5]),
        ("laplace", "normal", [0, 2 * (2 / np.pi) ** 0.5]),
        ("gamma", "exponential", [1, 0.5]),
        ("normal", "cauchy", None),
        ("laplace", "cauchy", None),
        ("uniform", "exponential", None),
    ],
)
def test_the_limit_of_the_mle(family, truth, expected):
    population = FamilyPopulation(FAMILIES[truth], FAMILIES[truth].defaults)
    found = model_checks.limit_of_mle(FAMILIES[family], population)
    assert found is None if expected is None else found == pytest.approx(expected, rel=1e-3)
