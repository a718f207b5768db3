"""What a word in a formula stands for, and what to suggest for one that is unknown."""

import difflib

from estimgui.formulas.errors import FormulaError, shortened
from estimgui.formulas.operations import OPERATIONS, OTHER_SPELLINGS
from estimgui.formulas.summaries import SUMMARIES
from estimgui.formulas.tree import CONSTANTS, Place
from estimgui.formulas.vocabulary import GREEK, SYMBOL, Vocabulary, spelled, typed

FUNCTIONS = {name: each.example for name, each in (OPERATIONS | SUMMARIES).items() if each.example}
"""From the name of each function to an example of its use."""
_NAMES_ELSEWHERE = {
    **dict.fromkeys(("average", "avg"), "mean"),
    **dict.fromkeys(("std", "stdev"), "sd"),
    **dict.fromkeys(("binom", "comb", "ncr"), "choose"),
    **dict.fromkeys(("len", "length", "count"), "n"),
    "variance": "var",
    "fact": "factorial",
    "pnorm": "Phi",
}


def function_named(word: str) -> str | None:
    name = OTHER_SPELLINGS.get(spelled(word), spelled(word))
    return name if name in FUNCTIONS else None


def stands_for_value(word: str, vocabulary: Vocabulary) -> bool:
    return bool(
        vocabulary.find(word)
        or spelled(word) in CONSTANTS
        or (word == "n" and vocabulary.samples)
        or (vocabulary.free and SYMBOL.fullmatch(spelled(word)))
    )


def completions(start: str, vocabulary: Vocabulary) -> list[str]:
    """What could replace the unfinished word `start`: names first, and functions with a `(`."""
    names = [*vocabulary.names, "pi", *(GREEK if vocabulary.free else ())]
    functions = [f for f in (*FUNCTIONS, "ln") if vocabulary.samples or f not in SUMMARIES]
    begun = spelled(start.removeprefix("`")).lower()
    found = [typed(name) for name in names if spelled(name).lower().startswith(begun)]
    if not start.startswith("`"):
        known = sorted({*functions, "min", "max"})
        found += [f"{name}(" for name in known if name.lower().startswith(begun)]
    return list(dict.fromkeys(found))


def unknown_word(word: str, place: Place, vocabulary: Vocabulary, is_called: bool) -> FormulaError:
    shown, names = shortened(word), [*vocabulary.names, "pi"]
    if function := function_named(word):
        if spelled(word) not in GREEK:
            message = f"“{shown}” is a function, so it needs brackets, as in {FUNCTIONS[function]}."
            return FormulaError(message, place)
    elif factors := _factors(word, vocabulary, is_called):
        product = " * ".join(factors)
        message = f"“{shown}” is not a known name; to multiply, write {product}."
        return FormulaError(message, place, product)
    nearest = _nearest(word, [*FUNCTIONS, "ln"]) if is_called else None
    if is_called:
        nearest = _NAMES_ELSEWHERE.get(word.lower(), nearest)
    if not nearest and (name := _nearest(word, names)):
        nearest = typed(name)
    if nearest:
        message = f"“{shown}” is not a known name; did you mean {nearest}?"
        return FormulaError(message, place, nearest)
    if is_called and len(word) > 1:
        message = f"“{shown}” is not a known function; use one such as exp, ln, sqrt or abs."
    elif vocabulary.free:
        message = f"“{shown}” is not a known name; use one letter for a variable, such as a or b."
    elif vocabulary.names:
        known = ", ".join(map(typed, vocabulary.names[:8])) + ", …" * (len(vocabulary.names) > 8)
        message = f"“{shown}” is not a known name; the names here are: {known}."
    else:
        message = f"“{shown}” is not a known name; use only numbers and functions here."
    return FormulaError(message, place)


def _nearest(word: str, known: list[str]) -> str | None:
    folded = {spelled(name).lower(): name for name in known}
    close = difflib.get_close_matches(spelled(word).lower()[:60], folded, n=1)
    return folded[close[0]] if close else None


def _factors(word: str, vocabulary: Vocabulary, is_called: bool) -> list[str]:
    """`kx` as k and x, and `xexp(` as x and exp."""
    for cut in range(1, min(len(word), 20)):
        first, rest = word[:cut], word[cut:]
        ends_well = function_named(rest) if is_called else None
        if stands_for_value(first, vocabulary) and (
            ends_well or stands_for_value(rest, vocabulary)
        ):
            return [first, rest]
    return []
