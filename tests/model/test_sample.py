import pytest

import estimgui


def test_a_column_with_only_gaps_is_refused():
    with pytest.raises(estimgui.InputError, match="too few values"):
        estimgui.run("intervals", view="formula", data={"x": [None] * 3, "y": [1, 2, 3]}, x="x")
