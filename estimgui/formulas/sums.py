"""A formula in one observation, summed over a sample as a textbook writes it."""

from dataclasses import replace
from functools import reduce

from estimgui.formulas.latex import latex
from estimgui.formulas.tree import ONE, ZERO, Call, Name, Node, call, is_call, names_in

_Term = tuple[bool, Node]
"""Whether it is added, and what."""


def _terms(node: Node, is_added: bool) -> list[_Term]:
    match node:
        case Call("+" | "-" as sign, (a, b)):
            return _terms(a, is_added) + _terms(b, is_added == (sign == "+"))
        case Call("negative", (a,)):
            return _terms(a, not is_added)
        case Call("*" | "/" as sign, (a, b)) if len(first := _terms(a, is_added)) == 1:
            return [(first[0][0], call(sign, first[0][1], b))]
    return [] if node == ZERO else [(is_added, node)]


def _indexed(node: Node) -> Node:
    if isinstance(node, Call):
        return replace(node, arguments=tuple(map(_indexed, node.arguments)))
    return Name("x_i") if node == Name("x") else node


def _times_n(node: Node) -> Node:
    if isinstance(node, Call) and node.operation == "/":
        return call("/", _times_n(node.arguments[0]), node.arguments[1])
    if names_in(node) or isinstance(node, Call):
        return call("*", Name("n"), node)
    return Name("n") if node == ONE else call("*", node, Name("n"))


def summed_latex(node: Node, *, negated: bool = False) -> str:
    """Terms without `x` are multiplied by n, and the others go under one Σ."""
    terms = _terms(node, not negated)
    pieces = [(sign, latex(_times_n(term))) for sign, term in terms if "x" not in names_in(term)]
    pieces.sort(key=lambda piece: not piece[0])
    # The sum comes last, so that nobody reads the other terms as part of it.
    if varying := sorted((t for t in terms if "x" in names_in(t[1])), key=lambda t: not t[0]):
        is_added, first = varying[0]
        total = reduce(
            lambda so_far, term: call("+" if term[0] == is_added else "-", so_far, term[1]),
            varying[1:],
            first,
        )
        inside = latex(_indexed(total))
        inside = rf"\left[{inside}\right]" if is_call(total, "+", "-") else inside
        pieces.append((is_added, rf"\sum_i {inside}"))
    text = " ".join(f"{'+' if is_added else '-'} {each}" for is_added, each in pieces)
    return text.removeprefix("+ ") or "0"
