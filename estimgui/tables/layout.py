"""Where the table starts, below any titles, and which row holds its names."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice, pairwise

from estimgui.tables.cells import UNIT, Row, is_blank, is_number, is_word, tidy, to_number
from estimgui.tables.rows import ColumnLayout, filled, first_text, is_prose, starts_note

RowsByIndex = dict[int, Row]
"""The rows that are not blank, by their index in the file."""
SPOILT_NUMBER = re.compile(r"(?i)\d[.,]\d|^[<>~≈-]?\s*\d|^[-+]?inf(inity)?$")


def find_layout(head: list[Row], header_row: int | None) -> ColumnLayout:
    """`head` is the first rows of the file, and `header_row` the user's choice."""
    below = islice(enumerate(head), header_row, None)
    rows = dict(islice(((index, row) for index, row in below if not is_blank(row)), 400))
    shape = _shape(list(rows.values()))
    if header_row:
        return replace(shape, header=header_row - 1, start=header_row)
    first = _first_data(rows, shape)
    header = None if header_row == 0 else _header(rows, first, shape)
    if header is not None:
        return replace(shape, header=header, start=header + 1)
    while first - 1 in rows and not _is_title(rows[first - 1], shape, header_row == 0):
        first -= 1
    return replace(shape, start=first)


def _shape(rows: list[Row]) -> ColumnLayout:
    body = [row for row in rows if any(map(is_number, row))]
    body = body if len(body) * 4 >= len(rows) else rows
    lengths = Counter(map(len, body))
    width = max(lengths, key=lambda length: (lengths[length], length), default=0)
    used, numeric = [], []
    for place in range(width):
        cells = [row[place] for row in body if place < len(row)]
        if filled(cells) * 2 > len(body):
            used.append(place)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells))):
            numeric.append(place)
    return ColumnLayout(width, tuple(used), tuple(numeric))


def _is_title(row: Row, shape: ColumnLayout, has_no_header: bool) -> bool:
    if shape.numbers(row) and not is_prose(row):
        return False
    if has_no_header:
        return filled(row) == 1 < shape.width
    return any(map(is_word, row)) and (filled(row) == 1 or is_prose(row))


def _first_data(rows: RowsByIndex, shape: ColumnLayout) -> int:
    """The first row of data. Lines such as "Year, 2020" above the names are not data."""

    def is_data(row: Row) -> bool:
        is_wide = filled(row) * 2 >= len(shape.used) and not starts_note(row)
        return is_wide and (shape.numbers(row) > shape.words(row) or not shape.numeric)

    def names_all(row: Row) -> bool:
        named = all(c < len(row) and is_word(row[c]) for c in shape.used[1:] or shape.used)
        return named and bool(shape.numeric) and not (is_prose(row) and filled(row) < 3)

    order = list(rows.values())
    flags = [is_data(row) for row in order]
    for at, index in enumerate(rows):
        if flags[at]:
            stop = flags.index(False, at) if False in flags[at : at + 8] else at
            is_preamble = (
                stop > at
                and all(any(map(is_word, row)) for row in order[at:stop])
                and not any(map(names_all, order[:at]))
                and any(map(names_all, order[stop : stop + 4]))
                and any(flags[stop:])
            )
            if not is_preamble:
                return index
    return min(rows)


def _header(rows: RowsByIndex, first: int, shape: ColumnLayout) -> int | None:
    if not shape.numeric:
        return _header_of_words(rows, shape.used)
    above = [index for index in rows if index < first and any(map(is_word, rows[index]))]
    best = max(above, key=lambda index: _header_score(index, rows, first, shape), default=None)
    row = [] if best is None else rows[best]
    is_broad = filled(row) > 1 or len(shape.used) == 1 or not is_word(row[0] if row else "")
    if shape.words(row) and is_broad and filled(row) * 2 >= len(shape.used):
        return best
    if _is_numeric_header(rows[first], [rows[i] for i in rows if i > first], shape):
        return first
    if best == first - 1 and len(row) == shape.width - 1 and not is_prose(row):
        # R leaves out the name above its row names.
        starts = [first_text(rows.get(index, [])) for index in (first, first + 1)]
        has_row_names = 0 not in shape.numeric or starts == ["1", "2"]
        return best if filled(row) > 1 or (has_row_names and " " not in first_text(row)) else None
    return best if filled(row) > 1 and shape.words(row) else None


