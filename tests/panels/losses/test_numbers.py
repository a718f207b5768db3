import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import estimgui
from estimgui.text.messages import InputError

HOURS = {"x": [1, 2, 3, 4, 5], "y": [52, 56, 65, 68, 75]}
O_RINGS = {
    "x": [66, 70, 69, 68, 67, 72, 73, 70, 57, 63, 70, 78,
          67, 53, 67, 75, 70, 81, 76, 79, 75, 76, 58],
    "y": [0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1],
}  # fmt: skip


def quantities(**settings):
    return estimgui.run("losses", **settings).quantities


def test_normal_noise_gives_least_squares():
    assert quantities(data=HOURS)["coefficients"] == pytest.approx([45.8, 5.8])


def test_bernoulli_noise_gives_the_published_o_ring_fit():
    found = quantities(data=O_RINGS, noise="bernoulli")["coefficients"]
    assert found == pytest.approx([15.042901647702442, -0.23216274421859656])


def test_outliers_tilt_the_normal_fit_far_more_than_the_laplace_fit():
    normal, laplace = (quantities(preset=name) for name in ("normal_outliers", "laplace"))
    assert laplace["least_squares_coefficients"] == normal["coefficients"]
    assert abs(normal["slope"] - 0.8) > 3 * abs(laplace["slope"] - 0.8)


@pytest.mark.parametrize(
    ("noise", "truth"), [("normal", [2, 0.8]), ("bernoulli", [-3.5, 0.7]), ("poisson", [0, 0.25])]
)
def test_a_large_simulation_recovers_its_own_curve(noise, truth):
    assert quantities(noise=noise, n=50_000)["coefficients"] == pytest.approx(truth, abs=0.08)


def test_separable_classes_have_no_coefficients_and_say_why():
    report = estimgui.run("losses", preset="separable")
    assert report.quantities["coefficients"] is None
    assert "separable" in report.notices[0].text


def test_outcomes_that_the_noise_cannot_produce_are_refused():
    with pytest.raises(InputError, match="Row 1 of 'y' holds 52"):
        quantities(data=HOURS, noise="bernoulli")


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-20), (0, 1e20)])
def test_three_roads_reach_one_line(shift, unit):
    data = {"x": np.add(HOURS["x"], shift), "y": np.multiply(HOURS["y"], unit)}
    found = quantities(view="roads", data=data, steps=200)
    line = [(45.8 - 5.8 * shift) * unit, 5.8 * unit]
    for road in ("closed_form", "descent", "maximum_likelihood"):
        assert found[road] == pytest.approx(line, rel=1e-9, abs=0)


def test_sigma_changes_the_likelihood_but_not_the_line():
    found = quantities(view="roads", data=HOURS, sigma=20)
    fitted = 45.8 + 5.8 * np.array(HOURS["x"])
    assert found["max_loglik"] == pytest.approx(stats.norm.logpdf(HOURS["y"], fitted, 20).sum())
    assert found["maximum_likelihood"] == pytest.approx([45.8, 5.8])


def test_the_boundary_is_where_statsmodels_predicts_one_half():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [40, 45, 61, 55, 70, 80]}
    boundary = quantities(view="boundary", data=data, pass_mark=60)["boundary"]
    oracle = sm.Logit([0, 0, 1, 0, 1, 1], sm.add_constant(data["x"])).fit(disp=False)
    assert oracle.predict([1, boundary]) == pytest.approx(0.5)


def test_a_flat_chance_has_no_boundary():
    report = estimgui.run("losses", view="boundary", data={"x": [1, 2, 3, 4], "y": [1, 0, 0, 1]})
    assert report.quantities["boundary"] is None
    assert report.notices[0].id == "no_boundary"


def test_counts_on_the_fitted_curve_have_no_loss():
    data = {"x": [1, 2, 3, 4], "y": [1, 2, 4, 8]}
    found = estimgui.run("losses", view="noise", noise="poisson", data=data, x="x", y="y")
    assert found.quantities["mean_loss"] == 0


def test_a_last_column_of_pass_and_fail_is_the_class_to_predict():
    hours, passed = [1.5, 2, 3, 4, 5, 6.5], [0, 0, 1, 0, 1, 1]
    data = {"hours": hours, "result": [("fail", "pass")[each] for each in passed]}
    found = estimgui.run("losses", view="boundary", data=data).quantities["log_odds"]
    assert found == pytest.approx(sm.Logit(passed, sm.add_constant(hours)).fit(disp=0).params)
