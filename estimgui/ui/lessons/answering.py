"""Where a student answers one question."""

import math
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QCheckBox, QLabel, QRadioButton, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.derivations import vocabulary_of
from estimgui.lessons.number_answers import margin_of, read_answer
from estimgui.model.settings import Changes
from estimgui.session import schema as s
from estimgui.session.scenes import picked_columns
from estimgui.text.messages import InputError
from estimgui.ui.lessons.derivation_box import DerivationBox
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.markdown import Prose, formulas_in, plain_but_formulas, spoken_paragraphs
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, plain_label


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

    def __init__(self, text: str, radio: QAbstractButton, parent: QWidget) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setText(text)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


@overrides_qt
class _TypesetOption(Prose):
    def __init__(self, text: str, radio: QAbstractButton, theme: Theme, parent: QWidget) -> None:
        super().__init__(theme, parent, grows=True)
        self.show_markdown(plain_but_formulas(text))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._radio = radio

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._radio.click()


def _labelled(tick: QAbstractButton, text: str, theme: Theme, parent: QWidget) -> QBoxLayout:
    tick.setAccessibleName(" ".join(spoken_paragraphs(plain_but_formulas(text))))
    has_formulas = any(formulas_in(text))
    label = (
        _TypesetOption(text, tick, theme, parent)
        if has_formulas
        else _OptionLabel(text, tick, parent)
    )
    row = box(None, tick, label, across=True, spacing=2)
    row.setStretch(1, 1)
    row.setAlignment(tick, Qt.AlignmentFlag.AlignTop)
    return row


def number_in(text: str) -> float | None:
    with suppress(InputError):
        return read_answer(text)
    return None


def guess_text(question: s.Measured, x: float, y: float) -> str:
    """A click on the chart, with as many digits as the tolerance can tell apart."""
    guess = x if question.axis == "x" else y
    margin = margin_of(question, guess)
    places = 1 - math.floor(math.log10(margin)) if margin else 6
    return f"{round(guess, places) + 0:.12g}"


class Checklist(QWidget):
    """What a good answer says. The ticks only help the reading, so they are not kept."""

    def __init__(self, points: Sequence[str], theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        heading = plain_label("Tick each point that your answer makes.", self, wrap=True)
        heading.setFont(theme.font(bold=True))
        self.boxes = [QCheckBox(self) for _ in points]
        rows = (_labelled(*pair, theme, self) for pair in zip(self.boxes, points, strict=True))
        box(self, heading, *rows, spacing=7)
        self.hide()


class AnswerBox(QWidget):
    submitted = Signal()
    edited = Signal()
    guessed = Signal()

    def __init__(
        self, question: s.Question, attempt: Attempt, store: Store, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._question, self._store = question, store
        self._radios: list[QRadioButton] = []
        self._entry: LineField | None = None
        self._essay: ProseField | None = None
        self.derivation: DerivationBox | None = None
        step = attempt.step
        earlier = attempt.unchecked.get(step.id) or attempt.answers.get(step.id)
        column, said = box(self, spacing=7), earlier.text if earlier else ""
        if isinstance(question, s.ChoiceQuestion):
            style = _radio_style(store.display.theme)
            for option in question.options:
                self._radios.append(radio := QRadioButton(self))
                radio.setStyleSheet(style)
                radio.setChecked(option.text == said)
                radio.clicked.connect(self.edited)
                column.addLayout(_labelled(radio, option.text, store.display.theme, self))
        elif isinstance(question, s.Measured):
            self._entry = entry = LineField(said, self)
            is_guess = isinstance(question, s.GuessQuestion)
            entry.setPlaceholderText(
                "Click the plot, or type" if is_guess else "A number or a calculation"
            )
            entry.returnPressed.connect(self.submitted)
            entry.edited.connect(self.guessed)
        elif isinstance(question, s.Derivation):
            vocabulary = vocabulary_of(question, attempt.rules.scope(step, attempt.student))
            typed, theme = earlier.lines if earlier else (), store.display.theme
            self.derivation = lines = DerivationBox(question, vocabulary, typed, theme, self)
            lines.edited.connect(self.edited)
            lines.submitted.connect(self.submitted)
            column.addWidget(lines)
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
            label = "Check" if attempt.rules.gives_feedback else "Record my answer"
            check = button(label, self, self.submitted.emit)
            fits_beside = attempt.rules.gives_feedback
            column.addLayout(box(None, *filter(None, [self._entry]), check, across=fits_beside))

    def focus_entry(self) -> None:
        if self._entry:
            self._entry.setFocus()

    def answer(self) -> s.Answer:
        if self._entry:
            return s.Answer(self._entry.text().strip())
        if self.derivation:
            return s.Answer(lines=self.derivation.lines())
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
        return number_in(self._entry.text()) if self._entry else None

    def place_guess(self, x: float, y: float) -> Changes:
        """A click on the chart. It changes the answer, and no setting."""
        if self._entry and isinstance(question := self._question, s.GuessQuestion):
            self._entry.setText(guess_text(question, x, y))
        return {}
