"""The form for writing one question."""

import re
from collections.abc import Collection, Sequence

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QWidget

from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import read_number
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, plain_label

KINDS = {
    "": "No question",
    "choice": "Predict: a choice",
    "guess": "Predict: a guess on the plot",
    "number": "A number",
    "challenge": "A challenge",
    "text": "Free text",
}
TESTS = {"<=": "is at most", ">=": "is at least", "=": "is"}
_ONE_PERCENT = s.NumberQuestion("", tolerance=0.01, relative=True)
_OPTIONS, _CONDITIONS = 6, 3


@overrides_qt
class Form(QWidget):
    """Every field that it makes reports a change through `edited`."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme

    def _named(self, field: QWidget, name: str) -> None:
        field.setObjectName(name)
        field.setAccessibleName(name)

    def _text_field(self, field: LineField | ProseField, name: str, hint: str) -> None:
        field.setPlaceholderText(hint or name)
        field.edited.connect(self.edited)
        field.refused.connect(self.refused)
        field.installEventFilter(self)
        self._named(field, name)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Undo and Redo belong to the window, which knows every edit of the lesson."""
        keys = QKeySequence.StandardKey
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return any(map(event.matches, (keys.Undo, keys.Redo)))
        return False

    def line(self, name: str, text: str, hint: str = "") -> LineField:
        self._text_field(field := LineField(text, self), name, hint)
        field.setCursorPosition(0)
        return field

    def prose(self, name: str, text: str, lines: int, hint: str = "") -> ProseField:
        self._text_field(field := ProseField(text, self), name, hint)
        field.setFixedHeight(self.theme.px(17 * lines + 12))
        return field

    def tick(self, name: str, is_on: bool, label: str | None = None) -> QCheckBox:
        field = QCheckBox((name if label is None else label).replace("&", "&&"), self)
        field.setChecked(is_on)
        # A long label is cut short, rather than widening the whole form.
        field.setMinimumWidth(min(field.sizeHint().width(), self.theme.px(120)))
        field.clicked.connect(self.edited)
        self._named(field, name)
        return field

    def chooser(self, name: str, options: Sequence[tuple[str, str]], current: str) -> Chooser:
        field = Chooser(self)
        known = current in dict(options)
        field.offer([*options, *([] if known else [(current, current)])], current)
        field.currentIndexChanged.connect(self.edited)
        self._named(field, name)
        return field

    def group(self, *items: QWidget | str, across: bool = False) -> QWidget:
        holder = QWidget(self)
        parts = (plain_label(item, holder) if isinstance(item, str) else item for item in items)
        box(holder, *parts, across=across, spacing=4)
        return holder


