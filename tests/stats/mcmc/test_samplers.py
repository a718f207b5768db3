import math

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import stats

from estimgui.formulas.expression import parse
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.mcmc.diagnostics import diagnose
from estimgui.stats.mcmc.likelihoods import as_point
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.stats.mcmc.samplers import SAMPLERS, Chain, Tuning, chain_noise
from estimgui.stats.sampling.draws import uniforms
from estimgui.text.messages import InputError

X = np.array([26.1, 12.3, 21.3, 18.3, 18.6, 19.4, 13.9, 19.3])
TYPED = typed_family("(a + 1) * (-b) * exp(b x) * (1 - exp(b x))^a", "a > -1, b < 0", "x > 0")


def posterior_of(family, x, prior):
    family = FAMILIES.get(family, family)
    names = Vocabulary(tuple(each.key for each in family.parameters))
    return Posterior(family, np.asarray(x, float), parse(prior, names))


@pytest.mark.parametrize(
    ("family", "x", "prior", "oracle"),
    [
        ("bernoulli", [1] * 7 + [0] * 3, "p * (1 - p)", stats.beta(9, 5)),
        ("bernoulli", [1] * 4, "1 / sqrt(p * (1 - p))", stats.beta(4.5, 0.5)),
        ("poisson", [0, 0, 0], "exp(-rate)", stats.gamma(1, scale=1 / 4)),
        ("exponential", X, "rate^2000 exp(-rate)", stats.gamma(2009, scale=1 / (1 + X.sum()))),
        ("uniform", X, "1 / theta", stats.pareto(8, scale=X.max())),
        ("normal", X, "1 / sigma", stats.t(7, X.mean(), stats.sem(X))),
        ("normal", 1e6 + X, "1 / sigma", stats.t(7, 1e6 + X.mean(), stats.sem(X))),
    ],
)
def test_the_exact_posterior_agrees_with_conjugate_formulas(family, x, prior, oracle):
    found = posterior_of(family, x, prior).exact.marginals[0]
    assert found.mean == pytest.approx(oracle.mean(), abs=2e-4 * oracle.std())
    assert found.sd == pytest.approx(oracle.std(), rel=5e-4)
    assert found.cdf(oracle.ppf([0.05, 0.5, 0.9])) == pytest.approx([0.05, 0.5, 0.9], abs=3e-4)


def test_moments_that_do_not_exist_are_not_given():
    cauchy, t2 = (posterior_of("normal", X[:n], "1 / sigma").exact.marginals[0] for n in (2, 3))
    assert (cauchy.mean, t2.sd) == (None, None)
    assert t2.mean == pytest.approx(X[:3].mean(), rel=1e-4)


@pytest.mark.parametrize(
    ("family", "x", "prior", "words"),
    [
        ("normal", X[:2], "1", "no finite integral"),
        ("poisson", [0, 0], "1 / rate", "no finite integral"),
        ("bernoulli", [1, 1], "1 / (1 - p)", "no finite integral"),
        ("normal", X, "mu", "negative"),
        ("uniform", X, "theta < 3", "wider prior"),
    ],
)
def test_what_is_no_posterior_is_refused(family, x, prior, words):
    with pytest.raises(InputError, match=words):
        posterior_of(family, x, prior)


