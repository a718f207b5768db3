"""Peaks and profile intervals of typed densities whose likelihood is hard to search."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.inference.likelihood import fit_family

CUTOFF = stats.chi2.ppf(0.95, 1) / 2


def test_the_generalised_gamma_has_open_ends_if_its_log_normal_limit_fits():
    x = np.random.default_rng(2).gamma(2, 1, 80) ** 0.7
    density = "p / a^d * x^(d-1) * exp(-(x/a)^p) / gamma(d/p)"
    fit = fit_family(typed_family(density, "a > 0, d > 0, p > 0", "x > 0"), x)
    assert fit.top - stats.lognorm.logpdf(x, *stats.lognorm.fit(x, floc=0)).sum() < CUTOFF
    assert fit.likelihood_interval(1, 0.95)[1] == np.inf
    assert fit.likelihood_interval(2, 0.95)[0] == 0


def test_every_finite_end_with_four_parameters_is_where_a_simplex_finds_the_cutoff():
    rng = np.random.default_rng(0)
    x = (rng.gamma(1, 1, 80) / rng.gamma(1, 1, 80)) ** 0.4
    density = "a * x^(a*p - 1) / (b^(a*p) * beta(p, q) * (1 + (x/b)^a)^(p + q))"
    fit = fit_family(typed_family(density, "a > 0, b > 0, p > 0, q > 0", "x > 0"), x)

    def drop(logs, index, end):
        a, b, p, q = np.insert(np.exp(logs), index, end)
        z = a * np.log(x / b)
        terms = np.log(a / x) + p * special.log_expit(z) + q * special.log_expit(-z)
        return fit.top - (terms - special.betaln(p, q)).sum()

    ends = [(j, end) for j in range(4) for end in fit.likelihood_interval(j, 0.95)]
    finite = [(j, end) for j, end in ends if 0 < end < np.inf]
    assert len(finite) == 3
    for j, end in finite:
        start = np.delete(np.log(fit.mle), j)
        for _ in range(3):  # A simplex can stall on the ridge.
            start = optimize.minimize(drop, start, (j, end), method="Nelder-Mead").x
        assert drop(start, j, end) == pytest.approx(CUTOFF, abs=0.01)


def test_the_highest_of_several_peaks_in_one_parameter_is_found():
    family = typed_family("exp(-(x - t)^2 / 2) + exp(-(x - 2 t)^2 / 2)", "t", "")
    rng, grid = np.random.default_rng(0), np.linspace(-5, 15, 2001)[:, None]
    for _ in range(60):
        x = rng.normal(rng.choice([1, 4, 9]), 2, rng.choice([3, 15, 60]))
        heights = np.logaddexp(-((x - grid) ** 2) / 2, -((x - 2 * grid) ** 2) / 2).sum(axis=1)
        assert family.mle(x[None])[0] == pytest.approx(grid[heights.argmax()], abs=0.01)


@pytest.mark.parametrize("index", [0, 1])
def test_copies_give_the_interval_of_the_repeated_data(index):
    family = typed_family("k/s * (x/s)^(k-1) * exp(-(x/s)^k)", "k > 0, s > 0", "x > 0")
    x = np.random.default_rng(1).weibull(1.5, 6)
    fit = fit_family(family, x)
    for copies in (30, 1, 4):  # They share one grid, which grows as it is needed.
        wanted = fit_family(family, np.tile(x, copies)).likelihood_interval(index, 0.9999)
        assert fit.repeated(copies).likelihood_interval(index, 0.9999) == pytest.approx(wanted)
