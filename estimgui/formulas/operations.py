"""What each operator and function does to arrays, element by element.

A condition is 1, 0 or NaN. A gap, NaN in numbers and "" in text, makes what depends on it a gap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

Array = Any
"""An array or a scalar, of floats or of text."""


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., Array]
    example: str = ""
    """A call with the right number of arguments; empty for what cannot be typed as a function."""


def is_text(values: Array) -> bool:
    return np.asarray(values).dtype.kind in "UTO"


def is_gap(values: Array) -> Array:
    return values == "" if is_text(values) else np.isnan(values)


def _unless_gaps(holds: Array, a: Array, b: Array) -> Array:
    """`np.where` is the slowest step of a condition, so it is left out where it changes nothing."""
    if np.any(is_gap(a)) or np.any(is_gap(b)):
        return np.where(is_gap(a) | is_gap(b), np.nan, holds)
    return np.asarray(holds, float)


def _comparison(compare: Callable[[Array, Array], Array]) -> Operation:
    return Operation(lambda a, b: _unless_gaps(compare(a, b), a, b))


def _and(a: Array, b: Array) -> Array:
    holds = np.not_equal(a, 0) & np.not_equal(b, 0)
    if np.isnan(a).any() or np.isnan(b).any():
        return np.where(holds, np.abs(np.sign(a) * np.sign(b)), 0.0)
    return np.asarray(holds, float)


def _not(a: Array) -> Array:
    return 1 - np.abs(np.sign(a))


def _if(condition: Array, yes: Array, no: Array) -> Array:
    gap: Array = "" if is_text(yes) else np.nan
    chosen, is_unknown = np.where(condition != 0, yes, no), np.isnan(condition)
    return np.where(is_unknown, gap, chosen) if is_unknown.any() else chosen


def _power(base: Array, exponent: Array) -> Array:
    """`np.power` takes fifty times as long over a negative base's third or fourth power."""
    if np.ndim(exponent) or exponent not in (3, 4):
        return np.power(base, exponent)
    power = np.square(base)
    power *= base if exponent == 3 else power
    return power


def _round(x: Array) -> Array:
    """Halves go away from zero, as at school."""
    whole = np.trunc(x)
    return whole + np.sign(x) * (np.abs(x - whole) >= 0.5)


def _log_sum(a: Array, b: Array, signs: Array) -> Array:
    """log|eᵃ + eᵇ|, or log|eᵃ − eᵇ| where `signs` is negative."""
    high, gap = np.maximum(a, b), np.where(a == b, 0.0, -np.abs(a - b))
    rest = np.where(signs < 0, np.log(-np.expm1(gap)), np.log1p(np.exp(gap)))
    return np.where(np.isnan(signs), np.nan, high + rest)


def _gamma_sign(x: Array) -> Array:
    """1 at the poles, where the logarithm is infinite and decides the result."""
    return np.where((x < 0) & (x != np.floor(x)), special.gammasgn(x), 1.0)


def _polygamma(order: int, x: Array) -> Array:
    """scipy adds one term for each unit below 0, without end, so negative values are reflected."""
    if not np.any(x < 0):
        return special.polygamma(order, x)
    part = x - np.floor(x)
    change = special.polygamma(order, 1 + np.abs(x)) - special.polygamma(order, 1 - part)
    reflected = special.polygamma(order, part) + (-1) ** order * change
    return np.where(x < 0, reflected, special.polygamma(order, np.abs(x)))


def _binomial_at_most(k: Array, n: Array, p: Array) -> Array:
    k = np.floor(k)
    return np.where(k < 0, 0.0, np.where(k >= n, 1.0, special.betainc(n - k, k + 1, 1 - p)))


