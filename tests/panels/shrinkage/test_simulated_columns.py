import pytest

import estimgui
from estimgui.text.messages import InputError


@pytest.mark.parametrize("x", [["x1", "x2"], ["x3", "x2", "x1"]])
def test_other_simulated_columns_are_not_compared_with_the_true_slopes(x):
    with pytest.raises(InputError, match="leave them unset"):
        estimgui.run("shrinkage", view="paths", predictors=3, x=x)
