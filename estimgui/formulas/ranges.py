"""The two lists that go with a typed density: its parameters, and the values that x can take."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from estimgui.formulas.errors import FormulaError, shortened
from estimgui.formulas.expression import check_syntax, parse
from estimgui.formulas.latex import latex
from estimgui.formulas.tree import Name, Number
from estimgui.formulas.vocabulary import GREEK, KEYWORDS, Vocabulary, spelled

MOST_PARAMETERS = 4
_LONGEST = 300
_SIGN = re.compile(r"(<=|>=|[<>≤≥])")
_NAME = re.compile(r"[^\W\d_]\w{0,19}")
_COMMA = re.compile(r"[,;](?![^()]*\))|\band\b")
_CONSTANTS = ("pi", "e", "inf")


@dataclass(frozen=True)
class Range:
    """Each end is the text of a formula, or empty if there is none."""

    name: str
    low: str = ""
    high: str = ""
    includes_low: bool = False
    includes_high: bool = False
    is_whole: bool = False

    @property
    def symbol(self) -> str:
        return GREEK.get(self.name, self.name)

    @property
    def limits(self) -> tuple[float, float]:
        """For ends that are plain numbers."""
        return _number(self.low or -math.inf), _number(self.high or math.inf)

    def latex(self, vocabulary: Vocabulary) -> str:
        name = latex(Name(self.name))
        low, high = (end and parse(end, vocabulary).latex() for end in (self.low, self.high))
        if self.is_whole:
            second = latex(Number(_number(self.low) + 1))
            rest = "" if high == second else r", \ldots" + (high and f", {high}")
            return f"{name} = {low}, {second}{rest}"
        below, above = (r"\le" if is_in else r"\lt" for is_in in self.includes)
        if low and not high:
            return rf"{name} {below.replace('l', 'g')} {low}"
        return (low and f"{low} {below} ") + name + (high and f" {above} {high}")

    @property
    def includes(self) -> tuple[bool, bool]:
        return self.includes_low, self.includes_high


def _number(end: str | float) -> float:
    if not isinstance(end, str):
        return end
    try:
        return float(end)  # which keeps the parser off the path to the first frame
    except ValueError:
        return float(parse(end, Vocabulary())({}))


def _fault(message: str, text: str) -> FormulaError:
    return FormulaError(message, (0, len(text)))


def _pieces(text: str) -> list[str]:
    if len(text) > _LONGEST:
        raise _fault(f"This is longer than {_LONGEST} characters; use a shorter text.", text)
    return [piece.strip() for piece in _COMMA.split(text.replace("∞", "inf"))]


def _between(piece: str, is_subject: re.Pattern[str]) -> Range | None:
    """From `a`, `a > 0`, `0 < a` or `0 < a <= 1`."""
    parts = [part.strip() for part in _SIGN.split(piece)]
    terms, signs = parts[::2], parts[1::2]
    places = [i for i, t in enumerate(terms) if is_subject.fullmatch(t) and t not in _CONSTANTS]
    if len(places) != 1 or not all(terms) or places[0] > 1 or len(terms) > places[0] + 2:
        return None
    place, ends = places[0], dict[bool, tuple[str, bool]]()
    for index, sign in enumerate(signs):
        is_before = index < place
        is_low = (sign[0] in "<≤") == is_before
        if is_low in ends:
            return None
        end = terms[index if is_before else index + 1]
        ends[is_low] = "" if end.lstrip("-−+ ") == "inf" else end, sign not in "<>"
    (low, has_low), (high, has_high) = (ends.get(side, ("", False)) for side in (True, False))
    return Range(spelled(terms[place]), low, high, has_low, has_high)


@lru_cache(maxsize=64)
def read_parameters(text: str) -> tuple[Range, ...]:
    """Such as `mu, sigma > 0` or `0 < p < 1`."""
    found: dict[str, Range] = {}
    for piece in _pieces(text):
        if (each := _between(piece, _NAME)) is None:
            message = (
                f"“{shortened(piece)}” is not a parameter with a range of numbers; write the "
                "parameters like this: mu, sigma > 0, 0 < p < 1."
            )
            raise _fault(message, text)
        if each.name in (*found, "x", *KEYWORDS):
            raise _fault(f"The name “{each.name}” is already in use; choose another.", text)
        try:
            low, high = each.limits
        except FormulaError as error:
            raise _fault(str(error), text) from None
        if not -1e30 < min(high, 0) <= max(low, 0) < 1e30 or not low < high:
            raise _fault(f"No usable value satisfies “{piece}”; correct its ends.", text)
        found[each.name] = each
    if len(found) > MOST_PARAMETERS:
        raise _fault(f"There are {len(found)} parameters; use at most {MOST_PARAMETERS}.", text)
    return tuple(found.values())


def _whole_numbers(text: str) -> Range | None:
    items = _pieces(text.partition("=")[2].replace("…", "...").replace("−", "-"))
    dots = next((i for i, item in enumerate(items) if re.fullmatch(r"\.{2,}", item)), len(items))
    listed, last = items[:dots], items[dots + 1 :]
    if not listed or last[1:] or not all(re.fullmatch(r"-?[0-9]{1,9}", each) for each in listed):
        return None
    if [int(each) - place for place, each in enumerate(listed)] != [int(listed[0])] * len(listed):
        return None
    high = listed[-1] if dots == len(items) else "".join(last)
    return Range("x", listed[0], high, True, True, is_whole=True)


def _interval(text: str) -> Range | None:
    parts = [_between(piece, re.compile("x")) for piece in _pieces(text)]
    lows, highs = [p for p in parts if p and p.low], [p for p in parts if p and p.high]
    if None in parts or lows[1:] or highs[1:]:
        return None
    low, high = (*lows, Range("x"))[0], (*highs, Range("x"))[0]
    return Range("x", low.low, high.high, low.includes_low, high.includes_high)


@lru_cache(maxsize=64)
def read_support(text: str) -> Range:
    """Such as `x > 0`, `0 <= x <= theta` or `x = 0, 1, ...`. Empty stands for every number."""
    found = _whole_numbers(text) if re.match(r"\s*x\s*=", text) else _interval(text.strip() or "x")
    if found is None:
        message = (
            f"“{shortened(text)}” is not a range of x; write it like x > 0 or 0 < x < a, or for "
            "whole numbers x = 0, 1, ..."
        )
        raise _fault(message, text)
    for end in (found.low, found.high):
        if end and not end.isdecimal():
            check_syntax(end)
    return found


def parameters_latex(text: str, vocabulary: Vocabulary) -> str:
    return r",\; ".join(each.latex(Vocabulary()) for each in read_parameters(text))


def support_latex(text: str, vocabulary: Vocabulary) -> str:
    return read_support(text).latex(vocabulary)
