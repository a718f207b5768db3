"""The box in which every formula is typed. It needs no store, so it also serves on its own.

    box = FormulaBox(theme, parent)
    box.offer("Condition", Vocabulary(samples=("age",), gives="condition"), {"Adults": "age >= 18"})
    box.accepted.connect(use_the_text)

`accepted` gives only text that parses. A form with an OK button calls `finish()` instead, which
says whether `text` can be used, and shows the fault if not.
"""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import latex_of
from estimgui.formulas.vocabulary import Vocabulary
from estimgui.ui.controls.formula_entry import FormulaEntry
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.formulas import TypesetFormula, picture, typeset
from estimgui.ui.runner import Runner
from estimgui.ui.screen_reader import announce
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Pill, box, button, plain_label, tint

ACCEPT_MS = 300
FINISH_MS = 1200
"""After this pause the typing counts as over, and a fault is pointed out."""
_NOTHING = TypesetFormula("", "")


@overrides_qt
class FormulaPicture(QWidget):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme, self._image = theme, QImage()
        self.formula, self.is_current = _NOTHING, True
        self.setAccessibleName("The formula as it was read")
        self.setFixedHeight(0)

    def show_formula(self, formula: TypesetFormula) -> None:
        self.formula = formula
        self.setAccessibleDescription(formula.speech if formula.svg else "")
        self._render()

    def set_current(self, is_current: bool) -> None:
        self.is_current = is_current
        self.update()

    def _render(self) -> None:
        self._image, theme = QImage(), self._theme
        if self.formula.svg:
            ink, ratio = theme.hex("ink"), self.devicePixelRatioF()
            self._image = picture(self.formula, theme.px(17), max(20, self.width() - 4), ink, ratio)
        height = round(self._image.deviceIndependentSize().height())
        self.setFixedHeight(max(height + theme.px(6), theme.px(28)) if height else 0)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._render()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect().topLeft(), self._image.deviceIndependentSize())
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.is_current else 0.45)
            painter.drawImage(area.topLeft().toPoint(), self._image)


