"""The sentence and the notices for a screen reader: within reach of Tab, and read on a change."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.stage import Stage
from estimgui.ui.screen_reader import announce, is_listening
from estimgui.ui.store import Store

PAUSE_MILLISECONDS = 900
"""Long enough for a slider to say its value first, and for a drag to say nothing."""


@overrides_qt
class Narrator(QObject):
    def __init__(self, stage: Stage, store: Store) -> None:
        super().__init__(stage)
        self._stage, self._store, self._said = stage, store, ""
        self._labels = stage.findChildren(QLabel, options=Qt.FindChildOption.FindDirectChildrenOnly)
        for label in self._labels:
            label.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            label.installEventFilter(self)
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._read)

    def follow(self) -> None:
        if is_listening():
            self._pause.start(PAUSE_MILLISECONDS)

    def _text(self) -> str:
        return " ".join(filter(None, (label.text() for label in self._labels)))

    def _read(self) -> None:
        # A lesson's step starts a history of its own, and its text must not be interrupted.
        history, text = self._store.history, self._text()
        if history.can_undo and text != self._said and self._stage.isVisible():
            announce(self._stage, text)
        self._said = text

    def eventFilter(self, label: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and isinstance(label, QLabel):
            shape = QFrame.Shape
            label.setFrameShape(shape.Box if kind == QEvent.Type.FocusIn else shape.NoFrame)
        return False
