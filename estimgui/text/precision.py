"""How precisely to write a number, and how to say how precise it is."""

import math

from estimgui.text.numbers import IN_FULL, show


def digits_for(value: float, spread: float, fewest: int = 3) -> int:
    """Enough significant digits to tell `value` from others that lie within `spread` of it."""
    is_usual = 0 < abs(value) < math.inf and 0 < spread < math.inf
    finer = math.log10(min(max(abs(value) / spread, 1e-99), 1e99)) if is_usual else 0
    return min(max(fewest, math.ceil(finer) + 2), 15)


def digits_apart(value: float, *others: float) -> int:
    """Enough significant digits that `value` is not written as any of `others` that it is not."""
    return max(digits_for(value, 10 * abs(value - other)) for other in others)


def rounded_within(value: float, reach: float, digits: int = 3) -> float:
    """Rounded at the decimal place that gives `reach` this many significant digits."""
    return round(value, digits - 1 - math.floor(math.log10(reach)))


def without_residue(value: float, spread: float, accuracy: float = 1e-12) -> float:
    """0 in place of what rounding leaves of 0, such as the mean of −0.1, −0.2 and 0.3."""
    return 0.0 if abs(value) < accuracy * spread < math.inf else value


def plus_minus(error: float) -> str:
    """`± 0.001`: a Monte Carlo error by itself. It is empty if the error is 0 or unknown."""
    return f"± {show(error, 1)}" if 0 < error < math.inf else ""


def with_error(value: float | None, error: float) -> str:
    """`0.018 ± 0.001`: a simulated value, to the digits that its Monte Carlo error leaves."""
    if IN_FULL.get() and value is not None and math.isfinite(error):
        return f"{show(value)} ± {show(error)}"
    if value is None or not 1e-5 * abs(value) < error < math.inf:
        return show(value)
    last = math.floor(math.log10(float(f"{error:.0e}")))
    if abs(last) > 6:
        return f"{show(value, digits_for(value, 10 * error, 1))} {plus_minus(error)}"
    texts = (f"{round(float(number), -last):z,.{max(0, -last)}f}" for number in (value, error))
    return " ± ".join(texts).replace("-", "−")


def level_name(level: float) -> str:
    return f"{100 * level:.4g}%"


def error_note(error: float, exact: float | None, digits: int = 3) -> str:
    """The small print under a simulated value: its Monte Carlo error, and the exact value."""
    parts = plus_minus(error), "" if exact is None else f"exact {show(exact, digits)}"
    return "; ".join(filter(None, parts))
