"""Cutting a formula into tokens. Only the vocabulary can tell `x(1 - x)` from `exp(1 - x)`."""

import re
from dataclasses import dataclass, field

from estimgui.formulas.errors import FormulaError, shortened
from estimgui.formulas.tree import Place
from estimgui.formulas.vocabulary import GREEK, GREEK_LETTERS, KEYWORDS, Vocabulary, spelled
from estimgui.formulas.words import function_named, stands_for_value, unknown_word

LONGEST_TEXT = 1000
_SIGNS = {
    "PLUS": "+",
    "MINUS": "- − – —",
    "TIMES": "* × · ⋅ ∗",
    "DIVIDE": "/ ÷ ⁄ ∕",
    "POWER": "^ ** ˆ",
    "ROOT": "√",
    "BANG": "!",
    "COMPARE": "< <= ≤ > >= ≥ = == != <> ≠",
    "AND": "& &&",
    "COMMA": ", ;",
    "OPEN": "( [ {",
    "CLOSE": ") ] }",
    "BAR": "|",
    "NAME": "∞",
}
_KINDS = {sign: kind for kind, signs in _SIGNS.items() for sign in signs.split()}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_LETTER = r"[^\W\d⁰¹²³⁴-⁹¼-¾⅐-⅞ˆ]"
_TOKEN = re.compile(
    r"(?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?%?|[¼-¾⅐-⅞])"
    r"|(?P<RAISED>[⁻⁺]?[⁰¹²³⁴-⁹]+)"
    rf"|(?P<WORD>{_LETTER}(?:\.?{_LETTER}|[0-9\u0300-\u036f])*(?:\[[0-9]+\])?)"
    r"|(?P<QUOTED>`[^`]+`)"
    r"""|(?P<TEXT>"[^"]*"|'[^']*'|[“„][^“”]*[”“]|‘[^’]*’)"""
    rf"|(?P<SIGN>{'|'.join(map(re.escape, sorted(_KINDS, key=len, reverse=True)))})"
    r"|(?P<OTHER>\S)"
)
_PIECES = re.compile(rf"[{GREEK_LETTERS}](?:_?[0-9₀-₉]+|_[A-Za-z]+)?|[^{GREEK_LETTERS}]+")
_ENDS_A_VALUE = ("NUMBER", "NAME", "TEXT", "CLOSE", "BAR_CLOSE", "BANG", "RAISED")


@dataclass
class Token:
    kind: str
    text: str
    place: Place
    commas: list[Place] = field(default_factory=list)
    """Those directly inside an opening bracket."""


def tokens(text: str, vocabulary: Vocabulary | None) -> list[Token]:
    """Without a vocabulary, every word is accepted as a name."""
    if len(text) > LONGEST_TEXT:
        message = f"The formula is too long; use at most {LONGEST_TEXT:,} characters."
        raise FormulaError(message, (LONGEST_TEXT, len(text)))
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        token = Token(_KINDS.get(match[0], match.lastgroup or ""), match[0], match.span())
        if token.kind == "OTHER":
            raise _stray(token, text)
        found += _split(token, vocabulary) if token.kind == "WORD" else [token]
    _pair_brackets(found)
    for index, token in enumerate(found):
        if token.kind in ("WORD", "QUOTED"):
            token.kind = _kind_of_word(token, found[index + 1 : index + 4], vocabulary)
    return found


def _stray(token: Token, text: str) -> FormulaError:
    if token.text in "\"'`“‘„":
        message = f"The quotation mark {token.text} is not closed; add one after the text."
        return FormulaError(message, (token.place[0], len(text)))
    shown = token.text if token.text.isprintable() else ascii(token.text)[1:-1]
    return FormulaError(f"“{shown}” has no meaning in a formula; remove it.", token.place, "")


def _split(word: Token, vocabulary: Vocabulary | None) -> list[Token]:
    """A typed Greek letter is a whole name, so `λx` is two."""
    if word.text.lower() in KEYWORDS and word.text.lower() != "if":
        return [Token(word.text.upper(), word.text, word.place)]
    pieces, start = list(_PIECES.finditer(word.text)), word.place[0]
    if vocabulary is None or stands_for_value(word.text, vocabulary):
        return [word]
    if not all(stands_for_value(p[0], vocabulary) or function_named(p[0]) for p in pieces):
        return [word]
    return [Token("WORD", p[0], (start + p.start(), start + p.end())) for p in pieces]


def _pair_brackets(found: list[Token]) -> None:
    opened: list[Token] = []
    follows_value = False
    for token in found:
        if token.kind == "BAR":
            closes = follows_value and opened and opened[-1].text == "|"
            token.kind = "BAR_CLOSE" if closes else "BAR_OPEN"
        if token.kind in ("OPEN", "BAR_OPEN"):
            opened.append(token)
        elif token.kind == "COMMA" and opened:
            opened[-1].commas.append(token.place)
        elif token.kind in ("CLOSE", "BAR_CLOSE"):
            if not opened:
                message = f"The bracket “{token.text}” was never opened; remove it or open it."
                raise FormulaError(message, token.place, "")
            if (closer := _CLOSERS[opened.pop().text]) != token.text:
                message = f"The open bracket must be closed with “{closer}”, not “{token.text}”."
                raise FormulaError(message, token.place, closer + token.text * (closer == "|"))
        is_word = token.kind in ("WORD", "QUOTED") and token.text.lower() != "if"
        follows_value = is_word or token.kind in _ENDS_A_VALUE
    if opened:
        last, closer = opened[-1], _CLOSERS[opened[-1].text]
        message = f"The bracket “{last.text}” is not closed; add “{closer}” where it ends."
        raise FormulaError(message, last.place)


def _kind_of_word(word: Token, following: list[Token], vocabulary: Vocabulary | None) -> str:
    is_called = bool(following) and following[0].kind == "OPEN"
    has_commas = is_called and bool(following[0].commas)
    if word.text.lower() == "if":
        word.text = "if"
        return "FUNCTION" if has_commas else "IF"
    if word.kind == "QUOTED":
        word.text, is_called = word.text[1:-1], False
    if vocabulary is None:
        return "FUNCTION" if has_commas or (is_called and function_named(word.text)) else "NAME"
    is_value = stands_for_value(word.text, vocabulary)
    if is_called and (function := function_named(word.text)):
        if function == "n":
            # n(x) counts a sample, but n(n + 1) and n(x - 1) multiply.
            is_lone = len(following) == 3 and following[2].kind == "CLOSE"
            name = vocabulary.find(following[1].text.strip("`"))
            is_function = not is_value or (is_lone and name in vocabulary.samples)
        elif vocabulary.find(word.text) and spelled(word.text) in GREEK and not has_commas:
            is_function = _gamma_is_function(word)
        else:
            is_function = function != "beta" or has_commas or not is_value
        if is_function:
            return "FUNCTION"
    if not is_value:
        raise unknown_word(word.text, word.place, vocabulary, is_called)
    return "NAME"


def _gamma_is_function(word: Token) -> bool:
    """For a Greek letter that is both a declared name and a function, before one argument."""
    if spelled(word.text) == "gamma":
        name = shortened(word.text)
        message = (
            f"“{name}(” can be read in two ways; write {name} * ( to multiply, "
            "or Gamma( for the gamma function."
        )
        raise FormulaError(message, word.place, f"{name} * ", "Gamma")
    return spelled(word.text) == "Gamma"
