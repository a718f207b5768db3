"""Exact derivatives, by sympy. Importing this module loads it.

sympy's own functions and fractional powers ask questions of their arguments that can run without
end. So it sees only sums, products and small whole powers, of symbols and of functions that have a
derivative and nothing else.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import sympy

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.operations import CONDITIONS, DISTRIBUTIONS
from estimgui.formulas.summaries import SUMMARIES
from estimgui.formulas.tree import (
    Call,
    Name,
    Node,
    Number,
    Text,
    call,
    children,
    is_call,
    product_of,
    size,
)
from estimgui.formulas.vocabulary import Vocabulary

Symbolic = Any
_LARGEST_EXACT = 200
_MOST_NODES = 4000
_DEEPEST = 70
_STEPS = ("sign", "floor", "ceil", "round", "n", *CONDITIONS)
_PI = sympy.Symbol(f"constant:{math.pi!r}")


def _f(operation: str, *arguments: Symbolic) -> Symbolic:
    return _function(operation)(*arguments)


def _power(base: Symbolic, power: Symbolic) -> Symbolic:
    is_small_whole = power.is_Integer and abs(power) <= _LARGEST_EXACT
    return _without_huge_numbers(base**power) if is_small_whole else _f("^", base, power)


_SLOPES: dict[str, Callable[..., tuple[Symbolic, ...]]] = {
    "exp": lambda u: (_f("exp", u),),
    "log": lambda u: (1 / u,),
    "log10": lambda u: (1 / (u * _f("log", 10)),),
    "log2": lambda u: (1 / (u * _f("log", 2)),),
    "sqrt": lambda u: (1 / (2 * _f("sqrt", u)),),
    "abs": lambda u: (_f("sign", u),),
    "sin": lambda u: (_f("cos", u),),
    "cos": lambda u: (-_f("sin", u),),
    "tan": lambda u: (1 / _f("cos", u) ** 2,),
    "asin": lambda u: (1 / _f("sqrt", 1 - u**2),),
    "acos": lambda u: (-1 / _f("sqrt", 1 - u**2),),
    "atan": lambda u: (1 / (1 + u**2),),
    "sinh": lambda u: (_f("cosh", u),),
    "cosh": lambda u: (_f("sinh", u),),
    "tanh": lambda u: (1 / _f("cosh", u) ** 2,),
    "erf": lambda u: (2 * _f("exp", -(u**2)) / _f("sqrt", _PI),),
    "Phi": lambda u: (_f("exp", -(u**2) / 2) / _f("sqrt", 2 * _PI),),
    "gamma": lambda u: (_f("gamma", u) * _f("digamma", u),),
    "lgamma": lambda u: (_f("digamma", u),),
    "digamma": lambda u: (_f("trigamma", u),),
    "trigamma": lambda u: (_f("polygamma", 2, u),),
    "polygamma": lambda order, u: (0, _f("polygamma", order + 1, u)),
    "factorial": lambda u: (_f("factorial", u) * _f("digamma", u + 1),),
    "^": lambda a, b: (b * _power(a, b - 1), _f("^", a, b) * _f("log", a)),
    "beta": lambda a, b: tuple(
        _f("beta", a, b) * (_f("digamma", each) - _f("digamma", a + b)) for each in (a, b)
    ),
    "choose": lambda n, k: (
        _f("choose", n, k) * (_f("digamma", n + 1) - _f("digamma", n - k + 1)),
        _f("choose", n, k) * (_f("digamma", n - k + 1) - _f("digamma", k + 1)),
    ),
}


def _has_rows(value: Symbolic) -> bool:
    if value.is_Symbol:
        return bool(value.name.startswith("column:"))
    return getattr(value, "operation", "") not in SUMMARIES and any(map(_has_rows, value.args))


def _chain_rule(applied: Symbolic, symbol: Symbolic) -> Symbolic:
    operation, arguments = applied.operation, applied.args
    if operation in _STEPS:
        return sympy.S.Zero
    inner = [each.diff(symbol) for each in arguments]
    if all(each == 0 for each in inner):
        return sympy.S.Zero
    if operation in ("if", "smaller", "larger"):
        sign = "<" if operation == "smaller" else ">"
        condition = arguments[0] if operation == "if" else _f(sign, *arguments)
        yes, no = inner[-2:]
        return yes if yes == no else _f("if", condition, yes, no)
    if operation in ("sum", "mean"):
        factor, rest = inner[0].as_coeff_Mul()
        if _has_rows(rest):
            return factor * _f(operation, rest)
        return factor * rest * (_f("n", *arguments) if operation == "sum" else 1)
    if operation in DISTRIBUTIONS:
        raise FormulaError(f"“{operation}” has no derivative here; write the formula without it.")
    if operation not in _SLOPES:
        raise FormulaError(f"“{operation}” has no derivative here; use sum or mean instead.")
    slopes = zip(_SLOPES[operation](*arguments), inner, strict=True)
    return sympy.Add(*(slope * each for slope, each in slopes if each != 0))


@cache
def _function(operation: str) -> Symbolic:
    members = {"operation": operation, "is_number": False, "_eval_derivative": _chain_rule}
    return type(f"Typed {operation}", (sympy.Function,), members)


def _too_complex() -> FormulaError:
    return FormulaError("The derivative of this formula is too long; use a simpler formula.")


def _without_huge_numbers(value: Symbolic) -> Symbolic:
    """Large exact numbers become floats before a power can make them larger still."""
    if value.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        raise FormulaError("The formula divides by zero, so it has no derivative; correct it.")
    factor, rest = value.as_coeff_Mul()
    if not math.isfinite(float(factor)):
        raise FormulaError("The derivative is too large to compute; keep numbers below 1e308.")
    if factor.is_Rational and max(abs(factor.p), factor.q) > 10**6:
        return sympy.Float(float(factor)) * rest
    return value


def _symbol(name: str, vocabulary: Vocabulary) -> Symbolic:
    return sympy.Symbol(f"{'column' if name in vocabulary.columns else 'name'}:{name}")


def _symbolic(node: Node, vocabulary: Vocabulary) -> Symbolic:
    match node:
        case Number(value) if abs(value) in (math.pi, math.e, math.inf):
            return sympy.Symbol(f"constant:{value!r}")
        case Number(value) if abs(value) <= 10**6 and (2 * value).is_integer():
            return sympy.Rational(int(2 * value), 2)
        case Number(value):
            return sympy.Float(value)
        case Text(text):
            return sympy.Symbol(f"text:{text}")
        case Name(name):
            return _symbol(name, vocabulary)
        case Call("^", (Number(math.e), power)):
            return _f("exp", _symbolic(power, vocabulary))
    parts = [_symbolic(each, vocabulary) for each in node.arguments]
    match node.operation, parts:
        case "+", [a, b]:
            return a + b
        case "-", [a, b]:
            return a - b
        case "*", [a, b]:
            return _without_huge_numbers(a * b)
        case "/", [a, b]:
            return _without_huge_numbers(a / b)
        case "^", [a, b]:
            return _power(a, b)
        case "negative", [a]:
            return -a
    return _f(node.operation, *parts)


def _tree(value: Symbolic) -> Node:
    if value.is_Symbol:
        kind, _, name = value.name.partition(":")
        return (
            Number(float(name)) if kind == "constant" else (Text if kind == "text" else Name)(name)
        )
    if value.is_Function:
        return Call(value.operation, tuple(map(_tree, value.args)))
    if value.is_Add:
        first, *others = sorted(value.args, key=lambda term: bool(term.as_coeff_Mul()[0] < 0))
        total = _tree(first)
        for term in others:
            is_negative = term.as_coeff_Mul()[0] < 0
            total = call("-" if is_negative else "+", total, _tree(-term if is_negative else term))
        return total
    factor, rest = _without_huge_numbers(value).as_coeff_Mul()
    over, under = (abs(factor.p), factor.q) if factor.is_Rational else (abs(factor), 1)
    top: list[Node] = [Number(float(over))] * (float(over) != 1)
    bottom: list[Node] = [Number(float(under))] * (under != 1)
    factors = [each.as_base_exp() for each in sympy.Mul.make_args(rest) if each != 1]
    for base, power in sorted(factors, key=lambda pair: (pair[0].is_Function, pair[0].is_Add)):
        raised = call("^", inner := _tree(base), Number(float(abs(power))))
        (top if power > 0 else bottom).append(inner if abs(power) == 1 else raised)
    whole = call("/", product_of(top), product_of(bottom)) if bottom else product_of(top)
    return call("negative", whole) if factor < 0 else whole


def _with_cancelled_factors(value: Symbolic) -> Symbolic:
    """In each term, whole numbers come out of brackets and cancel: (2x − 2μ)/2σ² as (x − μ)/σ²."""
    terms = []
    for term in sympy.Add.make_args(value):
        factor, rest = term.as_coeff_Mul()
        others = []
        for each in sympy.Mul.make_args(rest):
            if each.is_Add:
                content, each = each.primitive()
                factor *= content
                if factor < 0 and any(part.as_coeff_Mul()[0] < 0 for part in each.args):
                    factor, each = -factor, -each
            others.append(each)
        terms.append(sympy.Mul(factor, *others))
    return sympy.Add(*terms)


def _growth(node: Node, name: str, depth: int = 0) -> tuple[int, int]:
    """The size of a tree, and about the size of its derivative."""
    if depth > _DEEPEST:
        raise _too_complex()
    parts = [_growth(each, name, depth + 1) for each in children(node)]
    nodes = 1 + sum(part for part, _ in parts)
    is_linear = is_call(node, "+", "-", "negative")
    grown = sum(slope + (1 if is_linear else nodes) for _, slope in parts if slope)
    return nodes, grown + (node == Name(name))


def differentiate(tree: Node, name: str, vocabulary: Vocabulary) -> Node:
    if size(tree, _MOST_NODES) > _MOST_NODES or _growth(tree, name)[1] > _MOST_NODES:
        raise _too_complex()
    try:
        slope = _symbolic(tree, vocabulary).diff(_symbol(name, vocabulary))
        result = _tree(_with_cancelled_factors(_without_huge_numbers(slope)))
    except RecursionError:
        raise _too_complex() from None
    if size(result, _MOST_NODES) > _MOST_NODES:
        raise _too_complex()
    return result
