import numpy as np
import pytest
from scipy import stats


def test_the_prior_follows_its_handle(new_user):
    user = new_user("bayes").open("bayes", "posterior").drag_handle(0, "Prior", 0.3, 2.5)
    prior = stats.beta(user.settings.prior_a, user.settings.prior_b)
    assert (prior.mean(), prior.pdf(prior.mean())) == pytest.approx((0.3, 2.5), rel=0.03)
    user.press("Posterior predictive").press("Prior sensitivity")
    assert user.quantities["prior_means"][0] == pytest.approx(prior.mean())


def test_fewer_trials_take_the_successes_down_with_them(new_user):
    user = new_user("bayes").open("bayes", "posterior").slide("trials", 0)
    assert (user.settings.successes, user.quantities["mle"]) == (0, None)


def test_ten_times_the_data_keeps_the_estimate_and_zoom_follows_the_posterior(new_user):
    user = new_user("bayes").open("bayes", "posterior")
    user.press("Ten times the data").press("Ten times the data").press("Zoom in")
    assert (user.quantities["n"], user.quantities["mle"]) == (1000, 0.7)
    assert user.pixel(0, 0.75, 0)[0] - user.pixel(0, 0.65, 0)[0] > user.pane().width() / 2


def test_observations_arrive_one_at_a_time(new_user):
    user = new_user("bayes").open("bayes", "sequence").press("Add 1").press("Add 10")
    assert user.quantities["n"] == 16
    user.press("Start again").press("Add heads (H)").keys("H").keys("T")
    assert user.quantities["posterior_parameters"] == [4, 3]


def test_dragging_one_rival_leaves_the_others(new_user):
    user = new_user("bayes").open("bayes", "rivals").drag_handle(0, "Second prior", 0.35, 3)
    assert user.quantities["prior_means"] == pytest.approx([0.5, 0.35, 18 / 21], abs=0.01)


def test_a_stroke_along_the_floor_rules_values_out(new_user):
    user = new_user("bayes").open("bayes", "freehand").press("Flatten")
    assert user.quantities["posterior_mean"] == pytest.approx(8 / 12, abs=1e-4)
    user.drag(0, (0.6, 0.005), (0.8, -0.02), (1.01, -0.02))
    heights = np.array(user.settings.heights)
    assert set(heights[:60]) == {0.5}
    assert not heights[60:].any()
    assert user.quantities["credible_interval"][1] < 0.6
    assert "zero" in user.scene.sentence


def test_the_ends_of_the_range_may_cross(new_user):
    user = new_user("bayes").open("bayes", "intervals").drag_handle(0, "Range to", x=0.3)
    low, high = user.quantities["range"]
    assert (low, high) == pytest.approx((0.3, 0.5), abs=0.005)
    expected = stats.beta(9, 5).cdf(high) - stats.beta(9, 5).cdf(low)
    assert user.quantities["range_probability"] == pytest.approx(expected)


def test_both_coverage_views_agree_after_a_drag(new_user):
    user = new_user("bayes").open("bayes", "coverage").drag_handle(0, "Truth", x=0.4)
    truth, exact = user.settings.truth, user.quantities["exact_credible_coverage"]
    assert truth == pytest.approx(0.4, abs=0.01)
    user.open("bayes", "exact").type("p", str(truth))
    assert user.quantities["credible_coverage"] == pytest.approx(exact)


def test_each_model_finds_an_example_that_suits_it(new_user):
    user = new_user("bayes").open("bayes", "posterior").choose("source", "example")
    assert user.quantities["n"] == 27
    assert user.choose("model", "gamma_poisson").quantities["n"] == 112
    assert user.choose("model", "normal_normal").quantities["n"] == 16


def test_the_prior_and_data_come_along_to_the_next_view(new_user):
    user = new_user("bayes").open("bayes", "posterior").type("prior_a", "5").type("trials", "20")
    assert user.press("Credible intervals").quantities["posterior_parameters"] == [12, 15]
