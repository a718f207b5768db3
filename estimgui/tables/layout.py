"""Where the table stands among the titles above it and the notes below it."""

import re
from collections import Counter
from dataclasses import dataclass

from estimgui.tables.cells import Row, is_blank, is_gap, is_number, is_word, tidy, to_number

_NOTE = re.compile(r"(?i)#|\*+ ?\w|©|(data )?(sources?|notes?|quelle|fuente|footnotes?)\b\s*[:\d]")
_SUMMARY = re.compile(
    r"(?i)(grand )?(totals?|sum|summe|gesamt|mean|average|avg|median|sd|st\.? ?dev|std|"
    r"standard deviation|variance|min|max|minimum|maximum|count):?"
)


@dataclass(frozen=True)
class Layout:
    """`header` and `start` index the file's rows; `numeric` lists the columns of numbers."""

    header: int | None
    start: int
    numeric: tuple[int, ...]
    width: int

    def numbers(self, row: Row) -> int:
        return sum(is_number(row[c]) for c in self.numeric if c < len(row))

    def words(self, row: Row) -> int:
        return sum(is_word(row[c]) for c in self.numeric if c < len(row))

    def is_heading(self, row: Row) -> bool:
        """A word above every column of numbers, as in a row of names or of units."""
        return len(self.numeric) > 1 and self.words(row) == len(self.numeric)


def find_layout(head: list[Row], header_row: int | None) -> Layout:
    """`head` is the first rows of the file, and `header_row` the user's choice."""
    rows = {i: row for i, row in enumerate(head) if i >= (header_row or 0) and not is_blank(row)}
    body = [row for row in rows.values() if any(map(is_number, row))]
    body = body if len(body) * 4 >= len(rows) else list(rows.values())
    lengths = Counter(map(len, body))
    width = max(lengths, key=lambda length: (lengths[length], length), default=0)
    columns = [[row[c] for row in body if c < len(row)] for c in range(width)]
    numeric = tuple(
        c for c, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    )  # fmt: skip
    used = [
        c for c, cells in enumerate(columns) if sum(map(bool, map(tidy, cells))) * 2 > len(body)
    ]
    shape = Layout(None, 0, numeric, width)
    if header_row:
        return Layout(header_row - 1, header_row, numeric, width)
    if not rows:
        return shape
    first = _first_data(rows, shape, used)
    header = None if header_row == 0 else _header(rows, first, shape, used)
    if header is not None:
        return Layout(header, header + 1, numeric, width)
    while first - 1 in rows and not _is_title(rows[first - 1], shape, header_row == 0):
        first -= 1
    return Layout(None, first, numeric, width)


def count_notes(tail: list[tuple[int, Row]], layout: Layout) -> int:
    """How many of the last rows, each given with its row number, are notes or totals."""
    labels = Counter(_first_text(row).casefold() for _, row in tail)
    end = len(tail)
    while end > 1:
        (before, _), (line, row) = tail[end - 2 : end]
        label = _first_text(row)
        summary = _SUMMARY.fullmatch(label) and labels[label.casefold()] == 1 and layout.numeric
        if not (summary or _is_note(row, layout, apart=line > before + 1, rows=tail[: end - 1])):
            break
        end -= 1
    # Whatever follows a blank row and a line such as "Notes:" belongs to the notes.
    for index in range(max(1, end - 20), end):
        line, row = tail[index]
        apart = line > tail[index - 1][0] + 1
        if apart and _NOTE.match(_first_text(row)) and not _first_text(row).startswith("#"):
            return len(tail) - index
    return len(tail) - end


def is_comment(row: Row, layout: Layout) -> bool:
    text = _first_text(row)
    return text.startswith("#") and not is_gap(text) and (
        0 in layout.numeric or _filled(row) == 1 < layout.width
    ) and (text[1:2] in (" ", "#") or not layout.numbers(row))  # fmt: skip


def _first_text(row: Row) -> str:
    return next(filter(None, map(tidy, row)), "")


def _filled(row: Row) -> int:
    return sum(map(bool, map(tidy, row)))


def _is_prose(row: Row) -> bool:
    text = _first_text(row)
    return not is_gap(text) and bool(
        _NOTE.match(text) or len(text.split()) > 3 or ": " in text or text.endswith(":")
    )


def _is_title(row: Row, layout: Layout, told_no_header: bool) -> bool:
    if layout.numbers(row) and not _is_prose(row):
        return False
    if told_no_header:
        return _filled(row) == 1 < layout.width
    return any(map(is_word, row)) and (_filled(row) == 1 or _is_prose(row))


def _is_note(row: Row, layout: Layout, apart: bool, rows: list[tuple[int, Row]]) -> bool:
    label = _first_text(row)
    if not any(map(is_word, row)) or any(label == _first_text(above) for _, above in rows):
        return False
    if layout.numbers(row):
        like_others = sum(_is_prose(above) for _, above in rows) * 2 > len(rows)
        misplaced = 0 in layout.numeric and is_word(row[0])
        return _is_prose(row) and not like_others and (misplaced or bool(_NOTE.match(label)))
    sparse = _filled(row) * 2 <= layout.width
    if any(tidy(cell) and is_gap(tidy(cell)) for cell in row):
        return False
    if not layout.numeric:
        return bool(_NOTE.match(label)) or (sparse and (apart or _is_prose(row)))
    if apart or _is_prose(row):
        return True
    alone = _filled(row) == 1 and layout.width > 3
    return sparse and (len(row) < layout.width or layout.words(row) > 0 or alone)


