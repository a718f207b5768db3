"""Judging a typed number that was saved, when its writer can no longer be asked what it means."""

import re

from estimgui.session import schema as s
from estimgui.text.typed_numbers import AmbiguousNumberError, read_number, typed_number

_SPACE_IN_DECIMALS = re.compile(r"(?<=\d[.,]) (?=\d)|(?<=[.,]\d{3}) (?=\d)")


def judge_number(text: str, question: s.Measured, right: float) -> tuple[bool, str]:
    """Whether it is right, and a note for the teacher where that depends on how it is read."""
    margin = question.tolerance * (abs(right) if question.relative else 1) + 1e-9 * abs(right)
    # 1.0 took "0, 5" for 0.5.
    joined = _SPACE_IN_DECIMALS.sub("", text)
    is_joined = typed_number(text) is None and typed_number(joined) is not None
    try:
        value = read_number(joined if is_joined else text)
    except AmbiguousNumberError as doubt:
        one, other = (f"{reading:.15g}" for reading in doubt.readings[:2])
        if any(abs(reading - right) <= margin for reading in doubt.readings):
            return True, f"“{text}” can mean {one} or {other}, and was marked right. Check it."
        return False, f"“{text}” can mean {one} or {other}, and both are wrong."
    is_right, grouped = abs(value - right) <= margin, typed_number(text.replace(".", " "))
    if is_joined or (not is_right and grouped is not None and abs(grouped - right) <= margin):
        return is_right, f"“{text}” was read as {value:.15g}. Check it."
    return is_right, ""
