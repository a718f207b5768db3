import numpy as np
import pytest
from scipy import stats

import estimgui
from estimgui.panels.mcmc import PANEL
from estimgui.scene.output import Request, compute_output


def test_the_longer_run_meets_the_aims_that_the_guide_gives():
    found = estimgui.run("mcmc", view="diagnose", preset="longer").quantities
    assert found["largest_r_hat"] < 1.01
    assert found["smallest_effective_sample_size"] > 400


def test_a_tail_that_the_other_axis_cuts_short_still_has_no_mean():
    # With a flat prior and three values, the density of σ falls as 1 / σ².
    found = estimgui.run("mcmc", data={"x": [1, 2, 4]}, family="normal", prior="1")
    assert found.quantities["exact_mean"] == [None, None]


def test_a_narrow_prior_peak_far_from_the_data_is_in_the_exact_posterior():
    x, prior = np.array([1, 2, 4, 3, 2.5]), "exp(-50 (mu - 50)^2) + 1e-9 exp(-(mu - 2)^2 / 2)"
    mu = np.linspace(-10, 60, 70_001)
    # With a flat prior for σ, integrating it out leaves (Σ(x − μ)²)⁻².
    heights = np.exp(-50 * (mu - 50) ** 2) + 1e-9 * np.exp(-((mu - 2) ** 2) / 2)
    heights /= ((x[:, None] - mu) ** 2).sum(axis=0) ** 2
    found = estimgui.run("mcmc", data={"x": x}, family="normal", prior=prior).quantities
    assert found["exact_mean"][0] == pytest.approx(np.average(mu, weights=heights), rel=1e-3)


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("1 / abs(mu - 2)", "infinite area around 2"),
        ("1 / mu^2 / sigma", "infinite area around 0"),
        ("(1 + 100 (mu = 0)) / sigma", "single value 0"),
    ],
)
def test_a_prior_that_no_grid_can_hold_is_refused(prior, words):
    with pytest.raises(estimgui.InputError, match=words):
        estimgui.run("mcmc", data={"x": [1, 2, 4, 3, 2.5]}, family="normal", prior=prior)


def test_a_likelihood_that_levels_off_needs_a_proper_prior():
    # As v grows, the t density tends to the normal one, so the likelihood stays above 0.
    density = "gamma((v+1)/2) / (gamma(v/2) sqrt(v pi)) * (1 + x^2/v)^(-(v+1)/2)"
    model = {"family": "custom", "density": density, "parameters": "v > 0", "support": ""}
    data = {"x": [0.1, -0.5, 2.9, -1.1]}
    with pytest.raises(estimgui.InputError, match="no finite integral"):
        estimgui.run("mcmc", data=data, prior="1 / v", **model)
    found = estimgui.run("mcmc", data=data, prior="1 / v^2", **model)
    assert found.quantities["exact_mean"] == [None]


@pytest.mark.parametrize(
    ("prior", "outside", "low", "high"),
    [
        ("1/3 < p < 0.34", 0, 1 / 3, 0.34),
        ("1 + 500 (abs(p - 0.5) < 0.001)", 1 / 500, 0.499, 0.501),
        ("1 + 50000 (abs(p - 2/3) < 0.00001)", 1 / 50_000, 2 / 3 - 1e-5, 2 / 3 + 1e-5),
        ("1 + 5000 (0.001 > abs(6p - 1))", 1 / 5000, 0.999 / 6, 1.001 / 6),
    ],
)
def test_both_tabs_find_a_narrow_window_of_the_prior(prior, outside, low, high):
    area, moment = (outside + np.diff(stats.beta(a, 8).cdf([low, high]))[0] for a in (4, 5))
    given = {"data": {"x": [1] * 3 + [0] * 7}, "family": "bernoulli", "prior": prior}
    expected = pytest.approx(moment / area / 3, rel=5e-5)
    assert estimgui.run("mcmc", **given).quantities["exact_mean"][0] == expected
    assert estimgui.run("bayes", view="typed", **given).quantities["posterior_mean"] == expected


def test_a_posterior_that_jumps_at_both_ends_has_the_uniform_sd():
    model = {"density": "1", "parameters": "theta", "support": "theta - 0.5 < x < theta + 0.5"}
    found = estimgui.run("mcmc", data={"x": [4.7, 5.0, 5.35]}, family="custom", **model)
    assert found.quantities["exact_sd"][0] == pytest.approx(0.35 / 12**0.5, rel=5e-5)


def test_an_exact_mean_near_0_shows_only_digits_that_are_right():
    model = {"density": "1 / (b - a)", "parameters": "a, b", "support": "a < x < b"}
    # With a flat prior, the mean of a is min − range / (n − 3), here 2.02 − 4 / 2.
    data = {"source": "typed", "typed": {"x": [2.02, 3, 4, 5, 6.02]}}
    view = PANEL.view("walk")
    settings = view.settings({"family": "custom", "prior": "1", **model, **data})
    note = compute_output(Request(view, settings, None)).scene.headlines[-1].note
    assert float(note.removeprefix("exact ")) == 0.02


def test_a_proper_posterior_beyond_the_grid_is_not_called_improper():
    given = {"data": {"x": [0] * 10}, "family": "bernoulli", "prior": "(p (1 - p))^-0.8"}
    with pytest.raises(estimgui.InputError, match="or has too much probability at an end"):
        estimgui.run("mcmc", **given)
