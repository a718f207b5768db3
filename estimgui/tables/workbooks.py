"""The sheet of a workbook that holds the table. calamine reads xlsx and ods, and xlrd reads xls."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from estimgui.tables.cells import Raw, Row, is_number, raw_cell
from estimgui.tables.sheet_markup import Markup, markup_of
from estimgui.tables.table import check_size
from estimgui.tables.unpacked import check_unpacked
from estimgui.text.messages import InputError

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _OLD_EXCEL)
NOT_A_TABLE = "This is not a table that can be read; save it as CSV, xlsx, xls or ods."
_PASSWORD = "The workbook has a password; save a copy without one."
_YEAR_9996 = 2_957_004
"""Python cannot hold much later dates."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError)


@dataclass(frozen=True)
class _Sheet:
    name: str
    size: int
    rows: Callable[[], Iterator[Row]]
    left: int = 0
    """The column at which the rows start."""


def open_workbook(data: bytes, name: str | None) -> tuple[str, list[str], Iterator[Row], Markup]:
    """The chosen sheet's name, all the names, and that sheet's rows and markup."""
    names, sheet, markup = (_zipped if data.startswith(_ZIP) else _old_excel)(data, name)
    rows = sheet.rows()
    if sheet.size and (markup.merged or markup.uncomputed):
        rows = iter(_with_gaps_and_merges(list(rows), sheet.left, markup))
    return sheet.name, names, rows, markup


def _choose(is_visible: dict[str, bool], name: str | None, load: Callable[[str], _Sheet]) -> _Sheet:
    """The first visible sheet with rows of numbers, since a cover has words only."""
    if not is_visible:
        raise InputError("The workbook has no sheet with cells; save the table as CSV.")
    if name is not None and name not in is_visible:
        raise InputError(f"There is no sheet {name!r}; choose from {', '.join(is_visible)}.")
    sheets = []
    for each in [name] if name else [*filter(is_visible.get, is_visible)] or is_visible:
        sheets.append(sheet := load(each))
        if sum(any(map(is_number, row)) for row in islice(sheet.rows(), 100)) > 1:
            return sheet
    return max(sheets, key=lambda sheet: sheet.size)


def _zipped(data: bytes, name: str | None) -> tuple[list[str], _Sheet, Markup]:
    import python_calamine as calamine

    def load(name: str) -> _Sheet:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_size(sheet.height - 1000, sheet.width)

        def rows() -> Iterator[Row]:
            for row in sheet.iter_rows() if sheet.height else ():
                yield [cell if type(cell) is float else raw_cell(cell) for cell in row]

        return _Sheet(name, sheet.height * sheet.width, rows, sheet.start[1] if sheet.start else 0)

    try:
        check_unpacked(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = {
            tab.name: tab.visible == calamine.SheetVisibleEnum.Visible
            for tab in book.sheets_metadata
            if tab.typ == calamine.SheetTypeEnum.WorkSheet
        }
        sheet = _choose(tabs, name, load)
        return list(tabs), sheet, markup_of(data, sheet.name)
    except calamine.PasswordError as error:
        raise InputError(_PASSWORD) from error
    except InputError:
        raise
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise InputError(NOT_A_TABLE) from error


def _old_excel(data: bytes, name: str | None) -> tuple[list[str], _Sheet, Markup]:
    """calamine would not tell of hidden rows, and a damaged file makes it end the process."""
    import xlrd

    def cell(found: Any) -> Raw:
        if found.ctype == xlrd.XL_CELL_DATE and 0 <= found.value < _YEAR_9996:
            moment = xlrd.xldate_as_datetime(found.value, book.datemode)
            return str(moment.time() if found.value < 1 else moment).removesuffix(" 00:00:00")
        if found.ctype == xlrd.XL_CELL_ERROR:
            return ""
        return raw_cell(bool(found.value) if found.ctype == xlrd.XL_CELL_BOOLEAN else found.value)

    def load(name: str) -> _Sheet:
        sheet = book.sheet_by_name(name)
        # Empty rows stay short, so a stray far cell costs little.
        rows = [list(map(cell, row)) for row in sheet.get_rows()]
        rows = [row and row + [""] * (sheet.ncols - len(row)) for row in rows]
        return _Sheet(name, sheet.nrows * sheet.ncols, partial(iter, rows))

    if "EncryptedPackage".encode("utf-16-le") in data:  # A locked xlsx file is wrapped like this.
        raise InputError(_PASSWORD)
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        tabs = {tab.name: not tab.visibility for tab in book.sheets()}
        tab = book.sheet_by_name((sheet := _choose(tabs, name, load)).name)
    except InputError:
        raise
    except Exception as error:  # xlrd has no one kind of error for damage.
        raise InputError(_PASSWORD if "encrypted" in str(error) else NOT_A_TABLE) from error
    hidden = {row for row, about in tab.rowinfo_map.items() if about.hidden}
    merged = [((top, left), (end - 1, right - 1)) for top, end, left, right in tab.merged_cells]
    return list(tabs), sheet, Markup(hidden, [], merged)


def _with_gaps_and_merges(rows: list[Row], left: int, markup: Markup) -> list[Row]:
    """Formulas without a value become gaps, and merged cells fill their range."""
    for row, column in markup.uncomputed:
        if row < len(rows) and 0 <= column - left < len(rows[row]):
            rows[row][column - left] = ""
    for (top, first), (bottom, last) in markup.merged:
        if top >= len(rows) or not 0 <= first - left < len(rows[top]):
            continue
        span = slice(first - left, min(last - left + 1, len(rows[top])))
        is_title = last > first and sum(cell != "" for cell in rows[top]) == 1
        for cells in [] if is_title else filter(None, rows[top : bottom + 1]):
            cells[span] = [rows[top][span.start]] * (span.stop - span.start)
    return rows
