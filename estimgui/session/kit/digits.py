"""How precisely to write a number, and how to say how precise it is."""

import math

from estimgui.messages import show


def digits_for(value: float, spread: float, fewest: int = 3) -> int:
    """Enough significant digits to tell `value` from others that lie within `spread` of it."""
    finer = math.log10(abs(value) / spread) if value and 0 < spread < math.inf else 0
    return min(max(fewest, math.ceil(finer) + 2), 15)


def beside(error: float, exact: float | None, digits: int = 3) -> str:
    """The small print under a simulated value: its Monte Carlo error, and the exact value."""
    parts = [f"± {show(error, 1)}"] if math.isfinite(error) else []
    return "; ".join(parts + ([] if exact is None else [f"exact {show(exact, digits)}"]))
