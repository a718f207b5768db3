"""A formula as source code in Python (numpy and scipy) or in base R."""

import keyword
import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from estimgui.formulas.operations import COMPARISONS
from estimgui.formulas.summaries import SUMMARIES, first_unsummarised
from estimgui.formulas.tree import Call, Name, Node, Number, Text, call, children, is_call, walk
from estimgui.formulas.vocabulary import spelled
from estimgui.text.messages import InputError

Language = Literal["python", "r"]

_IN_BOTH = "exp log log10 log2 sqrt abs sign floor sin cos tan sinh cosh tanh mean median min max"
# Python's and R's. `all` is every argument; `term` is the first, in brackets if it needs them.
_FUNCTIONS = {
    **{name: (f"np.{name}({{0}})", f"{name}({{0}})") for name in [*_IN_BOTH.split(), "sum"]},
    **{f"a{n}": (f"np.arc{n}({{0}})", f"a{n}({{0}})") for n in ("sin", "cos", "tan")},
    **{
        name: (f"stats.{python}", f"{name}({{all}})")
        for name, python in {
            "qnorm": "norm.ppf({all})",
            "qt": "t.ppf({all})",
            "pt": "t.cdf({all})",
            "qchisq": "chi2.ppf({all})",
            "pchisq": "chi2.cdf({all})",
            "qf": "f.ppf({all})",
            "pf": "f.cdf({all})",
            "qbeta": "beta.ppf({all})",
            "pbeta": "beta.cdf({all})",
            "qgamma": "gamma.ppf({0}, {1}, scale=1 / ({2}))",
            "pgamma": "gamma.cdf({0}, {1}, scale=1 / ({2}))",
            "pbinom": "binom.cdf({all})",
            "ppois": "poisson.cdf({all})",
        }.items()
    },
    "ceil": ("np.ceil({0})", "ceiling({0})"),
    "round": (
        "(np.sign({0}) * np.floor(np.abs({0}) + 0.5))",
        "(sign({0}) * floor(abs({0}) + 0.5))",
    ),
    "erf": ("special.erf({0})", "(2 * pnorm(sqrt(2) * {term}) - 1)"),
    "Phi": ("special.ndtr({0})", "pnorm({0})"),
    "gamma": ("special.gamma({0})", "gamma({0})"),
    "lgamma": ("special.gammaln({0})", "lgamma({0})"),
    "digamma": ("special.digamma({0})", "digamma({0})"),
    "trigamma": ("special.polygamma(1, {0})", "trigamma({0})"),
    "polygamma": ("special.polygamma({0}, {1})", "psigamma({1}, {0})"),
    "factorial": ("special.gamma({0} + 1)", "factorial({0})"),
    "choose": ("special.binom({0}, {1})", "choose({0}, {1})"),
    "beta": ("special.beta({0}, {1})", "beta({0}, {1})"),
    "smaller": ("np.minimum({0}, {1})", "pmin({0}, {1})"),
    "larger": ("np.maximum({0}, {1})", "pmax({0}, {1})"),
    "missing": ("(1.0 * np.isnan({0}))", "(1 * is.na({0}))"),
    "sd": ("np.std({0}, ddof=1)", "sd({0})"),
    "var": ("np.var({0}, ddof=1)", "var({0})"),
    "quantile": ("np.quantile({0}, {1})", "quantile({0}, {1}, names = FALSE)"),
    "cor": ("np.corrcoef({0}, {1})[0, 1]", "cor({0}, {1})"),
    "n": ("np.float64(len({0}))", "length({0})"),
}
_SUM, _PRODUCT, _SIGNED, _POWER, _TERM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_LOGIC = {"and": "&", "or": "|"}
_CONDITIONS = (*COMPARISONS, *_LOGIC, "not")
_OF_ANY_NUMBER = "+ - * negative abs sign floor ceil round exp sin cos smaller larger if"
_ALWAYS_DEFINED = (*_CONDITIONS, *_OF_ANY_NUMBER.split(), *SUMMARIES.keys() - {"cor"})
_R_WORDS = "repeat function next TRUE FALSE NULL Inf NaN NA"
_RESERVED = {*keyword.kwlist, *_R_WORDS.split(), "np", "special", "stats", "len", "pi"}


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """A different variable for each name, which is the name itself where both languages allow."""
    found: dict[str, str] = {}
    for name in names:
        word = spelled(name)
        if not re.fullmatch(r"(?!NA_)[A-Za-z][A-Za-z0-9_]*", word):
            word = f"column{len(found) + 1}"
        while word in _RESERVED or word in found.values():
            word += "_"
        found[name] = word
    return found


def number_source(value: float, language: Language) -> str:
    """With every digit that the value has."""
    if math.isinf(value):
        return "-" * (value < 0) + ("Inf" if language == "r" else "np.inf")
    return repr(float(value)).removesuffix(".0")


def text_source(text: str) -> str:
    """A string that both languages read alike. R's strings cannot hold the character 0."""

    def escaped(letter: str) -> str:
        if letter in '"\\':
            return f"\\{letter}"
        return letter if letter.isprintable() else f"\\U{ord(letter) or 0xFFFD:08x}"

    return f'"{"".join(map(escaped, text))}"'


