import numpy as np
import pytest
import statsmodels.api as sm

import estimgui
from estimgui.scene.scene import panes


@pytest.mark.parametrize("model", [sm.OLS, sm.Logit])
def test_no_hidden_units_give_the_regression_of_statsmodels(model):
    rng = np.random.default_rng(0)
    x = rng.normal(50, 10, (80, 1 if model is sm.OLS else 2))
    y = x[:, 0] + rng.normal(0, 10, 80)
    y = y if model is sm.OLS else (y > 50) * 1.0
    data = {**dict(zip("ab", x.T, strict=False)), "y": y}
    found = estimgui.run("descent", view="network", data=data, hidden=0, steps=1000).quantities
    fit = model(y, sm.add_constant(x)).fit()
    assert found["coefficients"] == pytest.approx(fit.params, rel=1e-3)
    assert found["loss"] == pytest.approx((fit.ssr if model is sm.OLS else -fit.llf) / 80)


@pytest.mark.parametrize(("task", "rows"), [("curve", 6), ("classes", 4)])
def test_the_rows_of_the_table_average_to_the_step_that_is_taken(new_user, task, rows):
    user = new_user("descent").open("descent", preset="network_by_hand").choose("task", task)
    products = []
    for row in range(rows):
        table = [*panes(user.type("row", str(row + 1)).scene.layout)][-1]
        products.append([float(cells[3].replace("−", "-")) for cells in table.rows])
    before = np.array(user.quantities["weights"])
    step = user.press("Step").quantities["weights"] - before
    assert step == pytest.approx(-0.1 * np.mean(products, axis=0), abs=1e-3)


def test_a_held_out_row_does_not_change_the_training(new_user):
    user = new_user("descent").open("descent", "network")
    before = user.quantities
    held = next(mark for mark in user.pane().chart.marks if mark.label == "Held out")
    user.drag(0, (held.x[0], held.y[0]), (0.4, -1))
    assert user.quantities["weights"] == pytest.approx(before["weights"])
    assert user.quantities["held_out_loss"] > before["held_out_loss"]
