"""What the views show for tables like those that users bring."""

import numpy as np
import pytest

import estimgui
from estimgui import api
from estimgui.model.evaluate import prepare
from estimgui.panels.groups.em.mixture_chart import mixture_chart
from estimgui.scene.common.regression import interval_text
from estimgui.tables.table import Table


@pytest.mark.parametrize(
    ("panel", "view"),
    [
        ("likelihood", "curve"),
        ("likelihood", "curvature"),
        ("intervals", "tests"),
        ("intervals", "transform"),
        ("bayes", "typed"),
        ("mcmc", "walk"),
        ("mcmc", "diagnose"),
    ],
)
def test_poisson_intervals_of_overdispersed_counts_carry_a_notice(panel, view):
    def texts(x):
        report = estimgui.run(panel, view=view, data={"x": x}, family="poisson")
        return [each.text for each in report.notices if each.id == "overdispersed"]

    # The mean is 10 and the variance is 64 × 20 / 19.
    assert "6.7 times" in texts([2, 18] * 10)[0]
    assert not texts([7, 13] * 10)


def test_evenly_spread_rounded_values_give_a_flat_histogram_under_a_mixture():
    table = Table.from_columns({"x": np.repeat(np.arange(40, 65) / 10, 40)})
    view, settings = api.configure("groups", None, table, {"view": "em"})
    settings, sample = prepare(settings, table)
    bars = mixture_chart(settings, sample, view.compute(settings, sample)).marks[0]
    assert bars.top == pytest.approx(np.full(25, 1 / 2.5))


def test_an_interval_for_a_ratio_shows_whether_it_contains_1():
    assert interval_text([1.0015, 1.0736], null=1) == "1.002 to 1.074"
    assert interval_text([0.8712, 1.0038], null=1) == "0.8712 to 1.004"
    assert interval_text([0.736, 0.9001], null=1) == "0.736 to 0.900"


def test_a_prediction_interval_is_wider_than_the_robust_interval_for_the_mean():
    x, y = np.array([1.0, 2, 3, 4, 5, 6, 20]), np.array([1.0, 2, 3, 4, 5, 6, 5])
    asked = {"view": "columns", "x": ["x"], "y": "y", "errors": "robust", "at": {"x": 20}}
    found = estimgui.run("ols", data={"x": x, "y": y}, **asked).quantities
    assert np.ptp(found["prediction_interval"]) > np.ptp(found["mean_interval"])
