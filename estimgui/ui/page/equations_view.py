"""A scene's typeset lines. They shrink together until they fit."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from estimgui.scene.scene import Grid
from estimgui.stats.progress import report
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.formulas import TYPESET_SIZE, TypesetFormula, speech_of
from estimgui.ui.prose.live_formulas import JoinedFormula, typeset_pieces
from estimgui.ui.runner import Runner
from estimgui.ui.screen_reader import is_listening
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme

_TOO_LONG = "This formula is too long to show."
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_OUTDATED_OPACITY = 0.4
Rows = Sequence[Sequence[str]]


def _typeset_all(rows: Rows) -> list[list[TypesetFormula]]:
    lines = []
    for _, given, answer in rows:
        lines.append(typeset_pieces(f"{given} {answer}"))
        report(len(lines) / len(rows))
    return lines


@overrides_qt
class EquationsView(QWidget):
    """Typesets on a worker, unless it has no store, as in an exported figure."""

    menu_requested = Signal(object)

    def __init__(self, theme: Theme, store: Store | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme, self._store, self._runner = theme, store, Runner(self) if store else None
        self.grid: Grid | None = None
        self.formulas: list[JoinedFormula] = []
        self._rows: Rows = ()
        """Those that `formulas` show, which in a drag may be a moment behind the grid's."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def _in_drag(self) -> bool:
        return bool(self._store and self._store.in_gesture)

    def show_grid(self, grid: Grid) -> None:
        old, self.grid = self.grid, grid
        if old and (old.title, old.rows) == (grid.title, grid.rows):
            self._describe()
            return
        self.setAccessibleName(grid.title)
        self.update()
        # Old lines fade in a drag. They go if an answer in them may now be hidden.
        is_kept = self._in_drag and all(row[2] != "?" for row in grid.rows)
        if not is_kept:
            self._show((), [])
        if self._runner:
            work, done = partial(_typeset_all, grid.rows), partial(self._show_if_current, grid.rows)
            self._runner.submit(work, done, wait=0.005, like_last=self._in_drag)
        else:
            self._show(grid.rows, _typeset_all(grid.rows))

    def _show_if_current(self, rows: Rows, lines: list[list[TypesetFormula]]) -> None:
        """The runner also delivers work that a newer request overtook."""
        if self.grid and self.grid.rows == rows:
            self._show(rows, lines)

    def _show(self, rows: Rows, lines: list[list[TypesetFormula]]) -> None:
        self._rows = rows
        self.formulas = [JoinedFormula(pieces, self._theme.hex("ink")) for pieces in lines]
        self._describe()
        self.update()

    def _describe(self) -> None:
        if self._in_drag and not is_listening():
            return
        said = (
            f"{label}: {speech_of(f'{given} {answer}') if formula.is_valid else _TOO_LONG}."
            for (label, given, answer), formula in zip(self._rows, self.formulas, strict=True)
        )
        self.setAccessibleDescription(" ".join(said))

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
        if not self.formulas:
            return
        painter.save()
        painter.setOpacity(1 if self._rows == self.grid.rows else _OUTDATED_OPACITY)
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("quiet"))
        # In a wide or crowded pane the labels stand beside their formulas, and otherwise above.
        least = theme.px(17)
        is_wide = box.width() > 1.6 * box.height() or box.height() < 3.5 * least * len(self._rows)
        widest = max(painter.fontMetrics().horizontalAdvance(row[0]) for row in self._rows)
        indent, above = (widest + theme.px(16), 0) if is_wide else (theme.px(8), least)
        sizes = [each.size() for each in self.formulas]
        room = box.height() - heading.height() - len(sizes) * (above + 6)
        scale = min(theme.px(19) / TYPESET_SIZE, room / sum(max(s.height(), 24) for s in sizes))
        sizes = [s * min(scale, (box.width() - indent) / max(s.width(), 1)) for s in sizes]
        heights = [max(size.height(), least) for size in sizes]
        gap = 6 + min(theme.px(22), (room - sum(heights)) / len(sizes))
        top = heading.bottom() + gap / 2
        for row, formula, size, height in zip(
            self._rows, self.formulas, sizes, heights, strict=True
        ):
            painter.drawText(QRectF(box.left(), top, box.width(), above or height), _MIDDLE, row[0])
            line = QRectF(box.left() + indent, top + above, box.width() - indent, height)
            if formula.is_valid:
                corner = line.topLeft() + QPointF(0, (height - size.height()) / 2)
                formula.paint(painter, corner, size.width() / formula.size().width())
            else:
                painter.drawText(line, _MIDDLE, _TOO_LONG)
            top += above + height + gap
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_lines(painter, QRectF(self.rect()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())
