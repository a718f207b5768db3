import estimgui


def test_the_longer_run_meets_the_aims_that_the_guide_gives():
    found = estimgui.run("mcmc", view="diagnose", preset="longer").quantities
    assert found["largest_r_hat"] < 1.01
    assert found["smallest_effective_sample_size"] > 400
