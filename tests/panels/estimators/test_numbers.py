import re

import numpy as np
import pytest

import estimgui
from estimgui.model.evaluate import prepare
from estimgui.panels.estimators import PANEL
from estimgui.scene.output import draw_of
from estimgui.stats.families import FAMILIES
from estimgui.text.messages import InputError


def numbers(**settings):
    return estimgui.run("estimators", **settings).quantities


def scene_of(view, settings):
    settings, sample = prepare(settings, None)
    return draw_of(view)(settings, sample, view.compute(settings, sample))


def test_the_divisors_of_the_variance():
    found = numbers(preset="divisors")
    mses = [found[f"{key}.exact_mse"] for key in ("var_n_minus_1", "var_n", "var_n_plus_1")]
    assert mses == pytest.approx([8, 5.76, 16 / 3])


def test_the_uniform_has_no_bound_and_a_better_estimator():
    report = estimgui.run("estimators", preset="no-bound")
    assert report.quantities["cramer_rao"] is None
    assert [notice.id for notice in report.notices] == ["no_bound"]
    assert report.quantities["corrected.exact_variance"] == pytest.approx(1 / 120)


def test_the_cauchy_mean_has_no_exact_values():
    found = numbers(preset="cauchy-mean")
    assert found["mean.exact_mean"] is found["mean.exact_mse"] is found["mean.mean_error"] is None


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"family": "exponential", "target": "parameter", "n": 10},
        {"family": "gamma", "target": "parameter", "n": 20},
    ],
)
def test_the_best_shrinkage_is_a_minimum(settings):
    found = numbers(view="shrink", **settings)
    name = "shrunk.exact_mse" if "shrunk.exact_mse" in found else "shrunk.mse"
    left, best, right = (
        numbers(view="shrink", shrink=found["best_shrink"] + step, **settings)[name]
        for step in (-0.01, 0, 0.01)
    )
    assert left > best < right
    assert best == pytest.approx(found["best_mse"])


def test_four_times_the_data_quarter_the_mse():
    found = numbers(view="growth", n=7)
    assert (found["mean.exact_mse"], found["mean.at_4n.exact_mse"]) == pytest.approx((4 / 7, 1 / 7))


def test_a_large_table_is_the_population():
    x = np.random.default_rng(1).lognormal(size=100_000)
    report = estimgui.run("estimators", data={"x": x}, target="variance", n=20)
    assert report.quantities["true_value"] == pytest.approx(x.var())
    assert report.quantities["var_n_minus_1.exact_bias"] == 0
    assert report.notices[0].id == "table_as_population"


def test_a_constant_table_and_too_much_work_are_refused():
    with pytest.raises(InputError, match="only the value 3"):
        numbers(data={"x": [3, 3]})
    with pytest.raises(InputError, match="at most 20,000 samples"):
        numbers(n=10_000, samples=100_000)


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("proportion", "equals the Cramér–Rao bound"),
        ("reciprocal", "0.0556 above"),
        ("divisors", "“Divisor n + 1” has the smallest MSE"),
        ("coin-divisors", "“Divisor n − 1” has the smallest MSE"),
        ("heavy-tails", "“Sample median” has the smallest MSE"),
        ("poor-anchor", "increases the MSE"),
        ("never-settles", "“Sample mean” is infinite at both"),
        ("stuck-bias", "“Sample median” comes from its bias"),
    ],
)
def test_presets_make_the_point_that_they_promise(preset, words):
    view, found = PANEL.preset(preset)
    assert words in scene_of(view, view.settings(found.changes)).sentence


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("view", ["sampling", "compare", "growth"])
@pytest.mark.parametrize("end", [0, 1])
def test_two_observations_at_an_extreme_truth_are_drawn(family, view, end):
    truth = [parameter.simulable[end] for parameter in FAMILIES[family].parameters]
    view = PANEL.view(view)
    changes = {"family": family, "truth": truth, "target": "parameter", "n": 2, "samples": 100}
    scene = scene_of(view, view.settings(changes))
    text = " ".join([scene.sentence, *(each.value + each.note for each in scene.headlines)])
    assert not re.search(r"\b(nan|inf)\b", text)


@pytest.mark.parametrize("samples", [2, 5, 100])
def test_an_estimator_that_is_too_large_is_never_called_too_small(samples):
    view = PANEL.view("sampling")
    for seed in range(60):
        given = {"family": "gamma", "target": "parameter", "samples": samples, "seed": seed}
        assert "below" not in scene_of(view, view.settings(given)).sentence
