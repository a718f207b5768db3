import pytest


def test_step_and_back_move_along_one_chain(new_user):
    user = new_user("mcmc").open("mcmc", "walk", sampler="gibbs")
    before = user.quantities
    assert user.press("Step").quantities["position"] != before["position"]
    assert user.press("Step back").quantities == before


def test_a_start_in_the_other_mode_reveals_the_problem(new_user):
    user = new_user("mcmc").open("mcmc", preset="two_modes")
    assert user.quantities["largest_r_hat"] < 1.03
    assert "misleading: 50%" in user.scene.sentence
    user.drag_handle(0, "Start 1", x=-5, y=0.4)
    assert user.settings.start_1 == pytest.approx((-5, 0.4), abs=0.1)
    assert user.quantities["largest_r_hat"] > 1.4
    assert user.press("Spread the starts").settings.start_1 is None


def test_a_start_that_the_data_rule_out_leaves_a_chain_to_drag(new_user):
    user = new_user("mcmc").open("mcmc", "walk", family="uniform", start=[1])
    assert user.quantities["position"][0] > 666
    assert user.drag_handle(0, "Start", x=700).settings.start == pytest.approx((700,), abs=3)
