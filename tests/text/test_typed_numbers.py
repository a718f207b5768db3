import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estimgui.text.messages import InputError
from estimgui.text.numbers import percent, show
from estimgui.text.precision import level_name, with_error
from estimgui.text.typed_numbers import AmbiguousNumberError, read_number

FORMS = {
    1.5: ["1 1/2", "1½", "1.500", "1,50", "1,5000", "１．５", "१.५", "150 percent", "1,500e0"],
    -1.5: ["-1 1/2", "− 1,5", "3/-2"],
    4e-4: ["4x10^-4", "4×10⁻⁴", "4 * 10^(-4)", "4*10**-4", "4E−4", "0,0004"],
    1000: ["10^3", "10³", "1 000"],
    1250.4: ["1,250.4", "1.250,4", "1 250,4", "1\u202f250.4", "1'250.4", "1,250.4 ± 0.2"],
    1250000: ["1,250,000", "1.250.000", "1 250 000"],
    2.369: ["2.369"],
    0.125: ["0,125"],
}


@pytest.mark.parametrize(("value", "texts"), FORMS.items())
def test_the_ways_to_type_a_number(value, texts):
    assert {text: read_number(text) for text in texts} == dict.fromkeys(texts, value)


@pytest.mark.parametrize(
    "text",
    ["1 2", "0.5 0.7", "1, 2", "12 34", "1 2500", "1 3/2", "2²", "1₂", "4 10^3", "1,25.4", "e5"],
)
def test_separate_numbers_are_never_joined(text):
    with pytest.raises(InputError, match="cannot be read as one number"):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "whole", "readings"),
    [
        ("1,500", False, "1500 or 1.5"),
        ("1/2,000", False, "0.0005 or 0.5"),
        ("1 250/500", False, "2.5 or 1.5"),
        ("10.000", True, "10 or 10000"),
    ],
)
def test_doubt_is_a_question(text, whole, readings):
    with pytest.raises(AmbiguousNumberError, match=f"can mean {readings}; type {readings}"):
        read_number(text, whole=whole)


def test_a_whole_number_settles_the_doubt():
    assert read_number("1,500", whole=True) == read_number("1.500", whole=True) == 1500


def as_printed(text):
    try:
        return read_number(text)
    except AmbiguousNumberError as doubt:
        assert text.partition(" ")[0].count(",") + text.count("±") >= 1
        return doubt.readings[0]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.floats(-10, 10), st.integers(-12, 12), st.integers(1, 12))
def test_what_the_app_prints_reads_back(mantissa, power, digits):
    value = mantissa * 10.0**power
    assert as_printed(show(value, digits)) == pytest.approx(value, rel=0.51 * 10 ** (1 - digits))
    assert as_printed(percent(value, 2)) == pytest.approx(value, abs=0.51e-4, rel=1e-12)
    assert as_printed(level_name(value)) == pytest.approx(value, rel=1e-3)
    error = abs(value) / 10 ** (digits / 3)
    assert as_printed(with_error(value, error)) == pytest.approx(value, abs=error, rel=0.01)
