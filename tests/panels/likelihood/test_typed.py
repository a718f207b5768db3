import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import estimgui
from estimgui.panels.likelihood.curve.model import VIEW
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.families.typed.library import BUILT_IN, EXERCISES
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.inference.score_function import ScoreFunction
from tests.stats.families.typed_densities import DENSITIES


def run(written, x, **settings):
    named = dict(zip(("density", "parameters", "support"), written, strict=False))
    return estimgui.run("likelihood", data={"x": x}, family="custom", **named, **settings)


@pytest.mark.parametrize(
    ("written", "x", "notice"),
    [
        (("1 / (pi * (1 + (x - m)^2))", "m", ""), [-4, -3, 3, 4, 5], "several_maxima"),
        (BUILT_IN["normal"], [4, 4, 4], "no_maximum"),
        (BUILT_IN["exponential"], [0, 0], "no_maximum"),
        (BUILT_IN["bernoulli"], [1, 1, 1], "on_boundary"),
        (BUILT_IN["laplace"], [1, 2, 4, 9], "flat_top"),
        (("1", "m", "m - 0.5 < x < m + 0.5"), [0.1, 0.4], "flat_top"),
        (("a b exp(-a b x)", "a > 0, b > 0", "x > 0"), [1, 2], "not_identifiable"),
    ],
)
def test_an_unusual_maximum_is_named(written, x, notice):
    assert notice in [each.id for each in run(written, x).notices]


def test_contours_maximize_over_the_parameter_that_is_not_shown():
    x = stats.t.rvs(3, size=60, random_state=0)
    shown = run(DENSITIES["t"], x, view="contours", across="s", up="m", guess=[1.2, 0.3])
    best = optimize.minimize_scalar(lambda v: -stats.t.logpdf(x, v, 0.3, 1.2).sum(), bounds=(1, 99))
    assert shown.quantities["loglik"] == approx(-best.fun)


@pytest.mark.parametrize(
    ("family", "index", "solution"),
    [
        (FAMILIES["poisson"], 0, r"\bar{x}"),
        (FAMILIES["bernoulli"], 0, r"\bar{x}"),
        (FAMILIES["uniform"], 0, r"\max_i x_i"),
        (FAMILIES["gamma"], 0, None),
        (FAMILIES["gamma"], 1, r"\frac{α}{\bar{x}}"),
        (typed_family(*EXERCISES["geometric"].written), 0, r"\frac{1}{\bar{x}}"),
        (typed_family(*EXERCISES["pareto"].written), 0, r"\frac{1}{\overline{\ln(x)}}"),
        (typed_family(*EXERCISES["rayleigh"].written), 0, r"\sqrt{\frac{\overline{x^{2}}}{2}}"),
    ],
)
def test_the_textbook_solution_is_found(family, index, solution):
    x = family.quantile(np.linspace(0.05, 0.9, 9), family.defaults)
    assert ScoreFunction(fit_family(family, x), index).solution == solution


def test_newton_steps_follow_the_exponential_recurrence():
    found = estimgui.run(
        "likelihood",
        view="derivation",
        data={"x": [1, 3]},
        guess=0.2,
        steps=2,
        family="exponential",
    )
    assert found.quantities["newton_path"] == approx([0.2, 0.32, 0.4352])


def test_an_example_brings_its_parameters_and_keeps_the_users_values():
    beta = {"density": EXERCISES["beta"].written.density}
    start = VIEW.defaults.changed({"family": "custom"})
    assert start.changed(beta).support == "0 < x < 1"
    assert start.changed(beta).typed != start.typed
    own = start.changed({"typed": {"x": [0.2, 0.5]}})
    assert own.changed(beta).typed == own.typed


def test_a_typed_estimator_of_a_typed_family_has_its_exact_variance():
    found = estimgui.run("estimators", preset="typed_family", samples=4000).quantities
    assert found["cramer_rao"] == approx(2**2 / (4 * 10))
    variance = (4 / np.pi - 1) * 2**2 / 10
    assert found["custom.variance"] == approx(variance, abs=4 * found["custom.variance_error"])
