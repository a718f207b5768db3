"""Collect the rows under the header into columns, setting aside those that are not data."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.progress import report
from estimgui.tables.cells import Raw, Row, is_blank, is_number, is_word, tidy, unguard
from estimgui.tables.columns import RawColumn, listed
from estimgui.tables.options import ChoiceError
from estimgui.tables.rows import (
    ColumnLayout,
    count_notes,
    is_comment,
    is_description,
    is_heading,
    is_prose,
)
from estimgui.tables.table import check_size
from estimgui.text.messages import Notice
from estimgui.text.numbers import count

_BATCH_CELLS = 4_000
_TAIL = 60
_MOST_DESCRIPTIONS = 4
_REASONS = {
    "titles": "above the table",
    "comments": "of comments",
    "headings": "of repeated names, units or descriptions",
    "uneven_rows": "whose cells do not line up with the columns",
    "notes": "of notes or totals below the table",
}


def _name(cell: Raw) -> str:
    return unguard(normalize("NFC", " ".join(tidy(cell).split())))


class Body:
    def __init__(self, head: list[Row], layout: ColumnLayout, separator: str | None) -> None:
        self._layout = layout
        self._separator = separator
        self._header = [] if layout.header is None else head[layout.header]
        self._lines = array("q")
        self._short: list[int] = []
        self._after_blank = self._ended = False
        self._is_top = True
        self.lost: list[int] = []
        """The rows with numbers that were left out because their cells do not line up."""
        self._aside: dict[str, list[int]] = {reason: [] for reason in _REASONS}
        top = layout.start if layout.header is None else layout.header
        self._aside["titles"] = [i + 1 for i in range(top) if not is_blank(head[i])]
        self._notices: list[Notice] = []
        self._given = [_name(cell) for cell in self._header]
        if layout.header and len(head[layout.header - 1]) == len(self._given):
            self._add_to_names(head[layout.header - 1], "{other} {name}")
        self._line_up([row for row in head[layout.start :] if not is_blank(row)])
        self._width = max(len(self._given), layout.width)
        if not self._header and separator != " ":
            self._width = max(self._width, *map(len, head[layout.start : layout.start + 1]), 0)
        self._columns = [RawColumn() for _ in range(self._width)]

    def read(self, rows: Iterator[Row]) -> None:
        """Take the file's rows from the first one under the header."""
        held: list[Row] = []
        lines: list[int] = []
        line = self._layout.start + 1
        size = max(2 * _TAIL, _BATCH_CELLS // max(1, self._width))
        while not self._ended and (batch := list(islice(rows, size))):
            if self._lines and self._is_regular(batch):
                held += batch
                lines += range(line, line + len(batch))
            else:
                for number, row in self._sift(batch, line):
                    held.append(row)
                    lines.append(number)
            line += len(batch)
            report(0.0)
            # The last rows wait, since they may turn out to be notes.
            self._store(held[:-_TAIL], lines[:-_TAIL])
            held, lines = held[-_TAIL:], lines[-_TAIL:]
        end = len(held) - count_notes(list(zip(lines, held, strict=True)), self._layout)
        self._aside["notes"] = lines[end:]
        self._store(held[:end], lines[:end])

    @property
    def lines(self) -> NDArray[np.int64]:
        return np.array(self._lines, dtype=np.int64)

    def named_columns(self) -> dict[str, RawColumn]:
        """Every column that has a name or a cell, under a name that no other has."""
        named: dict[str, RawColumn] = {}
        names = self._given + [""] * (self._width - len(self._given))
        pairs = zip(names, self._columns, strict=True)
        kept = [(given, column) for given, column in pairs if given or not column.is_empty()]
        for place, (given, column) in enumerate(kept, start=1):
            name = stem = given or f"Column {place}"
            copy = 1
            while name in named or (name != given and name in names):
                copy += 1
                name = f"{stem} ({copy})"
            named[name] = column
        return named

    def notices(self) -> Iterable[Notice]:
        for reason, lines in self._aside.items():
            if lines:
                yield Notice(
                    reason,
                    f"Left out {count(len(lines), 'row')} {_REASONS[reason]}: "
                    f"{listed(lines, len(lines))} of the file.",
                )
        if short := [line for line in self._short if line <= self._lines[-1]]:
            where = listed(short, len(short))
            text = f"Too few cells in {where} of the file; the last columns were left empty."
            yield Notice("short_rows", text)
        yield from self._notices

    def _line_up(self, rows: list[Row]) -> None:
        """Deal with a header that has fewer or more cells than the rows under it."""
        width, names = self._layout.width, len(self._given)
        full = [row for row in rows if len(row) == width]
        if not names or not full or self._separator is None:
            return
        if names > width and self._separator == " ":
            raise ChoiceError(
                f"The header has {names} words above {count(width, 'column')}",
                "put quotes around names that hold spaces, or use --header-row 0",
            )
        if names >= width or not any(tidy(cell) for row in full for cell in row[names:]):
            return
        labels = [tidy(row[0]) for row in full]
        first = 0 if self._separator == " " and labels[0] == "0" else 1  # pandas counts from 0.
        counted = labels == [str(n + first) for n in range(len(full))] and self._separator != ","
        distinct = len(set(labels)) == len(labels) and all(map(is_word, labels))
        split_numbers = self._separator == "," and all(
            tidy(cell).isdigit() for row in full for cell in row[-1:]
        )
        is_even = len(full) > 0.8 * len(rows)
        if names == width - 1 and (counted or distinct) and is_even and not split_numbers:
            self._given.insert(0, "")
            text = "The header is one name short, so the first column was taken as row names."
            self._notices.append(Notice("row_names", text))
        elif split_numbers:
            raise ChoiceError(
                f"The header has {count(names, 'name')} but the rows have {width} cells, so "
                "decimal commas may have split the numbers",
                "use decimal points, put semicolons between the cells, or name every column",
            )
        elif self._separator != "\t" and any(map(is_number, full[0][names - 1 :])):
            raise ChoiceError(
                f"The header has {count(names, 'name')} but the rows have {width} cells",
                "name every column, quote cells that hold the separator, or give --separator",
            )

    def _add_to_names(self, row: Row, pattern: str) -> None:
        """A name that several columns share is completed by the word above or below it."""
        given = self._given.copy()
        for place, (name, cell) in enumerate(zip(given, row, strict=False)):
            if name and given.count(name) > 1 and _name(cell) != name:
                self._given[place] = pattern.format(name=name, other=_name(cell)).strip()

    def _is_regular(self, batch: list[Row]) -> bool:
        """A quick test that no row of the batch needs a closer look."""
        if self._after_blank or set(map(len, batch)) != {self._width} or self._header in batch:
            return False
        # Blank rows and comments start with nothing, a space or #, which all sort before $.
        doubtful = [row for row in batch if isinstance(row[0], str) and row[0] < "$"]
        return not any(is_blank(row) or is_comment(row, self._layout) for row in doubtful)

    def _sift(self, batch: list[Row], first_line: int) -> Iterator[tuple[int, Row]]:
        layout = self._layout
        for line, row in enumerate(batch, start=first_line):
            if is_blank(row):
                self._after_blank = True
                continue
            apart, self._after_blank = self._after_blank, False
            described = len(self._aside["headings"])
            top = bool(self._header) and self._is_top and described < _MOST_DESCRIPTIONS
            if row == self._header and (layout.numeric or len(row) > 1) and any(map(is_word, row)):
                self._aside["headings"].append(line)
            elif is_comment(row, layout):
                self._aside["comments"].append(line)
            elif top and is_description(row, self._header, layout, described > 0):
                self._add_to_names(row, "{name} {other}")
                self._aside["headings"].append(line)
            elif apart and self._header and is_heading(row, layout) and line > layout.start + 2:
                text = f"Another table or a note starts in row {line}; only what is above was read."
                self._notices.append(Notice("second_table", text))
                self._ended = True
                return
            elif len(row) != self._width and self._is_uneven(row):
                self._aside["uneven_rows"].append(line)
                if layout.numbers(row) and not is_prose(row):
                    self.lost.append(line)
            else:
                if len(row) < len(self._given) and any(self._given[len(row) :]):
                    self._short.append(line)
                self._is_top = False
                yield line, row

    def _is_uneven(self, row: Row) -> bool:
        """Whether the row's cells may have slid into the wrong columns."""
        if len(row) < self._width:
            return self._separator == " "
        if is_blank(row[self._width :]):
            return False
        if self._separator == "\t" or not (self._header or self._separator in (" ", ",")):
            # Nothing has slid: the row reaches into columns that had been empty so far.
            check_size(0, len(row))
            self._columns += [RawColumn(len(self._lines)) for _ in row[self._width :]]
            self._width = len(row)
            return False
        return True

    def _store(self, rows: list[Row], lines: list[int]) -> None:
        if not rows:
            return
        self._lines.extend(lines)
        check_size(len(self._lines), 0)
        filled = zip_longest(*rows, fillvalue="")
        for column in self._columns:
            column.add(next(filled, ("",) * len(rows)))
