"""What one cell says: a number, a gap or a word."""

import math
import re
from collections.abc import Iterable
from itertools import repeat
from unicodedata import normalize

# A workbook's cells may already be numbers.
Raw = str | float
Row = list[Raw]
OTHER = {".": ",", ",": "."}
"""Each decimal mark, and the thousands separator that goes with it."""

_GAPS = frozenset(
    {"", "na", "n/a", "#n/a", "#na", "nan", "null", ".", "<na>", "n.a.", "\\n", "#nv"}
)
# These can be real answers in a column of words, so they are gaps only among numbers.
_GAPS_AMONG_NUMBERS = re.compile(
    r"[-–—−.…*?:_#/]+|: [a-z]{1,3}|none|nil|missing|n\.?[ad]\.?|-nan|k\.a\."
)
_SHEET_ERROR = re.compile(r"#[a-z/0]+[!?]")

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₪₺₫₱฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|S?Fr\.?|zł|Kč|Rs\.?)"
)
_PLAIN = re.compile(r"-?[0-9]{1,30}([.,][0-9]+)?")
_FOOTNOTE = r"\[(?:note )?\w{1,3}\]"
UNIT = r"(?:[cmkµn]?m|[mkµ]?g|m?s|m?l|min|lbs?|°[CF]?)"
FLAG = re.compile(r"\s?(?:[*†‡]+|\([a-zA-Z]\))|\s(?:[bcdefnprsuvz]{1,3}|[EPR])")
"""What statistical offices write after a value, such as p for provisional."""
_NOUGHT = re.compile(rf"{CURRENCY}\s*-|-\s*{CURRENCY}")
_DRESSED = re.compile(
    rf"([-+]?)\s*(?:{CURRENCY}\s*)?([-+(]?)\s*"
    r"([\d.,](?:[\d.,' ]*[\d.,])?)([eE][-+]?\d+)?"
    r"(?:(?<=[.,])--?|/-)?"  # Prices such as 12.- and 12/- are whole, not negative.
    rf"\s*(?:%|{CURRENCY})?\s*([-)]?)(?:{_FOOTNOTE})*"
)
_LOOKALIKES = str.maketrans("−–‒‐’", "----'")
_INVISIBLE = " \t\r\n\xa0\u202f\u2009\u3000\u200b\u200e\u200f\ufeff\x1a"
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([{group}' ])(?:\d{{3}}\1)*\d{{3}}"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, group in OTHER.items()
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def tidy(cell: Raw) -> str:
    """The cell as text, without stray spaces."""
    return cell.strip(_INVISIBLE) if isinstance(cell, str) else f"{cell:.15g}"


def raw_cell(cell: object) -> Raw:
    """A cell as a library gives it."""
    if isinstance(cell, float):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
    return "" if cell is None else str(cell).replace("\0", "")


def tidy_all(texts: Iterable[str]) -> list[str]:
    return list(map(str.strip, texts, repeat(_INVISIBLE)))


def to_number(text: str, mark: str) -> float | None:
    """The number in tidy text, if it is one when `mark` is the decimal mark."""
    if not text.isascii():
        if re.search(r"[²³¹⁰-₉¼-¾⅐-⅞①-⒛]", text):  # 10² is not 102
            return None
        text = normalize("NFKC", text).translate(_LOOKALIKES)
    bracketed = text.startswith("(")
    match = _DRESSED.fullmatch(text[bracketed:])
    if not match:
        return 0.0 if _NOUGHT.fullmatch(text) else None  # Excel's accounting format
    before, after, digits, exponent, last = match.groups("")
    signs = "(" * bracketed + before + after + last  # accountants write −5 as (5) or as 5-
    if signs not in ("", "+", "-", "()") or not _DIGITS[mark].fullmatch(digits):
        return None
    digits = digits.replace("," if mark == "." else ".", "").replace(" ", "").replace("'", "")
    try:
        value = float(digits.replace(",", ".") + exponent)
    except ValueError:
        return None
    if math.isinf(value):
        return None
    return -value if signs in ("-", "()") else value


def percentage(text: str) -> float | None:
    """70 for `70%`. None for other text, and where a comma can be read in two ways."""
    text = tidy(text)
    readings = {to_number(text, mark) for mark in ".," if text.endswith("%")} - {None}
    if "," not in text and readings:
        return to_number(text, ".")
    return readings.pop() if len(readings) == 1 else None


def is_number(cell: Raw) -> bool:
    """Whether the cell is a number with either decimal mark."""
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return True
    text = tidy(cell)
    if text.endswith(","):
        return False
    return to_number(text, ".") is not None or to_number(text, ",") is not None


def is_gap(text: str, among_numbers: bool = True) -> bool:
    word = text.casefold()
    if word[-1:].isdigit():
        return False
    if word in _GAPS or _SHEET_ERROR.fullmatch(word):
        return True
    return among_numbers and bool(_GAPS_AMONG_NUMBERS.fullmatch(word))


def is_word(cell: Raw) -> bool:
    return not is_number(cell) and not is_gap(tidy(cell))


def is_blank(row: Row) -> bool:
    return not any(map(tidy, row))


def guard_formula(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def guard(text: str) -> str:
    """Mark text that would be read back as a formula, a number or a gap."""
    bare = text.lstrip("'")
    return f"'{text}" if bare and (is_gap(bare) or is_number(bare)) else guard_formula(text)


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text