@pytest.mark.parametrize("family", [*FAMILIES.values(), TYPED], ids=lambda each: each.key)
@pytest.mark.parametrize("is_power", [False, True])
def test_density_and_gradient_agree_with_the_family_and_finite_differences(family, is_power):
    x = family.sample(uniforms(1, 15), (1.0, -1.0) if family is TYPED else family.defaults)
    prior = " * ".join(f"exp(-{each.key}^2 / 9)" for each in family.parameters)
    powers = np.array([1.5 * (each.limits[0] == 0) for each in family.parameters])
    if is_power:
        positive = [each.key for each in family.parameters if each.limits[0] == 0]
        prior = " * ".join(["2", *(f"{key}^2.5 / {key}" for key in positive)])
    posterior, gaps = posterior_of(family, x, prior), []
    for share in (0.1, 0.45, 0.8):
        theta = [each.quantile(share) for each in posterior.exact.marginals]
        log_prior = powers @ np.log(np.abs(theta)) if is_power else -np.square(theta).sum() / 9
        expected = family.log_density(x, theta).sum() + log_prior
        gaps.append(posterior.log_density(*as_point(theta)) - expected)
        pairs = zip(posterior.transforms, as_point(theta), strict=True)
        u, height = np.array([t.unconstrained(v) for t, v in pairs]), posterior.log_unconstrained
        slopes = [(height(*u + h) - height(*u - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
        assert posterior.gradient(*u) == pytest.approx(slopes, rel=1e-5, abs=1e-6)
    assert np.ptp(gaps) < 1e-9


def _coin(rng):
    p = rng.beta(2, 3)
    return [p], posterior_of("bernoulli", rng.random(5) < p, "p * (1 - p)^2")


def _normal(rng):
    theta = [rng.normal(), rng.gamma(3)]
    prior = "exp(-mu^2 / 2) * sigma^2 * exp(-sigma)"
    return theta, posterior_of("normal", rng.normal(*theta, 4), prior)


@pytest.mark.parametrize("model", [_coin, _normal])
def test_simulation_based_calibration(model, runs=150):
    """The truth's rank among the draws is uniform, and so is that of its posterior density."""
    rng, ranks = np.random.default_rng(1), {key: [] for key in SAMPLERS}
    for run in range(runs):
        truth, posterior = model(rng)
        for key, sampler in SAMPLERS.items():
            tuning, thin = Tuning(sampler.step_size, 5), 20 if key == "metropolis" else 4
            noise = chain_noise(run, 0, 12 * thin)
            points = sampler.extend(posterior, Chain.at(posterior.exact.peak), tuning, noise).points
            rows = np.vstack([truth, points[4 * thin :: thin]])
            rows = np.column_stack([rows, [posterior.log_density(*as_point(r)) for r in rows]])
            ranks[key].append((rows[1:] < rows[0]).sum(axis=0))
    for key, table in ranks.items():
        for column in np.transpose(table):
            assert stats.chisquare(np.bincount(column // 2, minlength=5)).pvalue > 0.002, key


@pytest.mark.parametrize("key", SAMPLERS)
def test_a_long_chain_has_the_exact_moments_and_extends_a_short_one(key):
    posterior, sampler = posterior_of("normal", X, "1 / sigma"), SAMPLERS[key]
    start, tuning = Chain.at((18.0, 4.0)), Tuning(sampler.step_size, 5)
    noise = chain_noise(1, 0, 20_000)
    short, long = (sampler.extend(posterior, start, tuning, each) for each in (noise[:50], noise))
    extended = sampler.extend(posterior, short, tuning, noise[50:200])
    assert (extended.points == long.points[:201]).all()
    assert (extended.log_ratios == long.log_ratios[:200]).all()
    sigma = X.std(ddof=1) * math.sqrt(3.5) * math.gamma(3) / math.gamma(3.5)
    assert long.points.mean(axis=0) == pytest.approx([X.mean(), sigma], abs=0.15)


@pytest.mark.parametrize("length", [10, 11, 101, 1000])
@pytest.mark.parametrize("memory", [-0.7, 0, 0.6, 0.995])
def test_diagnostics_agree_with_arviz(length, memory):
    draws = np.random.default_rng(length).standard_t(4, (4, length))
    for step in range(1, length):
        draws[:, step] += memory * draws[:, step - 1]
    for values in draws, draws.round(), draws * [[1], [1], [1], [5]]:
        expected = (
            array_stats.rhat(values, chain_axis=0, draw_axis=1),
            array_stats.ess(values, chain_axis=0, draw_axis=1),
            array_stats.mcse(values, chain_axis=0, draw_axis=1),
        )
        assert diagnose(values) == pytest.approx([float(each) for each in expected], rel=1e-9)
