"""Solving "the mean of a score is 0" where that is simple. Importing this module loads sympy.

sympy sees only a small ratio of polynomials, on which its work is bounded. Whatever else the score
holds, such as `ln x`, is one symbol to it.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from estimgui.formulas.evaluation import Evaluator, Values
from estimgui.formulas.expression import Expression
from estimgui.formulas.latex import latex
from estimgui.formulas.tree import Call, Name, Node, Number, call, names_in, product_of, size

_MOST_NODES, _MOST_SYMBOLS, _HIGHEST_POWER, _HIGHEST_DEGREE = 60, 6, 4, 16
Symbolic = Any


class _NotSimpleError(Exception):
    pass


@dataclass(frozen=True)
class Solution:
    latex: str
    """A bar stands for the mean over the observations."""
    formula: Symbolic
    means: dict[Symbolic, Evaluator]

    def value(self, values: Values) -> float:
        known = {symbol: np.mean(each(values)[0]) for symbol, each in self.means.items()}
        number = self.formula.xreplace({key: sympy.Float(each) for key, each in known.items()})
        return float(number) if number.is_Float or number.is_Rational else np.nan


def _as_ratio(node: Node, name: str, atoms: dict[Node, Symbolic]) -> tuple[Symbolic, int]:
    """With a bound on its degree."""
    match node:
        case Number(value) if abs(value) < 1000 and (2 * value).is_integer():
            return sympy.Rational(int(2 * value), 2), 0
        case Call("negative", (a,)):
            inner, degree = _as_ratio(a, name, atoms)
            return -inner, degree
        case Call("/", (a, b)) if "x" in names_in(b) and name not in names_in(b):
            if a != Number(1.0):
                return _as_ratio(call("*", a, call("/", Number(1.0), b)), name, atoms)
        case Call("+" | "-" | "*" | "/" as sign, (a, b)):
            (left, first), (right, second) = (_as_ratio(each, name, atoms) for each in (a, b))
            right = -right if sign == "-" else 1 / right if sign == "/" else right
            return left + right if sign in "+-" else left * right, first + second
        case Call("^", (base, Number(power))) if power.is_integer() and name in names_in(base):
            inner, degree = _as_ratio(base, name, atoms)
            if abs(power) * degree <= _HIGHEST_POWER:
                return inner ** int(power), degree * int(abs(power))
    if name in names_in(node) and node != Name(name):
        raise _NotSimpleError
    return atoms.setdefault(node, sympy.Symbol(f"s{len(atoms)}")), 1


def _power(node: Node, power: int) -> Node:
    return node if power == 1 else call("^", node, Number(float(power)))


@lru_cache(maxsize=16)
def solve_score(score: Expression, name: str) -> Solution | None:
    """For a score in `x` whose equation comes down to a·θ = b or a·θ² = b."""
    atoms: dict[Node, Symbolic] = {Name(name): (unknown := sympy.Symbol("unknown"))}
    if size(score.tree, _MOST_NODES) > _MOST_NODES:
        return None
    try:
        ratio, degree = _as_ratio(score.tree, name, atoms)
    except _NotSimpleError:
        return None
    if degree > _HIGHEST_DEGREE or len(atoms) > _MOST_SYMBOLS or ratio.has(sympy.zoo, sympy.nan):
        return None
    top, bottom = sympy.fraction(sympy.cancel(ratio))
    data = {symbol: node for node, symbol in atoms.items() if "x" in names_in(node)}
    if not data or bottom.has(*data):
        return None
    parts = {symbol: node for node, symbol in atoms.items() if symbol not in (unknown, *data)}
    names = {symbol: latex(node) for symbol, node in parts.items()}
    names |= {each: f"({text})" for each, text in names.items() if " " in text or "^" in text}
    averaged = sympy.S.Zero
    for powers, factor in sympy.Poly(top, *data).terms():
        factors = [_power(node, p) for node, p in zip(data.values(), powers, strict=True) if p]
        if factors:
            product = product_of(factors)
            parts[mean := sympy.Symbol(f"mean{len(parts)}")] = product
            names[mean] = r"\bar{x}" if product == Name("x") else rf"\overline{{{latex(product)}}}"
            factor *= mean
        averaged += factor
    terms = sympy.Poly(averaged, unknown).terms()
    if len(terms) != 2 or (gap := terms[0][0][0] - terms[1][0][0]) > 2:
        return None
    formula = sympy.cancel(-terms[1][1] / terms[0][1])
    text = sympy.latex(formula, symbol_names=names)
    means = {symbol: Evaluator([node], score.vocabulary) for symbol, node in parts.items()}
    if gap == 2:
        text, formula = rf"\sqrt{{{text}}}", sympy.Pow(formula, sympy.S.Half, evaluate=False)
    return Solution(text, formula, means)
