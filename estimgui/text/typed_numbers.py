"""Numbers as people type them."""

import math
import re

_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(([.,])\d{3})(\2\d{3})*", re.ASCII)


def typed_number(text: str, *, whole: bool = False) -> float | None:
    """`0.7`, `0,7`, `70%`, `7/10` or `7e-1`; where a whole number is due, also `10,000`."""
    text = "".join(text.replace("−", "-").split())
    top, slash, bottom = text.partition("/")
    if slash:
        over, under = typed_number(top), None if "/" in bottom else typed_number(bottom)
        value = over / under if over is not None and under else math.nan
    elif whole and _GROUPED.fullmatch(text):
        value = float(re.sub("[.,]", "", text))
    elif _DECIMAL.fullmatch(digits := text.removesuffix("%")):
        value = float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
    else:
        return None
    return value if math.isfinite(value) else None
