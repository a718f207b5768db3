"""The text field of a formula box: it wraps, completes names and underlines a fault."""

import math
import re
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QWidget

from estimgui.formulas.tokens import LONGEST_TEXT
from estimgui.formulas.tree import Place
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.formulas.words import completions, function_named, stands_for_value
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme

_MOST_LINES = 5
_UNFINISHED = re.compile(r"(?:[^`\"]|`[^`]*`|\"[^\"]*\")*?(`[^`]*|[^\W\d]\w*)")
"""Its group is the name that ends the text, unless that is inside quotation marks."""
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


@overrides_qt
class FormulaEntry(QPlainTextEdit):
    finished = Signal()
    """Enter was pressed, or the focus left."""
    entered = Signal()

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.vocabulary = Vocabulary()
        self._theme = theme
        self._word: Place = (0, 0)
        self._offers = QStringListModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(theme.px(60))
        self.document().setDocumentMargin(3)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        lines = self.document().size().height()
        policy = Qt.ScrollBarPolicy
        is_long = lines > _MOST_LINES
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if is_long else policy.ScrollBarAlwaysOff
        )
        shown = min(max(1, math.ceil(lines)), _MOST_LINES)
        self.setFixedHeight(shown * (self.fontMetrics().lineSpacing() + 1) + 9)
        if not is_long:
            self.verticalScrollBar().setValue(0)

    def _selecting(self, place: Place) -> QTextCursor:
        cursor, text = self.textCursor(), self.toPlainText()
        # Qt counts a character such as 𝑥 as two.
        start, end = (len(text[:each].encode("utf-16-le", "replace")) // 2 for each in place)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def replace(self, place: Place, text: str) -> None:
        cursor = self._selecting(place)
        cursor.insertText(text)
        self.setTextCursor(cursor)

    def underline(self, place: Place | None) -> None:
        marks = []
        if place:
            look = QTextCharFormat()
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(self._theme.colour("error"))
            look.setBackground(self._theme.colour("error", 0.22))
            mark: Any = QTextEdit.ExtraSelection()  # PySide's stubs lack its fields.
            mark.cursor, mark.format = self._selecting(place), look
            marks.append(mark)
        self.setExtraSelections(marks)

    @property
    def is_completing(self) -> bool:
        return bool((popup := self.completer.popup()) and popup.isVisible())

    def _offer(self, is_asked: bool) -> None:
        cursor = self.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        match = _UNFINISHED.fullmatch(before) if len(before) <= LONGEST_TEXT else None
        word = match[1] if match else ""
        is_whole = stands_for_value(word, self.vocabulary) or function_named(word)
        is_due = is_asked or (not is_whole and (len(word) > 1 or word == "`"))
        offers = completions(word, self.vocabulary) if is_due else []
        self._word = (len(before) - len(word), len(before))
        self._offers.setStringList(offers)
        if offers:
            area = self.cursorRect()
            area.setLeft(0)
            area.setWidth(self.width())
            self.completer.complete(area.adjusted(0, 0, 0, 5))
        self._select_first(bool(offers))

    def _select_first(self, is_shown: bool) -> None:
        if popup := self.completer.popup():
            popup.setAccessibleName("Names and functions")
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
            popup.setVisible(is_shown)

    def _complete(self, text: str) -> None:
        self.replace(self._word, text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_undo = event.matches(keys.Undo) or event.matches(keys.Redo)
            if is_undo and not self.isUndoRedoEnabled():
                event.ignore()  # The window's Undo takes it.
                return False
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return not self.is_completing and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, has_control = event.key(), event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.is_completing and key in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # The list takes it.
        elif key in _ENTER:
            self.finished.emit()
            self.entered.emit()
        elif key == Qt.Key.Key_Space and has_control:
            self._offer(is_asked=True)
        else:
            before = self.toPlainText()
            super().keyPressEvent(event)
            if self.toPlainText() != before and (event.text().isprintable() or self.is_completing):
                self._offer(is_asked=False)
            elif self.is_completing and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
                self._select_first(False)

    def insertFromMimeData(self, source: QMimeData) -> None:
        # One more than the limit, so that a longer text is refused and not silently cut.
        self.insertPlainText(re.sub(r"\s", " ", source.text().strip()[: LONGEST_TEXT + 1]))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finished.emit()
