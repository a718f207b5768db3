"""The values at which a typed prior may have a peak, a jump or a pole that a grid would miss."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.expression import Expression
from estimgui.formulas.operations import COMPARISONS
from estimgui.formulas.tree import ZERO, Call, Node, call, walk
from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError
from estimgui.text.numbers import show


@lru_cache(maxsize=2)
def _differences(prior: Expression) -> Evaluator:
    """Each sum and difference, and what is 0 where a comparison changes its answer."""
    found: list[Node] = [ZERO]
    for node in walk(prior.tree):
        match node:
            case Call("+" | "-", _):
                found.append(node)
            case Call(sign, (Call("abs", (inner,)), size) | (size, Call("abs", (inner,)))) if (
                sign in COMPARISONS
            ):
                found += [call("-", inner, size), call("+", inner, size)]
            case Call(sign, sides) if sign in COMPARISONS:
                found.append(call("-", *sides))
    return Evaluator(found, prior.vocabulary)


@np.errstate(all="ignore")
def landmarks_of(prior: Expression, names: Sequence[str], held: Mapping[str, float]) -> Floats:
    """4, 5 and 6 for abs(mu − 5) < 1. All of `names` stand for the one parameter."""

    def at(theta: Floats) -> Floats:
        return np.array(_differences(prior)({**held, **dict.fromkeys(names, theta)}))

    first, second, third = at(np.arange(3.0)).T
    slopes = second - first
    zeros = -first / slopes
    zeros -= at(zeros).diagonal() / slopes  # so that mu − 0.3 gives 0.3 to the last digit
    is_linear = np.abs(third - second - slopes) < 1e-6 * np.abs(slopes)
    return np.unique(zeros[is_linear & np.isfinite(zeros)] + 0.0)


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
