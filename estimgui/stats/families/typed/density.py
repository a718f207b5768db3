"""A typed density, compiled: its logarithm, its support and its exact derivatives."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.evaluation import Evaluator
from estimgui.formulas.expression import Expression, parse, together
from estimgui.formulas.ranges import MOST_PARAMETERS, Range
from estimgui.formulas.tree import Call, Name, Node, Number, children, is_call, names_in, walk
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.families.base import Thetas

_CORNERS = ("abs", "if", "smaller", "larger", "sign", "floor", "ceil", "round")
_GAMMAS = ("gamma", "lgamma", "beta", "factorial", "choose")
_JUMPS = ("<", "<=", ">", ">=")


@contextmanager
def _naming(setting: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise FormulaError(f"{setting}: {error}") from None


def _moves_support(node: Node) -> bool:
    """Whether a factor is a condition such as x < θ, which the fit must know as an end."""
    match node:
        case Call("*" | "and", parts):
            return any(map(_moves_support, parts))
        case Call("/", (numerator, _)):
            return _moves_support(numerator)
        case Call("if", (condition, Number(0), _) | (condition, _, Number(0))):
            return _moves_support(condition)
    return is_call(node, *_JUMPS) and {"x"} < set(names_in(node))


def _read_density(text: str, names: tuple[str, ...]) -> Expression:
    used = parse(text, Vocabulary(("x", *names), free=MOST_PARAMETERS)).names
    if unlisted := [name for name in used if name not in ("x", *names)]:
        raise FormulaError(f"“{unlisted[0]}” is not in the list of parameters; add it there.")
    density = parse(text, Vocabulary(("x", *names)))
    if _moves_support(density.tree):
        raise FormulaError(
            "a condition on x and a parameter makes it 0; take the condition out, and type it as "
            "the support, such as 0 < x < theta."
        )
    return density


class Density:
    """`theta` has one entry for each parameter, and everything broadcasts."""

    def __init__(self, text: str, ranges: tuple[Range, ...], support: Range) -> None:
        self.names, self.support = tuple(each.name for each in ranges), support
        self.limits = np.array([each.limits for each in ranges])
        with _naming("Density (density)"):
            self.formula = _read_density(text, self.names)
        with _naming("Support (support)"):
            texts = support.low, support.high
            self._ends = [parse(end, Vocabulary(self.names)) if end else None for end in texts]
        self.log = self.formula.log()
        self.end_names = tuple(end.names if end else () for end in self._ends)
        self.moving = {*self.end_names[0], *self.end_names[1]}
        """The parameters that move an end of the support."""
        self.end_parameters = [
            self.names.index(end.tree.name) if end and isinstance(end.tree, Name) else None
            for end in self._ends
        ]
        """The parameter that is the lower end itself, and the one that is the upper end."""
        self.has_formula_end = any(
            end and end.names and not isinstance(end.tree, Name) for end in self._ends
        )
        """Such as 2θ or m + h, which gives no plain limit for one parameter."""
        self.has_corners = any(
            is_call(node, *_CORNERS, *_JUMPS) and set(names_in(part)) - {"x"}
            for node in walk(self.formula.tree)
            for part in children(node)
        )
        self.may_be_mixture = any(is_call(node, "+") for node in walk(self.formula.tree))
        gammas = (node for node in walk(self.formula.tree) if is_call(node, *_GAMMAS))
        shapes = {name for node in gammas for name in names_in(node)}
        self.largest = np.array([1e8 if name in shapes else math.inf for name in self.names])
        """Beyond these sizes, ratios of gamma functions cancel to rounding error."""
        self._fixed = [
            float(end({})) if end and not end.names else far
            for end, far in zip(self._ends, (-math.inf, math.inf), strict=True)
        ]

    def values(self, x: Floats, theta: Thetas) -> dict[str, float | Floats]:
        return {"x": x, **dict(zip(self.names, theta, strict=True))}

    def ends(self, theta: Thetas) -> list[float | Floats]:
        values = dict(zip(self.names, theta, strict=True))
        return [
            end(values) if end and end.names else fixed
            for end, fixed in zip(self._ends, self._fixed, strict=True)
        ]

    def allows(self, x: Floats) -> Bools:
        (low, high), (has_low, has_high) = self._fixed, self.support.includes
        inside = ((x >= low) if has_low else (x > low)) & ((x <= high) if has_high else (x < high))
        is_whole = x == np.floor(x) if self.support.is_whole else True
        return np.asarray(inside & np.isfinite(x) & is_whole)

    def __call__(self, x: Floats, theta: Thetas) -> Floats:
        """The log density, or −∞ where there is none.

        An end that moves counts as inside, so that the likelihood reaches its supremum there.
        """
        logs = self.log(self.values(x, theta))
        if self.moving:
            low, high = self.ends(theta)
            logs = np.where((x >= low) & (x <= high), logs, -np.inf)
        return np.asarray(np.fmax(logs, -np.inf))

    @cached_property
    def scores(self) -> list[Expression]:
        with _naming("Density (density)"):
            return [self.log.derivative(name) for name in self.names]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations_with_replacement(range(len(self.names)), 2))

    @cached_property
    def _derivatives(self) -> Evaluator:
        with _naming("Density (density)"):
            seconds = [self.scores[i].derivative(self.names[j]) for i, j in self.pairs]
        return together(*self.scores, *seconds)

    @cached_property
    def along(self) -> list[Evaluator]:
        """For each parameter: the log density, and its first two derivatives in that alone."""
        pairs = zip(self.scores, self.names, strict=True)
        with _naming("Density (density)"):
            return [together(self.log, score, score.derivative(name)) for score, name in pairs]

    def derivatives(self, x: Floats, theta: Thetas) -> Floats:
        """Of the log density, along the first axis: the scores, then one for each of `pairs`."""
        return np.array(self._derivatives(self.values(x, theta)))
