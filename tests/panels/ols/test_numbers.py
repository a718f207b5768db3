import numpy as np
import pytest

import estimgui
from estimgui.api import configure
from estimgui.model.evaluate import prepare
from estimgui.stats.sampling.draws import normal_samples
from estimgui.text.messages import InputError

STUDY = {"hours": [1, 2, 3, 4, 5], "score": [52, 56, 65, 68, 75]}


def run(**settings):
    return estimgui.run("ols", **settings)


def computed(**changes):
    view, settings = configure("ols", None, None, changes)
    settings, sample = prepare(settings, None)
    return sample, view.compute(settings, sample)


def causes(report):
    return [notice.id for notice in report.notices]


@pytest.mark.parametrize(
    "request_", [{"view": "hand"}, {"data": STUDY, "x": ["hours"], "y": "score"}]
)
def test_study_hours_match_pencil_and_paper(request_):
    quantities = run(**request_).quantities
    assert quantities["coefficients"] == pytest.approx([45.8, 5.8])
    assert quantities["standard_errors"] == pytest.approx([1.5318834, 0.4618802])
    assert quantities["sse"] == pytest.approx(6.4)


def test_every_point_of_a_contour_has_the_same_sse():
    sample, result = computed(view="hand")
    (intercepts,), (slopes,) = result.calculation.contours(np.array([100.0]))
    errors = sample["y"] - intercepts[:, None] - np.outer(slopes, sample["x"])
    assert np.sum(errors**2, axis=1) == pytest.approx(106.4)


def test_longley_matches_the_certified_nist_values():
    report = run(preset="longley")
    certified = [-3482258.63459582, 15.0618722713733, -0.035819179292591, -2.02022980381683]
    assert report.quantities["coefficients"][:4] == pytest.approx(certified, rel=1e-11)
    assert report.quantities["standard_errors"][-1] == pytest.approx(455.478499142212, rel=1e-11)
    assert causes(report) == ["collinear"]


@pytest.mark.parametrize("kind", ["", "-curve", "-outlier", "-lever"])
def test_anscombes_sets_share_one_line(kind):
    line = run(preset=f"anscombe{kind}").quantities["coefficients"]
    assert line == pytest.approx([3, 0.5], abs=0.003)


def test_centimetres_and_inches_are_named_and_fit_as_well_as_either():
    both, one = run(preset="cm-and-inches"), run(preset="cm-and-inches", x=["height_cm"])
    assert both.quantities["coefficients"] is None
    assert "height_cm and height_in" in both.notices[0].text
    assert both.quantities["r2"] == pytest.approx(one.quantities["r2"])


@pytest.mark.parametrize(
    ("x", "y", "settings", "undefined", "cause"),
    [
        ([2, 2, 2], [1, 2, 3], {}, "coefficients", "constant_column"),
        ([1, 2, 3], [4, 4, 4], {}, "r2", "constant_response"),
        ([1, 2], [1, 3], {}, "standard_errors", "no_freedom"),
        ([1, 2], [1, 3], {"degree": 2}, "coefficients", "too_few_rows"),
        ([1, 2, 3], [2, 4, 6], {}, "p_values", "perfect_fit"),
        ([2, 2, 2], [1, 2, 3], {"intercept": False}, "vif", "no_vif"),
    ],
)
def test_whatever_is_undefined_has_its_cause(x, y, settings, undefined, cause):
    report = run(data={"x": x, "y": y}, **settings)
    assert report.quantities[undefined] is None
    assert causes(report)[0] == cause


def test_without_an_intercept_r2_is_uncentred_and_says_so():
    report = run(data={"x": [4, 5, 6], "y": [3, 4, 4]}, intercept=False)
    assert report.quantities["r2"] == pytest.approx(0.993348115299335)
    assert causes(report) == ["uncentred_r2"]


def test_an_unknown_column_is_refused_by_name():
    with pytest.raises(InputError, match="grade"):
        run(data=STUDY, x=["hours"], y="grade")


