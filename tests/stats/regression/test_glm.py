import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog

from estimgui.stats.regression.glm import LOG, LOGIT, fit_glm

FAMILIES = [(LOGIT, sm.families.Binomial()), (LOG, sm.families.Poisson())]


def outcomes(link, eta, rng):
    if link is LOGIT:
        return (rng.random(len(eta)) < 1 / (1 + np.exp(-eta))).astype(float)
    return rng.poisson(np.exp(eta)).astype(float)


@pytest.mark.parametrize(("link", "family"), FAMILIES)
def test_fit_and_loss_match_statsmodels(link, family):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(80, 2))
    y = outcomes(link, 0.3 + x @ [1, -0.5], rng)
    design = sm.add_constant(x)
    oracle = sm.GLM(y, design, family).fit(tol=1e-13)
    best = fit_glm(link, x, y)
    assert best == pytest.approx(oracle.params, rel=1e-9)
    per_row = oracle.deviance / len(y) / (2 if link is LOGIT else 1)
    assert link.loss(y, design @ best).mean() == pytest.approx(per_row)


@pytest.mark.parametrize("link", [LOGIT, LOG])
@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e-20), (0, 1e20)])
def test_slope_follows_a_change_of_units(link, offset, unit):
    rng = np.random.default_rng(2)
    x = rng.integers(-5, 6, 40).astype(float)
    y = outcomes(link, 0.3 * x, rng)
    slope = fit_glm(link, x[:, None], y)[1]
    assert fit_glm(link, offset + unit * x[:, None], y)[1] == pytest.approx(slope / unit, rel=1e-8)


def test_a_far_point_on_the_right_side_is_not_mistaken_for_separation():
    x, y = np.array([1.0, 2, 3, 4, 5, 6]), np.array([0.0, 0, 1, 0, 1, 1])
    far = fit_glm(LOGIT, np.append(x, 1e9)[:, None], np.append(y, 1))
    assert far == pytest.approx(fit_glm(LOGIT, x[:, None], y), rel=1e-6)


def test_huge_counts_are_fitted():
    x = np.arange(12.0)
    y = np.round(np.exp(3 + 2.5 * x))
    assert fit_glm(LOG, x[:, None], y) == pytest.approx([3, 2.5], rel=1e-8)


def has_escape(link, design, y):
    """A linear programme looks for a direction that helps some rows and harms none."""
    signs = link.escape(y)
    free, held = design[signs != 0] * signs[signs != 0, None], design[signs == 0]
    best = linprog(
        -free.sum(axis=0), -free, np.zeros(len(free)), held, np.zeros(len(held)), bounds=(-1, 1)
    )
    return best.fun < -1e-7


@pytest.mark.parametrize("link", [LOGIT, LOG])
@pytest.mark.parametrize("width", [1, 2])
def test_no_fit_exactly_when_a_linear_programme_finds_separation(link, width):
    rng = np.random.default_rng(3)
    seen = set()
    for _ in range(80):
        x = rng.integers(-2, 3, (7, width)).astype(float)
        design = np.column_stack([np.ones(7), x])
        if np.linalg.matrix_rank(design) > width:
            y = outcomes(link, x.sum(axis=1) - 1, rng)
            separated = has_escape(link, design, y)
            assert (fit_glm(link, x, y) is None) == separated, (x, y)
            seen.add(separated)
    assert seen == {True, False}
