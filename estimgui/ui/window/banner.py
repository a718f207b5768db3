"""A message over the foot of the window that never blocks it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button, discard, plain_label, tint


@overrides_qt
class Banner(QFrame):
    def __init__(self, store: Store, tabs: QWidget) -> None:
        super().__init__(tabs.window())
        self._store, self._tabs = store, tabs
        tabs.installEventFilter(self)
        self._buttons: list[QPushButton] = []
        self._is_lasting = False
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.label = plain_label("", self, wrap=True)
        self.label.setObjectName("message")
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row = box(self, self.label, button("Close", self, self.hide), across=True, margin=8)
        self._row.setStretch(0, 1)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(4000)
        self._timer.timeout.connect(self.hide)
        self.hide()
        store.changed.connect(self._dismiss)
        store.gesture_ended.connect(self._dismiss_offer)
        store.refused.connect(self.warn)

    def confirm(self, text: str) -> None:
        """Something worked; it goes by itself."""
        self._show(text, "tint", {}, is_lasting=False)
        self._timer.start()

    def warn(self, text: str, *, is_lasting: bool = False) -> None:
        """It goes with the next change, unless it is lasting."""
        self._show(text, "alarm", {}, is_lasting)

    def offer(
        self, text: str, choices: Mapping[str, Callable[[], object]], *, is_lasting: bool = False
    ) -> None:
        """The window makes room for it, since it may stand for a while."""
        self._show(text, "tint", choices, is_lasting)

    def _show(
        self, text: str, colour: str, choices: Mapping[str, Callable[[], object]], is_lasting: bool
    ) -> None:
        self._timer.stop()
        self._is_lasting = is_lasting
        for old in self._buttons:
            discard(old)
        self._buttons = [
            button(label, self, partial(self._choose, act)) for label, act in choices.items()
        ]
        for index, each in enumerate(self._buttons, 1):
            self._row.insertWidget(index, each)
            each.show()
        tint(self, self._store.display.theme, colour)
        self.label.setText(text)
        self.show()
        self.raise_()
        self.place()
        self._store.announce(text)

    def _choose(self, act: Callable[[], object]) -> None:
        self.hide()
        act()

    def _dismiss(self) -> None:
        if not self._is_lasting and not (self._buttons and self._store.in_gesture):
            self.hide()

    def _dismiss_offer(self) -> None:
        if self._buttons:
            self._dismiss()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():
            self.window().setContentsMargins(0, 0, 0, 0)

    def place(self) -> None:
        """Over the tabs only, so that the buttons of a lesson beside them stay free."""
        window, tabs = self.window(), self._tabs
        takes_room = bool(self._buttons) or tabs.isHidden()
        span = window.width() if takes_room else tabs.width()
        width = span if takes_room else min(span, self._store.display.theme.px(740))
        height = min(self._row.heightForWidth(width), window.height() // 2) + 4
        self.setGeometry((span - width) // 2, window.height() - height, width, height)
        window.setContentsMargins(0, 0, 0, height * (takes_room and not self.isHidden()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Hide) and self.isVisible():
            self.place()
        return False
