"""Factors, interactions and predictions in Least squares and Losses, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget
from pytest import approx

import estimgui
from estimgui import api
from estimgui.panels.ols.columns.model import RegressionSettings
from estimgui.session.arguments import pairs_for, read_pairs, with_column_lists
from estimgui.session.migrations import migrated
from estimgui.text.messages import InputError

rng = np.random.default_rng(5)
TRIAL = {
    "age": rng.integers(20, 80, 120) * 1.0,
    "arm": rng.choice(["high", "low", "placebo"], 120).tolist(),
    "site": rng.choice(["east", "north", "west"], 120).tolist(),
    "dose": rng.integers(1, 4, 120) * 1.0,
    "y": rng.normal(size=120) * np.arange(1, 121),
    "better": rng.integers(0, 2, 120) * 1.0,
    "visits": rng.poisson(3, 120) * 1.0,
}
FRAME = pd.DataFrame(TRIAL)
AT = {"age": 52, "arm": "low", "site": "west", "dose": 2}
MODELS = [
    ("arm + age", {"x": ["arm", "age"]}),
    ("C(arm, Treatment('placebo'))", {"x": ["arm"], "reference": {"arm": "placebo"}}),
    ("C(dose, Treatment(2.0)) + age", {"x": ["dose", "age"], "reference": {"dose": 2}}),
    ("arm * age", {"x": ["arm", "age"], "interactions": [["age", "arm"]]}),
    ("arm * site", {"x": ["arm", "site"], "interactions": [["arm", "site"]]}),
    ("age * dose", {"x": ["age", "dose"], "interactions": [["age", "dose"]]}),
]
ONLY_LINEAR = [
    ("0 + arm + age", {"x": ["arm", "age"], "intercept": False}),
    ("arm + age + I(age**2)", {"x": ["arm", "age"], "degree": 2}),
]


def run(panel, view, data=TRIAL, **settings):
    return estimgui.run(panel, view=view, data=data, **settings)


def check_inference(found, fit):
    assert found["coefficients"] == approx(fit.params.tolist())
    assert found["standard_errors"] == approx(fit.bse.tolist())
    assert found["p_values"] == approx(fit.pvalues.tolist())
    assert np.array(found["intervals"]) == approx(fit.conf_int().to_numpy())
    if "interaction_p" in found:
        rows = np.eye(len(fit.params))[[":" in name for name in fit.params.index]]
        assert found["interaction_p"] == approx(float(fit.wald_test(rows, scalar=True).pvalue))


@pytest.mark.parametrize("errors", ["classical", "robust"])
@pytest.mark.parametrize(("formula", "settings"), MODELS + ONLY_LINEAR)
def test_least_squares(formula, settings, errors):
    at = {name: AT[name] for name in settings["x"]}
    found = run("ols", "columns", y="y", at=at, errors=errors, **settings).quantities
    model = smf.ols("y ~ " + formula, FRAME)
    fit = model.fit(cov_type="HC3" if errors == "robust" else "nonrobust", use_t=True)
    check_inference(found, fit)
    assert found["aic"] == approx(fit.aic + 2)
    assert found["largest_leverage"] == approx(fit.get_influence().hat_matrix_diag.max())
    new = pd.DataFrame([AT])
    assert found["mean_interval"] == approx(fit.get_prediction(new).conf_int()[0])
    assert found["prediction_interval"] == approx(fit.get_prediction(new).conf_int(True)[0])


def test_without_an_intercept_each_of_two_words_has_a_coefficient():
    data = {"sex": list("ffmmfm"), "age": [1, 2, 3, 4, 6, 9], "y": [5, 7, 4, 6, 9, 8]}
    frame, given = pd.DataFrame(data), {"x": ["age", "sex"], "y": "y", "intercept": False}
    found = run("ols", "columns", data, **given).quantities
    assert found["terms"] == ["age", "sex = f", "sex = m"]
    expected = smf.ols("y ~ 0 + age + sex", frame).fit().params[["age", "sex[f]", "sex[m]"]]
    assert found["coefficients"] == approx(expected.tolist())
    scene = {"panel": "ols", "view": "columns", "settings": given | {"source": "table"}}
    (scene,) = migrated({"version": 1, "kind": "work", "scenes": [scene]})["scenes"]
    released = run("ols", "columns", data, **scene["settings"]).quantities
    expected = smf.ols("y ~ 0 + age + I(1.0 * (sex == 'm'))", frame).fit().params
    assert released["coefficients"] == approx(expected.tolist())


@pytest.mark.parametrize(("noise", "y"), [("bernoulli", "better"), ("poisson", "visits")])
@pytest.mark.parametrize(("formula", "settings"), MODELS)
def test_generalised_models(formula, settings, noise, y):
    at = {name: AT[name] for name in settings["x"]}
    found = run("losses", "glm", y=y, noise=noise, at=at, **settings).quantities
    family = sm.families.Binomial() if noise == "bernoulli" else sm.families.Poisson()
    fit = smf.glm(f"{y} ~ {formula}", FRAME, family=family).fit(tol=1e-13, tol_criterion="params")
    check_inference(found, fit)
    numbers = [found[name] for name in ("deviance", "null_deviance", "aic")]
    assert numbers == approx([fit.deviance, fit.null_deviance, fit.aic])
    assert found["ratios"] == approx(np.exp(fit.params).tolist())
    assert found["mean_interval"] == approx(fit.get_prediction(pd.DataFrame([AT])).conf_int()[0])


@pytest.mark.parametrize("n", [30, 300, 20_000])
@pytest.mark.parametrize("noise", ["bernoulli", "poisson"])
@pytest.mark.parametrize("arm", "ac")
def test_one_group_without_events_gives_no_estimates(n, noise, arm):
    draws, arms = np.random.default_rng(n), np.resize(list("abc"), n)
    data = {"x": draws.normal(size=n), "arm": arms.tolist()}
    data["y"] = draws.integers(0, 2, n) * (arms != arm)
    report = run("losses", "glm", data, noise=noise, y="y", x=["x", "arm"])
    assert report.quantities["coefficients"] is None
    assert "separation" in [notice.id for notice in report.notices]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"reference": {"arm": "none"}}, "placebo"),
        ({"reference": {"site": "east"}}, "site"),
        ({"at": {"agee": 3}}, "agee"),
        ({"at": {"age": "old"}}, "old"),
        ({"interactions": [["age", "dose"]]}, "dose"),
        ({"interactions": ["age", "arm"]}, "pairs"),
    ],
)
def test_a_wrong_name_is_refused(settings, named):
    with pytest.raises(InputError, match=named):
        run("ols", "columns", y="y", x=["age", "arm"], **settings)


def test_a_row_alone_in_its_group_has_no_robust_errors():
    data = {**TRIAL, "arm": ["alone", *TRIAL["arm"][1:]]}
    report = run("ols", "columns", data, y="y", x=["arm"], errors="robust")
    assert report.quantities["standard_errors"] is None
    assert "no_robust_errors" in [notice.id for notice in report.notices]


def test_colouring_leaves_out_no_row():
    data = {**TRIAL, "arm": [None, *TRIAL["arm"][1:]]}
    assert run("ols", "columns", data, y="y", x=["age"], colour_by="arm").quantities["n"] == 120


def test_a_model_survives_the_command_line():
    given = {
        "x": ["a:b", "c,d"],
        "interactions": [["a:b", "c,d"]],
        "reference": {"c,d": "1"},
        "at": {"a:b": 2.5, "c,d": "low"},
    }
    assert with_column_lists(read_pairs(pairs_for(given)), RegressionSettings, []) == {
        **given,
        "reference": {"c,d": ["1"]},
        "at": {"a:b": [2.5], "c,d": ["low"]},
    }


def tick(user, key, text):
    listed = user.control(QListWidget, key)
    listed.setCurrentItem(listed.findItems(text, Qt.MatchFlag.MatchExactly)[0])
    QTest.keyClick(listed, Qt.Key.Key_Space)
    return user.settle()


def test_two_ticks_give_each_group_a_line_and_unticking_takes_it_away(new_user):
    user = new_user("ols").open("ols", preset="one_line")
    assert len(tick(user, "x", "species").quantities["coefficients"]) == 4
    assert len(tick(user, "interactions", "bill_length_mm × species").quantities["terms"]) == 6
    assert user.choose("reference", "Gentoo").quantities["terms"][2] == "species = Adelie"
    user.press("Make a prediction").choose("at", "Chinstrap").type("at", "50")
    assert dict(user.settings.at) == {"bill_length_mm": 50, "species": "Chinstrap"}
    assert dict(user.drag_handle(0, "Predict at", x=40).settings.at)["bill_length_mm"] == approx(
        40, abs=0.3
    )
    assert len(tick(user, "x", "species").quantities["coefficients"]) == 2


def test_leverage_follows_a_dragged_point(new_user):
    user = new_user("ols").open("ols", preset="leverage")
    assert user.quantities["largest_leverage"] > 0.7
    assert user.drag(0, (14, 6), (8, 6)).quantities["largest_leverage"] < 0.45


def test_dragging_a_point_keeps_the_groups_and_their_interaction(new_user):
    user = new_user("losses").open("losses", "glm", n=20, noise="poisson")
    user.open("losses", "glm", interactions=[["hours", "group"]])
    sample = user.window.page.output.sample
    x, y = sample["x"][0], sample["y"][0]
    user.drag(0, (x, y), (x, y + 2.2))
    assert user.settings.source == "typed" and len(user.quantities["coefficients"]) == 4
    assert user.window.page.output.sample["y"][0] == y + 2


def test_a_model_follows_a_renamed_or_removed_column():
    now = {"a": "a", "b": "c", "gone": ""}.get
    pairs = (("a", "b"), ("a", "gone"))
    assert RegressionSettings.interactions.renamed(pairs, now) == (("a", "c"),)
    assert RegressionSettings.reference.renamed((("b", "b"), ("gone", "b")), now) == (("c", "b"),)


def test_another_response_keeps_the_interactions():
    pair = ("bill_depth_mm", "species")
    model = {"example": "penguins", "y": "body_mass_g", "x": pair, "interactions": [pair]}
    _, settings = api.configure("ols", None, None, {"view": "columns", **model})
    assert settings.changed({"y": "bill_length_mm"}, fit=True).interactions == (pair,)
