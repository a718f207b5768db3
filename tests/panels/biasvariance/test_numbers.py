import numpy as np
import pytest

import estimgui
from estimgui.stats.smoothing.cross_validation import deal_folds
from estimgui.text.messages import InputError

RNG = np.random.default_rng(11)
X = RNG.uniform(10, 50, 60)
Y = 0.02 * (X - 30) ** 2 + RNG.normal(0, 0.5, 60)


def numbers(**settings):
    return estimgui.run("biasvariance", **settings).quantities


def notices(**settings):
    return {notice.id for notice in estimgui.run("biasvariance", **settings).notices}


@pytest.mark.parametrize(
    ("settings", "bias2", "variance", "best"),
    [
        ({"degree": 1}, 0.029002705397041792, 0.008737609329446063, 3),
        ({"degree": 2}, 0.029002705397041792, 0.012772801674097044, 3),
        ({}, 9.617545269574933e-05, 0.01668996469564209, 3),
        ({"degree": 9}, 1.2579804043831483e-15, 0.04327922327849236, 3),
        ({"n": 200}, 9.235238967585388e-05, 0.001884061464201325, 3),
        ({"noise": 0.02, "degree": 5}, 6.470857727590227e-08, 0.00010907851738711159, 5),
    ],
)
def test_the_sine_study_has_its_known_values(settings, bias2, variance, best):
    found = numbers(**settings)
    assert (found["bias2"], found["variance"]) == pytest.approx((bias2, variance))
    assert found["best_degree"] == best


@pytest.mark.parametrize("model", ["polynomial", "ridge", "knn", "powers"])
@pytest.mark.parametrize("design", ["even", "random"])
def test_simulated_values_agree_with_exact_ones(model, design):
    found = numbers(model=model, design=design, truth="step", repeats=1000)
    for name in "error", "variance":
        assert abs(found[f"simulated_{name}"] - found[name]) < 4 * found[f"simulated_{name}_se"]
    here = numbers(model=model, design=design, truth="step", probe=0.3, repeats=1000)
    for name in "bias", "sd":
        assert abs(here[f"simulated_{name}"] - here[name]) < 4 * here[f"simulated_{name}_se"]


def test_degree_2_does_remove_bias_when_the_design_is_not_symmetric():
    first, second = (numbers(design="random", degree=degree)["bias2"] for degree in (1, 2))
    assert first != pytest.approx(second, rel=0.01)


def test_the_right_two_powers_beat_every_whole_polynomial():
    found = numbers(model="powers", powers=[1, 3])
    assert found["bias2"] == pytest.approx(numbers(degree=3)["bias2"])
    assert found["error"] < found["best_error"] / 2


def test_interpolation_starts_at_degree_n_minus_1():
    assert numbers(view="learning", n=6, degree=5)["training_error"] == 0
    assert numbers(view="learning", n=6, degree=4)["training_error"] > 0
    assert numbers(n=6, degree=6)["error"] is None
    assert "too_few_points" in notices(n=6, degree=6)


def test_the_probe_matches_the_textbook_variance_of_a_line():
    x = np.linspace(-1, 1, 20)
    found = numbers(truth="line", degree=1, probe=0.8)
    assert found["variance"] == pytest.approx(0.09 * (1 / 20 + 0.64 / (x @ x)))
    assert found["bias"] == 0


def test_the_learning_curve_matches_the_textbook_and_the_first_view():
    found = numbers(view="learning", truth="line", degree=4, n=25, noise=0.5)
    assert found["training_error"] == pytest.approx(0.25 * (1 - 5 / 25))
    larger = numbers(truth="line", degree=4, n=100, noise=0.5)
    assert found["error_with_4n"] == pytest.approx(larger["error"])


def test_double_descent_peaks_at_n_and_ridge_removes_the_peak():
    def errors(ridge):
        return [numbers(view="double", terms=t, ridge=ridge)["error"] for t in (4, 14, 15, 16, 100)]

    bare = errors(0)
    assert bare[0] == pytest.approx(numbers(n=15, degree=3)["error"])
    assert bare[0] < bare[4] < bare[2] / 100
    assert np.argmax(bare) == 2
    assert max(errors(0.5)) < bare[2] / 100


