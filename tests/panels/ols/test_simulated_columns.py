import pytest

import estimgui
from estimgui.text.messages import InputError


@pytest.mark.parametrize(
    "settings",
    [
        {"view": "collinearity", "x1": "x2", "x2": "x1"},
        {"view": "ridge", "y": "x1"},
        {"view": "columns", "source": "simulated", "x": ["y"], "y": "x"},
    ],
)
def test_other_simulated_columns_are_not_compared_with_the_truth(settings):
    with pytest.raises(InputError, match="leave them unset"):
        estimgui.run("ols", **settings)
