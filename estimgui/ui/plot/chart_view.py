"""A chart that takes the mouse and the keyboard."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from estimgui.model.settings import Changes
from estimgui.scene import marks as m
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.plot import strokes
from estimgui.ui.plot.canvas import Canvas, Hold
from estimgui.ui.plot.painter import frame_rect
from estimgui.ui.plot.targets import DragTarget, target_at, targets
from estimgui.ui.store import Store

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_CURSORS = {
    "x": Qt.CursorShape.SizeHorCursor,
    "y": Qt.CursorShape.SizeVerCursor,
    "xy": Qt.CursorShape.SizeAllCursor,
}
POINTER = "Pointer"
"""The keyboard's stand-in for the mouse, on charts that take clicks or drawing."""


@overrides_qt
class ChartView(Canvas):
    menu_requested = Signal(object)

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(store.display.theme, parent)
        self._store = store
        self._dragging: Callable[[float, float], Changes] | None = None
        self._selected = 0
        self._pointer = (0.5, 0.5)
        self._shows_focus = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # A dropped file belongs to the window.

    def show_chart(self, chart: m.Chart, hold: Hold, ghost: Sequence[m.Mark] = ()) -> None:
        # Axes that moved under the mouse would carry the dragged thing away.
        super().show_chart(chart, "lock" if self._dragging else hold, ghost)

    def targets(self) -> list[DragTarget]:
        """Everything that the keyboard can select, in order."""
        if self.chart is None:
            return []
        found = list(targets(self.chart, self.frame))
        if self.chart.click or self.chart.stroke:
            box = frame_rect(self.frame)
            x, y = self._pointer
            pixel = box.left() + x * box.width(), box.top() + y * box.height()
            found.append(DragTarget(POINTER, pixel, (0, 0), "xy", None))
        return found

    def _under(self, position: QPointF) -> DragTarget | None:
        return target_at(self.chart, self.frame, position.x(), position.y()) if self.chart else None

    def _drag_from(self, position: QPointF) -> Callable[[float, float], Changes] | None:
        chart, frame = self.chart, self.frame
        if (target := self._under(position)) and target.move:
            across, down = target.pixel[0] - position.x(), target.pixel[1] - position.y()
            return lambda x, y: target.moved_to(frame, x + across, y + down)
        if chart is None or not frame.holds(position.x(), position.y()):
            return None
        if stroke := chart.stroke:
            path = []

            def extend(x: float, y: float) -> Changes:
                path.append((frame.x.value(x), frame.y.value(y)))
                return stroke(*np.transpose(path))

            return extend
        if click := chart.click:
            return lambda x, y: click(frame.x.value(x), frame.y.value(y))
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._dragging or not self.chart:
            return
        position, chart = event.position(), self.chart
        self._shows_focus = False
        if (drag := self._drag_from(position)) is None:
            return
        target = self._under(position)
        is_grab = bool(target and target.move)
        if is_grab or chart.stroke or chart.slide:
            self._dragging = drag
            self._store.begin_gesture()
        if not is_grab:
            self._store.attempt(lambda: drag(position.x(), position.y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if drag := self._dragging:
            self._store.attempt(lambda: drag(position.x(), position.y()))
        elif (target := self._under(position)) and target.move:
            self.viewport().setCursor(_CURSORS[target.along])
        elif self._drag_from(position):
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        else:
            self.viewport().unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._dragging:
            self._dragging = None
            self._store.end_gesture()

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if is_mouse and (target := self._under(QPointF(event.pos()))) and target.remove:
            self._store.attempt(target.remove)
        else:
            self.menu_requested.emit(event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = False
        self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, found = Qt.Key(event.key()), self.targets()
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not found or self.chart is None:
            event.ignore()
            return
        target = found[self._selected % len(found)]
        if key == Qt.Key.Key_Space:
            self._selected = (self._selected + (-1 if is_shifted else 1)) % len(found)
            self._store.announce(found[self._selected].name)
        elif key in _ARROWS and target.name == POINTER:
            self._move_pointer(target, _ARROWS[key], is_shifted)
        elif key in _ARROWS:
            self._nudge(target, _ARROWS[key], 0.1 if is_shifted else 0.01)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and target.remove:
            self._store.attempt(target.remove)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (click := self.chart.click):
            x, y = found[-1].pixel
            self._store.attempt(lambda: click(self.frame.x.value(x), self.frame.y.value(y)))
        else:
            event.ignore()
            return
        self._shows_focus = True
        self.refresh()

    def _nudge(self, target: DragTarget, direction: tuple[int, int], share: float) -> None:
        box = frame_rect(self.frame)
        if ("x" if direction[0] else "y") not in target.along:
            return
        along = "x" if direction[0] else "y"
        alone = DragTarget(target.name, target.pixel, target.place, along, target.move)
        # A whole-number setting moves only once the step is long enough to reach the next number.
        for steps in range(1, int(1 / share)):
            x = target.pixel[0] + direction[0] * steps * share * box.width()
            y = target.pixel[1] + direction[1] * steps * share * box.height()
            if self._store.attempt(lambda x=x, y=y: alone.moved_to(self.frame, x, y)):  # type: ignore[misc]
                return

    def _move_pointer(self, pointer: DragTarget, direction: tuple[int, int], draws: bool) -> None:
        x, y = np.clip(np.add(self._pointer, np.multiply(direction, 0.025)), 0, 1).tolist()
        self._pointer = x, y
        if draws and self.chart and (stroke := self.chart.stroke):
            path = (pointer.pixel, self.targets()[-1].pixel)
            places = [(self.frame.x.value(x), self.frame.y.value(y)) for x, y in path]
            self._store.attempt(lambda: stroke(*np.transpose(places)))

    def paint_focus(self, painter: QPainter) -> None:
        if not self._shows_focus:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(strokes.pen(self.theme.colour("accent"), 2))
        painter.drawRect(frame_rect(self.frame))
        if found := self.targets():
            target = found[self._selected % len(found)]
            if self.frame.holds(*target.pixel):
                x, y = target.pixel
                painter.setPen(strokes.pen(self.theme.colour("ink"), 2))
                painter.drawEllipse(QRectF(x - 13, y - 13, 26, 26))
                if target.name == POINTER:
                    strokes.draw_lines(
                        painter, np.array([[x - 6, y, x + 6, y], [x, y - 6, x, y + 6]])
                    )
