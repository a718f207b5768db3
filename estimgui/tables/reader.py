"""Read a table from a file or from pasted text, and say how it was read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from estimgui.tables.body import Body
from estimgui.tables.cells import Row, is_blank, is_number, tidy
from estimgui.tables.columns import RawColumn, convert
from estimgui.tables.decimals import decimal_marks
from estimgui.tables.layout import find_layout
from estimgui.tables.options import DETECT, AmbiguousError, ChoiceError, ReadOptions
from estimgui.tables.pasted import LIST
from estimgui.tables.sources import MAX_BYTES, RawRows, open_source
from estimgui.tables.table import Column, Table, check_size
from estimgui.tables.typed import parse_list
from estimgui.text.messages import InputError, Notice

__all__ = [
    "AmbiguousError", "ReadOptions", "Reading", "parse_list", "read_file", "read_text",
]  # fmt: skip

_FEWEST_ROWS = 40
Checkpoint = Callable[[], object]
"""Called often during a long read, which it cancels by raising."""


@dataclass(frozen=True, eq=False)
class Reading:
    """`used` holds every choice that was made, and `lines` each row's number in the file."""

    table: Table
    used: ReadOptions
    sheets: tuple[str, ...]
    lines: NDArray[np.int64]
    marks: Mapping[str, str]

    def showing(self, table: Table) -> "Reading":
        """With the prepared table, each of whose rows keeps its number in the file."""
        return replace(self, table=table, lines=self.lines[table.rows_as_read])


def read_file(
    path: Path | str, options: ReadOptions = DETECT, checkpoint: Checkpoint = lambda: None
) -> Reading:
    path = Path(path)
    try:
        _check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(
            f"Cannot open {str(path)!r} ({error.strerror}); check the name, and that no other "
            "program has it locked."
        ) from error
    _check_bytes(len(data))
    return _read(open_source(data, options), options, path.name, checkpoint)


def read_text(
    text: str,
    options: ReadOptions = DETECT,
    name: str = "Pasted",
    checkpoint: Checkpoint = lambda: None,
) -> Reading:
    data = text.encode(errors="replace")
    _check_bytes(len(data))
    source = open_source(data, replace(options, encoding="utf-8"))
    return _read(replace(source, encoding=None), options, name, checkpoint)


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The data take {size / 2**20:,.1f} MB and the limit is {MAX_BYTES // 2**20} MB; "
            "keep only the rows and columns that you need."
        )


def _read(source: RawRows, options: ReadOptions, name: str, checkpoint: Checkpoint) -> Reading:
    head = _head(source.rows, options.header_row or 0)
    filled = [row for row in head if not is_blank(row)]
    if not filled:
        raise InputError("There is nothing to read; choose a file or text that holds a table.")
    notices = list(source.notices)
    if options.header_row is None and (cells := _as_list(filled, source.separator)):
        head = [[cell] for cell in cells]
        notices.append(LIST)
    else:
        check_size(0, max(len(row) - row.count("") for row in filled))
    if not 0 <= (options.header_row or 0) <= len(head):
        raise ChoiceError(
            f"There is no row {options.header_row} to take names from",
            f"give --header-row 1 to {len(head)}, or 0 for no header",
        )

    layout = find_layout(head[: (options.header_row or 0) + 400], options.header_row)
    body = Body(head, layout, source.separator)
    body.read(chain(head[layout.start :], source.rows), checkpoint)
    raw, lines = body.named_columns(), body.lines
    if not len(lines):
        raise ChoiceError(
            "There are no rows of data under the header",
            "add some, or use --header-row 0 if the first row is data",
        )
    check_size(len(lines), len(raw))
    for column in options.types.keys() - raw.keys():
        raise InputError(f"There is no column {column!r}; choose from {', '.join(raw)}.")

    header_row = 0 if layout.header is None else layout.header + 1
    if options.header_row is None:
        notices += _header_notices(head, header_row, len(raw))
    notices += body.notices()
    if options.sheet is None and len(source.sheets) > 1:
        others = ", ".join(repr(sheet) for sheet in source.sheets if sheet != source.sheet)
        notices.append(Notice("sheets", f"Read sheet {source.sheet!r}, and not {others}."))
    columns, marks, said = _convert(raw, lines, options, source.separator, checkpoint)
    notices += said
    used = ReadOptions(
        sheet=source.sheet,
        header_row=header_row,
        separator=source.separator,
        decimal=options.decimal or max(".,", key=list(marks.values()).count),
        encoding=source.encoding,
        types={column.name: "number" if column.is_numeric else "text" for column in columns},
    )
    return Reading(Table(tuple(columns), name, tuple(notices)), used, source.sheets, lines, marks)


def _as_list(rows: list[Row], separator: str | None) -> Row:
    """The cells, if they are one line, or a few lines of numbers of which the last falls short."""
    cells = [cell for row in rows for cell in row if tidy(cell)]
    if len(rows) == 1:
        is_tally = len(set(cells)) <= 2 < len(cells)
        return cells if len(cells) > 1 and (is_tally or all(map(is_number, cells))) else []
    is_short = len(rows) < _FEWEST_ROWS and len(rows[-1]) < len(rows[0])
    return cells if is_short and separator in (" ", ",") and all(map(is_number, cells)) else []


def _head(rows: Iterator[Row], skip: int) -> list[Row]:
    """The rows that the layout is judged by: fewer if they are wide."""
    head = list(islice(rows, max(0, skip)))
    cells = filled = 0
    for row in rows:
        head.append(row)
        if not is_blank(row):
            cells += len(row)
            filled += 1
        if filled >= 300 or (filled >= _FEWEST_ROWS and cells > 1500):
            break
    return head


def _header_notices(head: list[Row], header_row: int, width: int) -> Iterator[Notice]:
    if header_row == 0 and width > 1:
        yield Notice("no_header", "No row of names was found, so the first row was read as data.")
    elif header_row and any(map(is_number, head[header_row - 1])):
        yield Notice("numeric_header", f"Row {header_row} has numbers but was read as the names.")


def _convert(
    raw: dict[str, RawColumn],
    lines: NDArray[np.int64],
    options: ReadOptions,
    separator: str | None,
    checkpoint: Checkpoint,
) -> tuple[list[Column], dict[str, str], list[Notice]]:
    """The columns, the decimal mark of those that hold numbers, and what was done to them."""
    parsed = {name: column for name, column in raw.items() if options.types.get(name) != "text"}
    notices = [
        Notice("unit_dropped", f"Column {name!r}: dropped the unit {unit!r} after the numbers.")
        for name, column in parsed.items()
        if (unit := column.drop_unit())
    ]
    marks, assumed = ({}, []) if options.decimal else decimal_marks(parsed, separator)
    notices += assumed
    columns = []
    for name, column in raw.items():
        mark = marks.setdefault(name, options.decimal or ".")
        made, said = convert(name, column, mark, options.types.get(name), lines)
        columns.append(made)
        notices += said
        checkpoint()
    return columns, {c.name: marks[c.name] for c in columns if c.is_numeric}, notices
