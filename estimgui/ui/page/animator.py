"""Play and sweep: one thing at a time moves by itself, as one gesture."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractButton

from estimgui.ui.store import Store

FRAMES_PER_SECOND = 30


class Animator(QObject):
    def __init__(self, store: Store, is_settled: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._is_settled = store, is_settled
        self._moving: tuple[QAbstractButton, Callable[[], bool]] | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        store.interrupted.connect(self.stop)

    def toggle(self, switch: QAbstractButton, step: Callable[[], bool], per_second: float) -> None:
        """Call `step` until it returns False, or `switch` is pressed again or hidden."""
        was_moving = self._moving and self._moving[0] is switch
        self.stop()
        if not was_moving:
            self._moving = switch, step
            switch.setChecked(True)
            self._store.begin_gesture()
            self._timer.start(round(1000 / per_second))
            self._tick()

    def stop(self) -> None:
        if self._moving:
            switch, self._moving = self._moving[0], None
            self._timer.stop()
            switch.setChecked(False)
            self._store.end_gesture()

    def _tick(self) -> None:
        if self._moving and self._is_settled():
            switch, step = self._moving
            if not (switch.isVisible() and step()):
                self.stop()
