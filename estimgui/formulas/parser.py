"""The grammar, and the refusal of what could be read in two ways."""

import re
import unicodedata
from functools import cache, reduce
from itertools import pairwise
from typing import Any

from estimgui.formulas.errors import FormulaError, shortened
from estimgui.formulas.operations import OF_TWO_NUMBERS
from estimgui.formulas.tokens import Token, tokens
from estimgui.formulas.tree import Call, Name, Node, Number, Place, Text
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.formulas.words import FUNCTIONS, function_named

DEEPEST = 60
_GRAMMAR = """
?start: either
    | either IF either ELSE start -> value_if
    | IF either THEN start ELSE start -> if_then
?either: both | either OR both -> binary
?both: denial | both AND denial -> binary
?denial: comparison | NOT denial -> prefix
?comparison: sum (COMPARE sum)*
?sum: term | sum (PLUS | MINUS) term -> binary
?term: signed | term (TIMES | DIVIDE) signed -> binary
?signed: product | (PLUS | MINUS) signed -> prefix
?product: power+
?power: postfix | postfix POWER exponent -> binary | ROOT exponent -> prefix
?exponent: power | (PLUS | MINUS) exponent -> prefix
?postfix: atom | postfix (BANG | RAISED) -> suffix
?atom: (NUMBER | NAME | TEXT) -> leaf
    | OPEN start CLOSE -> brackets
    | BAR_OPEN start BAR_CLOSE -> bars
    | FUNCTION OPEN start (COMMA start)* CLOSE -> function
%declare IF THEN ELSE OR AND NOT COMPARE PLUS MINUS TIMES DIVIDE POWER ROOT BANG RAISED
%declare NUMBER NAME TEXT OPEN CLOSE BAR_OPEN BAR_CLOSE FUNCTION COMMA
"""
_BINARY = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIVIDE": "/", "POWER": "^"}
_PREFIX = {"MINUS": "negative", "NOT": "not", "ROOT": "sqrt"}
_COMPARISON = {"≤": "<=", "≥": ">=", "==": "=", "<>": "!=", "≠": "!="}
_COMMA_IN_NUMBER = re.compile(r"(?<![\w.])([0-9]+),([0-9]+)(?![0-9.]|,[0-9])")


@cache
def _lark() -> Any:
    import lark

    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic")


def read_tree(text: str, vocabulary: Vocabulary | None) -> Node:
    """Names stay as they were typed. Without a vocabulary, only the syntax is checked."""
    import lark

    if not (found := tokens(text, vocabulary)):
        raise FormulaError("The formula is empty; type one.")
    parser = _lark().parse_interactive("")
    for token in found:
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            raise _unexpected(token, text) from None
    try:
        parsed = parser.feed_eof()
    except lark.UnexpectedToken as error:
        if "ELSE" in error.expected and found[-1].kind != "ELSE":
            message = "An “if” needs both values; write it as in if(x > 0, x, 0)."
        else:
            message = f"The formula ends too early; add what follows “{shortened(found[-1].text)}”."
        raise FormulaError(message, found[-1].place) from None
    return _Builder(text, vocabulary is not None).build(parsed, 0)


def _unexpected(token: Token, text: str) -> FormulaError:
    if token.kind == "COMMA":
        return _decimal_comma(text, [token.place]) or FormulaError(
            f"“{token.text}” can only stand between the values of a function; remove it.",
            token.place,
        )
    message = f"Something is missing before “{shortened(token.text)}”; add a number or a name."
    return FormulaError(message, token.place)


def _decimal_comma(text: str, commas: list[Place]) -> FormulaError | None:
    for match in _COMMA_IN_NUMBER.finditer(text):
        if (match.end(1), match.start(2)) in commas:
            point, whole = f"{match[1]}.{match[2]}", match[1] + match[2]
            if len(match[2]) == 3 and int(match[1]):
                return _two_readings(text, match.span(), point, whole)
            message = f"“{match[0]}” has a decimal comma; in a formula, write {point}."
            return FormulaError(message, match.span(), point)
    return None


def _two_readings(text: str, place: Place, one: str, other: str) -> FormulaError:
    typed, first, second = map(shortened, (text[slice(*place)], one, other))
    message = f"“{typed}” can be read in two ways; write {first} or {second}."
    return FormulaError(message, place, one, other)


def _place(parsed: Any) -> Place:
    """Unlike the place of the node that it gives, this includes any brackets."""
    first = last = parsed
    while hasattr(first, "children"):
        first = first.children[0]
    while hasattr(last, "children"):
        last = last.children[-1]
    return first.value.place[0], last.value.place[1]


def _sign_of(parsed: Any) -> str:
    """The kind of the operator of a binary or prefix rule."""
    return str(parsed.children[-2].type) if parsed.data in ("binary", "prefix") else ""


def _number(text: str) -> float:
    if len(text) == 1:
        return unicodedata.numeric(text)
    return float(text.replace("−", "-").removesuffix("%")) / (100 if text.endswith("%") else 1)


