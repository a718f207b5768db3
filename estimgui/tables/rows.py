"""Telling rows of data from the rows around them: comments, units, notes and totals."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from estimgui.tables.cells import Row, is_gap, is_number, is_word, tidy, to_number

_NOTE = re.compile(
    r"(?i)#|\*+ ?\w|©|```|(data )?(sources?|notes?|quelle|fuente|footnotes?)\b\s*[:\d]"
)
_SUMMARY = re.compile(
    r"(?i)(grand )?(totals?|sum|summe|gesamt|mean|average|avg|median|sd|st\.? ?dev|std|"
    r"standard deviation|variance|min|max|minimum|maximum|count|std\.? (deviation|dev\.?|error)|"
    r"standard error|mittelwert|durchschnitt|standardabweichung|insgesamt|moyenne|somme|"
    r"[ée]cart[- ]type|promedio|suma|totale|totaal|gemiddelde):?"
)
# Too like a label to trust, except in a column of numbers.
_LOOSE_SUMMARY = re.compile(rf"(?i)({_SUMMARY.pattern[4:]}|n|s\.?[de]\.?|sem|range|mode)(\W.*)?")
_UNIT = re.compile(r"[(\[].*[)\]]|[^\d\s]{1,5}")


@dataclass(frozen=True)
class ColumnLayout:
    """Indexes: `used` columns are mostly filled, and `numeric` ones mostly numbers."""

    width: int
    used: tuple[int, ...]
    numeric: tuple[int, ...]
    header: int | None = None
    start: int = 0

    def numbers(self, row: Row) -> int:
        return sum(is_number(row[c]) for c in self.numeric if c < len(row))

    def words(self, row: Row) -> int:
        """How many words stand where numbers should."""
        return sum(is_word(row[c]) for c in self.numeric if c < len(row))


def first_text(row: Row) -> str:
    return next(filter(None, map(tidy, row)), "")


def filled(row: Row) -> int:
    return sum(map(bool, map(tidy, row)))


def starts_note(row: Row) -> bool:
    text = first_text(row)
    return bool(_NOTE.match(text)) and not is_gap(text) and not re.fullmatch(r"#\w*", text)


def is_prose(row: Row) -> bool:
    text = first_text(row)
    return starts_note(row) or len(text.split()) > 3 or ": " in text or text.endswith(":")


def is_comment(row: Row, layout: ColumnLayout) -> bool:
    """A line that starts with #, where no label such as #1 could stand."""
    text = first_text(row)
    is_misplaced = 0 in layout.numeric or filled(row) == 1 < layout.width
    is_hashed = text.startswith("#") and not is_gap(text)
    return is_hashed and is_misplaced and (text[1:2] in (" ", "#") or not layout.numbers(row))


def is_heading(row: Row, layout: ColumnLayout) -> bool:
    """A word above every column of numbers."""
    return layout.words(row) == len(layout.numeric) > 1


def is_units(row: Row, layout: ColumnLayout) -> bool:
    """Whether the row under the names holds units, such as (kg), or a rule of dashes."""
    texts = [text for text in map(tidy, row) if text]
    if all(re.fullmatch(r":?[-=]{2,}:?|[(\[].*[)\]]", text) for text in texts):
        return bool(layout.numeric) and not layout.numbers(row)
    is_unlabelled = sum(map(is_word, row)) == layout.words(row) > 0 and len(texts) > 1
    has_units = (layout.words(row) > 1 or is_unlabelled) and all(map(_UNIT.fullmatch, texts))
    return not layout.numbers(row) and (has_units or is_heading(row, layout))


def _is_first_name(row: Row, above: list[Row], layout: ColumnLayout) -> bool:
    """Max and Min are people if a number above them goes further."""
    sign = {"Max": 1, "Min": -1}.get(first_text(row))
    if sign is None or 0 in layout.numeric:
        return False

    def value(cells: Row, place: int) -> float:
        text = tidy(cells[place]) if place < len(cells) else ""
        number = to_number(text, "," if "," in text[-3:] else ".")
        return math.nan if number is None else sign * number

    labels = [first_text(other) for other in above]
    return not any(map(_SUMMARY.fullmatch, labels)) and any(
        value(other, c) > value(row, c) for other in above for c in layout.numeric
    )


def count_notes(tail: list[tuple[int, Row]], layout: ColumnLayout) -> int:
    """How many of the last rows, each given with its row number, are notes or totals."""
    labels = Counter(first_text(row).casefold() for _, row in tail)
    has_long_labels = sum(is_prose(row) and layout.numbers(row) > 0 for _, row in tail) > 2

    def is_apart(index: int) -> bool:
        return tail[index][0] > tail[index - 1][0] + 1

    def is_note(index: int) -> bool:
        row = tail[index][1]
        label = first_text(row)
        if labels[label.casefold()] > 1 or not any(map(is_word, row)):
            return False
        summary = _LOOSE_SUMMARY if 0 in layout.numeric and is_word(row[0]) else _SUMMARY
        if summary.fullmatch(label) and layout.numeric and index > 1:
            return not _is_first_name(row, [above for _, above in tail[:index]], layout)
        if layout.numbers(row):
            is_misplaced = 0 in layout.numeric and is_word(row[0])
            return is_prose(row) and not has_long_labels and (is_misplaced or starts_note(row))
        if any(text and is_gap(text) for text in map(tidy, row)):
            return False
        is_sparse, stands_out = filled(row) * 2 <= layout.width, is_apart(index) or is_prose(row)
        if not layout.numeric:
            return starts_note(row) or (is_sparse and stands_out)
        is_odd = len(row) < layout.width or layout.words(row) or filled(row) * 3 < layout.width
        return stands_out or (is_sparse and bool(is_odd))

    end = len(tail)
    if end > 3 and filled(tail[-2][1]) == 1 and _SUMMARY.fullmatch(first_text(tail[-2][1])):
        end -= 2  # The word stands above its figures.
    while end > 1 and is_note(end - 1):
        end -= 1
    # Whatever follows a blank row and a line such as "Notes:" belongs to the notes.
    for index in range(max(1, end - 20), end):
        row = tail[index][1]
        if is_apart(index) and starts_note(row) and not first_text(row).startswith("#"):
            return len(tail) - index
    return len(tail) - end
