import numpy as np
import pytest
from pytest import approx
from scipy import stats

import estimgui
from estimgui import api
from estimgui.scene.output import Request, compute_output
from estimgui.stats.families.typed.library import BUILT_IN
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

SUMMARIES = ("posterior_mean", "posterior_mode", "credible_interval", "mle")


def typed(x, **settings):
    return estimgui.run("bayes", view="typed", data={"x": x}, **settings).quantities


def assert_same(found, x, **settings):
    expected = estimgui.run("bayes", view="posterior", data={"x": x}, **settings).quantities
    width = np.ptp(expected["credible_interval"])
    for name in SUMMARIES:
        assert found[name] == approx(expected[name], rel=0, abs=1e-4 * width), name


@pytest.mark.parametrize("is_typed", [False, True])
@pytest.mark.parametrize(("a", "b"), [(0.5, 0.5), (1, 1), (30, 4)])
@pytest.mark.parametrize(
    ("model", "family", "prior", "x"),
    [
        ("beta_binomial", "bernoulli", "p^(a-1) (1-p)^(b-1)", x)
        for x in ([1, 0, 1, 1, 0], [0, 0, 0], [1] * 30 + [0] * 5000)
    ]
    + [("gamma_poisson", "poisson", "λ^(a-1) exp(-b λ)", x) for x in ([2, 0, 5], [400, 380, 431])],
)
def test_a_typed_conjugate_prior_gives_the_built_in_numbers(
    model, family, prior, x, a, b, is_typed
):
    written = {"family": "custom", **BUILT_IN[family]._asdict()} if is_typed else {"family": family}
    assert_same(typed(x, prior=prior, a=a, b=b, **written), x, model=model, prior_a=a, prior_b=b)


@pytest.mark.parametrize(("centre", "unit"), [(1, 1), (-5000, 3), (2e-5, 1e-6), (3e7, 1e6)])
def test_a_typed_normal_prior_gives_the_built_in_numbers(centre, unit):
    x = centre + unit * np.array([0.3, 2.1, 1.4])
    family = {"density": f"exp(-((x - mu) / {unit})^2 / 2)", "parameters": "mu", "support": ""}
    found = typed(
        x, family="custom", **family, prior="exp(-((mu - a) / b)^2 / 2)", a=centre, b=unit
    )
    assert_same(found, x, model="normal_normal", sigma=unit, prior_mean=centre, prior_sd=unit)


def test_a_uniform_with_an_improper_prior_gives_a_pareto_posterior():
    found, exact = typed([1, 4, 2.5], family="uniform", prior="1 / theta"), stats.pareto(3, scale=4)
    assert found["prior_mean"] is None
    assert [found["posterior_mean"], found["posterior_mode"]] == approx([6, 4], rel=1e-4)
    assert found["credible_interval"] == approx(exact.interval(0.95), rel=1e-4)
    assert typed([4], family="uniform", prior="1 / theta")["posterior_mean"] is None
    assert typed([4], family="uniform", prior="1")["credible_interval"] is None


def test_a_narrow_prior_is_found():
    found = typed([1, 2], family="poisson", prior="700 < theta < 700.001")
    assert found["posterior_mean"] == approx(700.0005, abs=1e-5)


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        ("1 - theta", "negative"),
        ("0", "every"),
        ("1 / (theta > 9)", "undefined"),
        ("theta < 1", "wider"),
    ],
)
def test_a_prior_that_gives_no_posterior_is_refused(prior, cause):
    with pytest.raises(InputError, match=cause):
        typed([1, 4], family="uniform", prior=prior)


def test_a_prior_that_grows_faster_than_any_power_at_a_point_is_refused():
    with pytest.raises(InputError, match="too narrow near 1 "):
        typed([0.2, 0.7], family="uniform", prior="exp(-1 / (2 ln(theta))) / theta")


def test_a_prior_that_grows_without_limit_keeps_its_shape():
    """exp(θ) θ⁶ exp(−3θ) is a gamma density with shape 7 and rate 2."""
    found = api.run(
        "bayes", view="typed", family="poisson", prior="exp(theta)", data={"x": [1, 2, 3]}
    )
    assert found.quantities["posterior_mean"] == pytest.approx(3.5, rel=1e-4)


@pytest.mark.parametrize("view", ["posterior", "sequence", "typed"])
def test_a_mean_of_zero_is_not_shown_as_rounding_error(view):
    normal = {
        "family": "custom",
        "density": "exp(-(x - mu)^2 / 2)",
        "parameters": "mu",
        "support": "",
    }
    given = {**normal, "prior": "exp(-mu^2)"} if view == "typed" else {}
    table = Table.from_columns({"x": [-0.1, -0.2, 0.3]})
    scene = compute_output(
        Request(*api.configure("bayes", None, table, {"view": view, **given}), table)
    ).scene
    assert "×10⁻" not in f"{scene.sentence} {scene.headlines}"


@pytest.mark.parametrize("prior", ["theta = 0.5", "1 + 100 (theta = 0.5)"])
def test_probability_on_a_single_value_is_refused(prior):
    with pytest.raises(InputError, match="single value"):
        typed([0, 1, 1], prior=prior)


@pytest.mark.parametrize(("edge", "mode"), [(0.8, None), (0.79, approx(0.79))])
def test_two_equally_high_peaks_give_no_mode(edge, mode):
    assert typed([0, 1] * 5, prior=f"(theta < 0.2) + (theta > {edge})")["posterior_mode"] == mode