class _Builder:
    """Turns lark's tree into ours."""

    def __init__(self, text: str, knows_functions: bool) -> None:
        self._text, self._knows_functions = text, knows_functions

    def build(self, parsed: Any, depth: int) -> Node:
        place, rule = _place(parsed), parsed.data
        signs = [each.value for each in parsed.children if not hasattr(each, "children")]
        inner = [each for each in parsed.children if hasattr(each, "children")]
        depth += len(inner) - 1 if rule in ("product", "comparison") else 1
        if depth > DEEPEST:
            message = f"The formula is nested too deeply; use at most {DEEPEST} levels or terms."
            raise FormulaError(message, place)
        parts = tuple(self.build(each, depth) for each in inner)
        match rule:
            case "leaf" if signs[0].kind == "NUMBER":
                return Number(_number(signs[0].text), place)
            case "leaf" if signs[0].kind == "TEXT":
                return Text(signs[0].text[1:-1], place)
            case "leaf":
                return Name("inf" if signs[0].text == "∞" else signs[0].text, place)
            case "binary":
                if signs[0].kind == "DIVIDE":
                    self._check_divisor(*inner)
                return Call(_BINARY.get(signs[0].kind, signs[0].kind.lower()), parts, place)
            case "prefix" if signs[0].kind != "PLUS":
                return Call(_PREFIX[signs[0].kind], parts, place)
            case "suffix":
                return self._suffix(parts[0], signs[0], inner[0], place)
            case "product":
                for left, right in pairwise(inner):
                    self._check_neighbours(left, right)
                return _chain("*", list(parts))
            case "comparison":
                operators = [_COMPARISON.get(sign.text, sign.text) for sign in signs]
                pairs = zip(operators, pairwise(parts), strict=True)
                return _chain("and", [_joined(operator, *pair) for operator, pair in pairs])
            case "bars":
                return Call("abs", parts, place)
            case "if_then":
                return Call("if", parts, place)
            case "value_if":
                return Call("if", (parts[1], parts[0], parts[2]), place)
            case "function":
                return self._function(signs[0], signs[1].commas, parts, place)
        return parts[0]

    def _suffix(self, value: Node, sign: Token, parsed: Any, place: Place) -> Node:
        if sign.kind == "RAISED":
            power = _number(unicodedata.normalize("NFKC", sign.text))
            return Call("^", (value, Number(power, sign.place)), place)
        if parsed.data == "suffix" and parsed.children[-1].type == "BANG":
            message = "“!!” is not a known sign; write one “!” for a factorial."
            raise FormulaError(message, sign.place, "")
        return Call("factorial", (value,), place)

    def _function(
        self, word: Token, commas: list[Place], parts: tuple[Node, ...], place: Place
    ) -> Node:
        name = function_named(word.text)
        if name in OF_TWO_NUMBERS and len(parts) == 2:
            return Call(OF_TWO_NUMBERS[name], parts, place)
        if name and len(parts) == FUNCTIONS[name].count(",") + 1:
            return Call(name, parts, place)
        if not self._knows_functions:
            return Call(word.text, parts, place)
        example = FUNCTIONS.get(name or "", f"{word.text} * (x)")
        message = f"“{word.text}” has the wrong number of values; write it as in {example}."
        raise _decimal_comma(self._text, commas) or FormulaError(message, place)

    def _check_divisor(self, top: Any, bottom: Any) -> None:
        """`1/2x`"""
        (start, _), (below, end) = _place(top), _place(bottom)
        while _sign_of(bottom) in ("PLUS", "MINUS") and bottom.data == "prefix":
            bottom = bottom.children[-1]
        if bottom.data == "product" and self._knows_functions:
            cut, text = _place(bottom.children[0])[1], self._text
            inside = f"{text[start:below]}({text[below:end]})"
            outside = f"({text[start:cut]}) * {text[cut:end].lstrip()}"
            raise _two_readings(text, (start, end), inside, outside)

    def _check_neighbours(self, left: Any, right: Any) -> None:
        """Two factors with no sign between them: `2 3`, `e^2x`, `√2x`."""
        (start, cut), (resume, end), text = _place(left), _place(right), self._text
        product = f"{text[start:cut]} * {text[resume:end]}"
        is_number = re.match("[0-9.¼-¾⅐-⅞]", text[resume])
        if is_number and (right.data == "leaf" or text[cut - 1].isdigit()):
            message = f"A sign is missing before “{shortened(text[resume:end])}”; add one."
            raise FormulaError(message, (start, end), product)
        if not self._knows_functions or (sign := _sign_of(left)) not in ("POWER", "ROOT"):
            return
        last = tail = left.children[-1]
        while tail.data == "prefix":
            tail = tail.children[-1]
        if tail.data in ("brackets", "bars"):
            return
        touches = cut == resume and text[resume] not in "([{|"
        is_exponential = text[slice(*_place(left.children[0]))] == "e"
        if sign == "ROOT" or touches or is_exponential or last.data == "prefix":
            opening = _place(last)[0]
            inside = f"{text[start:opening]}({text[opening:end]})"
            raise _two_readings(text, (start, end), inside, product)


def _joined(operation: str, left: Node, right: Node) -> Node:
    return Call(operation, (left, right), (left.place[0], right.place[1]))


def _chain(operation: str, parts: list[Node]) -> Node:
    return reduce(lambda left, right: _joined(operation, left, right), parts)
