"""Where a student answers one question."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from estimgui.session import schema as s
from estimgui.session.fields import typed_number
from estimgui.session.settings import Changes
from estimgui.ui.outcome import map_panes
from estimgui.ui.plot.marks import Chart, Handle, Points, Rule
from estimgui.ui.scene import Grid, Scene, panes
from estimgui.ui.store import Store
from estimgui.ui.widgets import box

LONGEST_TEXT = 20_000


class _OptionLabel(QLabel):
    """A radio button cannot wrap its own text."""

    def __init__(self, text: str, radio: QRadioButton, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setText(text)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


class AnswerBox(QWidget):
    submitted = Signal()
    edited = Signal()

    def __init__(
        self, question: s.Question, earlier: s.Answer | None, store: Store, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._question, self._store = question, store
        self._radios: list[QRadioButton] = []
        self._entry: QLineEdit | None = None
        self._essay: QPlainTextEdit | None = None
        column, said = box(self, spacing=7), earlier.text if earlier else ""
        if isinstance(question, s.ChoiceQuestion):
            for option in question.options:
                self._radios.append(radio := QRadioButton(self))
                radio.setAccessibleName(option.text)
                radio.setChecked(option.text == said)
                row = box(
                    None, radio, _OptionLabel(option.text, radio, self), across=True, spacing=2
                )
                row.setStretch(1, 1)
                row.setAlignment(radio, Qt.AlignmentFlag.AlignTop)
                column.addLayout(row)
        elif isinstance(question, s.Measured):
            self._entry = entry = QLineEdit(said, self, maxLength=40)
            is_guess = isinstance(question, s.GuessQuestion)
            entry.setPlaceholderText("Click the plot, or type" if is_guess else "A number")
            entry.returnPressed.connect(self.submitted)
            if is_guess:
                entry.textChanged.connect(lambda: store.show(overlay=self.overlay()))
        elif isinstance(question, s.TextQuestion):
            self._essay = QPlainTextEdit(said, self, tabChangesFocus=True)
            self._essay.setFixedHeight(store.display.theme.px(110))
            self._essay.textChanged.connect(self.edited)
        if field := self._entry or self._essay:
            field.setObjectName("answer")
            field.setAccessibleName("Your answer")
            column.addWidget(field)

    def answer(self) -> s.Answer:
        if self._entry:
            return s.Answer(self._entry.text().strip())
        if self._essay:
            return s.Answer(self._essay.toPlainText()[:LONGEST_TEXT])
        if isinstance(self._question, s.Challenge):
            return s.Answer(settings=self._store.session.settings.plain())
        chosen = next((i for i, radio in enumerate(self._radios) if radio.isChecked()), None)
        return s.Answer("" if chosen is None else self._radios[chosen].accessibleName(), chosen)

    def overlay(self) -> Callable[[Scene], Scene] | None:
        """For a guess: its chart takes a click and shows the guess, in place of its own handles."""
        question, entry = self._question, self._entry
        if not (isinstance(question, s.GuessQuestion) and entry):
            return None
        is_across, guess = question.axis == "x", typed_number(entry.text())

        def place(x: float, y: float) -> Changes:
            entry.setText(f"{x if is_across else y:.6g}")
            return {}

        def add_guess(scene: Scene) -> Scene:
            charts = [pane for pane in panes(scene.layout) if isinstance(pane, Chart)]

            def change(pane: Chart | Grid) -> Chart | Grid:
                if (
                    not isinstance(pane, Chart)
                    or pane not in charts[question.chart : question.chart + 1]
                ):
                    return pane
                marks = [
                    replace(mark, move=None, remove=None) if isinstance(mark, Points) else mark
                    for mark in pane.marks
                    if not isinstance(mark, Handle)
                ]
                x, y = (guess, None) if is_across else (None, guess)
                marks.append(
                    Rule(x, y, role="guess", weight="thick", label="Your guess", fit=False)
                )
                hint = "Click to place your guess"
                return replace(pane, marks=marks, click=place, slide=True, stroke=None, hint=hint)

            return replace(scene, layout=map_panes(scene.layout, change))

        return add_guess