@overrides_qt
class FormulaBox(QWidget):
    accepted = Signal(str)
    """A new text that parses, after a short pause in the typing."""
    finished = Signal()
    """The typing is over: Enter, leaving the box, or a long pause."""

    def __init__(self, theme: Theme, parent: QWidget | None, *, optional: bool = False) -> None:
        super().__init__(parent)
        self._optional, self._accepted = optional, ""
        self.latex: Callable[[str, Vocabulary], str] = latex_of
        self._examples: Mapping[str, str] = {}
        self._error: FormulaError | None = None
        self._runner = Runner(self)
        self._accepting, self._finishing = QTimer(self), QTimer(self)
        for timer, due in ((self._accepting, self._accept), (self._finishing, self._pause)):
            timer.setSingleShot(True)
            timer.timeout.connect(due)
        self._label = plain_label("", self, wrap=True)
        self._chooser, self.menu = Pill("Examples ▾", self, 6), QMenu(self)
        self._chooser.setCheckable(False)
        self._chooser.hide()
        self._chooser.clicked.connect(self._open_examples)
        self.entry, self.picture = FormulaEntry(theme, self), FormulaPicture(theme, self)
        self._label.setBuddy(self.entry)
        self._fault = QWidget(self)
        self.message = plain_label("", self._fault, wrap=True)
        self.message.setMinimumWidth(1)
        self._fixes = [button("", self._fault, partial(self._fix, index)) for index in range(2)]
        tint(self._fault, theme, "alarm")
        box(self._fault, self.message, *self._fixes, margin=6, spacing=4)
        self._fault.hide()
        heading = box(None, self._label, self._chooser, across=True)
        heading.setStretch(0, 1)
        box(self, heading, self.entry, self.picture, self._fault, spacing=3)
        self.entry.textChanged.connect(self._edited)
        self.entry.finished.connect(self.finish)

    @property
    def text(self) -> str:
        return self.entry.toPlainText().strip()

    @property
    def is_typing(self) -> bool:
        """Whether `finished` is still to come."""
        return self._finishing.isActive()

    def offer(self, label: str, vocabulary: Vocabulary, examples: Mapping[str, str]) -> None:
        """Cheap if nothing has changed. `examples` go from a label to a formula."""
        if label != self.entry.accessibleName():
            self._label.setText(label.replace("&", "&&"))
            self.entry.setAccessibleName(label)
            self._chooser.setAccessibleName(f"Examples: {label}")
        if examples != self._examples:
            self._examples = examples
            self._chooser.setVisible(bool(examples))
        if vocabulary != self.entry.vocabulary:
            self.entry.vocabulary = vocabulary
            if self.text:
                self._read()
                self._show_fault()
                self._accepting.start(0)

    def hide_label(self, spoken: str) -> None:
        """Where typeset text above the box says what to type."""
        self._label.hide()
        self.entry.setAccessibleName(spoken)

    def set_text(self, text: str) -> None:
        """Replaces whatever was being typed, and signals nothing."""
        self._accepted = text
        if text != self.text:
            self.entry.setPlainText(text)
        self._accepting.stop()
        self._finishing.stop()
        if text:
            self._show_fault()

    def finish(self) -> bool:
        self._read()
        self._accept()
        self._finishing.stop()
        self._show_fault()
        self.finished.emit()
        return self._error is None

    def hideEvent(self, event: QHideEvent) -> None:
        self.finished.emit()

    def _pause(self) -> None:
        if self.entry.is_completing or not self.text:
            self.finished.emit()
        else:
            self.finish()

    def _edited(self) -> None:
        self._read()
        self._fault.hide()
        self.entry.underline(None)
        self.entry.setAccessibleDescription("")
        self._accepting.start(ACCEPT_MS)
        self._finishing.start(FINISH_MS)

    def _read(self) -> None:
        self._error = None
        if self._optional and not self.text:
            self._runner.cancel()
            self.picture.show_formula(_NOTHING)
            return
        try:
            latex = self.latex(self.entry.toPlainText(), self.entry.vocabulary)
        except FormulaError as error:
            self._error = error
        else:
            self._runner.submit(partial(typeset, latex, False), self.picture.show_formula)
        self.picture.set_current(self._error is None)

    def _accept(self) -> None:
        self._accepting.stop()
        if self._error is None and self.text != self._accepted:
            self._accepted = self.text
            self.accepted.emit(self.text)

    def _show_fault(self) -> None:
        message = str(self._error or "")
        suggestions = self._error.suggestions if self._error else ()
        if message and message != self.entry.accessibleDescription():
            announce(self, message)
        self.message.setText(message)
        self.entry.setAccessibleDescription(message)
        self.entry.underline(self._error.place if self._error else None)
        for fix, suggestion in zip(self._fixes, suggestions, strict=False):
            self._name_fix(fix, f"Use {suggestion}" if suggestion else "Remove it")
        for index, fix in enumerate(self._fixes):
            fix.setVisible(index < len(suggestions))
        self._fault.setVisible(bool(message))

    def _name_fix(self, fix: QPushButton, name: str) -> None:
        room = self.width() - 30
        shown = fix.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        fix.setText(shown.replace("&", "&&"))
        fix.setMinimumWidth(1)
        fix.setAccessibleName(name)

    def _fix(self, index: int) -> None:
        if error := self._error:
            self.entry.setFocus()
            self.entry.replace(error.place, error.suggestions[index])
            self.finish()

    def _open_examples(self) -> None:
        self.menu.clear()
        for label, text in self._examples.items():
            action = self.menu.addAction(f"{label}:  {text}".replace("&", "&&"))
            action.triggered.connect(partial(self._use_example, text))
        self.menu.popup(self._chooser.mapToGlobal(self._chooser.rect().bottomLeft()))

    def _use_example(self, text: str) -> None:
        self.entry.setFocus()
        self.entry.replace((0, len(self.entry.toPlainText())), text)
        self.finish()
