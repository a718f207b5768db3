import math

import pytest

from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for, with_error


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (8.21, 0.43, "8.2 ± 0.4"),
        (-0.823, 0.05, "−0.82 ± 0.05"),
        (0.6401, 0.0098, "0.64 ± 0.01"),
        (0.002, 0.01, "0.00 ± 0.01"),
        (0.096, 0.01, "0.10 ± 0.01"),
        (-0.002, 0.01, "0.00 ± 0.01"),
        (1.234e-9, 2e-11, "1.23×10⁻⁹ ± 2×10⁻¹¹"),
        (122.4, 4, "122 ± 4"),
        (1.234, 0, "1.23"),
        (1.234, math.nan, "1.23"),
        (None, 0.1, "undefined"),
    ],
)
def test_a_simulated_value_keeps_the_digits_that_its_error_leaves(value, error, text):
    assert with_error(value, error) == text


@pytest.mark.parametrize(
    ("value", "spread", "digits"),
    [(1000, 1, 5), (math.inf, 1, 3), (math.nan, 1, 3), (1e300, 1e-300, 15), (1e-300, 1e300, 3)],
)
def test_any_value_gets_a_number_of_digits(value, spread, digits):
    assert digits_for(value, spread) == digits


def test_halves_round_up_as_by_hand():
    assert [show(5.625), show(2.675), show(-0.125, 2), percent(0.125)] == [
        "5.63",
        "2.68",
        "−0.13",
        "13%",
    ]