def _first_data(rows: dict[int, Row], shape: Layout, used: list[int]) -> int:
    """The first row of the first real run of data; "Year, 2020" in a preamble is not one."""

    def is_data(row: Row) -> bool:
        wide = (_filled(row) * 2 >= len(used) and not _NOTE.match(_first_text(row) + " ")) or (
            is_gap(_first_text(row))
        )
        return wide and (shape.numbers(row) > shape.words(row) or not shape.numeric)

    order = list(rows)
    flags = [is_data(row) for row in rows.values()]
    for at, index in enumerate(order):
        if flags[at]:
            run = flags[at : at + 8]
            # A short run that ends at a full row of names was a preamble.
            stop = at + run.index(False) if False in run else at
            later = [i for i in order[stop : stop + 4] if _names_all(rows[i], shape, used)]
            named = any(_names_all(rows[i], shape, used) for i in order[:at])
            labelled = all(any(map(is_word, rows[i])) for i in order[at:stop])
            if stop == at or named or not (later and labelled and any(flags[stop:])):
                return index
    return order[0]


def _names_all(row: Row, shape: Layout, used: list[int]) -> bool:
    named = all(c < len(row) and is_word(row[c]) for c in used[1:] or used)
    return named and bool(shape.numeric) and not (_is_prose(row) and _filled(row) < 3)


def _header(rows: dict[int, Row], first: int, shape: Layout, used: list[int]) -> int | None:
    below = [row for index, row in rows.items() if index > first]
    if not shape.numeric:
        return _header_of_words(rows, used)

    def rank(index: int) -> tuple[float, ...]:
        row = rows[index]
        named = [c for c in used if c < len(row) and tidy(row[c])]
        fits = len(row) <= shape.width or not any(map(tidy, row[shape.width :]))
        blanks_below = sum(i not in rows for i in range(index, first))
        covers = len(named) + (bool(named) and used[0] not in named) * 0.9
        wordy = shape.words(row) > 0
        return wordy, round(covers), fits, -blanks_below, not _is_prose(row), covers, (
            index if len(used) == 1 else -index
        )  # fmt: skip

    above = [index for index in rows if index < first and any(map(is_word, rows[index]))]
    best = max(above, key=rank, default=None)
    if best is not None:
        row = rows[best]
        row_names = len(row) == shape.width - 1 > 0 and not _is_prose(row)
        broad = _filled(row) > 1 or len(used) == 1 or not tidy(row[0])
        if shape.words(row) and broad and _filled(row) * 2 >= len(used):
            return best
        if row_names and best == first - 1 and not _is_numeric_header(rows[first], below, shape):
            return best if _filled(row) > 1 or len(_first_text(row).split()) == 1 else None
    if _is_numeric_header(rows[first], below, shape):
        return first
    return (
        best if best is not None and _filled(rows[best]) > 1 and shape.words(rows[best]) else None
    )


def _header_of_words(rows: dict[int, Row], used: list[int]) -> int | None:
    """With no numbers to go by, the first full row is the header unless its words come again."""
    full = [i for i, row in rows.items() if _filled(row) >= len(used) - (len(used) > 2)]
    first = next((i for i in full[:5] if not _NOTE.match(_first_text(rows[i]))), min(rows))
    if len(used) == 1 and first + 1 not in rows and len(full) > 2 and full[1] + 1 in rows:
        first = full[1]
    top = [tidy(cell).casefold() for cell in rows[first]]
    later = [[tidy(cell).casefold() for cell in row] for i, row in rows.items() if i > first]
    again = [any(row[c : c + 1] == [top[c]] for row in later) for c in used if c < len(top)]
    return None if again and all(again) else first


def _is_numeric_header(row: Row, below: list[Row], shape: Layout) -> bool:
    """Names such as 2019, 2020 or 0, 1, 2, above columns that hold nothing like them."""
    if not below:
        return False

    def column(c: int) -> list[str]:
        return [tidy(other[c]) for other in below if c < len(other) and tidy(other[c])]

    def values(c: int) -> list[float]:
        found = (to_number(text, ".") if "," not in text else to_number(text, ",")
                 for text in column(c))  # fmt: skip
        return [value for value in found if value is not None]

    if any(is_word(row[c]) and not any(map(is_word, column(c))) for c in shape.numeric[:1]
           if c < len(row) and c == 0):  # fmt: skip
        return True
    places = [c for c in shape.numeric if c < len(row) and is_number(row[c])]
    names = [tidy(row[c]) for c in places]
    if not names or len(set(names)) < len(names) or not all(name.isdecimal() for name in names):
        return False
    figures = [int(name[:18]) for name in names]
    corner = not tidy(row[0]) and len(column(0)) == len(below)
    labelled = any(map(is_word, row))
    rising = figures == sorted(figures) and len(figures) > 1
    if all(1800 <= figure <= 2100 for figure in figures) and (labelled or corner or rising):
        unlike = all(not 1700 <= value <= 2200 for c in places for value in values(c)[:5])
        return unlike or (len(figures) > 2 and rising and figures[-1] - figures[0] < len(figures))
    counting = figures == list(range(figures[0], figures[0] + len(figures))) and figures[0] < 2
    fractional = len(below) >= 4 and all(
        sum(value % 1 != 0 for value in values(c)) > 0.8 * len(below) for c in places
    )
    lone_label = any(
        is_word(cell) and tidy(cell) not in column(c) and len(set(column(c))) * 3 <= len(below)
        for c, cell in enumerate(row)
    )
    if corner and (counting or rising):
        return True
    return (fractional and (lone_label or (counting and rising))) or (
        counting and len(figures) > 3 and labelled
    )
