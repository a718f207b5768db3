"""A chart that can be zoomed and panned, and shows when it is."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from estimgui.scene import marks as m
from estimgui.scene import ranges
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.plot import strokes
from estimgui.ui.plot.buttons import ChartButtons
from estimgui.ui.plot.canvas import Canvas, Hold
from estimgui.ui.plot.painter import frame_rect
from estimgui.ui.store import Store

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
STEP = 1.25
"""The zoom of one key press, or one notch of the wheel."""
CLICK_SLACK = 5
"""Pixels that the mouse may slip in a click."""
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1 / STEP, Qt.Key.Key_Equal: 1 / STEP, Qt.Key.Key_Minus: STEP}


@overrides_qt
class ZoomableCanvas(Canvas):
    """An axis of categories stays as it is."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(store.display.theme, parent)
        self._store = store
        self._pan_from: QPointF | None = None
        self._has_panned = False
        self._buttons_placed_for: object = None
        self.buttons = ChartButtons(self.theme, self)
        self.buttons.reset.clicked.connect(self.reset_zoom)
        self.buttons.unlock.clicked.connect(lambda: store.show(lock_axes=False))
        # Another preset or table may lie nowhere near the zoomed range.
        store.interrupted.connect(self.reset_zoom)

    def show_chart(self, chart: m.Chart, hold: Hold, ghost: Sequence[m.Mark] = ()) -> None:
        super().show_chart(chart, hold, ghost)
        self._place_buttons()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart:
            self._buttons_placed_for = None
            self._place_buttons()

    def is_in_drag(self) -> bool:
        return self._store.in_gesture

    def _place_buttons(self) -> None:
        state = bool(self.zoom), self._store.display.lock_axes
        if (self.frame, state) != self._buttons_placed_for:
            self._buttons_placed_for = self.frame, state
            self.buttons.place(frame_rect(self.frame), *state)
            self.refresh()

    def reset_zoom(self) -> None:
        if self.zoom:
            self.zoom_to(None)
            self._place_buttons()

    def _free_axes(self) -> list[int]:
        axes = (self.chart.x, self.chart.y) if self.chart and self.chart.zooms else ()
        return [index for index, axis in enumerate(axes) if axis.categories is None]

    def _go_to(self, changed: dict[int, ranges.Range]) -> None:
        x, y = (changed.get(index, shown) for index, shown in enumerate(self._shown))
        is_back = all(
            abs(end - usual) < (whole[1] - whole[0]) * 1e-6
            for shown, whole in zip((x, y), self._unzoomed, strict=True)
            for end, usual in zip(shown, whole, strict=True)
        )
        self.zoom_to(None if is_back else (x, y))
        self._place_buttons()

    def _zoom_about(self, position: QPointF, factor: float) -> None:
        """Over an axis, that axis alone is zoomed."""
        box, free = frame_rect(self.frame), self._free_axes()
        about = (
            (position.x() - box.left()) / box.width(),
            (box.bottom() - position.y()) / box.height(),
        )
        if self.chart and not self.chart.equal:
            free = [index for index in free if about[1 - index] >= 0]
        for index in free:
            factor = ranges.zoom_limit(factor, self._shown[index], self._unzoomed[index])
        self._go_to(
            {i: ranges.zoomed(self._shown[i], factor, min(1, max(0, about[i]))) for i in free}
        )

    def _pan(self, *shares: float) -> None:
        free = self._free_axes()
        self._go_to({i: ranges.panned(self._shown[i], shares[i], self._unzoomed[i]) for i in free})

    @property
    def is_pan_begun(self) -> bool:
        return self._pan_from is not None

    def begin_pan(self, position: QPointF) -> None:
        self._pan_from, self._has_panned = position, False

    def continue_pan(self, position: QPointF) -> bool:
        """Says whether the mouse has gone too far for a click."""
        if self._pan_from is None:
            return False
        step, box = position - self._pan_from, frame_rect(self.frame)
        if self._has_panned or step.manhattanLength() > CLICK_SLACK:
            self._pan_from, self._has_panned = position, True
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._pan(-step.x() / box.width(), step.y() / box.height())
        return self._has_panned

    def end_pan(self) -> None:
        if self._pan_from is not None and self._has_panned:
            self.viewport().unsetCursor()
        self._pan_from = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_about(event.position(), STEP ** (-event.angleDelta().y() / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            self._zoom_about(event.position(), 1 / max(0.1, 1 + event.value()))
            return True
        return bool(super().viewportEvent(event))

    def zoom_by_key(self, event: QKeyEvent) -> bool:
        """Says whether the key was used."""
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS:
            self._zoom_about(frame_rect(self.frame).center(), _ZOOM_KEYS[key])
        elif key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pan(0.1 * ARROWS[key][0], -0.1 * ARROWS[key][1])
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        elif key == Qt.Key.Key_E and self.buttons.enlarge.isVisible():
            self.buttons.enlarge.click()
        else:
            return False
        return True

    def paint_overlay(self, painter: QPainter) -> None:
        if self.zoom or self._store.display.lock_axes:
            box = frame_rect(self.frame)
            painter.setPen(strokes.pen(self.theme.colour("accent"), 2 * self.theme.line_scale))
            painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])