_OF_ONE_NUMBER: dict[str, Callable[[Array], Array]] = {
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": _round,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "erf": special.erf,
    "Phi": special.ndtr,
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "trigamma": lambda x: _polygamma(1, x),
    "factorial": lambda x: special.gamma(x + 1),
    "missing": lambda x: np.where(is_gap(x), 1.0, 0.0),
}
DISTRIBUTIONS = {
    "qnorm": Operation(special.ndtri, "qnorm(0.975)"),
    "qt": Operation(lambda p, df: special.stdtrit(df, p), "qt(0.975, 9)"),
    "pt": Operation(lambda t, df: special.stdtr(df, t), "pt(2, 9)"),
    "qchisq": Operation(lambda p, df: 2 * special.gammaincinv(df / 2, p), "qchisq(0.95, 9)"),
    "pchisq": Operation(lambda x, df: special.chdtr(df, np.maximum(x, 0)), "pchisq(2, 9)"),
    "qf": Operation(lambda p, a, b: special.fdtri(a, b, p), "qf(0.95, 2, 9)"),
    "pf": Operation(lambda x, a, b: special.fdtr(a, b, np.maximum(x, 0)), "pf(3, 2, 9)"),
    "qbeta": Operation(lambda p, a, b: special.betaincinv(a, b, p), "qbeta(0.95, 2, 9)"),
    "pbeta": Operation(lambda x, a, b: special.betainc(a, b, np.clip(x, 0, 1)), "pbeta(0.5, 2, 9)"),
    "qgamma": Operation(lambda p, a, rate: special.gammaincinv(a, p) / rate, "qgamma(0.95, 2, 9)"),
    "pgamma": Operation(
        lambda x, a, rate: special.gammainc(a, rate * np.maximum(x, 0)), "pgamma(1, 2, 9)"
    ),
    "pbinom": Operation(_binomial_at_most, "pbinom(3, 10, 0.5)"),
    "ppois": Operation(lambda k, mean: np.where(k < 0, 0.0, special.pdtr(k, mean)), "ppois(3, 2)"),
}
"""Quantiles and distribution functions, with R's names and order. They have no derivatives."""
COMPARISONS = {
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "=": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
}
CONDITIONS = (*COMPARISONS, "and", "or", "not", "missing")
OPERATIONS: dict[str, Operation] = {
    **{name: Operation(apply, f"{name}(x)") for name, apply in _OF_ONE_NUMBER.items()},
    **COMPARISONS,
    **DISTRIBUTIONS,
    "choose": Operation(special.binom, "choose(n, k)"),
    "beta": Operation(special.beta, "beta(a, b)"),
    "if": Operation(_if, "if(x > 0, x, 0)"),
    "+": Operation(np.add),
    "-": Operation(np.subtract),
    "*": Operation(np.multiply),
    "/": Operation(np.divide),
    "^": Operation(_power),
    "negative": Operation(np.negative),
    "and": Operation(_and),
    "or": Operation(lambda a, b: _not(_and(_not(a), _not(b)))),
    "not": Operation(_not),
    "smaller": Operation(np.minimum),
    "larger": Operation(np.maximum),
    # Only derivatives make these.
    "for_each_row": Operation(lambda value, column: value + np.zeros(column.shape)),
    "polygamma": Operation(lambda order, x: _polygamma(int(np.ravel(order)[0]), x)),
    # Only logarithms make these, and never in the tree that is shown.
    "times_log": Operation(lambda factor, log: np.where(factor == 0, 0.0, factor * log)),
    "log_sum": Operation(_log_sum),
    "log_phi": Operation(special.log_ndtr),
    "gamma_sign": Operation(_gamma_sign),
    "sum_sign": Operation(lambda a, b, sign_a, sign_b: np.where(a >= b, sign_a, sign_b)),
    "unless_negative": Operation(
        lambda log, sign: np.where((sign >= 0) | (log == -np.inf), log, np.nan)
    ),
}
OF_TWO_NUMBERS = {"min": "smaller", "max": "larger"}
"""With one argument these are summaries."""
OTHER_SPELLINGS = {
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "Gamma": "gamma",
    "Beta": "beta",
    "ifelse": "if",
}
