"""Small tables whose variables are not columns: a list, a block, rows, or one cell to a line."""

from itertools import takewhile, zip_longest
from statistics import median

from estimgui.tables.cells import Row, is_number, is_word, tidy, to_number
from estimgui.tables.layout import SPOILT_NUMBER
from estimgui.tables.questions import ReadingAnswer, ReadingQuestion
from estimgui.text.messages import InputError

_MOST_LINES = 40
_MOST_NAMES = 12
_AS_SHOWN = ReadingAnswer("Read it as it is shown", "layout", "columns")


def as_list(rows: list[Row], separator: str | None) -> Row:
    """The cells, if they are one line, or a few lines of numbers of which the last falls short."""
    cells = _cells(rows)
    if len(rows) == 1:
        is_tally = len(set(cells)) <= 2 < len(cells)
        return cells if len(cells) > 1 and (is_tally or all(map(is_number, cells))) else []
    is_short = len(rows) < _MOST_LINES and len(rows[-1]) < len(rows[0])
    return cells if is_short and separator in (" ", ",") and all(map(is_number, cells)) else []


def layout_questions(rows: list[Row]) -> list[ReadingQuestion]:
    filled = [_cells([row]) for row in _untitled(rows)]
    if _is_block(filled):
        cause = "These numbers have no column names, so they may be one sample"
        answer = ReadingAnswer("They are one sample", "layout", "sample")
    elif _is_turned(filled):
        cause = "Each row starts with a name, so each row may be one variable"
        answer = ReadingAnswer("Each row is a variable", "layout", "rows")
    elif width := _names_in_line(rows):
        cause = f"This may be a table of {width} columns with one cell on each line"
        answer = ReadingAnswer(f"Make {width} columns", "layout", "cells")
    else:
        return []
    return [ReadingQuestion("layout", cause, (answer, _AS_SHOWN))]


def rearranged(rows: list[Row], layout: str) -> list[Row]:
    if layout == "rows":
        return [list(row) for row in zip_longest(*_untitled(rows), fillvalue="")]
    cells = _cells(rows)
    if layout == "sample":
        return [[cell] for cell in _cells(_untitled(rows))]
    if not (width := _names_in_line(rows)):
        raise InputError("These lines do not repeat as the cells of a table; leave --layout out.")
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _cells(rows: list[Row]) -> Row:
    return [cell for row in rows for cell in row if tidy(cell)]


def _untitled(rows: list[Row]) -> list[Row]:
    return rows[next((i for i, row in enumerate(rows) if len(_cells([row])) > 1), 0) :]


def _value(cell: str | float) -> float:
    return to_number(tidy(cell), ".") or to_number(tidy(cell), ",") or 0


def _is_block(rows: list[Row]) -> bool:
    """Three or more columns of numbers alone, all of about the same size."""
    if len(rows) < 2 or len(rows[0]) < 3 or not all(is_number(c) for row in rows for c in row):
        return False
    columns = [
        [_value(c) for c in column if c != ""] for column in zip_longest(*rows, fillvalue="")
    ]
    centres = [median(column) for column in columns]
    spread = median(max(column) - min(column) for column in columns)
    return max(centres) - min(centres) <= max(spread, min(centres))


def _is_turned(rows: list[Row]) -> bool:
    """A few long rows of numbers, each after a name. The first is not a row of years."""
    if len(rows) > _MOST_NAMES or len(rows[0]) <= len(rows) + 1:
        return False
    are_years = all(1500 <= _value(cell) <= 2100 for cell in rows[0][1:])
    return not are_years and all(is_word(row[0]) and all(map(is_number, row[1:])) for row in rows)


def _names_in_line(rows: list[Row]) -> int:
    """How many names start a single column whose numbers and words then repeat with that period."""
    if any(len(row) > 1 for row in rows):
        return 0
    cells = _cells(rows)
    kinds = list(map(is_number, cells))
    names = takewhile(lambda c: is_word(c) and not SPOILT_NUMBER.search(tidy(c)), cells)
    for width in range(2, min(len(list(names)), _MOST_NAMES) + 1):
        first, (lines, rest) = kinds[width : 2 * width], divmod(len(kinds), width)
        if lines > 2 and not rest and any(first) and kinds == [False] * width + first * (lines - 1):
            return width
    return 0
