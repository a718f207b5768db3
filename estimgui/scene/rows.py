"""The numbers behind a view, as rows. No Qt."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from estimgui.model.evaluate import Report
from estimgui.scene.marks import Chart
from estimgui.scene.output import ViewOutput, draw_of
from estimgui.scene.scene import Grid, Scene, panes
from estimgui.scene.values import VALUE_HEADER, value_blocks
from estimgui.tables.table import Cell
from estimgui.tables.writer import Sheet
from estimgui.text.numbers import IN_FULL, show
from estimgui.text.typed_numbers import typed_number

Rows = list[list[Cell]]
_PRINTED = re.compile(
    r"[−+-]?(0|[1-9]\d{0,15}(,\d{3})*)(\.\d+)?(e[−+-]\d{2,3}|×10⁻?[⁰¹²³⁴-⁹]{1,3})?%?"
)
_GAPS = ("", show(None))
_QUANTITY_HEADER = ("Quantity", "Index", "Value", "Text")


def pane_rows(pane: Chart | Grid) -> tuple[list[str], Rows]:
    if isinstance(pane, Grid):
        return list(pane.header), [list(row) for row in (*pane.rows, pane.footer) if row]
    blocks = [(name, block[np.isfinite(block).any(axis=1)]) for name, block in value_blocks(pane)]
    used = np.array([True, True, False, False, False])
    for _, block in blocks:
        used |= np.isfinite(block).any(axis=0)
    names = np.array([pane.x.label or "x", pane.y.label or "y", *VALUE_HEADER[3:]])[used]
    rows: Rows = []
    for name, block in blocks:
        cells = block[:, used].astype(object)
        cells[~np.isfinite(block[:, used])] = None
        rows += ([name, *row] for row in cells.tolist())
    return [VALUE_HEADER[0], *names.tolist()], rows


def in_full(scene: Scene, output: ViewOutput) -> list[Chart | Grid]:
    """The scene's panes, with the numbers in its tables drawn again without rounding."""
    shown = list(panes(scene.layout))
    if output.result is None or not any(isinstance(pane, Grid) for pane in shown):
        return shown
    before = IN_FULL.set(True)
    try:
        redrawn = draw_of(output.request.view)(output.filled, output.sample, output.result)
    finally:
        IN_FULL.reset(before)
    exact = {pane.id: pane for pane in panes(redrawn.layout) if isinstance(pane, Grid)}

    def unrounded(grid: Grid) -> Grid:
        # Names keep their wording, and hidden answers stay hidden.
        rows = [
            [
                full if _numbers(cell) and _numbers(full) else cell
                for cell, full in zip(*pair, strict=True)
            ]
            for pair in zip(grid.rows, exact[grid.id].rows, strict=True)
        ]
        return replace(grid, rows=rows)

    return [unrounded(pane) if isinstance(pane, Grid) else pane for pane in shown]


def _numbers(cell: str) -> list[float]:
    """One number, or a second for its Monte Carlo error or upper end. A code like 007 is text."""
    parts = re.split(" ± | to ", cell)
    if not all(map(_PRINTED.fullmatch, parts)):
        return []
    found = [typed_number(part.replace(",", "")) for part in parts]
    return [] if found[0] is None else [each for each in found if each is not None]


def _grid_sheet(grid: Grid) -> Sheet:
    """A total is no observation, so the footer is left out."""
    header, columns = list[str](), list[list[Cell]]()
    for place, name in enumerate(grid.header):
        cells = [(row[place], _numbers(row[place])) for row in grid.rows]
        is_interval = any(found[1:] and " to " in text for text, found in cells)
        header.append(f"{name} (lower)" if is_interval else name or "Name")
        columns.append(
            [found[0] if found else None if text in _GAPS else text for text, found in cells]
        )
        if any(found[1:] for _, found in cells):
            header.append(f"{name} (upper)" if is_interval else f"{name} (Monte Carlo error)")
            columns.append([found[1] if found[1:] else None for _, found in cells])
    return header, list(zip(*columns, strict=True))


def view_sheets(report: Report, shown: Iterable[Chart | Grid]) -> list[tuple[str, Sheet]]:
    """The quantities, each chart and table, and the notices: one header and one table each."""
    quantities = [
        [name, index if isinstance(value, list) else None, *_value_and_text(item)]
        for name, value in report.quantities.items()
        for index, item in enumerate(np.ravel(np.array(value, dtype=object)).tolist(), 1)
    ]
    sheets: list[tuple[str, Sheet]] = [("Quantities", (_QUANTITY_HEADER, quantities))]
    for pane in shown:
        sheet = _grid_sheet(pane) if isinstance(pane, Grid) else pane_rows(pane)
        sheets.append((pane.id, sheet))
    notes = [[notice.id, notice.text] for notice in report.notices]
    return sheets + [("Notes", (["Notice", "Text"], notes))] * bool(notes)


def _value_and_text(cell: object) -> tuple[object, object]:
    return (
        (None, cell)
        if isinstance(cell, str)
        else (int(cell) if isinstance(cell, bool) else cell, None)
    )


def long_sheet(sheets: Iterable[tuple[str, Sheet]]) -> Sheet:
    """Every sheet in one table with a row for each value, since a CSV file holds only one."""
    table: list[list[object]] = []
    for title, (header, rows) in sheets:
        for number, row in enumerate(rows, 1):
            if header is _QUANTITY_HEADER:
                table.append([title, None, row[1], row[0], *row[2:]])
                continue
            is_named = isinstance(row[0], str)
            table += (
                [title, row[0] if is_named else None, number, name, *_value_and_text(cell)]
                for name, cell in list(zip(header, row, strict=True))[is_named:]
                if cell is not None
            )
    return ["table", "series", "row", "variable", "value", "text"], table
