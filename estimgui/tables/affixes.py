"""What stands beside the numbers of a column: `31.4k`, `12.9 p`, `7 / 10`, `12 kg`, `<0.5`.

Each is judged over the whole column, since one cell cannot tell a flag from a unit.
"""

import re
from collections import Counter
from collections.abc import Iterator

from estimgui.tables.cells import FLAG, UNIT, is_gap, is_number, tidy, to_number
from estimgui.tables.columns import RawColumn
from estimgui.tables.questions import ColumnNotice

_POWERS = {"k": 3, "K": 3, "M": 6, "mn": 6, "B": 9, "bn": 9}
_FIGURES = b"0123456789.,+-"
_SUFFIXED = re.compile(r"(.*\d)(\s?[^\d.,]+)")
_UNIT = re.compile(rf" [^\d\s.,]{{1,8}}|{UNIT}")
_OUT_OF = re.compile(r"(\d[\d.,]*) ?/ ?(\d{1,3}(?:[.,]0+)?)")
_LIMIT = re.compile(r"([<>]=?|[≤≥])\s*(.+)")


def strip_affixes(name: str, raw: RawColumn) -> Iterator[ColumnNotice]:
    """Rewrite the column's cells as plain numbers, and say how."""
    sample = raw.sample()
    is_measured = sum(bool(re.match(r"\W{0,3}\d", cell)) for cell in sample) * 2 >= len(sample)
    if not is_measured or not _has_affixes(raw.text):
        return
    cells = raw.text.split("\0")
    filled = {cell: text for cell in dict.fromkeys(cells) if not is_gap(text := tidy(cell))}
    id, plain = _out_of(filled, raw.has_numbers) or _suffixed(filled, raw.has_numbers)
    if plain:
        raw.rewrite([plain.get(cell, cell) for cell in cells])
        first = next(iter(plain))
        reading = re.sub(r"e(\d)$", lambda power: f" × {10 ** int(power[1]):,}", plain[first])
        yield ColumnNotice(id, f"Column {name!r}: read {filled[first]} as {reading}.", name)


def _has_affixes(text: str) -> bool:
    """A quick look at what is left of the cells without their figures."""
    data = text.encode()
    if not data.translate(None, _FIGURES + b"\0eE"):
        return False
    rests = (tidy(rest.decode()) for rest in set(data.translate(None, _FIGURES).split(b"\0")))
    return any(
        rest in ("/", "*", "**", "***") or not (is_gap(rest) or is_number(f"1{rest}"))
        for rest in rests
    )


def _out_of(cells: dict[str, str], has_numbers: bool) -> tuple[str, dict[str, str]] | None:
    """Scores are all out of one total, which fractions and dates are not."""
    found = {cell: _OUT_OF.fullmatch(text) for cell, text in cells.items() if text[0].isdigit()}
    scores = {cell: match[1] for cell, match in found.items() if match}
    totals = {match[2] for match in found.values() if match}
    is_scores = len(totals) == 1 and len(scores) == len(found) and not has_numbers
    return ("out_of", scores) if is_scores else None


def _suffixed(cells: dict[str, str], has_numbers: bool) -> tuple[str, dict[str, str]]:
    parts = [
        (cell, match[1], match[2])
        for cell, text in cells.items()
        if (match := _SUFFIXED.fullmatch(text)) and is_number(match[1]) and not is_number(text)
    ]
    suffixes = Counter(suffix.strip() for *_, suffix in parts)
    is_all = len(parts) >= 0.8 * len(cells) and not has_numbers
    is_unit = len(suffixes) == 1 and is_all and all(_UNIT.fullmatch(part[2]) for part in parts)
    if is_unit and "k" not in suffixes:
        return "unit_dropped", {cell: number for cell, number, _ in parts}
    # Seat 12B and class 1K are not large numbers.
    is_label = any(re.fullmatch("[A-DF-JLNOQS-Z]", s) and s not in _POWERS for s in suffixes)
    is_scaled = not is_label and suffixes.keys() & _POWERS.keys() != {"B"}
    has_units = any(
        suffix[-1].isalpha() and suffix.strip() not in _POWERS and not FLAG.fullmatch(suffix)
        for *_, suffix in parts
    )
    plain = {}
    for cell, number, suffix in parts:
        if is_scaled and suffix.strip() in _POWERS and "e" not in number.lower():
            plain[cell] = f"{number}e{_POWERS[suffix.strip()]}"
        elif FLAG.fullmatch(suffix) and not has_units:
            plain[cell] = number
    return "suffixes", plain


def limit_of(text: str, mark: str) -> tuple[float, bool] | None:
    """0.5 for `<0.5`, and whether the value lies below it."""
    match = _LIMIT.fullmatch(text)
    number = to_number(match[2], mark) if match else None
    return None if number is None else (number, text[0] in "<≤")
