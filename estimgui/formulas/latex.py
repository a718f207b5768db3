"""A tree as LaTeX, term for term in the order typed, so that the picture shows how it was read."""

import math
import re

from estimgui.formulas.operations import COMPARISONS
from estimgui.formulas.tree import Call, Name, Node, Number, Text, is_call, walk
from estimgui.formulas.vocabulary import GREEK, SYMBOL, spelled

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(9)
_CONSTANTS = {math.pi: r"\pi", math.e: "e", math.inf: r"\infty"}
_SIGNS = {"<": r"\lt", ">": r"\gt", "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "=": "="}
_AROUND = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\lfloor ", r"\rfloor"),
    "ceil": (r"\lceil ", r"\rceil"),
}
_TITLES = {
    "log": r"\ln",
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
    "gamma": r"\Gamma",
    "lgamma": r"\ln\Gamma",
    "digamma": r"\psi",
    "trigamma": r"\psi_{1}",
    "Phi": r"\Phi",
    "beta": r"\mathrm{B}",
    "smaller": r"\min",
    "larger": r"\max",
}
# Users' text must not become LaTeX or XML, so their special characters become look-alikes.
_HARMLESS = str.maketrans("\\{}$%#&<>^~\"'", "∖()＄％＃＆‹›ˆ∼”’")


def latex(node: Node) -> str:
    return _written(node)[0]


def _words(text: str) -> str:
    shown = "".join(each if each.isprintable() else " " for each in text)
    return rf"\text{{{shown.translate(_HARMLESS)}}}"


def _name(name: str) -> str:
    if not (symbol := SYMBOL.fullmatch(spelled(name))):
        return _words(name)
    letter, subscript = GREEK.get(symbol[1], symbol[1]), symbol[2] or symbol[3]
    return f"{letter}_{{{subscript}}}" if subscript else letter


def _number(value: float) -> tuple[str, int]:
    if value in _CONSTANTS:
        return _CONSTANTS[value], _ATOM
    digits, _, power = f"{value:.12g}".partition("e")
    if power:
        return rf"{digits} \times 10^{{{int(power)}}}", _SUM if value < 0 else _PRODUCT
    return digits, _SUM if value < 0 else _ATOM


def _bracketed(inside: str) -> str:
    # Stretching brackets are slow to lay out, so they are only for what is tall.
    is_tall = re.search(r"\\frac|\\binom|\\begin|\\left", inside)
    return rf"\left({inside}\right)" if is_tall else f"({inside})"


def _part(node: Node, least: int, *, leads: bool = True) -> str:
    text, level = _written(node)
    return _bracketed(text) if level < least or (text[0] == "-" and not leads) else text


def _product(left: Node, right: Node) -> tuple[str, int]:
    first = latex(left) if is_call(left, "negative") else _part(left, _PRODUCT)
    second = _part(right, _PRODUCT, leads=False)
    needs_dot = re.match(r"[0-9]|\\frac|\\text", second) or re.search(r"\\text\{[^}]*\}$", first)
    joint = r" \cdot " if needs_dot else r" \, "
    return first + joint + second, _PRODUCT


def _written(node: Node) -> tuple[str, int]:
    """The LaTeX, and how tightly it holds together."""
    match node:
        case Number(value):
            return _number(value)
        case Text(text):
            return _words(f"“{text}”"), _ATOM
        case Name(name):
            return _name(name), _ATOM
        case Call("+" | "-" as sign, (a, b)):
            least = _SUM if sign == "+" else _PRODUCT
            return f"{_part(a, _SUM)} {sign} {_part(b, least, leads=False)}", _SUM
        case Call("negative", (a,)):
            return f"-{_part(a, _PRODUCT, leads=False)}", _SUM
        case Call("*", (a, b)):
            return _product(a, b)
        case Call("/", (a, b)):
            return rf"\frac{{{latex(a)}}}{{{latex(b)}}}", _FRACTION
        case Call("^", (a, b)):
            return f"{_part(a, _ATOM)}^{{{latex(b)}}}", _POWER
        case Call("exp", (a,)) if not any(is_call(each, "/", "^", "exp") for each in walk(a)):
            return f"e^{{{latex(a)}}}", _POWER
        case Call("factorial", (a,)):
            return f"{_part(a, _ATOM)}!", _POWER
        case Call("choose", (a, b)):
            return rf"\binom{{{latex(a)}}}{{{latex(b)}}}", _ATOM
        case Call(sign, (a, b)) if sign in COMPARISONS:
            return f"{_part(a, _SUM)} {_SIGNS[sign]} {_part(b, _SUM)}", _COMPARISON
        case Call("and" | "or" as word, (a, b)):
            sides = (_part(each, _OR if is_call(each, word) else _NOT) for each in (a, b))
            return rf" \;\text{{{word}}}\; ".join(sides), _AND if word == "and" else _OR
        case Call("not", (a,)):
            return rf"\text{{not}}\; {_part(a, _SUM)}", _NOT
        case Call("if"):
            return _cases(node), _OR
        case Call("polygamma", (order, a)):
            return rf"\psi_{{{latex(order)}}}{_bracketed(latex(a))}", _ATOM
        case Call(operation, (a,)) if operation in _AROUND:
            before, after = _AROUND[operation]
            return f"{before}{latex(a)}{after}", _POWER if operation == "sqrt" else _ATOM
    title = _TITLES.get(node.operation, rf"\mathrm{{{node.operation}}}")
    return title + _bracketed(", ".join(map(latex, node.arguments))), _ATOM


def _cases(node: Node) -> str:
    rows = []
    while isinstance(node, Call) and node.operation == "if":
        condition, yes, node = node.arguments
        rows.append(rf"{latex(yes)} & \text{{if}}\; {latex(condition)}")
    rows.append(rf"{latex(node)} & \text{{otherwise}}")
    return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"
