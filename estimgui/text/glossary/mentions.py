"""Finding the glossary's symbols and terms in a sentence, a formula or a label."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from estimgui.text.glossary import (
    GENERAL,
    Place,
    Term,
    term_called,
    term_of_legend,
    term_of_symbol,
    terms,
    topics,
)
from estimgui.text.words import stems

_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
_SIGNS = "Α-Ωα-ωℓ∇ŷȳ"
_MARKS = "[\u0302\u0304]?₀?"
# In a sentence, a, A and I are words, F4 is a key, and the p of p-value is part of a word.
SYMBOL = re.compile(
    rf"(?:[{_SIGNS}]|(?<![{_LETTER}.'’])(?![aAI]|F\d)[A-Za-z](?![{_LETTER}]|[-.][{_LETTER}])){_MARKS}"
)
_COMMANDS = {"ell": "ℓ", "nabla": "∇", "lambda": "λ", "Lambda": "Λ", "varepsilon": "ε"}


@dataclass(frozen=True)
class Mention:
    term: Term
    symbol: str = ""

    @property
    def title(self) -> str:
        return f"{self.symbol}: {self.term.name}" if self.symbol else self.term.name


def _letter_of(command: re.Match[str]) -> str:
    name = command[1]
    with suppress(KeyError):
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return _COMMANDS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
    return {"hat": "\u0302", "bar": "\u0304"}.get(name, " ")


def symbols_in_formula(latex: str) -> list[str]:
    text = re.sub(r"\\(text|mathrm|operatorname|begin|end)\{[^}]*\}", " ", latex)
    text = re.sub(r"\\([A-Za-z]+)", _letter_of, text).replace("_0", "₀")
    text = re.sub("([\u0302\u0304])[ {]*(\\w)}?", r"\2\1", text)
    found = re.findall(f"[A-Za-z{_SIGNS}]{_MARKS}", unicodedata.normalize("NFC", text))
    return list(dict.fromkeys(found))


def mention_of_symbol(symbol: str, place: Place) -> Mention | None:
    """A letter with a hat, a bar or a subscript has its own entry, or else that of the letter."""
    for written in (symbol, unicodedata.normalize("NFD", symbol)[0]):
        if term := term_of_symbol(written, place):
            return Mention(term, written)
    return None


def mentions_of_symbols(symbols: Iterable[str], place: Place) -> list[Mention]:
    found = (mention_of_symbol(symbol, place) for symbol in symbols)
    return list(dict.fromkeys(each for each in found if each))


def mentions_of_term(words: str, place: Place) -> list[Mention]:
    return [Mention(term)] if (term := term_called(words, place[0])) else []


@cache
def _safe_names(panel: str) -> Mapping[tuple[str, ...], Term]:
    """Inside a label, a common word such as "plain" may not mean what it does on another tab."""
    near = [t for name in (GENERAL, panel) if name in topics() for t in topics()[name].terms]
    found = {
        stems(name): term
        for term in terms().values()
        for name in (*term.also, term.name)
        if name == term.name or " " in name or name[0].isupper()
    }
    return found | {stems(name): term for term in near for name in (*term.also, term.name)}


def _terms_in(label: str, panel: str) -> Iterator[Term]:
    words, names = stems(label), _safe_names(panel)
    while words:
        length = next((n for n in range(len(words), 0, -1) if words[:n] in names), 0)
        if length:
            yield names[words[:length]]
        words = words[max(1, length) :]


def mentions_in_legend(label: str, place: Place) -> list[Mention]:
    if term := term_of_legend(label, place):
        return [Mention(term)]
    named = list(dict.fromkeys(_terms_in(label, place[0])))
    symbols = mentions_of_symbols(SYMBOL.findall(label), place)
    return [*map(Mention, named), *(each for each in symbols if each.term not in named)]
