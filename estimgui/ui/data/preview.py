"""Shows how a table was read before it is used, and lets each choice be changed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QWidget,
)

from estimgui.tables.options import DECIMALS, SEPARATORS, AmbiguousError, ChoiceError, ReadOptions
from estimgui.tables.preparation import steps_from
from estimgui.tables.questions import ReadingAnswer, ReadingQuestion
from estimgui.tables.reader import Reading
from estimgui.tables.steps import Steps
from estimgui.text.sentences import capitalized, first_few
from estimgui.ui.data.sheet import TableSheet, size_of
from estimgui.ui.dialogs import accept_or_cancel
from estimgui.ui.store import Store
from estimgui.ui.widgets import Chooser, box, button, discard, plain_label, tint

_AUTOMATIC = "\0"
_ASKING = "Please answer this first"
_LABELS = {
    "sheet": "Sheet",
    "header_row": "Column names",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac-roman": "Old Mac",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_TYPES = [("number", "Numbers"), ("text", "Text")]


class ImportPreview(QDialog):
    changed = Signal()
    """`options` or `steps` has changed, so the table must be read again."""

    def __init__(self, name: str, is_file: bool, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        theme = store.display.theme
        self.options = ReadOptions()
        self.steps: Steps = ()
        self.reading: Reading | None = None
        self.setWindowTitle(f"Check the table: {name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        room = (parent.parentWidget() or parent).size()
        self.resize(QSize(theme.px(900), theme.px(590)).boundedTo(room))

        self.status = plain_label("", self, wrap=True)
        self.status.setFont(theme.font(15, bold=True))
        self._busy = QProgressBar(self)
        self._busy.setRange(0, 0)
        self._busy.setTextVisible(False)
        self._busy.setAccessibleName("Reading the table")
        self._choosers = {key: self._chooser(key, label) for key, label in _LABELS.items()}
        self._fields = {key: self._field(key) for key in _LABELS}
        for key, chooser in self._choosers.items():
            chooser.activated.connect(partial(self._choose, key))

        self._question = QFrame(self)
        tint(self._question, theme, "note")
        self.problem = plain_label("", self._question, wrap=True)
        self._answer_row = QHBoxLayout()
        self._answer_row.addStretch(1)
        self._answers: list[QPushButton] = []
        box(self._question, self.problem, self._answer_row, margin=12, spacing=10)
        self._question.hide()

        self.sheet = TableSheet(
            "The table as it was read", self, is_editable=False, shows_gaps=True
        )
        self.sheet.set_theme(theme)
        self.sheet.selectionModel().currentColumnChanged.connect(self._follow_sheet)
        self._original = self._hidden_text("The first lines, as they were written")
        self._original.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.notes = self._hidden_text("What was left out or assumed")
        colour = theme.hex("note")
        self.notes.setStyleSheet(f"QPlainTextEdit {{ background: {colour}; border: none }}")

        self._column = self._chooser("column", "Column")
        self._column.setMinimumContentsLength(14)
        self._column.activated.connect(lambda place: self.sheet.go_to(0, place))
        self._type = self._chooser("type", "Type of the column")
        self._type.setMinimumContentsLength(8)
        self._type.activated.connect(self._choose_type)
        buttons, self.use = accept_or_cancel(self, "Use this table")
        self._again = button("Change my answers", self, self._ask_again)
        buttons.addButton(self._again, QDialogButtonBox.ButtonRole.ResetRole)
        words = [plain_label(text, self) for text in ("Read column", "as")]
        foot = box(None, words[0], self._column, words[1], self._type, None, buttons, across=True)
        choices = box(None, *self._fields.values(), across=True, spacing=10)
        top = box(None, self.status, self._busy, across=True)
        middle = self._question, self._original, self.sheet, self.notes
        box(self, top, choices, *middle, foot, margin=14, spacing=10)
        self._offer(ReadOptions(), ())
        self._fields["sheet"].hide()
        self._fields["encoding"].setVisible(is_file)

    def show_busy(self) -> None:
        self._show_state("Reading…", None)
        self._busy.show()

    def show_reading(self, reading: Reading) -> None:
        table, used = reading.table, reading.used
        is_first = not self._column.count()
        self._show_state(f"{size_of(table)}. Does this look right?", reading)
        self._offer(used, reading.sheets)
        self._fields["sheet"].setVisible(bool(reading.sheets))
        self._fields["separator"].setVisible(used.separator is not None)
        self._fields["encoding"].setVisible(used.encoding is not None)
        self.sheet.show_table(table, reading.lines)
        self.notes.setPlainText("\n".join(notice.text for notice in table.notices_in_brief()))
        lines = min(5, sum(1 + len(notice.text) // 120 for notice in table.notices))
        self.notes.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)
        self.notes.setVisible(bool(table.notices))
        chosen = self._column.currentData()
        names = [(name, name) for name in table.names]
        self._column.offer(names, chosen if chosen in table.names else table.names[0])
        self._show_type()
        if table.questions:
            self._ask(table.questions)
        elif is_first or self._again.isVisible():
            self.use.setFocus()

    def _ask(self, questions: tuple[ReadingQuestion, ...]) -> None:
        """One at a time. The same doubt about several columns is asked once."""
        first, *others = questions
        alike = [
            q for q in others if q.id == first.id and (q.id != "codes" or q.cells == first.cells)
        ]
        text = f"{first.cause}."
        if names := [repr(name) for question in alike for name in question.columns]:
            text += f" Your answer also applies to these columns: {first_few(names, 5)}."
        actions = {
            answer.label: partial(self._answer, [q.answers[place] for q in (first, *alike)])
            for place, answer in enumerate(first.answers)
        }
        self.status.setText(_ASKING)
        self.use.setEnabled(False)
        self._show_question(text, actions)
        if first.columns and self.reading:
            self.sheet.go_to(0, self.reading.table.names.index(first.columns[0]))

    def _answer(self, answers: list[ReadingAnswer]) -> None:
        for answer in answers:
            if answer.option == "missing":
                self.steps = (*steps_from([answer.value]), *self.steps)
            elif answer.option == "frequency":
                self.steps += steps_from(frequency=answer.value)
            elif answer.option == "keep":
                self.options = replace(self.options, keep=(*self.options.keep, answer.value))
            elif answer.option == "type":
                name, _, kind = answer.value.rpartition("=")
                self.options = replace(self.options, types={**self.options.types, name: kind})
            else:
                given = {**self.options.answers, answer.option: answer.value}
                self.options = replace(self.options, answers=given)
        self.changed.emit()

    def _ask_again(self) -> None:
        self.options, self.steps = replace(self.options, answers={}, types={}, keep=()), ()
        self.changed.emit()

    def _show_question(self, text: str, actions: Mapping[str, Callable[[], None]]) -> None:
        self.problem.setText(text)
        self._question.show()
        for words, action in actions.items():
            self._answers.append(button(words, self._question, action))
            self._answer_row.insertWidget(len(self._answers) - 1, self._answers[-1])
        if actions:
            self._answers[0].setFocus()
        self._store.announce(text)

    def show_problem(self, error: Exception, first_lines: str) -> None:
        is_question = isinstance(error, AmbiguousError)
        self._show_state(_ASKING if is_question else "This cannot be read yet", None)
        text, actions = str(error), {}
        if isinstance(error, AmbiguousError):
            text = f"{error.cause}. Which is right?"
            answers = error.answers.items()
            actions = {words: partial(self._change, error.option, v) for words, v in answers}
        elif isinstance(error, ChoiceError):
            text = f"{error.cause}. Change a choice above, or correct the data and try again."
        self._show_question(text, actions)
        self._original.setPlainText(first_lines)
        self._original.setVisible(bool(first_lines))
        self.sheet.setVisible(not first_lines)
        self.notes.hide()

    def _show_state(self, status: str, reading: Reading | None) -> None:
        self.reading = reading
        self.status.setText(status)
        for part in self._busy, self._question, self._original:
            part.hide()
        self.sheet.show()
        self._again.setVisible(bool(self.steps or self.options.answers or self.options.keep))
        while self._answers:
            self._answer_row.removeWidget(self._answers[-1])
            discard(self._answers.pop())
        for widget in self.use, self.sheet, self._column, self._type:
            widget.setEnabled(reading is not None)

    def _chooser(self, key: str, name: str) -> Chooser:
        chooser = Chooser(self)
        chooser.setObjectName(key)
        chooser.setAccessibleName(name)
        return chooser

    def _hidden_text(self, name: str) -> QPlainTextEdit:
        text = QPlainTextEdit(self)
        text.setReadOnly(True)
        text.setTabChangesFocus(True)
        text.setAccessibleName(name)
        text.hide()
        return text

    def _field(self, key: str) -> QWidget:
        field = QWidget(self)
        box(field, plain_label(_LABELS[key], field), self._choosers[key], spacing=2)
        return field

    def _offer(self, used: ReadOptions, sheets: tuple[str, ...]) -> None:
        rows = range(1, max(50, (used.header_row or 0) + 20))
        offers = {
            "sheet": {name: name for name in sheets},
            "header_row": {"0": "None", **{str(row): f"Row {row}" for row in rows}},
            "separator": {mark: capitalized(name) for name, mark in SEPARATORS.items()},
            "decimal": {mark: f"{capitalized(name)}: 1{mark}5" for name, mark in DECIMALS.items()},
            "encoding": _ENCODINGS,
        }
        for key, labels in offers.items():
            found, chosen = getattr(used, key), getattr(self.options, key)
            is_found = chosen is None and found is not None
            automatic = f"{labels.get(str(found), found)} (found)" if is_found else "Automatic"
            current = _AUTOMATIC if chosen is None else str(chosen)
            self._choosers[key].offer([(_AUTOMATIC, automatic), *labels.items()], current)

    def _choose(self, key: str, index: int) -> None:
        value = self._choosers[key].itemData(index)
        self._change(key, None if index == 0 else int(value) if key == "header_row" else value)

    def _change(self, key: str, value: str | int | None) -> None:
        # Another choice may give other columns, and another sheet has its own layout.
        kept = ReadOptions() if key == "sheet" else replace(self.options, types={}, answers={})
        self.steps = self.steps if key == "decimal" else ()
        self.options = replace(self.options if key == "decimal" else kept, **{key: value})  # type: ignore[arg-type]
        chooser = self._choosers[key]
        chooser.setCurrentIndex(0 if value is None else chooser.findData(str(value)))
        self.changed.emit()

    def _follow_sheet(self) -> None:
        if (place := self.sheet.currentIndex().column()) >= 0:
            self._column.setCurrentIndex(place)
            self._show_type()

    def _show_type(self) -> None:
        if self.reading:
            self._type.offer(_TYPES, self.reading.used.types.get(self._column.currentData()))

    def _choose_type(self) -> None:
        if self.reading:
            types = {**self.options.types, self._column.currentData(): self._type.currentData()}
            self.options = replace(self.options, types=types)
            self.changed.emit()
