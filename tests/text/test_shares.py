"""A share in a sentence is 0% or 100% only if it is none or all."""

import pytest

from estimgui.text.sentences import fill


@pytest.mark.parametrize(
    ("share", "whole", "one_decimal"),
    [
        (0.0, "0%", "0.0%"),
        (1e-5, "almost 0%", "almost 0%"),
        (0.998, "almost 100%", "99.8%"),
        (0.99996, "almost 100%", "almost 100%"),
        (1 - 1e-15, "100%", "100.0%"),
        (1.31, "131%", "131.0%"),
    ],
)
def test_rounding_never_gives_none_or_all(share, whole, one_decimal):
    assert fill("{share:%}; {share:%1}", {"share": share}) == f"{whole}; {one_decimal}"