def source(
    tree: Node, language: Language, variables: Mapping[str, str], vectors: Collection[str] = ()
) -> str:
    """`variables` holds the code for each name, and `vectors` are the names with many values."""
    return _Translator(language, variables, vectors).number(tree)


def _undefinable(node: Node) -> bool:
    return any(
        isinstance(each, Call)
        and each.operation not in _ALWAYS_DEFINED
        and not (each.operation in ("^", "/") and _is_whole(each.arguments[1]))
        for each in walk(node)
    )


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.value >= 1 and node.value.is_integer()


class _Translator:
    def __init__(
        self, language: Language, variables: Mapping[str, str], vectors: Collection[str]
    ) -> None:
        self._language, self._is_r = language, language == "r"
        self._variables, self._vectors = variables, vectors

    def number(self, node: Node, least: int = _SUM) -> str:
        """In brackets unless it binds at `least` this tightly."""
        code, binding = self._written(node)
        return code if binding >= least else f"({code})"

    def _written(self, node: Node) -> tuple[str, int]:
        if isinstance(node, Text):
            raise InputError("A script cannot compare text; use a column of 0 and 1 instead.")
        if isinstance(node, Name):
            return self._variables[node.name], _TERM
        if isinstance(node, Number):
            if node.value == math.pi:
                return "pi" if self._is_r else "np.pi", _TERM
            code = number_source(node.value, self._language)
            return code, _SIGNED if code.startswith("-") else _TERM
        operation, (first, *others) = node.operation, node.arguments
        if (binding := _BINDING.get(operation)) is not None:
            left, right = self.number(first, binding), self.number(others[0], binding + 1)
            return f"{left} {operation} {right}", binding
        if operation == "negative":
            return f"-{self.number(first, _POWER)}", _SIGNED
        if operation == "^":
            base, power = self.number(first, _TERM), self.number(others[0], _TERM)
            # Python's powers of whole numbers grow beyond what numpy accepts.
            base += ".0" if base.isdigit() and not self._is_r else ""
            return f"{base}{'^' if self._is_r else '**'}{power}", _POWER
        if operation in _CONDITIONS:
            return self._choice(node, Number(1), Number(0)), _TERM
        if operation == "if":
            return self._choice(first, *others), _TERM
        return self._function(node), _TERM

    def _function(self, node: Call) -> str:
        first, last = node.arguments[0], node.arguments[-1]
        if node.operation == "choose" and self._is_r and not _is_whole(last):
            # R's own function rounds its second argument.
            rest = call("factorial", call("-", first, last))
            ratio = call("/", call("factorial", first), call("*", call("factorial", last), rest))
            k = self.number(last, _TERM)
            exact = f"choose({self.number(first)}, round({k}))"
            test = self._sized(f"{k} %% 1 == 0", last, first)
            return f"ifelse({test}, {exact}, {self.number(ratio)})"
        parts = [self.number(each) for each in node.arguments]
        template = _FUNCTIONS[node.operation][self._is_r]
        if "{term}" in template:
            return template.format(term=self.number(first, _SIGNED))
        if node.operation == "quantile" and self._is_r and _undefinable(first):
            return f"(if (anyNA({parts[0]})) NA else {template.format(*parts)})"
        return template.format(*parts, all=", ".join(parts))

    def _vector_in(self, node: Node) -> str | None:
        name = first_unsummarised(node, self._vectors)
        return name and self._variables[name]

    def _sized(self, code: str, test: Node, *branches: Node) -> str:
        """R's `ifelse` gives only as many values as its test has."""
        vector = next(filter(None, map(self._vector_in, branches)), None)
        return f"rep({code}, length({vector}))" if vector and not self._vector_in(test) else code

    def _choice(self, test: Node, yes: Node, no: Node) -> str:
        condition, first = self._condition(test), self.number(yes)
        # numpy refuses negative powers of whole numbers.
        first += ".0" if first.lstrip("-").isdigit() and not self._is_r else ""
        branches = f"{first}, {self.number(no)}"
        if self._is_r:
            return f"ifelse({self._sized(condition, test, yes, no)}, {branches})"
        chosen = f"np.where({condition}, {branches})"
        if not _undefinable(test):
            return chosen
        # numpy calls a comparison with an undefined value false; the formula leaves it undefined.
        if is_call(test, *_LOGIC, "not"):
            raise InputError(
                "A Python script cannot join conditions that may be undefined; use one if() inside "
                "another, or choose R."
            )
        sides = children(test) if is_call(test, *COMPARISONS) else (test,)
        gaps = " | ".join(f"np.isnan({self.number(each)})" for each in sides if _undefinable(each))
        return f"np.where({gaps}, np.nan, {chosen})"

    def _condition(self, node: Node) -> str:
        if not (isinstance(node, Call) and node.operation in _CONDITIONS):
            return f"{self.number(node)} != 0"
        if node.operation in COMPARISONS:
            sign = "==" if node.operation == "=" else node.operation
            return f" {sign} ".join(map(self.number, node.arguments))
        parts = [f"({self._condition(each)})" for each in node.arguments]
        if node.operation == "not":
            return f"{'!' if self._is_r else 'np.logical_not'}{parts[0]}"
        return f" {_LOGIC[node.operation]} ".join(parts)
