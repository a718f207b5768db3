import pytest
from pytest import approx

import estimgui
from estimgui.panels.biasvariance import PANEL
from estimgui.text.messages import InputError

TYPED = {"sine": "sin(2x)", "cosine": "cos(3x)", "wave": "sin(6x)", "line": "x", "step": "sign(x)"}


@pytest.mark.parametrize("view", PANEL.view_ids)
@pytest.mark.parametrize("truth", TYPED)
def test_a_typed_curve_gives_the_built_in_numbers(view, truth):
    typed = estimgui.run("biasvariance", view=view, truth="custom", formula=TYPED[truth])
    for name, value in estimgui.run("biasvariance", view=view, truth=truth).quantities.items():
        assert typed.quantities[name] == approx(value), name


@pytest.mark.parametrize("formula", ["1 / x", "sqrt(x)", "exp(100x)"])
def test_a_curve_must_have_a_value_at_every_x(formula):
    with pytest.raises(InputError, match="from −1 to 1"):
        estimgui.run("biasvariance", truth="custom", formula=formula)
