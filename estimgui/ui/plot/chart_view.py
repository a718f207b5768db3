"""A chart that takes the mouse and the keyboard."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from estimgui.model.settings import Changes
from estimgui.scene import marks as m
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.plot import strokes
from estimgui.ui.plot.canvas import Hold
from estimgui.ui.plot.painter import MarkPainter, frame_rect
from estimgui.ui.plot.reading import MarkPart, MarkReading, Reader
from estimgui.ui.plot.readout import paint_highlight, paint_readout
from estimgui.ui.plot.targets import DragTarget, target_at, targets
from estimgui.ui.plot.zooming import ARROWS, ZoomableCanvas
from estimgui.ui.screen_reader import speak_as
from estimgui.ui.store import Store

_DRAG_BUTTONS = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CURSORS = {
    "x": Qt.CursorShape.SizeHorCursor,
    "y": Qt.CursorShape.SizeVerCursor,
    "xy": Qt.CursorShape.SizeAllCursor,
}
POINTER = "Pointer"
"""The keyboard's stand-in for the mouse, on charts that take clicks or drawing."""


@overrides_qt
class ChartView(ZoomableCanvas):
    menu_requested = Signal(object)

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(store, parent)
        self.reading: MarkReading | None = None
        """What the mouse or the keyboard points at."""
        self.highlighted: list[MarkPart] = []
        self._grip: DragTarget | None = None
        self._kept_reader: Reader | None = None
        self._still: QPixmap | None = None
        self._click: Callable[[], Changes] | None = None
        store.pointed.connect(self._show_observation)
        self._dragging: Callable[[float, float], Changes] | None = None
        self._selected = 0
        self._is_reading_by_key = False
        self._pointer = (0.5, 0.5)
        self._shows_focus = False
        # Qt's own interface leaves out the buttons on the chart, and Orca then ignores them.
        speak_as(self, self.accessibleName, QAccessible.Role.Chart)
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
        position, chart, button = event.position(), self.chart, event.button()
        if button not in _DRAG_BUTTONS or self._dragging or not chart:
            return
        self._shows_focus, self._click = False, None
        self._point_at(None)
        is_pan = button == Qt.MouseButton.MiddleButton or event.modifiers() & _SHIFT
        drag, target = None if is_pan else self._drag_from(position), self._under(position)
        is_grab = bool(target and target.move)
        if drag and (is_grab or chart.stroke or chart.slide):
            self._dragging = drag
            self._store.begin_gesture()
            if not is_grab:
                self._store.attempt(lambda: drag(position.x(), position.y()))
        elif self.frame.holds_one(position.x(), position.y()):
            # Only the release can tell a click from the start of a drag.
            self._click = partial(drag, position.x(), position.y()) if drag else None
            self.begin_pan(position)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if drag := self._dragging:
            self._store.attempt(lambda: drag(position.x(), position.y()))
        elif self.is_pan_begun:
            if self.continue_pan(position):
                self._click = None
        else:
            self._hover(position)

    def _hover(self, position: QPointF) -> None:
        if (target := self._under(position)) and target.move:
            self.viewport().setCursor(_CURSORS[target.along])
        elif self._drag_from(position):
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        else:
            self.viewport().unsetCursor()
        if target:
            self._point_at_target(target)
        elif reader := self._reader():
            self._point_at(reader.nearest(position.x(), position.y()))

    def _reader(self) -> Reader | None:
        if self.chart and self._kept_reader is None:
            self._kept_reader = Reader(self.chart, self.frame)
        return self._kept_reader

    def _point_at_target(self, target: DragTarget) -> None:
        reader = self._reader()
        reading = reader.read(*target.part) if reader and target.part else None
        self._point_at(reading, target if target.move else None)

    def _point_at(self, reading: MarkReading | None, grip: DragTarget | None = None) -> None:
        if reading != self.reading:
            self.reading, self._grip, self._is_reading_by_key = reading, grip, False
            self._store.pointed.emit(reading.observation if reading else None)
            self.viewport().update()

    def _show_observation(self, observation: int | None) -> None:
        reader = None if observation is None or not self.isVisible() else self._reader()
        found = reader.parts_of(observation) if reader and observation is not None else []
        if found or self.highlighted:
            self.highlighted = found
            self.refresh()

    def picture_changed(self) -> None:
        self._kept_reader = self._still = None
        self.highlighted = []
        self._point_at(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() in _DRAG_BUTTONS:
            click = None if self.continue_pan(event.position()) else self._click
            self._let_go()
            if click:
                self._store.attempt(click)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QEvent) -> None:
        self._point_at(None)
        self._let_go()

    def _let_go(self) -> None:
        self._click = None
        self.end_pan()
        if self._dragging:
            self._dragging = None
            self._store.end_gesture()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._dragging:
            super().wheelEvent(event)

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
        self._point_at(None)
        self.refresh()

    def _read_by_key(self, key: Qt.Key, is_shifted: bool, has_targets: bool) -> bool:
        """N goes from mark to mark, and the arrows along one. Says whether the key was used."""
        if (reader := self._reader()) is None:
            return False
        if key == Qt.Key.Key_N or (key == Qt.Key.Key_Space and not has_targets):
            reading = reader.next_mark(self.reading, -1 if is_shifted else 1)
        elif key in ARROWS and self.reading and self._is_reading_by_key:
            across, down = ARROWS[key]
            reading = reader.next_part(self.reading, (across - down) * (10 if is_shifted else 1))
        else:
            return False
        self._point_at(reading)
        if reading:
            self._store.announce(reading.spoken)
        self._is_reading_by_key = self._shows_focus = True
        self.refresh()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, found = Qt.Key(event.key()), self.targets()
        is_shifted = bool(event.modifiers() & _SHIFT)
        if self.zoom_by_key(event) or self._read_by_key(key, is_shifted, bool(found)):
            return
        if not found or self.chart is None:
            event.ignore()
            return
        target = found[self._selected % len(found)]
        if key == Qt.Key.Key_Space:
            self._selected = (self._selected + (-1 if is_shifted else 1)) % len(found)
        elif key in ARROWS and target.name == POINTER:
            self._move_pointer(target, ARROWS[key], is_shifted)
        elif key in ARROWS:
            self._nudge(target, ARROWS[key], 0.1 if is_shifted else 0.01)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and target.remove:
            self._store.attempt(target.remove)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (click := self.chart.click):
            x, y = found[-1].pixel
            self._store.attempt(lambda: click(self.frame.x.value(x), self.frame.y.value(y)))
        else:
            event.ignore()
            return
        self._shows_focus, self._is_reading_by_key = True, False
        if found := self.targets():
            self._point_at_target(target := found[self._selected % len(found)])
            if key == Qt.Key.Key_Space:
                self._store.announce(self.reading.spoken if self.reading else target.name)
        self.refresh()

    def _nudge(self, target: DragTarget, direction: tuple[int, int], share: float) -> None:
        box = frame_rect(self.frame)
        if ("x" if direction[0] else "y") not in target.along:
            return
        along: m.Along = "x" if direction[0] else "y"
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

    def paint_chart(self, painter: QPainter) -> None:
        """Once pointed at, the chart is kept as pixels, so that pointing paints no mark again."""
        ratio = self.devicePixelRatioF()
        if self._still and self._still.devicePixelRatio() != ratio:
            self._still = None
        if self._still is None and (self.reading or self.highlighted):
            self._still = QPixmap(self.size() * ratio)
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(self.theme.colour("page"))
            with QPainter(self._still) as keeping:
                super().paint_chart(keeping)
        if self._still:
            painter.drawPixmap(0, 0, self._still)
        else:
            super().paint_chart(painter)

    def paint_overlay(self, painter: QPainter) -> None:
        super().paint_overlay(painter)
        for part in self.highlighted:
            paint_highlight(painter, part, self.frame, self.theme)
        if self._shows_focus:
            self._paint_focus(painter)
        if self.reading:
            paint_highlight(painter, self.reading.part, self.frame, self.theme)
            if grip := self._grip:
                MarkPainter(painter, self.frame, self.theme, False).paint_knob(
                    *grip.pixel, grip.along
                )
            paint_readout(painter, self.reading, QRectF(self.rect()), self.theme)

    def _paint_focus(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(strokes.pen(self.theme.colour("accent"), 2))
        painter.drawRect(frame_rect(self.frame))
        if not self._is_reading_by_key and (found := self.targets()):
            target = found[self._selected % len(found)]
            if self.frame.holds(*target.pixel):
                x, y = target.pixel
                painter.setPen(strokes.pen(self.theme.colour("ink"), 2))
                painter.drawEllipse(QRectF(x - 15, y - 15, 30, 30))
                if target.name == POINTER:
                    strokes.draw_lines(
                        painter, np.array([[x - 6, y, x + 6, y], [x, y - 6, x, y + 6]])
                    )
