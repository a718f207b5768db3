"""The fields for writing one question."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from estimgui.lessons.quantity_labels import LabelledQuantity
from estimgui.session import schema as s
from estimgui.text.typed_numbers import read_number
from estimgui.ui.lessons.editor.fields import Form, Reader, Rows, number_within, optional, text_rows
from estimgui.ui.lessons.editor.formula_rows import line_rows, mistake_rows, symbol_rows
from estimgui.ui.widgets import Chooser, Pill

KINDS = {
    "": "No question",
    "choice": "Predict: a choice",
    "guess": "Predict: a guess on the plot",
    "number": "A number",
    "challenge": "A challenge",
    "derivation": "A derivation, line by line",
    "text": "Free text",
}
_TESTS = {"<=": "is at most", ">=": "is at least", "=": "is"}
_FORMULA = "="
_ONE_PERCENT = s.NumberQuestion("", tolerance=0.01, relative=True)
Margin = tuple[float, bool]
"""A tolerance, and whether it is relative."""


def _read_margin(text: str) -> Margin:
    typed = re.sub(r"^(±|\+/?-)", "", text).strip().lower()
    return abs(read_number(typed)), typed.endswith(("%", "cent"))


def _write_margin(margin: Margin) -> str:
    return f"{100 * margin[0]:.10g}%" if margin[1] else f"{margin[0]:.10g}"


def _usual_points(kind: str) -> float:
    return 0.0 if kind == "text" else 1.0


class QuestionFields:
    """`charts` are those of the step's scene, as (id, label)."""

    def __init__(
        self,
        form: Form,
        question: s.Question | None,
        quantities: Sequence[LabelledQuantity],
        charts: Sequence[tuple[str, str]],
    ) -> None:
        self._form, self._quantities = form, quantities
        kind = str(question.__struct_config__.tag) if question else ""
        self._last_kind = kind
        self.kind = form.chooser("Kind of question", list(KINDS.items()), kind)
        self.kind.currentIndexChanged.connect(self._fold)
        self._prompt = form.prose("Question", question.prompt if question else "", 3)
        points = question.points if question else 1.0
        self._points = form.typed("Points", points, number_within(0, 1000))
        self._points.field.setFixedWidth(form.theme.px(48))
        worth = form.group("Points", self._points.field, across=True)

        options = question.options if isinstance(question, s.ChoiceQuestion) else ()
        self._options = Rows(form, options, s.Option(""), self._option_row, 6, least=2)
        self._challenge = question if isinstance(question, s.Challenge) else s.Challenge("")
        self._goals = Rows(
            form,
            self._challenge.conditions,
            s.Condition("", "<=", ""),
            self._goal_row,
            3,
            is_filled=lambda row: bool(row.findChildren(Chooser)[0].currentData()),
        )
        derivation = question if isinstance(question, s.Derivation) else s.Derivation("")
        self._symbols = symbol_rows(form, derivation.symbols)
        self._lines = line_rows(form, derivation.lines)
        checklist = question.checklist if isinstance(question, s.TextQuestion) else ()
        self._checklist = text_rows(form, "Checklist item", checklist, 12, "A good answer says…")

        measure = self._measure_fields(question, charts)
        mistakes = form.fold(
            "Named mistakes and limits",
            "An answer that matches a mistake's formula gets its feedback.",
            self._mistakes,
            "An answer outside these limits is refused as impossible.",
            form.group(self._lowest.field, self._highest.field, across=True),
        )
        numbers = ("number", "guess")
        self._parts: dict[QWidget, Sequence[str]] = {
            self._prompt: list(KINDS)[1:],
            self._options: ["choice"],
            measure: numbers,
            self._where: ["guess"],
            mistakes: numbers,
            self._goals: ["challenge"],
            form.group("Symbols", self._symbols, "Lines", self._lines): ["derivation"],
            form.fold("Checklist", self._checklist): ["text"],
        }
        self.widget = form.group(form.group(self.kind, worth, across=True), *self._parts)
        self._parts[worth] = list(KINDS)[1:]
        self._fold()

    def _measure_fields(
        self, question: s.Question | None, charts: Sequence[tuple[str, str]]
    ) -> QWidget:
        form = self._form
        self._measured = measured = question if isinstance(question, s.Measured) else _ONE_PERCENT
        keys = [(each.name, each.caption) for each in self._quantities if each.is_number]
        self._quantity = form.chooser(
            "Right answer",
            [("", "Choose a number"), (_FORMULA, "A formula"), *keys],
            _FORMULA if measured.key else measured.quantity,
        )
        self._quantity.currentIndexChanged.connect(self._fold)
        self._key = form.line("Formula for the answer", measured.key, "Such as 100 * r2")
        self.pick = Pill("Pick on screen", form, 8)
        self.pick.setToolTip("Then click one of the numbers above the plot.")
        margin = measured.tolerance, measured.relative
        self._margin = form.typed("Tolerance", margin, _read_margin, "0.01, or 2%", _write_margin)
        self._mistakes = mistake_rows(form, "Mistake", measured.mistakes)
        self._lowest = form.typed("Lowest", measured.lowest, optional(read_number))
        self._highest = form.typed("Highest", measured.highest, optional(read_number))
        is_guess = isinstance(question, s.GuessQuestion)
        first = measured.chart if is_guess or measured.chart or not charts else charts[0][0]
        self._chart = form.chooser("Chart", charts, first)
        self._axis = form.chooser("Axis", [("x", "across"), ("y", "up")], measured.axis)
        self._where = form.group("Guess on", self._chart, self._axis, across=True)
        return form.group(
            form.group("Answer", self._quantity, self.pick, across=True),
            self._key,
            form.group("Tolerance", self._margin.field, across=True),
        )

    def take_key(self, name: str) -> None:
        """A formula gains the name at its cursor."""
        if self._quantity.currentData() == _FORMULA:
            self._key.insert(name)
            self._key.setFocus()
        else:
            self._quantity.setCurrentIndex(self._quantity.findData(name))

    def take_formula(self, formula: str) -> None:
        if self._quantity.currentData() != _FORMULA:
            self._key.clear()
            self._quantity.setCurrentIndex(self._quantity.findData(_FORMULA))
        self.take_key(formula)

    def _option_row(self, number: int, option: s.Option) -> tuple[QWidget, Reader[s.Option]]:
        form = self._form
        right = form.tick(f"Answer {number} is right", option.right, "right")
        text = form.line(f"Answer {number}", option.text)
        why = form.prose(f"Feedback {number}", option.feedback, 2, "Why someone might think so")
        row = form.group(form.group(text, right, across=True), why)
        return row, lambda _: s.Option(text.text().strip(), right.isChecked(), why.text())

    def _goal_row(self, number: int, goal: s.Condition) -> tuple[QWidget, Reader[s.Condition]]:
        form, named = self._form, [(each.name, each.caption) for each in self._quantities]
        name = form.chooser(f"Goal {number}", [("", "Choose a goal"), *named], goal.quantity)
        test = form.chooser(f"Test {number}", list(_TESTS.items()), goal.test)
        numbers = {each.name for each in self._quantities if each.is_number}
        labels = {each.name: each.label for each in self._quantities}

        def parse(text: str) -> float | str:
            may_be_word = test.currentData() == "=" and name.currentData() not in numbers
            is_text = text.startswith("<<") or (may_be_word and text[:1].isalpha())
            return text if is_text else read_number(text)

        value = form.typed(f"Value {number}", goal.value, parse)

        def read(place: int) -> s.Condition:
            if not value.field.text():
                form.unreadable[f"Value {place}"] = ""
            quantity = name.currentData()
            # Its own wording is about the quantity that it had.
            kept = goal if quantity == goal.quantity else s.Condition(quantity, "=", "")
            if not (kept.label or kept.feedback):
                kept = replace(kept, label=labels.get(quantity, ""))
            return replace(kept, test=test.currentData(), value=value.read(f"Value {place}"))

        return form.group(name, form.group(test, value.field, across=True)), read

    def _fold(self) -> None:
        kind = self.kind.currentData()
        for widget, kinds in self._parts.items():
            widget.setVisible(kind in kinds)
        self._key.setVisible(self._quantity.currentData() == _FORMULA)

    def _read_points(self, kind: str) -> float:
        """Points that were left as usual for one kind become those usual for the next."""
        last, self._last_kind, field = self._last_kind, kind, self._points.field
        if last != kind and field.text() == f"{_usual_points(last):g}":
            field.blockSignals(True)
            field.setText(f"{_usual_points(kind):g}")
            field.blockSignals(False)
        return self._points.read()

    def _read_measured(self, is_guess: bool, points: float) -> s.NumberQuestion | s.GuessQuestion:
        chosen, before = self._quantity.currentData(), self._measured
        tolerance, relative = self._margin.read()
        return (s.GuessQuestion if is_guess else s.NumberQuestion)(
            self._prompt.text(),
            quantity=before.quantity * bool(before.key) if chosen == _FORMULA else chosen,
            key=self._key.text() if chosen == _FORMULA else "",
            tolerance=tolerance,
            relative=relative,
            chart=self._chart.currentData() if is_guess else before.chart,
            axis=self._axis.currentData(),
            mistakes=self._mistakes.records(),
            lowest=self._lowest.read(),
            highest=self._highest.read(),
            points=points,
        )

    def question(self) -> s.Question | None:
        if not (kind := self.kind.currentData()):
            return None
        prompt, points = self._prompt.text(), self._read_points(kind)
        match kind:
            case "choice":
                return s.ChoiceQuestion(prompt, self._options.records(), points=points)
            case "challenge":
                goals = self._goals.records()
                return replace(self._challenge, prompt=prompt, conditions=goals, points=points)
            case "derivation":
                symbols, lines = self._symbols.records(), self._lines.records()
                return s.Derivation(prompt, symbols, lines, points=points)
            case "text":
                return s.TextQuestion(prompt, checklist=self._checklist.records(), points=points)
        return self._read_measured(kind == "guess", points)
