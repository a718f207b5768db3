"""A scene's table in a figure, where it cannot scroll."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from estimgui.scene.scene import Grid
from estimgui.text.numbers import count
from estimgui.ui.theme import Theme


def paint_grid(painter: QPainter, grid: Grid, box: QRectF, theme: Theme) -> None:
    """Rows that do not fit are counted in the title; the highlighted row is always kept."""
    painter.setClipRect(box)
    box = box.adjusted(6, 0, -6, -2)
    fixed = 2 + bool(grid.footer)
    line = min(theme.px(21), max(theme.px(16), box.height() / (len(grid.rows) + fixed)))
    room = max(1, int(box.height() / line + 1e-6) - fixed)
    first = max(0, (grid.highlight or 0) + 1 - room)
    kept = grid.rows[first : first + room]
    rows = [grid.header, *kept, *([grid.footer] if grid.footer else [])]
    columns = zip(*rows, strict=True)
    widths = [max(theme.width(text, 12, bold=True) for text in each) + 12 for each in columns]
    squeeze = min(1.0, box.width() / sum(widths))
    widths = [width * squeeze + max(0, box.width() - sum(widths)) / len(widths) for width in widths]
    left_out = len(grid.rows) - len(kept)
    painter.setPen(theme.colour("ink"))
    painter.setFont(theme.font(bold=True))
    title = grid.title + (f" ({count(left_out, 'row')} not shown)" if left_out else "")
    painter.drawText(
        QRectF(box.left(), box.top(), box.width(), line), Qt.AlignmentFlag.AlignVCenter, title
    )
    for index, row in enumerate(rows):
        cell = QRectF(box.left(), box.top() + (index + 1) * line, box.width(), line)
        if not index or first + index - 1 == grid.highlight:
            painter.fillRect(cell, theme.colour("tint" if index else "side"))
        painter.setFont(theme.font(12 * squeeze, bold=index > len(kept)))
        for text, width in zip(row, widths, strict=True):
            cell.setWidth(width)
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(
                cell.adjusted(0, 0, -4, 0), side | Qt.TextFlag.TextDontClip, text.replace("\n", " ")
            )
            cell.moveLeft(cell.right())
