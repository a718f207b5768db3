import numpy as np
from pytest import approx

import estimgui


def test_leave_one_out_standardises_inside_each_fold():
    rng = np.random.default_rng(2)
    x, y = rng.exponential(size=(12, 2)) ** 2 * [1, 100], rng.normal(size=12)
    errors = []
    for row in range(12):
        rest, target = np.delete(x, row, axis=0), np.delete(y, row)
        z = (rest - rest.mean(axis=0)) / rest.std(axis=0)
        slopes = np.linalg.solve(z.T @ z + 3 * np.eye(2), z.T @ target)
        errors.append(
            y[row] - target.mean() - (x[row] - rest.mean(axis=0)) / rest.std(axis=0) @ slopes
        )
    data = {"a": x[:, 0], "b": x[:, 1], "y": y}
    found = estimgui.run("shrinkage", view="choose", data=data, penalty=3, folds=50).quantities
    assert (found["cv_error"], found["folds"]) == approx((np.mean(np.square(errors)), 12))


def test_the_exact_error_is_the_error_on_many_new_rows():
    found = estimgui.run("shrinkage", view="choose", predictors=3, penalty=30).quantities
    rng = np.random.default_rng(3)
    x = rng.multivariate_normal(np.zeros(3), (np.eye(3) + 1) / 2, 200_000)
    y = x @ [3, -2, 1.5] + rng.normal(0, 2, len(x))
    intercept, *slopes = found["coefficients"]
    assert found["true_error"] == approx(np.mean((y - intercept - x @ slopes) ** 2), rel=0.015)


def test_dragging_the_penalty_leaves_the_best_and_the_button_returns(new_user):
    user = new_user("shrinkage").open("shrinkage", "choose")
    best = user.quantities["cv_error"]
    assert user.drag_handle(0, "Penalty λ", x=300).quantities["cv_error"] > best
    assert user.press("Go to the best λ").quantities["cv_error"] == best
