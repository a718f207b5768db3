import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.rates import confint_poisson

from estimgui.stats.bayesian.conjugate import BetaBinomial, GammaPoisson, NormalNormal
from estimgui.stats.bayesian.distributions import (
    BetaDistribution,
    GammaDistribution,
    NormalDistribution,
)
from estimgui.text.messages import InputError

COIN, EVENTS, MEASURES = BetaBinomial(), GammaPoisson(), NormalNormal(1.5)
CASES = [
    (COIN, BetaDistribution(2, 3), [1, 0, 1, 1], stats.bernoulli.pmf, (0, 1)),
    (EVENTS, GammaDistribution(3, 0.5), [4, 0, 2], stats.poisson.pmf, (0, 30)),
    (
        MEASURES,
        NormalDistribution(1, 2),
        [-0.4, 2.2],
        lambda x, mu: stats.norm.pdf(x, mu, 1.5),
        (-15, 15),
    ),
]


@pytest.mark.parametrize(("model", "prior", "x", "density", "span"), CASES)
def test_the_update_is_bayes_rule_on_a_grid(model, prior, x, density, span):
    theta = np.linspace(*span, 5001)
    likelihood = np.prod([density(value, theta) for value in x], axis=0)
    product = likelihood * prior.density(theta)
    posterior = model.posterior(prior, len(x), sum(x))
    for belief, heights in ((posterior, product), (model.likelihood(len(x), sum(x)), likelihood)):
        expected = heights / np.trapezoid(heights, theta)
        np.testing.assert_allclose(belief.density(theta), expected, atol=1e-6)
    worth = model.prior_sample_size(prior)
    assert posterior.mean == pytest.approx((worth * prior.mean + sum(x)) / (worth + len(x)))


@pytest.mark.parametrize(
    ("total", "oracle"),
    [
        (COIN.total_given(0.3, 20), stats.binom(20, 0.3)),
        (COIN.total_under(BetaDistribution(9, 5), 30), stats.betabinom(30, 9, 5)),
        (COIN.total_under(BetaDistribution(0.5, 0.2), 1), stats.betabinom(1, 0.5, 0.2)),
        (EVENTS.total_given(2500, 40), stats.poisson(100_000)),
        (EVENTS.total_under(GammaDistribution(0.4, 0.1), 3), stats.nbinom(0.4, 0.1 / 3.1)),
        (
            MEASURES.total_under(NormalDistribution(1, 0.5), 4),
            stats.norm(4, np.sqrt(4 * 2.25 + 16 * 0.25)),
        ),
    ],
)
def test_distributions_of_the_total_match_scipy(total, oracle):
    assert (total.mean, total.sd) == pytest.approx((oracle.mean(), oracle.std()))
    assert total.central(0.95) == pytest.approx(oracle.interval(0.95))
    points = np.round(oracle.mean() + oracle.std() * np.arange(-4, 5))
    assert total.cdf(points) == pytest.approx(oracle.cdf(points))


def test_drawn_totals_are_scipy_quantiles():
    shares, thetas = np.random.default_rng(0).uniform(size=(2, 500))
    assert np.array_equal(COIN.draw_totals(shares, thetas, 12), stats.binom.ppf(shares, 12, thetas))
    assert np.array_equal(
        EVENTS.draw_totals(shares, thetas, 7), stats.poisson.ppf(shares, 7 * thetas)
    )


@pytest.mark.parametrize("method", ["score", "wald"])
def test_rate_intervals_match_statsmodels(method):
    totals = np.array([0.0, 1, 8, 300])
    expected = confint_poisson(totals, 8, method=method, alpha=0.1)
    np.testing.assert_allclose(EVENTS.confidence(method, 8, totals, 0.9), expected, atol=1e-12)


@pytest.mark.parametrize("theta", [0.05, None])
@pytest.mark.parametrize(("model", "prior"), [case[:2] for case in CASES])
def test_exact_coverage_matches_a_simulation(model, prior, theta):
    shares = np.random.default_rng(1).uniform(size=(2, 20_000))
    thetas = prior.quantile(shares[0]) if theta is None else np.full(20_000, theta)
    totals = model.draw_totals(shares[1], thetas, 10)
    intervals = (
        model.posterior(prior, 10, totals).central_bounds(0.95),
        model.confidence("score", 10, totals, 0.95),
    )
    simulated = [np.mean((low <= thetas) & (thetas <= high)) for low, high in intervals]
    assert model.coverage(prior, theta, "score", 10, 0.95) == pytest.approx(simulated, abs=0.008)


def test_credible_is_not_coverage():
    assert COIN.coverage(BetaDistribution(2, 2), 0.05, "score", 10, 0.95)[0] == pytest.approx(
        0.95**10
    )


def test_astronomical_counts_are_refused():
    with pytest.raises(InputError, match="normal model"):
        EVENTS.total_given(1e9, 1000)
