"""The numbers behind a view, as rows. No Qt."""

from collections.abc import Iterator

import numpy as np

from estimgui.model.evaluate import Report
from estimgui.scene.marks import Chart
from estimgui.scene.scene import Grid, Scene, panes
from estimgui.scene.values import VALUE_HEADER, value_blocks
from estimgui.tables.table import Cell

Rows = list[list[Cell]]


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


def view_rows(report: Report, scene: Scene) -> Iterator[list[Cell]]:
    """Under the header Quantity, Value: the quantities, then each chart and table."""
    for name, value in report.quantities.items():
        items = np.ravel(np.array(value, dtype=object)).tolist()
        yield [name, *("undefined" if item is None else item for item in items)]
    for notice in report.notices:
        yield ["Note", notice.text]
    for pane in panes(scene.layout):
        header, rows = pane_rows(pane)
        heading: Rows = [[], [pane.title], [*header]]
        yield from heading + rows
