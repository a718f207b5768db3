"""A formula at one point, in plain floats. In a loop of steps, arrays cost ten times as much."""

import math
import operator
from collections.abc import Callable, Sequence

import numpy as np

from estimgui.formulas.expression import Expression
from estimgui.formulas.operations import OPERATIONS
from estimgui.formulas.tree import Call, Name, Node

AtPoint = Callable[[Sequence[float]], float]
_PLAIN: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "negative": operator.neg,
    "abs": abs,
    **{name: getattr(math, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tanh")},
}


def at_point(expression: Expression, names: Sequence[str]) -> AtPoint:
    """For a formula of numbers alone; the point lists their values in the order of `names`."""
    plain = _compiled(expression.tree, names)

    def value(point: Sequence[float]) -> float:
        try:
            if math.isfinite(found := plain(point)):
                return found
        except (ArithmeticError, ValueError):
            pass  # Arrays know which of these are infinite, undefined or in an unused branch.
        return float(expression(dict(zip(names, point, strict=True))))

    return value


def _compiled(node: Node, names: Sequence[str]) -> AtPoint:
    if isinstance(node, Name):
        return operator.itemgetter(names.index(node.name))
    if not isinstance(node, Call):
        constant = float(node.value)
        return lambda point: constant
    parts = [_compiled(each, names) for each in node.arguments]
    if node.operation not in _PLAIN:
        on_arrays = np.errstate(all="ignore")(OPERATIONS[node.operation].apply)
        return lambda point: float(on_arrays(*[np.float64(part(point)) for part in parts]))
    apply, first, last = _PLAIN[node.operation], parts[0], parts[-1]
    if len(parts) == 1:
        return lambda point: apply(first(point))
    # A fixed number needs no call of its own.
    left, right = node.arguments
    if not isinstance(left, Name | Call):
        fixed = first(())
        return lambda point: apply(fixed, last(point))
    if not isinstance(right, Name | Call):
        fixed = last(())
        return lambda point: apply(first(point), fixed)
    return lambda point: apply(first(point), last(point))