def test_slopes_explode_while_their_sum_and_the_predictions_hold_still():
    apart, close = (computed(gap=gap)[1] for gap in (1, 1e-6))
    assert close.estimates.std(axis=0).min() > 1e5 * apart.estimates.std(axis=0).max()
    assert close.estimates.sum(axis=1) == pytest.approx(1, abs=0.15)
    assert close.prediction_errors == pytest.approx(apart.prediction_errors, abs=1e-6)


def test_the_slopes_and_predictions_vary_as_real_refits_do():
    sample, result = computed(n=12, repeats=10_000)
    x = np.column_stack([np.ones(12), sample["x1"], sample["x2"]])
    noisy = x @ [0, 3, -2] + 0.5 * normal_samples(9, range(10_000), 12)
    refits = np.linalg.lstsq(x, noisy.T)[0]
    assert np.cov(result.estimates.T) == pytest.approx(np.cov(refits[1:]), rel=0.06)
    assert result.quantities["slope_sd_exact"] == pytest.approx(refits[1:].std(axis=1), rel=0.03)
    misses = x @ refits - (x @ [0, 3, -2])[:, None]
    assert result.quantities["prediction_sd"] == pytest.approx(misses.std(), rel=0.03)


def test_exact_copies_keep_the_sum_that_one_column_alone_gives():
    sample, result = computed(gap=0)
    alone = run(data={"x": sample["x1"], "y": sample["y"]}).quantities
    assert result.estimates is result.quantities["coefficients"] is None
    assert result.slope_sum == pytest.approx(alone["coefficients"][1])
    assert result.slope_sum_se == pytest.approx(alone["standard_errors"][1])
    point, direction = result.equal_fits
    assert (point + 7 * direction).sum() == pytest.approx(result.slope_sum)


def test_a_table_has_no_bias_until_it_is_the_population():
    plain = run(view="ridge", source="example")
    assert "ridge_mse" not in plain.quantities
    assert causes(plain) == ["no_truth"]
    assert run(view="ridge", source="example", population=True).quantities["bias_squared"] > 0


def test_ridge_matches_the_textbook_formula_and_its_estimates_have_the_exact_mse():
    sample, result = computed(view="ridge", repeats=10_000)
    x = np.column_stack([sample["x1"], sample["x2"]])
    x -= x.mean(axis=0)
    slopes = np.linalg.solve(x.T @ x + 0.01 * np.eye(2), x.T @ sample["y"])
    assert result.quantities["coefficients"][1:] == pytest.approx(slopes)
    trade_off = result.errors
    for cloud, mse in (
        (trade_off.ridge_estimates, trade_off.mse),
        (trade_off.ols_estimates, trade_off.ols_mse),
    ):
        assert np.sum((cloud - [3, -2]) ** 2, axis=1).mean() == pytest.approx(mse, rel=0.05)
    assert trade_off.mse < trade_off.ols_mse


def test_costs_follow_their_formulas_and_tie_where_stated():
    quantities = run(view="cost", n=100, p=100, steps=200).quantities
    assert quantities["closed_form_operations"] == quantities["descent_operations"] == 2e6
    assert quantities["break_even_p"] == pytest.approx(100)


def test_what_cancels_on_paper_is_exactly_zero():
    level = run(view="hand", data={"x": [0.1, 0.2, 0.3], "y": [0.7, 0.1, 0.7]}).quantities
    assert level["coefficients"][1] == level["sxy"] == 0
    square = run(data={"x": [0.1, 0.2, 0.3, 0.7], "y": [0.01, 0.04, 0.09, 0.49]}, degree=2)
    assert square.quantities["coefficients"][:2] == [0, 0]


def test_rounding_the_inches_does_not_make_either_height_significant():
    assert min(run(preset="rounded-inches").quantities["p_values"][1:]) > 0.3
