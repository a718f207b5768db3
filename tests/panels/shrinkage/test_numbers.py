import numpy as np
import pytest
import statsmodels.api as sm

import estimgui
from estimgui.text.messages import InputError

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 3)) * [1, 10, 0.5] + 4
Y = 1 + X @ [1, 0.2, 0] + RNG.normal(size=30)
DATA = {"a": X[:, 0], "b": X[:, 1], "c": X[:, 2], "y": Y}


def run(data=DATA, **settings):
    return estimgui.run("shrinkage", data=data, **settings)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("prior", "penalty", "l1"), [("normal", 100, 0), ("laplace", 40, 1)])
def test_the_map_matches_statsmodels_in_the_users_units(prior, penalty, l1, standardize):
    units = X.std(axis=0) if standardize else 1
    oracle = sm.OLS(Y - Y.mean(), (X - X.mean(axis=0)) / units)
    slopes = oracle.fit_regularized(alpha=penalty / 30 / (1 + l1), L1_wt=l1).params / units
    found = run(prior=prior, sigma=2, scale=0.2, standardize=standardize).quantities
    assert found["penalty"] == pytest.approx(penalty)
    assert found["map"] == pytest.approx([Y.mean() - X.mean(axis=0) @ slopes, *slopes], abs=1e-6)


def test_a_flat_prior_gives_least_squares_and_sigma_comes_from_its_residuals():
    oracle, found = sm.OLS(Y, sm.add_constant(X)).fit(), run(prior="flat").quantities
    assert found["map"] == pytest.approx(oracle.params)
    assert found["sigma"] ** 2 == pytest.approx(oracle.scale)


def test_the_lasso_is_the_posterior_mode_and_not_its_mean():
    found = estimgui.run("shrinkage", preset="lasso").quantities
    assert found["map"][2] == 0
    assert found["posterior_mean"][2] > 0.1


@pytest.mark.parametrize("view", ["contours", "paths"])
def test_a_prior_fits_copies_that_least_squares_cannot(view):
    copies = {"a": X[:, 0], "b": X[:, 0], "y": Y}
    report = run(copies, view=view)
    assert report.quantities["ols"] is None
    assert report.quantities["map"][1] == pytest.approx(report.quantities["map"][2])
    assert "least squares" in report.notices[0].text
    assert run(copies, view=view, prior="flat").quantities["map"] is None


def test_bad_requests_are_refused():
    with pytest.raises(InputError, match="only one"):
        run(scale=1, penalty=3)
    with pytest.raises(InputError, match="2 rows"):
        run({"a": [1], "y": [2]})
