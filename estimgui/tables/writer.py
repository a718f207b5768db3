"""Tables as text, for a spreadsheet or the clipboard."""

import csv
import io
import math
import re
from collections.abc import Iterable
from numbers import Integral, Real

from estimgui.tables.cells import guard, guard_formula
from estimgui.tables.table import Column, Table

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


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
        return number_text(float(cell)) if math.isfinite(cell) else ""
    return "" if cell is None else guard_formula(str(cell))


def _quoted(text: str) -> str:
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[\s",;|]', text) else text


def _column_text(column: Column) -> list[str]:
    cells = [
        "NA" if cell is None else _quoted(cell) if isinstance(cell, str) else number_text(cell)
        for cell in column.cells()
    ]
    # Beside 776, a lone 1.234 could be a thousand and more; 1.2340 cannot.
    if any(len(cell.lstrip("-")) == 3 and cell.lstrip("-").isdigit() for cell in cells):
        return [f"{cell}0" if _LIKE_THOUSANDS.fullmatch(cell) else cell for cell in cells]
    return cells
