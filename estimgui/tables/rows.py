"""Telling rows of data from the rows around them: comments, units, notes and totals."""

import re
from collections import Counter
from dataclasses import dataclass

from estimgui.tables.cells import Row, is_gap, is_number, is_word, tidy

_NOTE = re.compile(
    r"(?i)#|\*+ ?\w|©|```|(data )?(sources?|notes?|quelle|fuente|footnotes?)\b\s*[:\d]"
)
TOTAL = re.compile(
    r"(?i)(?:\w+ )?(?:(?:sub-?)?tota+l[es]?|sum(?:me|a)?|somme|(?:ins)?gesamt|mean|average|avg|"
    r"median|variance|deviation|mittelwert|durchschnitt|moyenne|promedio)(?:\W.*)?"
)
"""A label that is enough to doubt a row. Others are known by their arithmetic and their look."""
_VARIABLE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|time")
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


def is_description(row: Row, names: Row, layout: ColumnLayout, follows: bool) -> bool:
    """Whether a row under the names describes the columns: their units, questions or types.

    `follows` says that the row above does.
    """
    texts = [text for text in map(tidy, row) if text]
    if layout.numbers(row):
        return False
    if all(re.fullmatch(r":?[-=–]+:?|[(\[{].*[)\]}]", text) for text in texts):
        return bool(layout.numeric) or follows
    repeats = any(tidy(cell) and cell == name for cell, name in zip(row, names, strict=False))
    if len(texts) > 1 and (repeats or all(map(_VARIABLE_TYPE.fullmatch, texts))):
        return bool(layout.numeric) or repeats
    is_unlabelled = sum(map(is_word, row)) == layout.words(row) > 0 and len(texts) > 1
    has_units = (layout.words(row) > 1 or is_unlabelled) and all(map(_UNIT.fullmatch, texts))
    has_roles = follows and set(texts) <= {"class", "meta", "ignore", "weight"}
    return has_units or has_roles or is_heading(row, layout)


def _is_bare_total(row: Row) -> bool:
    return bool(TOTAL.fullmatch(first_text(row))) and len(first_text(row).split()) < 3


def count_notes(tail: list[tuple[int, Row]], layout: ColumnLayout) -> int:
    """How many of the last rows, each given with its row number, are notes."""
    labels = Counter(first_text(row).casefold() for _, row in tail)
    has_long_labels = sum(is_prose(row) and layout.numbers(row) > 0 for _, row in tail) > 2

    def is_apart(index: int) -> bool:
        return tail[index][0] > tail[index - 1][0] + 1

    def is_note(index: int) -> bool:
        row = tail[index][1]
        label = first_text(row)
        if labels[label.casefold()] > 1 or not any(map(is_word, row)):
            return False
        if layout.numbers(row):
            is_misplaced = 0 in layout.numeric and is_word(row[0])
            is_remark = is_prose(row) and not has_long_labels and not TOTAL.fullmatch(label)
            return is_remark and (is_misplaced or starts_note(row))
        if any(text and is_gap(text) for text in map(tidy, row)):
            return False
        is_sparse, stands_out = filled(row) * 2 <= layout.width, is_apart(index) or is_prose(row)
        if not layout.numeric:
            return starts_note(row) or (is_sparse and stands_out)
        is_odd = len(row) < layout.width or layout.words(row) or filled(row) * 3 < layout.width
        return stands_out or (is_sparse and bool(is_odd))

    end = len(tail)
    if end > 3 and filled(tail[-2][1]) == 1 and _is_bare_total(tail[-2][1]):
        end -= 2  # The word stands above its figures.
    while end > 1 and is_note(end - 1):
        end -= 1
    # Whatever follows a blank row and a line such as "Notes:" belongs to the notes.
    for index in range(max(1, end - 20), end):
        row = tail[index][1]
        if is_apart(index) and starts_note(row) and not first_text(row).startswith("#"):
            return len(tail) - index
    return len(tail) - end
