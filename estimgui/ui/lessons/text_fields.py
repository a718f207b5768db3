"""Text fields that refuse a change past their limit and say so, rather than cutting the text."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from estimgui.session.schema import LONGEST_LINE, LONGEST_PROSE


def _too_long(limit: int) -> str:
    return f"This field takes at most {limit:,} characters, so that text was not added. Shorten it."


class LineField(QLineEdit):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, text: str, parent: QWidget) -> None:
        super().__init__(text, parent)
        self._accepted = text
        # Qt would first report the cursor as the focus arrives, and Orca would skip the name.
        self.setCursorPosition(len(text))
        self.textChanged.connect(self._check)

    def _check(self, text: str) -> None:
        if len(text) <= LONGEST_LINE:
            self._accepted = text
            self.edited.emit()
        else:
            with QSignalBlocker(self):
                self.setText(self._accepted)
            self.refused.emit(_too_long(LONGEST_LINE))


class ProseField(QPlainTextEdit):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, text: str, parent: QWidget) -> None:
        super().__init__(text, parent)
        self._accepted = text
        self.setTabChangesFocus(True)
        self.textChanged.connect(self._check)

    def text(self) -> str:
        return self._accepted

    def _check(self) -> None:
        if len(text := self.toPlainText()) <= LONGEST_PROSE:
            self._accepted = text
            self.edited.emit()
        else:
            with QSignalBlocker(self):
                self.setPlainText(self._accepted)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.refused.emit(_too_long(LONGEST_PROSE))
