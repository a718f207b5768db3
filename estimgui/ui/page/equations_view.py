"""A scene's typeset lines. They shrink together until they fit."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from estimgui.scene.scene import Grid
from estimgui.stats.progress import report
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.formulas import TYPESET_SIZE, TypesetFormula, in_colour, typeset
from estimgui.ui.runner import Runner
from estimgui.ui.theme import Theme

_TOO_LONG = "This formula is too long to show."
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


def _typeset_all(rows: Sequence[Sequence[str]]) -> list[TypesetFormula]:
    formulas = []
    for _, given, answer in rows:
        formulas.append(typeset(f"{given} {answer}", False))
        report(len(formulas) / len(rows))
    return formulas


@overrides_qt
class EquationsView(QWidget):
    """Typesets on a worker, unless it `is_still`, as in an exported figure."""

    menu_requested = Signal(object)

    def __init__(self, theme: Theme, parent: QWidget, *, is_still: bool) -> None:
        super().__init__(parent)
        self._theme, self._runner = theme, None if is_still else Runner(self)
        self.grid: Grid | None = None
        self.formulas: list[TypesetFormula] = []
        self._drawings: list[QSvgRenderer] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_grid(self, grid: Grid) -> None:
        old, self.grid = self.grid, grid
        if old and (old.title, old.rows) == (grid.title, grid.rows):
            return
        self.setAccessibleName(grid.title)
        self._show([])  # The old lines may hold an answer that is now hidden.
        if self._runner:
            done = partial(self._show_if_current, grid.rows)
            self._runner.submit(partial(_typeset_all, grid.rows), done, wait=0.005)
        else:
            self._show(_typeset_all(grid.rows))

    def _show_if_current(self, rows: object, formulas: list[TypesetFormula]) -> None:
        """The runner also delivers work that a newer request overtook."""
        if self.grid and self.grid.rows == rows:
            self._show(formulas)

    def _show(self, formulas: list[TypesetFormula]) -> None:
        ink, rows = self._theme.hex("ink"), self.grid.rows if self.grid else ()
        self.formulas = formulas
        self._drawings = [
            QSvgRenderer(QByteArray(in_colour(each, ink))) if each.svg else QSvgRenderer()
            for each in formulas
        ]
        said = (each.speech if each.svg else _TOO_LONG for each in formulas)
        lines = (f"{row[0]}: {speech}." for row, speech in zip(rows, said, strict=False))
        self.setAccessibleDescription(" ".join(lines))
        self.update()

    def paint_lines(self, painter: QPainter, box: QRectF) -> None:
        if not self.grid:
            return
        theme, box = self._theme, box.adjusted(8, 2, -6, -2)
        heading = QRectF(box.left(), box.top(), box.width(), theme.px(22))
        painter.setPen(theme.colour("ink"))
        painter.setFont(theme.font(bold=True))
        painter.drawText(heading, _MIDDLE, self.grid.title)
        if self.hasFocus():
            painter.drawRect(box.adjusted(-4, 0, 2, 0))
        if not self._drawings:
            return
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("quiet"))
        # In a wide pane the labels stand beside their formulas, and otherwise above them.
        is_wide, least = box.width() > 1.6 * box.height(), theme.px(17)
        widest = max(painter.fontMetrics().horizontalAdvance(row[0]) for row in self.grid.rows)
        indent, above = (widest + theme.px(16), 0) if is_wide else (theme.px(8), least)
        sizes = [each.viewBoxF().size() for each in self._drawings]
        room = box.height() - heading.height() - len(sizes) * (above + 6)
        scale = min(theme.px(19) / TYPESET_SIZE, room / sum(max(s.height(), 24) for s in sizes))
        sizes = [s * min(scale, (box.width() - indent) / max(s.width(), 1)) for s in sizes]
        heights = [max(size.height(), least) for size in sizes]
        gap = 6 + min(theme.px(22), (room - sum(heights)) / len(sizes))
        top = heading.bottom() + gap / 2
        for row, drawing, size, height in zip(
            self.grid.rows, self._drawings, sizes, heights, strict=True
        ):
            painter.drawText(QRectF(box.left(), top, box.width(), above or height), _MIDDLE, row[0])
            line = QRectF(box.left() + indent, top + above, box.width() - indent, height)
            if drawing.isValid():
                corner = line.topLeft() + QPointF(0, (height - size.height()) / 2)
                drawing.render(painter, QRectF(corner, size))
            else:
                painter.drawText(line, _MIDDLE, _TOO_LONG)
            top += above + height + gap

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_lines(painter, QRectF(self.rect()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())
