"""Numbers as people read them."""

import math
from contextvars import ContextVar
from functools import lru_cache

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HALF_UP = 1 + 1e-14
"""Halves round up, as by hand and in lessons: 2.675 is 2.68, whatever binary makes of it."""
IN_FULL = ContextVar("in_full", default=False)
"""Set while a view's tables are drawn for export, so that nothing is rounded."""


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def show(value: float | None, digits: int = 3) -> str:
    """A number for people to read, to `digits` significant digits; whole digits are all kept."""
    if value is None or math.isnan(value):
        return "undefined"
    return _shown(float(value), digits, IN_FULL.get())


@lru_cache(maxsize=1024)  # Most of a frame's numbers were in the frame before.
def _shown(value: float, digits: int, in_full: bool) -> str:
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif in_full:
        text = repr(value + 0.0)
    elif value == 0:
        text = "0"
    else:
        value *= _HALF_UP if digits < 12 and abs(value) < 1e12 else 1
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        power = int(exponent)
        if -4 <= power < max(7, digits):
            decimals = max(0, digits - 1 - power)
            text = f"{value:,.{decimals}f}"
            # Trailing zeros stay only where they say that the number was rounded.
            if decimals and math.isclose(value, round(value, decimals), rel_tol=1e-12):
                text = text.rstrip("0").rstrip(".")
        else:
            mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
            text = f"{mantissa}×10{superscript(power)}"
    return text.replace("-", "−")


def percent(share: float | None, decimals: int = 0) -> str:
    if share is None or not math.isfinite(share):
        return "undefined"
    if IN_FULL.get():
        return show(share)
    return f"{share * _HALF_UP:.{decimals}%}".replace("-", "−")


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `2,000 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
