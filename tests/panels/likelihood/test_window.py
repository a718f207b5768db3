import pytest
from scipy import stats


@pytest.fixture
def user(new_user):
    return new_user("likelihood").open("likelihood", "curve")


def test_dragging_the_guess_moves_the_likelihood(user):
    found = user.drag_handle(1, "Your guess", x=0.8).quantities
    assert found["guess"] == pytest.approx([0.8], abs=0.01)
    assert found["loglik"] == pytest.approx(
        stats.bernoulli.logpmf([1] * 7 + [0] * 3, found["guess"][0]).sum()
    )
    assert user.press("Go to the maximum").quantities["guess"] == [0.7]
    assert "at its maximum" in user.scene.sentence


def test_tosses_can_be_turned_added_and_removed(user):
    assert user.drag(0, (-0.2, 0.05), (0.5, 0.3), (1, 0.5)).quantities["mle"] == [0.8]
    assert user.drag(0, (0, 0.9)).quantities["mle"] == pytest.approx([8 / 11])
    assert user.right_click(0, 0.8, 0.5 / 11).quantities["mle"] == [0.7]


def test_equal_values_each_get_a_dot(user):
    user.open("likelihood", family="normal", source="typed", typed={"x": [2, 2, 2, 5]})
    dots = [target.pixel for target in user.pane(0).targets() if target.remove]
    assert len({(round(x / 8), round(y / 8)) for x, y in dots}) == 4


def test_a_dragged_point_stays_in_the_support(user):
    user.choose("family", "gamma")
    user.drag(0, (6.8, 0), (-3, 0))
    assert 0 < min(user.settings.typed.table.column("x").values) < 0.1


def test_another_family_keeps_only_data_that_the_user_made(user):
    assert user.choose("family", "exponential").quantities["mle"] == pytest.approx([0.5])
    assert user.drag(0, (5, 0.4)).quantities["n"] == 9
    assert user.choose("family", "normal").quantities["n"] == 9
    assert user.quantities["mle"][0] == pytest.approx(21 / 9, abs=0.01)


def test_data_without_a_peak_can_be_mended_on_the_chart(user):
    user.open("likelihood", "curve", family="normal", typed={"x": [4, 4]})
    assert user.quantities["mle"] is None
    assert user.drag(0, (5.5, 0.5)).quantities["mle"][0] == pytest.approx(4.5, abs=0.02)


def test_four_copies_halve_the_standard_error(user):
    (before,) = user.quantities["standard_errors"]
    assert user.type("copies", "4").quantities["standard_errors"] == pytest.approx([before / 2])


def test_the_cutoff_sets_the_level(user):
    user.open("likelihood", "curvature").drag_handle(1, "Cut-off", y=-0.5)
    assert user.settings.level == pytest.approx(0.683, abs=0.01)


def test_the_point_on_the_contours_sets_both_parameters(user):
    user.open("likelihood", "contours").drag_handle(0, "Your guess", x=6, y=2)
    assert user.settings.guess == pytest.approx((6, 2), abs=0.05)
    user.press("Show the profiles").drag_handle(2, "Your guess", x=1)
    assert user.settings.guess == pytest.approx((6, 1), abs=0.05)


def test_the_point_on_the_surface_sets_both_slices(user):
    user.open("likelihood", "slices").drag_handle(0, "Both slices", x=0.25, y=3)
    assert (user.settings.p, user.settings.k) == (0.25, 3)
    assert user.type("n", "2").settings.k <= 2


def test_a_click_adds_nothing_to_real_data(new_user):
    user = new_user("likelihood").open("likelihood", preset="failure-times")
    before = user.settings
    assert user.drag(0, (300, 0.008)).settings == before
