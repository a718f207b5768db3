"""One number: a label, a typed box, a slider and a button that sweeps it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QWidget

from estimgui.model.fields import Scale
from estimgui.scene.scene import SliderHint
from estimgui.scene.slider_stops import nearest_stop, slider_stops
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.animator import FRAMES_PER_SECOND, Animator
from estimgui.ui.plot import strokes
from estimgui.ui.screen_reader import say_again, speak_as
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Pill, box, plain_label

SWEEP_SECONDS = 6


@overrides_qt
class Slider(QSlider):
    """It jumps to where it is pressed, ignores the wheel, and can carry a landmark."""

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._theme = theme
        self._radius = theme.px(8)
        self._landmark: tuple[int, str] | None = None
        self._grip = 0.0
        self._spoken_value = ""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Qt would report the number of the stop, and PySide cannot report any other number.
        speak_as(self, self._speech, QAccessible.Role.Slider)

    def _speech(self) -> str:
        return f"{self.accessibleName()}: {self._spoken_value}"

    def set_spoken_value(self, text: str) -> None:
        if text != self._spoken_value:
            self._spoken_value = text
            say_again(self)

    def set_landmark(self, landmark: tuple[int, str] | None) -> None:
        if landmark != self._landmark:
            grows = landmark is not None and self.minimumHeight() == 0
            self._landmark = landmark
            if grows:
                self.setMinimumHeight(self.sizeHint().height() + self._theme.px(11))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * self._radius + 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def pixel_of(self, position: int) -> float:
        inset = self._radius + 2
        return inset + (self.width() - 2 * inset) * position / max(1, self.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            grip = self.pixel_of(self.value()) - event.position().x()
            self._grip = grip if abs(grip) <= self._radius else 0
            self.setSliderDown(True)
            if abs(grip) > self._radius:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            start, end = self.pixel_of(0), self.pixel_of(max(1, self.maximum()))
            share = (event.position().x() + self._grip - start) / (end - start)
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def hideEvent(self, event: QEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, radius = self._theme, self._radius
        y, x = radius + 2, self.pixel_of(self.value())
        start, end = self.pixel_of(0), self.pixel_of(max(1, self.maximum()))
        ring = "ink" if self.hasFocus() else "page"
        with QPainter(self) as painter:
            painter.fillRect(QRectF(start, y - 2, end - start, 4), theme.colour("edge"))
            painter.fillRect(QRectF(start, y - 2, x - start, 4), theme.colour("accent"))
            if self._landmark:
                at, text = self.pixel_of(self._landmark[0]), self._landmark[1]
                painter.fillRect(QRectF(at - 1, y - 7, 2, 15), theme.colour("error"))
                painter.setFont(theme.font(11))
                painter.setPen(theme.text_colour("error"))
                width = painter.fontMetrics().horizontalAdvance(text)
                left = max(0, min(at - width / 2, self.width() - width))
                painter.drawText(QPointF(left, self.height() - theme.px(3)), text)
            fill, edge = (theme.colour(name).rgba() for name in ("accent", ring))
            knob: strokes.Symbol = "circle", radius, fill, edge, 2
            strokes.draw_symbols(painter, knob, ([x], [y]), self.devicePixelRatioF())


@overrides_qt
class EntryBox(QLineEdit):
    """Hands over what was typed on Enter or on leaving, then shows the value that stands."""

    def __init__(self, entered: Callable[[str], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._entered, self._standing = entered, ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        if text != self._standing:
            self._standing = text
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo and Redo belong to the window.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if self.text() == self._standing and any(map(event.matches, (keys.Undo, keys.Redo))):
                return False
        return super().event(event)

    def _finish(self) -> None:
        if self.text() != self._standing:
            self._entered(self.text())
            self.setText(self._standing)


class SliderRow(QWidget):
    def __init__(
        self,
        store: Store,
        animator: Animator,
        slid: Callable[[float], None],
        entered: Callable[[str], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        theme = store.display.theme
        self._animator, self._slid = animator, slid
        self._stops: tuple[float, ...] = ()
        self._state: object = None
        self.value: float | None = None
        self._label = plain_label("", self, wrap=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.slider = Slider(theme, self)
        self.entry = EntryBox(entered, self)
        self.entry.setFixedWidth(theme.px(70))
        self._sweep = Pill("►", self, theme.px(6))
        self._sweep.setFont(theme.font(9))
        self._sweep.setToolTip("Sweep by itself")
        top = box(None, self._label, self.entry, across=True)
        bottom = box(None, self.slider, self._sweep, across=True, spacing=2)
        bottom.setAlignment(self._sweep, Qt.AlignmentFlag.AlignTop)
        box(self, top, bottom, spacing=1)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(store.begin_gesture)
        self.slider.sliderReleased.connect(store.end_gesture)
        self._sweep.clicked.connect(self._toggle_sweep)

    def show_value(
        self, name: str, value: float | None, scale: Scale, whole: bool, hint: SliderHint
    ) -> None:
        # A value that was chosen from the data is shown rounded, as one would type it.
        digits = 4 if value is None and abs(hint.value or 0) < 1000 else 6
        self.value = value = hint.value if value is None else value
        is_held = self.slider.isSliderDown() or self._sweep.isChecked()
        if (state := (name, value, digits, scale, hint, is_held)) == self._state:
            return
        self._state = state
        self.slider.blockSignals(True)
        if not is_held:
            self._stops = slider_stops(replace(scale, span=hint.span or scale.span), whole)
            self.slider.setMaximum(len(self._stops) - 1)
        if value is not None:
            self.slider.setValue(nearest_stop(self._stops, value))
        self.slider.blockSignals(False)
        mark = hint.landmark
        is_marked = mark and self._stops[0] <= mark[0] <= self._stops[-1]
        self.slider.set_landmark(
            (nearest_stop(self._stops, mark[0]), mark[1]) if mark and is_marked else None
        )
        text = "" if value is None else f"{value:.0f}" if whole else f"{value:.{digits}g}"
        self.entry.show_value(text)
        self.slider.set_spoken_value(text)
        if name != self._label.text():
            self._label.setText(name)
            self.slider.setAccessibleName(name)
            self.entry.setAccessibleName(f"{name}, typed")
            self._sweep.setAccessibleName(f"Sweep {name}")

    def _slide(self, position: int) -> None:
        self._slid(self._stops[position])

    def _toggle_sweep(self) -> None:
        last = self.slider.maximum()
        per_second = min(FRAMES_PER_SECOND, max(2, last / SWEEP_SECONDS))
        stride = max(1, round(last / SWEEP_SECONDS / per_second))

        def step() -> bool:
            nonlocal stride
            before = self.slider.value()
            self.slider.setValue(before + stride)
            if self.slider.value() == before:
                stride = -stride
            return True

        self._animator.toggle(self._sweep, step, per_second)
