from pytest import approx


def test_dragging_the_null_value_to_the_mle_leaves_no_distance(new_user):
    user = new_user("intervals").open("intervals", "tests")
    user.drag_handle(0, "Null value", x=user.quantities["mle"])
    assert user.quantities["likelihood_ratio"] == approx(0, abs=0.01)


def test_a_smaller_margin_needs_a_larger_sample(new_user):
    user = new_user("intervals").open("intervals", preset="a_poll")
    assert user.type("margin", "0.01").quantities["needed_n"] == approx(9590, abs=10)


def test_shuffles_are_added_to_the_earlier_ones(new_user):
    user = new_user("intervals").open("intervals", "shuffle")
    first = user.press("Start again").quantities["shuffled_difference"]
    assert user.press("Shuffle once").press("Shuffle 1,000 times").settings.shuffles == 1002
    assert user.type("shuffles", "1").quantities["shuffled_difference"] == first


def test_a_shuffle_moves_points_between_groups_and_lands_on_its_difference(new_user):
    user = new_user("intervals").open("intervals", "shuffle")
    journey = user.scene.motion.journey(user.settings.shuffles - 1)
    values, in_first = journey.sample.x, journey.sample.y > 0.5
    assert in_first.sum() == (journey.source.y > 0.5).sum()
    assert journey.landing.x == approx(values[in_first].mean() - values[~in_first].mean())
