import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize

from estimgui.stats.regression.noise_models import NOISE_MODELS
from estimgui.text.messages import InputError

RNG = np.random.default_rng(5)
X = RNG.uniform(0, 4, 25)
MEASURED = 1 + 2 * X + RNG.laplace(size=25)
OUTCOMES = {
    "normal": MEASURED,
    "laplace": MEASURED,
    "bernoulli": (MEASURED > 5).astype(float),
    "poisson": RNG.poisson(np.exp(0.5 * X)).astype(float),
}
ORACLES = {
    "normal": lambda y, eta, spread: stats.norm.logpdf(y, eta, spread),
    "laplace": lambda y, eta, spread: stats.laplace.logpdf(y, eta, spread),
    "bernoulli": lambda y, eta, spread: stats.bernoulli.logpmf(y, stats.logistic.cdf(eta)),
    "poisson": lambda y, eta, spread: stats.poisson.logpmf(y, np.exp(eta)),
}


def fit(noise, x, y):
    return NOISE_MODELS[noise].fit(np.array(x, float), np.array(y, float), ("dose", "y"))


@pytest.mark.parametrize("noise", NOISE_MODELS)
def test_no_search_of_scipys_likelihood_beats_the_fit(noise):
    y = OUTCOMES[noise]
    found = fit(noise, X, y)

    def cost(at):
        return -ORACLES[noise](y, at[0] + at[1] * X, np.exp(at[2])).sum()

    best = [found.line.intercept, found.line.slope, np.log(found.spread or 1)]
    assert found.max_loglik == pytest.approx(-cost(best))
    searched = minimize(cost, np.add(best, 0.1), method="Nelder-Mead")
    assert cost(best) <= searched.fun + 1e-9


@pytest.mark.parametrize("noise", NOISE_MODELS)
def test_the_loss_is_minus_the_log_density_up_to_scale_and_shift(noise):
    eta = np.linspace(-2, 3, 11)
    for y in OUTCOMES[noise][:6]:
        loss = NOISE_MODELS[noise].loss(np.array([y]), eta)
        assert np.corrcoef(loss, ORACLES[noise](y, eta, 1.7))[0, 1] == pytest.approx(-1, abs=1e-12)


@pytest.mark.parametrize(
    ("noise", "x", "y", "cause"),
    [
        ("normal", [1], [2], "too_few_rows"),
        ("laplace", [0.1, 0.1, 0.1], [1, 2, 3], "constant_column"),
        ("bernoulli", [1, 2, 3, 4], [0, 0, 1, 1], "separable_classes"),
        ("bernoulli", [1, 2, 2, 3], [1, 1, 0, 0], "separable_classes"),
        ("bernoulli", [1, 2, 3], [1, 1, 1], "one_class"),
        ("poisson", [1, 2, 3], [0, 0, 0], "zero_counts"),
        ("poisson", [1, 2, 3], [0, 0, 7], "zero_counts"),
    ],
)
def test_a_missing_fit_names_its_cause(noise, x, y, cause):
    found = fit(noise, x, y)
    assert found.line is None
    assert [notice.id for notice in found.notices] == [cause]


@pytest.mark.parametrize("noise", ["normal", "laplace"])
def test_a_perfect_fit_keeps_its_line_but_has_no_likelihood(noise):
    found = fit(noise, [0.1, 0.2, 0.7], [0.4, 0.7, 2.2])
    assert (found.line.slope, found.max_loglik) == (pytest.approx(3), None)
    assert found.notices[-1].id == "perfect_fit"


@pytest.mark.parametrize(("noise", "stray"), [("bernoulli", 2), ("poisson", -1), ("poisson", 0.5)])
def test_an_impossible_outcome_is_refused_by_its_row(noise, stray):
    with pytest.raises(InputError, match=f"Row 8 of 'y' holds {stray}"):
        NOISE_MODELS[noise].require(np.array([1.0, stray]), "y", np.array([0, 7]))


def test_a_confident_miss_leaves_the_likelihood_finite():
    x = np.append(np.linspace(-1, 1, 4000), 12)
    y = np.append(x[:-1] > 0, 0)
    found = fit("bernoulli", x, y)
    eta = found.line.at(x)
    assert eta[-1] > 40
    assert found.max_loglik == pytest.approx(stats.logistic.logcdf((2 * y - 1) * eta).sum())
