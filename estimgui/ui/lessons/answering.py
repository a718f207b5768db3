"""Where a student answers one question."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QRadioButton, QWidget

from estimgui.model.settings import Changes
from estimgui.session import schema as s
from estimgui.session.scenes import picked_columns
from estimgui.text.typed_numbers import typed_number
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.markdown import Prose, formulas_in, plain_but_formulas, spoken_paragraphs
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button


def _radio_style(theme: Theme) -> str:
    """Qt's own ring all but vanishes in the dark, and does not grow for the projector."""
    size, colour = theme.px(6) * 2, theme.hex
    return f"""
        QRadioButton::indicator {{
            width: {size}px; height: {size}px; border-radius: {size // 2 + 2}px;
            border: 2px solid {colour("quiet")}; background: {colour("field")};
        }}
        QRadioButton::indicator:checked {{ background: {colour("accent")}; }}
        QRadioButton::indicator:focus {{ border-color: {colour("ink")}; }}
    """


@overrides_qt
class _OptionLabel(QLabel):
    """A radio button cannot wrap its own text."""

    def __init__(self, text: str, radio: QRadioButton, parent: QWidget) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setText(text)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


@overrides_qt
class _TypesetOption(Prose):
    def __init__(self, text: str, radio: QRadioButton, theme: Theme, parent: QWidget) -> None:
        super().__init__(theme, parent, grows=True)
        self.show_markdown(plain_but_formulas(text))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


class AnswerBox(QWidget):
    submitted = Signal()
    edited = Signal()
    guessed = Signal()

    def __init__(
        self, question: s.Question, earlier: s.Answer | None, store: Store, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._question, self._store = question, store
        self._radios: list[QRadioButton] = []
        self._entry: LineField | None = None
        self._essay: ProseField | None = None
        column, said = box(self, spacing=7), earlier.text if earlier else ""
        if isinstance(question, s.ChoiceQuestion):
            style = _radio_style(store.display.theme)
            for option in question.options:
                self._radios.append(radio := QRadioButton(self))
                radio.setStyleSheet(style)
                radio.setAccessibleName(
                    " ".join(spoken_paragraphs(plain_but_formulas(option.text)))
                )
                radio.setChecked(option.text == said)
                radio.clicked.connect(self.edited)
                label = (
                    _TypesetOption(option.text, radio, store.display.theme, self)
                    if any(formulas_in(option.text))
                    else _OptionLabel(option.text, radio, self)
                )
                row = box(None, radio, label, across=True, spacing=2)
                row.setStretch(1, 1)
                row.setAlignment(radio, Qt.AlignmentFlag.AlignTop)
                column.addLayout(row)
        elif isinstance(question, s.Measured):
            self._entry = entry = LineField(said, self)
            is_guess = isinstance(question, s.GuessQuestion)
            entry.setPlaceholderText("Click the plot, or type" if is_guess else "A number")
            entry.returnPressed.connect(self.submitted)
            if is_guess:
                entry.edited.connect(self.guessed)
        elif isinstance(question, s.TextQuestion):
            self._essay = ProseField(said, self)
            self._essay.setPlaceholderText("Your answer, in your own words")
            self._essay.setFixedHeight(store.display.theme.px(110))
        if field := self._entry or self._essay:
            field.edited.connect(self.edited)
            field.refused.connect(store.refused)
            field.setObjectName("answer")
            field.setAccessibleName("Your answer")
        if self._essay:
            column.addWidget(self._essay)
        else:
            check = button("Check", self, self.submitted.emit)
            column.addLayout(box(None, *filter(None, [self._entry]), check, across=True))

    def answer(self) -> s.Answer:
        if self._entry:
            return s.Answer(self._entry.text().strip())
        if self._essay:
            return s.Answer(self._essay.text())
        if isinstance(self._question, s.Challenge):
            settings, table = self._store.session.settings, self._store.session.table
            return s.Answer(settings=settings.plain(), columns=picked_columns(settings, table))
        chosen = next((i for i, radio in enumerate(self._radios) if radio.isChecked()), None)
        if chosen is None or not isinstance(self._question, s.ChoiceQuestion):
            return s.Answer("")
        return s.Answer(self._question.options[chosen].text, chosen)

    def number(self) -> float | None:
        return typed_number(self._entry.text()) if self._entry else None

    def place_guess(self, x: float, y: float) -> Changes:
        """A click on the chart. It changes the answer, and no setting."""
        if self._entry and isinstance(question := self._question, s.GuessQuestion):
            guess = x if question.axis == "x" else y
            # As many digits as the tolerance can tell apart.
            margin = question.tolerance * (abs(guess) if question.relative else 1)
            places = 1 - math.floor(math.log10(margin)) if margin else 6
            self._entry.setText(f"{round(guess, places) + 0:.12g}")
        return {}
