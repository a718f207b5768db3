"""Filling the named slots of a whole sentence."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from string import Formatter
from typing import Any

from estimgui.text.numbers import count, percent, show


def _share(value: float | None, decimals: int) -> str:
    """In a sentence, 0% and 100% mean none and all, so rounding alone must not give them."""
    text = percent(value, decimals)
    for end in 0, 1:
        if value is not None and 1e-12 < value < 1 - 1e-12 and text == percent(end, decimals):
            return f"almost {percent(end)}"
    return text


class _Slots(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("%"):
            return _share(value, int(format_spec[1:] or 0))
        if isinstance(value, Integral) and not format_spec.isdecimal():
            return count(int(value), *format_spec.split("/")) if format_spec else f"{value:,}"
        if value is None or isinstance(value, Real):
            return show(None if value is None else float(value), int(format_spec or 3))
        return format(value, format_spec)


def fill(text: str, slots: Mapping[str, object]) -> str:
    """`{mean}` has three significant digits, `{mean:5}` five, and `{mean:{digits}}` a slot's.

    `{share:%}` is a whole percentage and `{share:%1}` has one decimal. For a whole number,
    `{n:row}` and `{n:batch/batches}` add the noun. Text in a slot is never read for more slots.
    """
    return _Slots().vformat(text, (), slots)


def capitalized(label: str) -> str:
    """Only the first letter changes: `str.capitalize` would turn IQR into Iqr."""
    return label[:1].upper() + label[1:]


def in_a_list(names: Sequence[str]) -> str:
    """`A`, `A and B`, `A, B and C`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def first_few(items: Sequence[object], most: int, separator: str = ", ") -> str:
    """`A, B, C`, or with more than `most` items `A, B, …`."""
    return separator.join([*map(str, items[:most]), *["…"] * (len(items) > most)])
