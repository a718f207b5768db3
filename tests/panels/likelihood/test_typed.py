import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import estimgui
from estimgui import api
from estimgui.panels.likelihood.common.wording import interval_of
from estimgui.panels.likelihood.curve.model import VIEW
from estimgui.scene.output import Request, compute_output
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.families.typed.library import BUILT_IN, EXERCISES
from estimgui.stats.inference.likelihood import fit_family
from estimgui.stats.inference.score_function import ScoreFunction
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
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


SKEWED = [1.2, 1.9, 2.4, 3.1, 4.7, 7.5, 1.4, 2.2]


@pytest.mark.parametrize(
    ("panel", "view"), [("likelihood", "curve"), ("likelihood", "check"), ("intervals", "tests")]
)
def test_a_mixture_with_a_free_scale_has_only_a_local_maximum(panel, view):
    mixture = {"density": "exp(-x^2/2) + exp(-(x-m)^2/(2s^2))/s", "parameters": "m, s > 0"}
    data = {"x": [0.5, -1.1, 3.6, -0.2, 2.9, 2.2]}
    found = estimgui.run(panel, view=view, data=data, family="custom", support="", **mixture)
    assert "local_maximum" in [each.id for each in found.notices]


def test_a_cauchy_density_is_no_mixture():
    found = run(("1 / (s (1 + ((x - m)/s)^2))", "m, s > 0", ""), SKEWED, view="curve")
    assert "local_maximum" not in [each.id for each in found.notices]


def test_a_profile_that_rises_above_a_local_peak_gives_an_open_interval():
    family = typed_family("exp(-(ln(x-c)-m)^2/(2s^2))/((x-c) s)", "m, s > 0, c", "x > c")
    fit = fit_family(family, np.array(SKEWED))
    assert fit.likelihood_interval(0, 0.95) == (-np.inf, np.inf)
    assert interval_of(fit, 0, (-np.inf, np.inf)) == "−∞ to ∞"


def test_expected_information_that_diverges_on_the_boundary_is_undefined():
    # At a = 1 it is the integral of x² / (2 (1 + x)) from −1 to 1.
    found = run(("(1 + a x) / 2", "-1 < a < 1", "-1 < x < 1"), [0.5, 0.7, -0.1], view="curvature")
    assert (found.quantities["mle"], found.quantities["expected_information"]) == ([1], None)


@pytest.mark.parametrize(("parameter", "is_smooth"), [("a", True), ("m", False)])
def test_a_smooth_profile_is_not_said_to_lack_a_parabola(parameter, is_smooth):
    pareto = {"density": "a m^a / x^(a+1)", "parameters": "a > 0, m > 0", "support": "x >= m"}
    asked = {"view": "curvature", "family": "custom", "parameter": parameter, **pareto}
    table = Table.from_columns({"x": SKEWED})
    output = compute_output(Request(*api.configure("likelihood", None, table, asked), table))
    assert ("another parameter" in output.scene.sentence) == is_smooth


@pytest.mark.parametrize(
    ("density", "support", "x", "mle"),
    [("1 / (2t)", "-t < x < t", [-3.3, 1, 2], 3.3), ("1 / t", "t < x < 2t", [3, 4, 5], 2.5)],
)
def test_one_parameter_may_move_both_ends(density, support, x, mle):
    assert run((density, "t > 0", support), x, view="curve").quantities["mle"] == approx([mle])


@pytest.mark.parametrize(
    ("written", "truth", "exact"),
    [
        (("1 / t", "t > 0", "t < x < 2t"), [2], lambda x: [x.max() / 2]),
        (("1", "t", "t - 1 < x < t + 1"), [9], lambda x: [(x.min() + x.max()) / 2]),
        (
            ("1 / (2h)", "m, h > 0", "m - h < x < m + h"),
            [5, 2],
            lambda x: [(x.min() + x.max()) / 2, np.ptp(x) / 2],
        ),
    ],
)
def test_ends_that_are_formulas_reach_the_extreme_values(written, truth, exact):
    family = typed_family(*written)
    samples = family.sample(np.random.default_rng(1).random((20, 60)), truth)
    expected = np.array([exact(x) for x in samples])
    assert family.mle(samples) == approx(expected)
    assert family.mle(samples[:1]) == approx(expected[:1])


def test_the_profile_of_a_centre_lets_the_width_grow():
    # The likelihood is (2h)⁻ⁿ, and h is the half range plus the distance from the midrange.
    written = "1 / (2h)", "m, h > 0", "m - h < x < m + h"
    found = run(written, SKEWED, view="curvature").quantities["likelihood_interval"]
    reach = 3.15 * (20 ** (1 / 8) - 1)
    assert found == approx([4.35 - reach, 4.35 + reach], rel=1e-5)


@pytest.mark.parametrize("density", ["(0 < x < t) / t", "if(x > t, 0, 1 / t)"])
def test_an_end_that_moves_must_be_typed_as_the_support(density):
    with pytest.raises(estimgui.InputError, match="type it as the support"):
        run((density, "t > 0", "x > 0"), SKEWED)


def test_a_likelihood_that_never_falls_is_refused():
    density = "(1 / (pi * (1 + (x - theta)^2))) ^ (2 >= theta)"
    with pytest.raises(InputError, match="does not fall away"):
        estimgui.run(
            "likelihood",
            data={"x": [-3.2, -2.5, 2.4, 3.0, 3.5]},
            view="derivation",
            family="custom",
            parameters="theta",
            support="",
            density=density,
        )