def test_cross_validation_on_a_table_matches_a_polyfit_loop():
    found = numbers(data={"age": X, "cost": Y}, degree=2, fold=3)
    dealt, predicted = deal_folds(60, 5, 1), np.empty(60)
    for fold in range(5):
        held = dealt == fold
        predicted[held] = np.polyval(np.polyfit(X[~held], Y[~held], 2), X[held])
    squares, kept = (predicted - Y) ** 2, dealt != 2
    assert found["cv_error"] == pytest.approx(squares.mean())
    assert found["validation_error"] == pytest.approx(squares[~kept].mean())
    residual = np.polyfit(X[kept], Y[kept], 2, full=True)[1][0]
    assert found["training_error"] == pytest.approx(residual / kept.sum())
    assert found["one_se_degree"] == 2
    assert "new_data_error" not in found


@pytest.mark.parametrize("model", ["polynomial", "ridge", "knn"])
def test_cross_validation_does_not_depend_on_the_units(model):
    plain = numbers(data={"x": X, "y": Y}, model=model)
    moved = numbers(data={"x": 1e30 * (X + 1e6), "y": 1e20 * (Y + 1e6)}, model=model)
    assert moved["cv_error"] == pytest.approx(1e40 * plain["cv_error"])


def test_cross_validation_uses_all_of_100_000_rows():
    x = RNG.normal(size=100_000)
    found = numbers(data={"x": x, "y": x**3 + RNG.normal(size=100_000)}, folds=2)
    assert found["training_rows"] + found["validation_rows"] == 100_000
    assert found["cv_error"] == pytest.approx(1, abs=0.02)


def test_exact_data_pick_the_lowest_exact_degree():
    found = numbers(data={"x": X, "y": X**2})
    assert (found["best_degree"], found["cv_error"]) == (2, 0)


def test_a_tiny_table_has_fewer_folds_and_says_what_is_undefined():
    data = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}
    assert notices(data=data) == {"fewer_folds", "too_few_points"}
    assert numbers(data=data)["cv_error"] is None


@pytest.mark.parametrize("view", ["fits", "folds", "stopping"])
@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1, 2, 3], [1, 3, 2], "3 complete rows"),
        ([2, 2, 2, 2], [1, 3, 2, 5], "'x' is 2 in every row"),
        ([1, 3, 2, 5], [7, 7, 7, 7], "'y' is 7 in every row"),
        ([1, 3, 2, 5], [0, 1e-200, 0, 0], "rescale it"),
    ],
)
def test_data_with_no_curve_are_refused(view, x, y, reason):
    with pytest.raises(InputError, match=reason):
        numbers(view=view, data={"x": x, "y": y})


def test_early_stopping_beats_both_ends():
    soon, late = (numbers(view="stopping", steps=steps) for steps in (1, 10**5))
    assert late["training_error"] < soon["training_error"]
    assert late["best_validation_error"] < min(soon["validation_error"], late["validation_error"])


def test_a_table_as_the_population_recovers_its_curve_and_noise():
    x = RNG.uniform(100, 300, 20_000)
    data = {"x": x, "y": 0.1 * x + RNG.normal(0, 2, 20_000)}
    found = numbers(view="probe", data=data, probe=0)
    assert found["true_value"] == pytest.approx(20, abs=0.2)
    assert found["noise_variance"] == pytest.approx(4, rel=0.04)
    assert "table_as_population" in notices(view="probe", data=data)


def test_two_groups_as_the_population_give_the_pooled_variance():
    data = {"x": [0, 0, 0, 1, 1, 1], "y": [1, 2, 3, 5, 7, 9]}
    assert numbers(view="fits", data=data)["noise_variance"] == pytest.approx(2.5)


def test_a_drawn_straight_line_is_fitted_without_bias():
    assert numbers(truth="drawn", drawn=[-1, 1], degree=1)["bias2"] == 0
