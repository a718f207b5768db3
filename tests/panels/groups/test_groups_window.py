import pytest


def test_the_e_step_colours_and_the_m_step_moves(new_user):
    user = new_user("groups").open("groups", "em")
    before = user.quantities
    assert user.press("E step").quantities == before
    assert user.press("M step").quantities["loglik"] > before["loglik"]
    assert (user.settings.steps, user.settings.e_step) == (1, False)
    assert user.press("Step back").quantities == before and user.settings.e_step


def test_dragging_a_component_starts_again_from_there(new_user):
    user = new_user("groups").open("groups", "em", steps=5)
    other = user.quantities["means"][1]
    user.drag_handle(0, "Mean of A", 50, 0.02)
    assert user.settings.steps == 0
    assert user.quantities["means"] == [pytest.approx(50, abs=0.5), other]


def test_tau_is_dragged_and_estimated_again(new_user):
    user = new_user("groups").open("groups", "pooling")
    before = user.quantities
    user.drag_handle(0, "τ", 7.4, before["centre"] + 12)
    assert user.settings.tau == pytest.approx(12, abs=1)
    assert user.press("Estimate τ from the data").quantities == before


@pytest.mark.parametrize("sizes", ["equal", "unequal"])
def test_the_simulated_risk_agrees_with_the_exact_risk(new_user, sizes):
    found = new_user("groups").open("groups", preset="unusual_group", sizes=sizes).quantities
    error = found["simulated_total_risk_mc_error"]
    assert found["simulated_total_risk"] == pytest.approx(found["total_risk"], abs=4 * error)
    assert found["simulated_risks"] == pytest.approx(found["risks"], rel=0.15)
