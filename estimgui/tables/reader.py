"""Read a table from a file or from pasted text, and say how it was read.

A long read reports its progress, so that it can be cancelled.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from estimgui.tables import arrangement
from estimgui.tables.body import Body
from estimgui.tables.cells import Row, is_blank, is_number
from estimgui.tables.columns import RawColumn
from estimgui.tables.draft import Draft
from estimgui.tables.layout import find_layout
from estimgui.tables.options import DETECT, ChoiceError, ReadOptions
from estimgui.tables.pasted import LIST
from estimgui.tables.sheet_markup import Markup
from estimgui.tables.sources import MAX_BYTES, RawRows, open_source
from estimgui.tables.statistical_files import EXPORT_ADVICE, Variables, read_variables
from estimgui.tables.table import Table, check_size
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_FEWEST_ROWS = 40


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


def read_file(path: Path | str, options: ReadOptions = DETECT) -> Reading:
    path = Path(path)
    if advice := EXPORT_ADVICE.get(path.suffix.lower()):
        raise InputError(advice)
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
    if variables := read_variables(data, options.types):
        return _read_variables(variables, options, path.name)
    return _read(open_source(data, options), options, path.name)


def read_text(text: str, options: ReadOptions = DETECT) -> Reading:
    data = text.encode(errors="replace")
    _check_bytes(len(data))
    source = open_source(data, replace(options, encoding="utf-8"))
    return _read(replace(source, encoding=None), options, "Pasted")


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The data take {size / 2**20:,.1f} MB and the limit is {MAX_BYTES // 2**20} MB; "
            "keep only the rows and columns that you need."
        )


def _read_variables(variables: Variables, options: ReadOptions, name: str) -> Reading:
    raw = {key: RawColumn() for key in variables.cells}
    for key, cells in variables.cells.items():
        raw[key].add(cells)
    lines = np.arange(1, max((column.height for column in raw.values()), default=0) + 1)
    if not len(lines):
        raise InputError("The file has no rows of data; choose one that holds a table.")
    draft = Draft(raw, lines, options, None, list(variables.notices))
    draft.convert()
    return _reading(draft, name, RawRows(iter(())), None)


def _read(source: RawRows, options: ReadOptions, name: str) -> Reading:
    head = _head(source.rows, options.header_row or 0)
    filled = [row for row in head if not is_blank(row)]
    if not filled:
        raise InputError("There is nothing to read; choose a file or text that holds a table.")
    notices, questions = list(source.notices), []
    arranged = options.answers.get("layout")
    if arranged not in (None, "columns"):
        filled += (row for row in source.rows if not is_blank(row))
        head = arrangement.rearranged(filled, options.answers["layout"])
        source = replace(source, markup=Markup(), separator=source.separator and "\t")
    elif options.header_row is None and (cells := arrangement.as_list(filled, source.separator)):
        head = [[cell] for cell in cells]
        notices.append(LIST)
    else:
        check_size(0, max(len(row) - row.count("") for row in filled))
        if not arranged and not options.header_row:
            questions = arrangement.layout_questions(filled)
    if not 0 <= (options.header_row or 0) <= len(head):
        raise ChoiceError(
            f"There is no row {options.header_row} to take names from",
            f"give --header-row 1 to {len(head)}, or 0 for no header",
        )

    layout = find_layout(head, options.header_row)
    body = Body(head, layout, source.separator)
    body.read(chain(head[layout.start :], source.rows))
    raw, lines = body.named_columns(), body.lines
    if not len(lines) and source.markup.uncomputed:
        raise InputError(
            "The workbook has formulas that were never computed; open it in a spreadsheet "
            "program and save it again."
        )
    if not len(lines):
        raise ChoiceError(
            "There are no rows of data under the header",
            "add some, or use --header-row 0 if the first row is data",
        )
    header_row = 0 if layout.header is None else layout.header + 1
    if options.header_row is None:
        notices += _header_notices(head, header_row, len(raw))
    notices += body.notices()
    if options.sheet is None and len(source.sheets) > 1:
        others = ", ".join(repr(sheet) for sheet in source.sheets if sheet != source.sheet)
        notices.append(Notice("sheets", f"Read sheet {source.sheet!r}, and not {others}."))

    draft = Draft(raw, lines, options, source.separator, notices, questions)
    draft.ask(
        "formulas",
        sorted({row + 1 for row, _ in source.markup.uncomputed}),
        "The formulas in {rows} were never computed, so open the workbook in a spreadsheet program "
        "and save it again to get their values",
    )
    draft.ask("uneven_rows", body.lost, "The cells of {rows} do not line up with the columns")
    hidden = lines[np.isin(lines - 1, list(source.markup.hidden))].tolist()
    if draft.ask("hidden_rows", hidden, "The sheet has hidden data in {rows}") == "drop":
        draft.drop(hidden, Notice("hidden_rows", f"Left out {count(len(hidden), 'hidden row')}."))
    draft.convert()
    draft.drop_summaries()
    return _reading(draft, name, source, header_row)


def _reading(draft: Draft, name: str, source: RawRows, header_row: int | None) -> Reading:
    table = draft.table(name)
    marks = {c.name: draft.marks[c.name] for c in table.columns if c.is_numeric}
    used = replace(
        draft.options,
        sheet=source.sheet,
        header_row=header_row,
        separator=source.separator,
        decimal=draft.options.decimal or max(".,", key=list(marks.values()).count),
        encoding=source.encoding,
        types={c.name: "number" if c.is_numeric else "text" for c in table.columns},
    )
    return Reading(table, used, source.sheets, draft.lines, marks)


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
