import numpy as np
import pytest
from pytest import approx
from scipy import stats

import estimgui
from estimgui.panels.bootstrap.common.compute.formula import columns_read, statistic_of
from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.statistics import StatisticOptions
from estimgui.text.messages import InputError


def table(n):
    x, y, z = np.random.default_rng(n).gamma(3, 2, (3, n))
    return {"y": x + y, "x": x, "body mass": z}


def run(data, **settings):
    return estimgui.run("bootstrap", data=data, view="intervals", resamples=300, **settings)


@pytest.mark.parametrize("n", [15, 90])
@pytest.mark.parametrize(
    ("built_in", "formula"),
    [
        ("mean", "mean(x)"),
        ("mean", "sum(x) / n"),
        ("median", "quantile(x, 0.5)"),
        ("sd", "sqrt(sum((x - mean(x))^2) / (n - 1))"),
        ("quantile", "quantile(x, 0.9)"),
        ("quantile_ratio", "quantile(x, 0.9) / quantile(x, 0.1)"),
        ("maximum", "1 max(x)"),
        ("correlation", "cor(2x, y + 1)"),
        ("slope", "cor(x, y) sd(y) / sd(x)"),
    ],
)
def test_a_typed_statistic_gives_the_built_in_numbers(built_in, formula, n):
    common = {"x": "x", "studentized": formula != "sum(x) / n"}
    typed = run(table(n), statistic="custom", formula=formula, **common).quantities
    expected = run(table(n), statistic=built_in, y="y", **common).quantities
    for name, value in typed.items():
        assert value == expected[name] or value == approx(expected[name], 1e-7, 1e-10), name


@pytest.mark.parametrize("separately", [False, True])
@pytest.mark.parametrize("n", [9, 70])
@pytest.mark.parametrize(
    ("formula", "oracle"),
    [
        ("exp(mean(log(x)))", stats.gmean),
        ("mean((x - mean(x))^3) / sd(x)^3", lambda x: stats.moment(x, 3) / x.std(ddof=1) ** 3),
        ("mean((x - mean(x))^4) + mean(x - mean(x))", lambda x: stats.moment(x, 4)),
        (
            "sum(if(x > min(x) and x < quantile(x, 0.9), x, 0)) / n + sd(x - max(x))",
            lambda x: x[(x > x.min()) & (x < np.quantile(x, 0.9))].sum() / len(x) + x.std(ddof=1),
        ),
        ("median(-x) + min(x)", lambda x: x.min() - np.median(x)),
        ("median(abs(x - median(x)))", stats.median_abs_deviation),
        ("median(y - x) / max(y)", lambda x, y: np.median(y - x) / y.max()),
        ("cor(y, x) + mean(x > 5)", lambda x, y: np.corrcoef(x, y)[0, 1] + np.mean(x > 5)),
        ("var(x y / `body mass`)", lambda x, y, z: np.var(x * y / z, ddof=1)),
    ],
)
def test_replicates_and_jackknife_match_a_plain_loop(formula, oracle, n, separately):
    columns = [table(n)[name] for name in columns_read(formula)]
    bootstrap = Bootstrap(
        columns, statistic_of(formula), StatisticOptions(), 1, separately, block=9
    )
    for index, value in enumerate(np.concatenate(list(bootstrap.replicates(range(12))))):
        assert value == approx(oracle(*map(np.take, columns, bootstrap.resample(index))))
    left_out = [oracle(*(np.delete(each, i) for each in columns)) for i in range(n)]
    assert np.sort(bootstrap.jackknife()[0]) == approx(np.sort(left_out))


@pytest.mark.parametrize("n", [3, 8, 63, 70])
@pytest.mark.parametrize("value", [0.1, 0.7, -1e6 / 3])
def test_no_value_of_a_constant_sample_differs_from_its_mean(n, value):
    found = run({"x": [value] * n}, statistic="custom", formula="mean(x != mean(x))").quantities
    assert (found["estimate"], found["bias"], found["standard_error"]) == (0, 0, 0)


def test_columns_are_found_by_name_and_rows_with_a_gap_are_left_out():
    data = {"y": [2, 4, 9, 5], "x": [1, 2, 3, 4], "mass": [1, 1, None, 4]}
    report = run(data, statistic="custom", formula="mean(y) / mean(x) + sum(mass)")
    assert report.quantities["estimate"] == approx(11 / 7 + 6)
    assert run(data, **_rerun(report)).quantities == report.quantities


def _rerun(report):
    return {k: v for k, v in report.settings.items() if k not in ("view", "resamples")}


@pytest.mark.parametrize(
    ("formula", "cause"),
    [("x + 1", "each row"), ("3", "no column"), ("mean(mas)", "mas"), ("mean(log(-x))", "finite")],
)
def test_a_formula_that_is_no_statistic_is_refused(formula, cause):
    with pytest.raises(InputError, match=cause):
        run(table(9), statistic="custom", formula=formula)
