"""Tables for a spreadsheet or the clipboard. Text stays text, and numbers stay numbers."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

from estimgui.tables.cells import guard, guard_formula
from estimgui.tables.table import Column, Table
from estimgui.text.messages import InputError

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_DECIMAL = re.compile(r"[-−]?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
_CODE = re.compile(r"0\d+|\d{16,}|\d+[Ee]\d+", re.ASCII)
"""Ids that a spreadsheet would change by reading them as numbers."""
_FORMULA_AFTER_BREAK = re.compile(r"""(?<=[;\t\r\n])(?=[ "]*[=+@-])""")
_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_575

SPREADSHEET_KINDS = {"xlsx": "Excel workbook", "csv": "CSV"}
Sheet = tuple[Sequence[str], Sequence[Sequence[object]]]
"""A header and its rows."""


def xlsx_bytes(sheets: Iterable[tuple[str, Sheet]]) -> bytes:
    """A workbook of named sheets, which reads the same under every regional setting."""
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for title, (header, rows) in sheets:
            if len(rows) > _MOST_ROWS:
                raise InputError(f"{len(rows):,} rows do not fit in a workbook; save them as CSV.")
            sheet = book.add_worksheet(_sheet_name(title, book.sheetnames))
            sheet.freeze_panes(1, 0)
            for place, name in enumerate(header):
                sheet.set_column(place, place, min(max(len(name) + 2, 14), 40))
            for row, cells in enumerate([header, *rows]):
                for place, cell in enumerate(cells):
                    if isinstance(cell, Real):
                        if math.isfinite(cell):
                            sheet.write_number(row, place, float(cell))
                    elif cell:
                        _write_text(sheet, row, place, str(cell), as_text if row else bold)
    return data.getvalue()


def _write_text(sheet: Any, row: int, place: int, text: str, style: object) -> None:
    if len(text) > _LONGEST_CELL:
        raise InputError(f"A text in row {row + 1} is too long for a workbook; save it as CSV.")
    # XlsxWriter takes <r>…</r> for ready-made XML.
    is_like_xml = text.startswith("<r>") and text.endswith("</r>")
    sheet.write_string(row, place, text + " " * is_like_xml, style)


def _sheet_name(title: str, taken: Iterable[str]) -> str:
    name = re.sub(r"[\[\]:*?/\\'\s]+", " ", title)[:27].strip() or "Table"
    used = {each.lower() for each in taken}
    choices = (name, *(f"{name} {number}" for number in range(2, len(used) + 2)))
    return next(each for each in choices if each.lower() not in used)


def csv_bytes(header: Iterable[object], rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file with the byte-order mark that makes Excel read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def table_text(table: Table) -> str:
    """Tab-separated text that `read_text` turns back into the same table."""
    columns = [[_quoted(column.name), *_column_text(column)] for column in table.columns]
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))


def number_text(value: float) -> str:
    """The shortest text that gives the same number back."""
    return repr(float(value)).removesuffix(".0")


def _csv_cell(cell: object) -> str:
    if isinstance(cell, bool | Integral):
        return str(cell)
    if isinstance(cell, Real):
        return _unlike_thousands(number_text(float(cell))) if math.isfinite(cell) else ""
    if _DECIMAL.fullmatch(text := "" if cell is None else str(cell)):
        return _unlike_thousands(text.replace("−", "-"))
    if _CODE.fullmatch(text):
        return f"'{text}"
    # Where a spreadsheet splits at semicolons, it ignores these quotes and starts new cells.
    return _FORMULA_AFTER_BREAK.sub("'", guard_formula(text))


def _unlike_thousands(number: str) -> str:
    """Where a point groups digits, 1.125 is read as 1125, but 1.1250 is not."""
    return f"{number}0" if _LIKE_THOUSANDS.fullmatch(number) else number


def _quoted(text: str) -> str:
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[\s",;|]', text) else text


def _column_text(column: Column) -> list[str]:
    cells = [
        "NA" if cell is None else _quoted(cell) if isinstance(cell, str) else number_text(cell)
        for cell in column.cells()
    ]
    if column.percentages is not None:
        for row in column.percentages.nonzero()[0].tolist():
            cells[row] = f"{_unlike_thousands(number_text(column.values[row]))}%"
    # Beside 776, a lone 1.234 could be a thousand and more; 1.2340 cannot.
    if any(len(cell.lstrip("-")) == 3 and cell.lstrip("-").isdigit() for cell in cells):
        return [_unlike_thousands(cell) for cell in cells]
    return cells
