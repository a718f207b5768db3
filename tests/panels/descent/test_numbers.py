import numpy as np
import pytest
import statsmodels.api as sm

import estimgui
from estimgui.panels.descent.common.wording import point
from estimgui.text.messages import InputError

HOURS = {"x": [1, 2, 3, 4, 5], "y": [52, 56, 65, 68, 75]}


def quantities(**settings):
    return estimgui.run("descent", **settings).quantities


@pytest.mark.parametrize("rate", [0.001, 0.05, 0.5, 0.9, 1.0, 1.05])
def test_the_bowls_error_is_multiplied_by_one_minus_twice_the_rate(rate):
    found = quantities(problem="bowl", start=[0], rate=rate, steps=20)
    assert found["position"] == pytest.approx([3 - 3 * (1 - 2 * rate) ** 20])
    assert found["rate_limit"] == 1


def test_a_run_past_overflow_ends_in_an_explanation():
    report = estimgui.run("descent", start=[0], rate=1.05, steps=10_000)
    assert (report.quantities["verdict"], report.quantities["position"]) == ("diverges", None)
    assert "ran_away" in [notice.id for notice in report.notices]


@pytest.mark.parametrize(("rate", "steps"), [(0.1, 21), (0.31, 5), (0.5, 1), (1.0, None)])
def test_steps_to_converge_does_not_depend_on_the_steps_shown(rate, steps):
    assert quantities(rate=rate, steps=0)["steps_to_converge"] == steps


def test_two_steps_on_study_hours_match_pencil_and_paper():
    found = quantities(data=HOURS, start=[0, 0], rate=0.01, steps=2, standardize=False)
    assert found["position"] == pytest.approx([2.26128, 7.08688])
    assert found["optimum"] == pytest.approx([45.8, 5.8])
    assert found["rate_limit"] == pytest.approx(0.08452405257734978)


@pytest.mark.parametrize(("steps", "position"), [(0, [7, -3]), (500, [45.8, 5.8])])
def test_a_standardised_run_starts_and_ends_in_the_datas_units(steps, position):
    found = quantities(data=HOURS, start=[7, -3], rate=0.1, steps=steps, standardize=True)
    assert found["position"] == pytest.approx(position)


def test_descent_on_near_copies_stalls_wherever_it_starts():
    here, there = (quantities(preset=name) for name in ("copies", "copies_elsewhere"))
    assert here["position"] == pytest.approx([0.5, 0.5], abs=0.06)
    assert np.subtract(there["position"], here["position"]) == pytest.approx([5, -5], abs=1e-3)
    assert here["steps_to_converge"] > 1e12


def test_an_exact_copy_has_no_optimum_but_still_a_path():
    report = estimgui.run("descent", problem="valley", gap=0)
    assert report.quantities["optimum"] is None
    assert report.quantities["position"] == pytest.approx([0.5, 0.5], abs=0.06)
    assert "x1 and x2" in report.notices[0].text


def test_newton_classifies_many_rows_of_yes_and_no_as_statsmodels_does():
    rng = np.random.default_rng(6)
    x = rng.normal([50, 3000], [5, 400], (20_000, 2))
    ones = rng.logistic(size=len(x)) < x @ [0.2, -0.003] - 1
    data = {"bought": np.where(ones, "yes", "no").tolist(), "age": x[:, 0], "price": x[:, 1]}
    found = quantities(data=data, problem="classes", optimizer="newton", steps=10)
    oracle = sm.Logit(ones, sm.add_constant(x)).fit(disp=False)
    assert found["position"] == pytest.approx(oracle.params)
    assert found["loss"] == pytest.approx(-oracle.llf / len(x))
    assert found["accuracy"] == pytest.approx(((oracle.predict() > 0.5) == ones).mean())


def test_a_third_class_is_refused_by_its_row():
    data = {"a": [1, 2, 3], "b": [3, 1, 2], "class": [0, 1, 2]}
    with pytest.raises(InputError, match="Row 3 of 'class' holds 2"):
        quantities(data=data, problem="classes")


def test_each_runner_takes_the_path_that_it_takes_alone():
    race = quantities(view="race", problem="line", rate=0.1, adam_rate=0.1, steps=30)
    names = ["plain", "momentum", "minibatch", "adam", "newton"]
    alone = [quantities(problem="line", optimizer=name, rate=0.1, steps=30) for name in names]
    assert race["positions"] == [found["position"] for found in alone]


def test_the_landscape_race_shows_what_the_guide_promises():
    verdicts = quantities(preset="race_landscape")["verdicts"]
    assert verdicts == ["local_minimum", "converges", "local_minimum", "stuck"]


def test_the_hunt_gives_each_rate_its_verdict():
    assert quantities(preset="hunt")["verdicts"] == [*["converges"] * 3, "cycles", "diverges"]


def test_a_start_at_the_minimum_needs_no_steps_and_the_verdict_is_still_about_the_rate():
    found = quantities(rate=1.05, start=[3])
    assert (found["verdict"], found["steps_to_converge"]) == ("diverges", 0)


def test_a_batch_with_no_gradient_does_not_make_a_convex_loss_stuck():
    found = quantities(problem="classes", optimizer="minibatch", rate=42, batch_size=1)
    assert found["verdict"] != "stuck"


def test_a_position_is_written_without_what_rounding_leaves_of_0():
    assert point(np.array([-8.88e-16, 3])) == "(0, 3)"
