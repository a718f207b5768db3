import numpy as np
import pytest
from pytest import approx

import estimgui
from estimgui.panels.descent.steps.model import DescentSettings
from estimgui.stats.optimization.problems import LANDSCAPE
from estimgui.text.messages import InputError

VALLEYS = "4 + 0.1(a^2 + b^2)" + "".join(
    f" - {depth} exp(-((a - ({a}))^2 + (b - ({b}))^2) / 1.62)"
    for (a, b), depth in zip(LANDSCAPE.surface.centres, LANDSCAPE.surface.depths, strict=True)
)


def typed(formula, **settings):
    return estimgui.run("descent", problem="custom", formula=formula, **settings).quantities


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adam", "newton"])
@pytest.mark.parametrize(
    ("problem", "formula", "start", "rate"),
    [
        *(("bowl", "(x - 3)^2", [-2], rate) for rate in (0.1, 0.5, 0.9, 1, 1.1)),
        ("landscape", VALLEYS, [-4, 2], 0.15),
        ("landscape", VALLEYS, [1, -1], 0.15),
    ],
)
def test_a_typed_loss_gives_the_built_in_numbers(problem, formula, start, rate, optimizer):
    settings = {"start": start, "rate": rate, "optimizer": optimizer, "steps": 100}
    found = typed(formula, **settings)
    for name, value in estimgui.run("descent", problem=problem, **settings).quantities.items():
        assert found[name] == approx(value, abs=1e-7), name


def test_variables_are_in_alphabetical_order_and_the_gradient_is_exact():
    found = typed("z^3 + w sin(z)", start=[2, 0.5], steps=0)
    assert found["gradient"] == approx([np.sin(0.5), 0.75 + 2 * np.cos(0.5)], rel=1e-14)


@pytest.mark.parametrize(
    ("formula", "optimum", "limit"),
    [
        ("(1 - a)^2 + 100(b - a^2)^2", [1, 1], 2 / 1001.6006),
        ("x - 3 log(x)", [3], 6),
        ("cosh((x - 4000) / 100)", [4000], 20_000),
        ("x^4", [0], None),
        ("abs(x - 1.23) + x^2 / 10", [1.23], None),
        ("abs(a - 1) + 2 abs(a + b)", [1, -1], None),
        *((each, None, None) for each in ("x^3 - 3x", "exp(x)", "1 / x", "log(abs(x - 0.33))")),
        *((each, None, None) for each in ("(a + 2b)^2", "a^2 - b^2", "(a b - 1)^2", "a + b")),
    ],
)
def test_only_a_single_lowest_point_is_called_the_minimum(formula, optimum, limit):
    found = typed(formula, rate=0.001)
    assert found["optimum"] == approx(optimum, abs=1e-6)
    assert found["rate_limit"] == approx(limit)


@pytest.mark.parametrize(("start", "end"), [(1, -0.5), (4, 1.5), (301, 95.5)])
def test_a_run_to_any_of_equal_minima_converges(start, end):
    found = typed("sin(x)", start=[start], rate=0.5)
    assert (found["verdict"], found["optimum"]) == ("converges", approx([end * np.pi]))


def test_editing_keeps_the_start_while_it_fits():
    settings = DescentSettings({"problem": "custom", "start": [3, 4]})
    assert settings.changed({"formula": "u^2 + v^4"}).start == (3, 4)
    assert len(settings.changed({"formula": "u^2"}).start) == 1


@pytest.mark.parametrize(
    ("formula", "cause"), [("a + b + c", "at most 2"), ("7", "no variable"), ("log(-x)", "start")]
)
def test_a_loss_that_cannot_be_descended_is_refused(formula, cause):
    with pytest.raises(InputError, match=cause):
        typed(formula)
