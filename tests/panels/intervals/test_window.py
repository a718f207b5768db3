import numpy as np
from pytest import approx

from estimgui import run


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
    assert user.press("Add 1").press("Add 1,000").settings.shuffles == 1002
    assert user.type("shuffles", "1").quantities["shuffled_difference"] == first


def test_a_shuffle_moves_points_between_groups_and_lands_on_its_difference(new_user):
    user = new_user("intervals").open("intervals", "shuffle")
    animation = user.scene.motion.animation(user.settings.shuffles - 1)
    values, in_first = animation.sample.x, animation.sample.y > 0.5
    assert in_first.sum() == (animation.source.y > 0.5).sum()
    assert animation.landing.x == approx(values[in_first].mean() - values[~in_first].mean())
    assert [role == "rival1" for role in animation.roles] == list(animation.source.y > 0.5)


def test_the_mle_follows_the_dragged_truth(new_user):
    user = new_user("intervals").open("intervals", "transform")
    before = user.quantities["mle"][0] / user.settings.truth[0]
    user.drag_handle(0, "Truth", x=0.7)
    assert user.settings.truth == approx([0.7], abs=0.02)
    assert user.quantities["mle"][0] == approx(before * user.settings.truth[0])


def test_the_bootstrap_se_varies_between_seeds_by_its_monte_carlo_error():
    data = {"x": [0.8, 1.3, 2.0, 2.6, 3.4, 4.5, 5.3, 9.8]}
    given = {"view": "transform", "family": "exponential", "samples": 200}
    runs = [run("intervals", data=data, seed=seed, **given).quantities for seed in range(80)]
    stated = np.mean([each["bootstrap_se_mc_error"] for each in runs])
    assert np.std([each["bootstrap_se"] for each in runs]) == approx(stated, rel=0.25)
