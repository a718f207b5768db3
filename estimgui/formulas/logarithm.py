"""The logarithm of a formula: as a textbook writes it, and in a form that cannot overflow."""

import math
from dataclasses import replace

from estimgui.formulas.tree import ONE, ZERO, Call, Node, Number, call, is_call, names_in, walk

_HALF = call("/", ONE, Number(2.0))
_Term = tuple[bool, Node]
"""Whether it is added, and what."""


def written_log(node: Node) -> Node:
    """Products become sums, which takes each factor to be positive."""
    total: Node = ZERO
    for is_added, term in _terms(node):
        if total is ZERO:
            total = term if is_added else call("negative", term)
        else:
            total = call("+" if is_added else "-", total, term)
    return total


def _terms(node: Node) -> list[_Term]:
    match node:
        case Number(1.0):
            return []
        case Call("*", (a, b)):
            return _terms(a) + _terms(b)
        case Call("/", (a, b)):
            return _terms(a) + _opposite(_terms(b))
        case Call("exp", (power,)) | Call("^", (Number(math.e), power)):
            return _summands(power)
        case Call("^", (_, Number(power))) if power % 2 == 0:
            pass  # The base may well be negative.
        case Call("^", (base, power)):
            is_negative = isinstance(power, Call) and power.operation == "negative"
            factor = power.arguments[0] if isinstance(power, Call) and is_negative else power
            return [(not is_negative, call("*", factor, _log_of_base(base)))]
        case Call("sqrt", (a,)):
            return [(True, call("*", _HALF, _log_of_base(a)))]
        case Call("gamma", (a,)):
            return [(True, call("lgamma", a))]
        case Call("factorial" | "choose" | "beta") if names_in(node):
            return [(is_added, call("lgamma", each)) for is_added, each in _gammas(node)]
        case Call("if", (condition, yes, no)):
            return [(True, call("if", condition, written_log(yes), written_log(no)))]
    return [(True, call("log", node))]


def _log_of_base(base: Node) -> Node:
    return written_log(base) if is_call(base, "exp", "gamma") else call("log", base)


def _opposite(terms: list[_Term]) -> list[_Term]:
    return [(not is_added, term) for is_added, term in terms]


def _summands(node: Node) -> list[_Term]:
    match node:
        case Call("+", (a, b)):
            return _summands(a) + _summands(b)
        case Call("-", (a, b)):
            return [*_summands(a), (False, b)]
        case Call("negative", (a,)):
            return [(False, a)]
        case Call("*" | "/" as operation, (a, b)) if len(first := _summands(a)) == 1:
            return [(first[0][0], call(operation, first[0][1], b))]
    return [(True, node)]


def _gammas(node: Call) -> list[_Term]:
    """The arguments of the gamma functions that it multiplies and divides by."""
    a, b = node.arguments[0], node.arguments[-1]
    gammas: dict[str, list[_Term]] = {
        "gamma": [(True, a)],
        "factorial": [(True, call("+", a, ONE))],
        "beta": [(True, a), (True, b), (False, call("+", a, b))],
        "choose": [
            (True, call("+", a, ONE)),
            (False, call("+", b, ONE)),
            (False, call("+", call("-", a, b), ONE)),
        ],
    }
    return gammas[node.operation]


def safe_log(node: Node) -> Node:
    """Right for factors of any sign: −∞ where the formula is 0, and NaN where it is negative."""
    size, sign = _log_and_sign(node)
    return size if sign is ONE else call("unless_negative", size, sign)


def safe_ratios(node: Node) -> Node:
    """The same values, with a ratio such as eˣ / (eˣ − 1) worked out in logarithms."""
    if not isinstance(node, Call):
        return node
    if node.operation == "/" and _can_overflow(node.arguments[1]):
        size, sign = _log_and_sign(node)
        return _times(sign, call("exp", size))
    return replace(node, arguments=tuple(map(safe_ratios, node.arguments)))


def _can_overflow(node: Node) -> bool:
    return any(
        is_call(each, "exp", "gamma", "factorial", "choose", "beta", "cosh", "sinh", "Phi")
        or (isinstance(each, Call) and each.operation == "^" and bool(names_in(each.arguments[1])))
        for each in walk(node)
    )


def _times(a: Node, b: Node) -> Node:
    return b if a is ONE else a if b is ONE else call("*", a, b)


def _log_and_sign(node: Node) -> tuple[Node, Node]:
    """log|node| and the sign of node. The sign of 0 may be anything."""
    match node:
        case Number(value) if value > 0:
            return Number(math.log(value)), ONE
        case Call("exp", (power,)) | Call("^", (Number(math.e), power)):
            return power, ONE
        case Call("*" | "/" as operation, (a, b)):
            (left, left_sign), (right, right_sign) = _log_and_sign(a), _log_and_sign(b)
            return call("+" if operation == "*" else "-", left, right), _times(
                left_sign, right_sign
            )
        case Call("negative" | "abs" as operation, (a,)):
            size, sign = _log_and_sign(a)
            return size, call(operation, sign)
        case Call("^", (base, power)):
            size, sign = _log_and_sign(base)
            return call("times_log", power, size), ONE if sign is ONE else call("^", sign, power)
        case Call("sqrt", (a,)):
            return _log_and_sign(call("^", a, Number(0.5)))
        case Call("gamma" | "factorial" | "choose" | "beta"):
            size, sign = ZERO, ONE
            for is_added, each in _gammas(node):
                size = call("+" if is_added else "-", size, call("lgamma", each))
                sign = _times(sign, call("gamma_sign", each))
            return size, sign
        case Call("Phi", (a,)):
            return call("log_phi", a), ONE
        case Call("cosh" | "sinh" as operation, (a,)):
            halves = call("exp", a), call("exp", call("negative", a))
            total = call("+" if operation == "cosh" else "-", *halves)
            return _log_and_sign(call("/", total, Number(2.0)))
        case Call("if", (condition, yes, no)):
            sizes, signs = zip(_log_and_sign(yes), _log_and_sign(no), strict=True)
            return call("if", condition, *sizes), call("if", condition, *signs)
        case Call("+" | "-" as operation, (a, b)) if _can_overflow(node):
            left, left_sign = _log_and_sign(a)
            right, right_sign = _log_and_sign(b if operation == "+" else call("negative", b))
            size = call("log_sum", left, right, _times(left_sign, right_sign))
            if left_sign is ONE and right_sign is ONE:
                return size, ONE
            return size, call("sum_sign", left, right, left_sign, right_sign)
    return call("log", call("abs", node)), call("sign", node)
