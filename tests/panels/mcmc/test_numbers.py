import estimgui


def test_the_longer_run_meets_the_aims_that_the_guide_gives():
    found = estimgui.run("mcmc", view="diagnose", preset="longer").quantities
    assert found["largest_r_hat"] < 1.01
    assert found["smallest_effective_sample_size"] > 400


def test_a_tail_that_the_other_axis_cuts_short_still_has_no_mean():
    # With a flat prior and three values, the density of σ falls as 1 / σ².
    found = estimgui.run("mcmc", data={"x": [1, 2, 4]}, family="normal", prior="1")
    assert found.quantities["exact_mean"] == [None, None]