def _header_score(
    index: int, rows: RowsByIndex, first: int, shape: ColumnLayout
) -> tuple[int, ...]:
    """How much a row above the data looks like its names; earlier entries matter more."""
    row = rows[index]
    named = [c for c in shape.used if c < len(row) and tidy(row[c])]
    lacks_corner = bool(named) and shape.used[0] not in named
    # A lone name follows its title, while a row of names comes before their units.
    is_lone = len(shape.used) == 1 and not first_text(row).islower()
    return (
        shape.words(row) > 0,
        len(named) + lacks_corner,
        is_blank(row[shape.width :]),
        not any(tidy(a) and a == b for a, b in pairwise(row)),  # Merged cells name groups.
        -sum(i not in rows for i in range(index, first)),
        not is_prose(row),
        not any(map(is_number, row)),
        len(named),
        not SPOILT_NUMBER.search(first_text(row)) and not first_text(row).startswith(("(", "[")),
        not is_lone,
        index if is_lone else -index,
    )


def _header_of_words(rows: RowsByIndex, used: tuple[int, ...]) -> int | None:
    """With no numbers to go by, the first full row is the header unless its words come again."""
    full = [i for i, row in rows.items() if filled(row) >= len(used) - (len(used) > 2)]
    first = next((i for i in full[:5] if not starts_note(rows[i])), min(rows))
    if len(used) == 1 and first + 1 not in rows and len(full) > 2 and full[1] + 1 in rows:
        first = full[1]
    top = [tidy(cell).casefold() for cell in rows[first]]
    later = [[tidy(cell).casefold() for cell in row] for i, row in rows.items() if i > first]
    again = [any(row[c : c + 1] == [top[c]] for row in later) for c in used if c < len(top)]
    is_measured = any(re.fullmatch(rf"-?[\d.,]+ ?{UNIT}", tidy(cell)) for cell in rows[first])
    return None if (again and all(again)) or (is_measured and len(used) == 1) else first


def _is_numeric_header(row: Row, below: list[Row], shape: ColumnLayout) -> bool:
    """Names such as 2019, 2020 or 0, 1, 2, above columns that hold nothing like them."""
    if not below:
        return False
    columns = [
        [text for other in below if c < len(other) and (text := tidy(other[c]))]
        for c in range(len(row))
    ]
    if 0 in shape.numeric and is_word(row[0]) and not any(map(is_word, columns[0])):
        return not SPOILT_NUMBER.search(tidy(row[0]))
    places = [c for c in shape.numeric if c < len(row) and is_number(row[c])]
    names = [tidy(row[c]) for c in places]
    if not names or len(set(names)) < len(names) or not all(map(str.isdecimal, names)):
        return False

    figures = [int(name[:18]) for name in names]
    values = [
        [to_number(text, "," if "," in text else ".") or 0 for text in columns[c]] for c in places
    ]
    has_corner = not tidy(row[0]) and len(columns[0]) == len(below)
    has_label = any(map(is_word, row))
    rises = len(figures) > 1 and figures == sorted(figures)
    steps = rises and figures[-1] - figures[0] == len(figures) - 1
    gaps = {later - earlier for earlier, later in pairwise(figures)}
    is_regular = rises and len(figures) > 2 and len(gaps) == 1 and min(gaps) <= 10
    earliest = 1000 if is_regular and (has_label or has_corner) else 1800
    if all(earliest <= figure <= 2100 for figure in figures) and (has_label or has_corner or rises):
        alike = [min(figures) - 100 <= value <= 2200 for column in values for value in column[:5]]
        is_mostly_unlike = rises and len(figures) > 2 and sum(alike) * 2 < len(alike)
        return not any(alike) or is_mostly_unlike or (steps and len(figures) > 2)
    counts = steps and figures[0] < 2
    if (has_corner and (rises or figures == [0])) or (counts and has_label and len(figures) > 3):
        return True
    are_fractions = all(sum(v % 1 != 0 for v in column) > 0.8 * len(below) for column in values)
    names_groups = any(
        is_word(cell) and tidy(cell) not in column and len(set(column)) * 3 <= len(below)
        for cell, column in zip(row, columns, strict=True)
    )
    return len(below) >= 4 and are_fractions and (counts or names_groups)
