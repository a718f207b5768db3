"""How this tab writes an interval."""

from collections.abc import Sequence

from estimgui.text.numbers import show
from estimgui.text.precision import digits_for


def interval_digits(ends: Sequence[float]) -> int:
    return digits_for(max(map(abs, ends)), ends[1] - ends[0])


def interval_text(ends: Sequence[float] | None) -> str:
    if ends is None:
        return show(None)
    digits = interval_digits(ends)
    return f"{show(ends[0], digits)} to {show(ends[1], digits)}"