class QuestionForm(Form):
    """`quantities` and `charts` are what the step's scene offers, as (value, label).

    `numeric` names the quantities that are numbers there.
    """

    def __init__(
        self,
        step: s.Step,
        quantities: Sequence[tuple[str, str]],
        numeric: Collection[str],
        charts: Sequence[tuple[str, str]],
        theme: Theme,
        parent: QWidget,
    ) -> None:
        super().__init__(theme, parent)
        question, self._numeric = step.question, numeric
        kind = str(question.__struct_config__.tag) if question else ""
        self._kind = self.chooser("Kind of question", list(KINDS.items()), kind)
        self._prompt = self.prose("Question", question.prompt if question else "", 3)
        quantities = [("", "Choose a quantity"), *quantities]

        options = question.options if isinstance(question, s.ChoiceQuestion) else ()
        self._options = []
        for number, option in enumerate([*options, *[s.Option("")] * _OPTIONS][:_OPTIONS], 1):
            right = self.tick(f"Answer {number} is right", option.right, "right")
            text = self.line(f"Answer {number}", option.text)
            feedback = self.prose(
                f"Feedback {number}", option.feedback, 2, "Why someone might think so"
            )
            row = self.group(self.group(text, right, across=True), feedback)
            self._options.append((row, text, right, feedback))

        measured = question if isinstance(question, s.Measured) else _ONE_PERCENT
        self._quantity = self.chooser("Right answer", quantities, measured.quantity)
        margin = (
            f"{100 * measured.tolerance:.10g}%"
            if measured.relative
            else f"{measured.tolerance:.10g}"
        )
        self._tolerance = self.line(
            "Tolerance", step.unreadable.get("Tolerance", margin), "0.01, or 2%"
        )
        self._measure = self.group(
            self.group("Right answer", self._quantity, across=True),
            self.group("Tolerance", self._tolerance, across=True),
        )
        guess = question if isinstance(question, s.GuessQuestion) else None
        first = charts[0][0] if charts else ""
        self._chart = self.chooser("Chart", charts, guess.chart if guess else first)
        self._axis = self.chooser(
            "Axis", [("x", "across"), ("y", "up")], guess.axis if guess else "x"
        )
        self._where = self.group("Guess on", self._chart, self._axis, across=True)

        given = question.conditions if isinstance(question, s.Challenge) else ()
        self._goals = []
        for number, goal in enumerate(
            [*given, *[s.Condition("", "<=", "")] * _CONDITIONS][:_CONDITIONS], 1
        ):
            name = self.chooser(f"Goal {number}", quantities, goal.quantity)
            test = self.chooser(f"Test {number}", list(TESTS.items()), goal.test)
            written = goal.value if isinstance(goal.value, str) else f"{goal.value:.15g}"
            value = self.line(f"Value {number}", step.unreadable.get(f"Value {number}", written))
            self._goals.append(
                (self.group(name, self.group(test, value, across=True)), name, test, value)
            )

        rows = [row for row, *_ in (*self._options, *self._goals)]
        self._margin = measured.tolerance, measured.relative
        self._problem = plain_label("", self, wrap=True)
        box(self, self._kind, self._prompt, self._measure, self._where, *rows, self._problem)
        self.edited.connect(self._read_numbers)
        self._read_numbers()
        self.edited.connect(self._fold)
        self._fold()

    def _read_numbers(self) -> None:
        kind, problems = self._kind.currentData(), []
        self.unreadable: dict[str, str] = {}
        """By field, what was typed where a number is due."""

        def number(field: LineField, text: str, name: str) -> float:
            try:
                return read_number(text)
            except InputError as error:
                self.unreadable[name] = field.text()
                problems.append(str(error))
                return 0

        if kind in ("number", "guess"):
            typed = re.sub(r"^\s*(±|\+/?-)", "", self._tolerance.text()).strip().lower()
            self._margin = (
                abs(number(self._tolerance, typed, "Tolerance")),
                typed.endswith(("%", "cent")),
            )
        self._conditions: list[s.Condition] = []
        for _, name, test, value in self._goals if kind == "challenge" else ():
            if quantity := name.currentData():
                text = value.text().strip()
                may_be_word = test.currentData() == "=" and quantity not in self._numeric
                # Goals close ranks when they are saved, so the field is named by that place.
                field = f"Value {len(self._conditions) + 1}"
                goal = text if may_be_word and text[:1].isalpha() else number(value, text, field)
                self._conditions.append(s.Condition(quantity, test.currentData(), goal))
        self._problem.setText(" ".join(problems[:1]))
        self._problem.setVisible(bool(problems))

    def _fold(self) -> None:
        """Show the fields of this kind, and one empty row after the last that is filled."""
        kind = self._kind.currentData()
        self._prompt.setVisible(bool(kind))
        self._measure.setVisible(kind in ("number", "guess"))
        self._where.setVisible(kind == "guess")
        used = max((i for i, each in enumerate(self._options, 1) if each[1].text()), default=1)
        for index, (row, *_) in enumerate(self._options):
            row.setVisible(kind == "choice" and index <= used)
        used = max((i for i, each in enumerate(self._goals, 1) if each[1].currentData()), default=0)
        for index, (row, *_) in enumerate(self._goals):
            row.setVisible(kind == "challenge" and index <= used)

    def question(self) -> s.Question | None:
        prompt, quantity = self._prompt.text(), self._quantity.currentData()
        match self._kind.currentData():
            case "choice":
                options = (
                    s.Option(text.text().strip(), right.isChecked(), feedback.text())
                    for _, text, right, feedback in self._options
                )
                return s.ChoiceQuestion(prompt, tuple(option for option in options if option.text))
            case "number":
                return s.NumberQuestion(prompt, quantity, *self._margin)
            case "guess":
                chart = self._chart.currentData()
                return s.GuessQuestion(
                    prompt, quantity, *self._margin, chart, self._axis.currentData()
                )
            case "challenge":
                return s.Challenge(prompt, tuple(self._conditions))
            case "text":
                return s.TextQuestion(prompt)
        return None
