import numpy as np
import pytest
from scipy import optimize, stats

from estimgui.stats.mixtures import search
from estimgui.stats.mixtures.normal import Mixture, quantile_start, run_em

X = np.random.default_rng(1).normal([0, 4, 4], [1, 1.5, 1.5], (60, 3)).ravel()


def test_em_climbs_to_the_maximum_that_scipy_finds():
    def cost(p):
        density = p[0] * stats.norm.pdf(X, p[1], p[3]) + (1 - p[0]) * stats.norm.pdf(X, p[2], p[4])
        return -np.log(density).sum()

    best = optimize.minimize(cost, [0.3, 0, 4, 1, 1.5], bounds=[(0.1, 0.9), *[(None, None)] * 4])
    run = run_em(X, quantile_start(X, 2), 5000)
    end = run.mixtures[-1]
    assert run.end == "converged" and np.diff(run.logliks).min() > -1e-10
    assert run.logliks[-1] == pytest.approx(-best.fun)
    assert [end.weights[0], *end.means, *end.sds] == pytest.approx(best.x, abs=2e-3)


def test_the_bound_touches_at_the_old_parameters_and_peaks_at_the_new():
    old, new = run_em(X, quantile_start(X, 3), 1).mixtures
    line = old.towards(new, np.linspace(-1, 2, 31))
    gap = line.e_step(X)[1] - (bound := line.lower_bound(X, old.e_step(X)[0]))
    assert (gap.argmin(), bound.argmax()) == (10, 20) and gap.min() == pytest.approx(0, abs=1e-9)


def test_a_narrow_group_is_no_collapse_but_tied_values_are():
    start = Mixture(np.full(2, 0.5), np.array([2.0, 50]), np.full(2, 3.0))
    assert run_em(np.append(X, [50, 50 + 1e-8]), start, 50).end == "converged"
    assert run_em(np.append(X, [50, 50]), start, 50).collapsed_at == 50


@pytest.mark.parametrize(
    "x",
    [X, X.round(), X[:12], 1e6 + X / 1000, np.append(X[:40], 1e7)],
    ids=["usual", "ties", "few", "far from 0", "outlier"],
)
def test_the_search_finds_what_one_run_after_another_finds(x):
    expected = [
        np.fmax.reduce([search._alone(x, start, 300) for start in search._starts(x, components)])
        for components in (1, 2, 4)
    ]
    assert search.best_logliks(x, (1, 2, 4)) == pytest.approx(expected, 1e-7, nan_ok=True)
