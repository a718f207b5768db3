"""The values at which a typed prior may have a peak, a jump or a pole that a grid would miss."""

import math
from collections.abc import Callable

import numpy as np

from estimgui.formulas.operations import COMPARISONS
from estimgui.formulas.tree import Call, Name, Node, Number, names_in, walk
from estimgui.stats.arrays import Floats
from estimgui.stats.transforms import Transform
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

_MOST = 8


def landmarks(prior: Node, name: str, limits: Transform) -> list[float]:
    """5 and −5, for a prior that holds mu − 5, mu + 5 or mu < 5."""
    found: set[float] = set()
    for node in walk(prior):
        match node:
            case Call(sign, (Name(used), other) | (other, Name(used))) if used == name:
                if sign in ("+", "-", *COMPARISONS) and not names_in(other):
                    found |= {each.value for each in walk(other) if isinstance(each, Number)}
    inside = {each for size in found for each in (size, -size) if limits.low < each < limits.high}
    return sorted(inside, key=lambda value: (value < 0, abs(value)))[:_MOST]


def check_density_near(log_prior: Callable[[Floats], Floats], value: float) -> None:
    """For a value at which the likelihood is above 0."""
    offsets = (abs(value) or 1) * np.array([0, -1e-13, 1e-13, 1e-10, 1e-7])
    at, below, above, near, far = log_prior(value + offsets)
    if max(below, above) + 0.01 < at < math.inf:
        raise InputError(
            f"A density gives no probability to the single value {show(value)}; use a narrow "
            "range around it."
        )
    if all(0.99 * math.log(1000) < rise < math.inf for rise in (above - near, near - far)):
        raise InputError(
            f"The posterior has an infinite area around {show(value)}; use a prior that is finite "
            "there."
        )
