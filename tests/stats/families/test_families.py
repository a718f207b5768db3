"""Every family in the table, held against scipy.stats."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.draws import uniform_samples, uniforms
from estimgui.text.messages import InputError

ORACLES = {
    "bernoulli": lambda p: (stats.bernoulli, (p,)),
    "poisson": lambda rate: (stats.poisson, (rate,)),
    "exponential": lambda rate: (stats.expon, (0, 1 / rate)),
    "normal": lambda mu, sigma: (stats.norm, (mu, sigma)),
    "uniform": lambda theta: (stats.uniform, (0, theta)),
    "gamma": lambda shape, rate: (stats.gamma, (shape, 0, 1 / rate)),
    "laplace": lambda location, scale: (stats.laplace, (location, scale)),
    "cauchy": lambda location, scale: (stats.cauchy, (location, scale)),
}
SCIPY_FITS = {
    "bernoulli": lambda x: stats.fit(stats.bernoulli, x, optimizer=local).params[:1],
    "poisson": lambda x: stats.fit(stats.poisson, x, [(0.1, 20)], optimizer=local).params[:1],
    "exponential": lambda x: [1 / stats.expon.fit(x, floc=0)[1]],
    "normal": stats.norm.fit,
    "uniform": lambda x: stats.uniform.fit(x, floc=0)[1:],
    "gamma": lambda x: (lambda fit: (fit[0], 1 / fit[2]))(stats.gamma.fit(x, floc=0)),
    "laplace": stats.laplace.fit,
    "cauchy": stats.cauchy.fit,
}


def local(f, bounds, integrality, **_):
    return optimize.minimize(f, np.mean(bounds, axis=1), bounds=bounds, method="Powell", tol=1e-9)


def scipy_says(method, family, theta, *args):
    distribution, parameters = ORACLES[family.key](*theta)
    if method == "logpdf" and family.discrete:
        method = "logpmf"
    return getattr(distribution, method)(*args, *parameters)


def members(family):
    ends = zip(*(parameter.usual for parameter in family.parameters), strict=True)
    return [family.defaults, *ends]


def hessian(f, at, step=1e-4):
    steps = np.eye(len(at)) * step
    return np.array(
        [
            [f(at + a + b) - f(at + a - b) - f(at - a + b) + f(at - a - b) for a in steps]
            for b in steps
        ]
    ) / (4 * step**2)


@pytest.fixture(params=FAMILIES)
def family(request):
    return FAMILIES[request.param]


@pytest.fixture(params=[9, 300])
def x(request, family):
    return family.sample(uniforms(3, request.param), family.defaults)


def test_density_quantiles_and_sampler_match_scipy(family):
    u = uniforms(1, 2000)
    for theta in members(family):
        x = scipy_says("ppf", family, theta, u)
        assert family.quantile(u, theta) == pytest.approx(x, rel=1e-9)
        assert family.sample(u, theta) == pytest.approx(x, rel=1e-6, abs=0)
        assert family.allows(x).all()
        assert family.log_density(x, theta) == pytest.approx(scipy_says("logpdf", family, theta, x))


def test_moments_match_scipy(family):
    for theta in members(family):
        distribution, parameters = ORACLES[family.key](*theta)
        mean, variance, excess = distribution.stats(*parameters, moments="mvk")
        ours = family.mean(theta), family.variance(theta), family.kurtosis(theta)
        for got, wanted in zip(ours, (mean, variance, excess + 3), strict=True):
            assert got == (pytest.approx(wanted) if np.isfinite(wanted) else None)
        assert family.median(theta) == pytest.approx(distribution.median(*parameters))


def test_mle_matches_scipy_fit(family, x):
    ours, theirs = family.mle(x[None])[0], SCIPY_FITS[family.key](x)
    assert ours == pytest.approx(theirs, abs=2e-4)
    heights = [scipy_says("logpdf", family, theta, x).sum() for theta in (ours, theirs)]
    assert heights[0] >= heights[1] - 1e-10


def test_moment_estimates_reproduce_the_sample_moments(family, x):
    estimates = family.moments(x[None])
    if estimates is None:
        assert np.isnan(scipy_says("mean", family, family.defaults))
        return
    assert scipy_says("mean", family, estimates[0]) == pytest.approx(x.mean())
    if len(family.parameters) == 2:
        assert scipy_says("var", family, estimates[0]) == pytest.approx(x.var())


def test_surface_is_the_sum_of_scipy_log_densities(family, x):
    thetas = family.mle(x[None]) * (0.2 + 1.3 * uniform_samples(2, range(40), 2)[:, :1])
    thetas[:, -1] *= np.geomspace(0.1, 1.2, 40)
    wanted = [scipy_says("logpdf", family, theta, x).sum() for theta in thetas]
    assert family.surface(x).height(tuple(thetas.T)) == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize("key", [k for k, f in FAMILIES.items() if len(f.parameters) == 2])
@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("n", [3, 9, 300])
def test_no_grid_point_beats_the_partner(key, index, n):
    family = FAMILIES[key]
    x = family.sample(uniforms(n, n), family.defaults)
    mle, surface = family.mle(x[None])[0], family.surface(x)
    order = slice(None, None, -1 if index else 1)
    held = mle[index] * np.array([0.05, 0.5, 1, 1.1, 2, 9])
    ours = surface.height((held, surface.conditional_mle(index, held))[order])
    scale = family.parameters[1 - index].is_scale
    grid = mle[1 - index] * np.geomspace(1e-3, 1e3, 2000) if scale else np.linspace(-9, 9, 2000)
    assert (ours >= surface.height((held[:, None], grid)[order]).max(axis=1) - 1e-7).all()


def test_information_is_the_variance_of_scipys_score(family):
    theta = np.array(family.defaults)
    if family.key == "uniform":
        assert family.information(theta) is None
        return
    x = scipy_says("ppf", family, theta, (np.arange(100_000) + 0.5) / 100_000)
    scores = [
        scipy_says("logpdf", family, theta + step, x)
        - scipy_says("logpdf", family, theta - step, x)
        for step in np.eye(len(theta)) * 5e-7
    ]
    assert family.information(theta) == pytest.approx(np.cov(scores) * 1e12, rel=1e-3, abs=1e-6)


def test_observed_information_is_minus_scipys_hessian(family, x):
    mle = family.mle(x[None])[0]
    observed = family.observed_information(x, mle)
    if family.key in ("uniform", "laplace"):
        assert observed is None
        return
    wanted = -hessian(lambda theta: scipy_says("logpdf", family, theta, x).sum(), mle)
    assert observed == pytest.approx(wanted, rel=1e-5, abs=1e-4)


@pytest.mark.parametrize("n", [3, 4, 5, 30])
def test_cauchy_mle_zeroes_the_score_on_every_sample(n):
    cauchy = FAMILIES["cauchy"]
    samples = cauchy.sample(uniform_samples(1, range(5000), n), (0, 1))
    estimates = cauchy.mle(samples)
    z = (samples - estimates[:, :1]) / estimates[:, 1:]
    assert np.abs((z / (1 + z * z)).mean(axis=1)).max() < 1e-8
    assert np.abs((1 / (1 + z * z)).mean(axis=1) - 0.5).max() < 1e-8


@pytest.mark.parametrize(
    ("key", "x"),
    [
        ("exponential", [0, 0]),
        ("uniform", [0]),
        ("normal", [0.1, 0.1, 0.1]),
        ("gamma", [0.1, 0.1, 0.1]),
        ("laplace", [2]),
        ("cauchy", [1, 2]),
        ("cauchy", [1, 1, 2, 3]),
    ],
)
def test_samples_without_a_maximum(key, x):
    assert np.isnan(FAMILIES[key].mle(np.array([x], float))).all()


def test_huge_poisson_rates_match_scipy():
    u = uniforms(1, 200)
    assert FAMILIES["poisson"].quantile(u, [3e6]) == pytest.approx(stats.poisson.ppf(u, 3e6), abs=1)


@pytest.mark.parametrize(
    ("key", "bad"), [("bernoulli", 2), ("poisson", 1.5), ("exponential", -2.5), ("gamma", 0)]
)
def test_data_outside_the_support_is_refused_with_row_and_value(key, bad):
    with pytest.raises(InputError, match=f"Row 8 holds {bad},"):
        FAMILIES[key].check(np.array([1.0, bad]), np.array([0, 7]))


def test_many_gamma_samples_at_once_solve_the_likelihood_equations():
    shapes = np.geomspace(0.1, 1e4, 300)[:, None]
    rows, gamma = np.random.default_rng(2).gamma(shapes, size=(300, 15)), FAMILIES["gamma"]
    shape, rate = gamma.mle(rows).T
    assert special.digamma(shape) == pytest.approx(np.log(rate[:, None] * rows).mean(1), abs=1e-12)
    shape = gamma.best_other(rows, 1, 2.0)
    assert special.digamma(shape) == pytest.approx(np.log(2 * rows).mean(1), abs=1e-12)
