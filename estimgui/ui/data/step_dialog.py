"""The form in which a step of the preparation is made or changed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from estimgui.formulas.vocabulary import Vocabulary, typed
from estimgui.model.sample import MOST_GROUPS
from estimgui.tables import steps as kinds
from estimgui.tables.first_look import distinct_count
from estimgui.tables.row_formulas import Gives, vocabulary_of
from estimgui.tables.steps import Step
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.controls.formula_box import FormulaBox
from estimgui.ui.dialogs import accept_or_cancel
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, plain_label

TITLES: dict[type[Step], str] = {
    kinds.Compute: "Compute a column",
    kinds.Where: "Keep some rows",
    kinds.MissingCode: "Treat a code as missing",
    kinds.Reference: "Choose the reference level",
    kinds.CountsAsOne: "Choose which word counts as 1",
    kinds.LeaveOutGroup: "Leave out a group",
    kinds.Frequency: "Repeat rows by a frequency column",
    kinds.Sort: "Sort the rows",
    kinds.LeaveOutRows: "Leave out rows",
}
_HOW_TO_QUOTE = (
    'Put a word in quotation marks, as in sex = "F". '
    "Put a column name that has spaces between two ` signs, as in `exam mark`."
)
_LEVEL_LABELS = {
    kinds.Reference: "Level that the others are compared with",
    kinds.CountsAsOne: "Word that counts as 1",
    kinds.LeaveOutGroup: "Group to leave out",
}


@overrides_qt
class StepDialog(QDialog):
    """`submit` takes the step, and later calls `finish` or `refuse`."""

    def __init__(
        self,
        step: Step,
        table: Table,
        submit: Callable[[Step], object],
        theme: Theme,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._table, self._submit, self._theme = table, submit, theme
        self.setWindowTitle(TITLES[type(step)])
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.formula: FormulaBox | None = None
        self._form = box(self, margin=14, spacing=6)
        self._read = self._fields(step)
        self.verdict = plain_label("", self, wrap=True)
        self.verdict.setPalette(theme.palette(text="error"))
        self._form.addWidget(self.verdict)
        self._form.addStretch(1)
        self._form.addWidget(accept_or_cancel(self, "Apply")[0])
        self.setMinimumWidth(theme.px(440))

    def refuse(self, text: str) -> None:
        self.verdict.setText(text)

    def finish(self) -> None:
        super().accept()

    def accept(self) -> None:
        self.verdict.clear()
        if self.formula is None or self.formula.finish():
            try:
                self._submit(self._read())
            except InputError as error:
                self.refuse(str(error))

    def _fields(self, step: Step) -> Callable[[], Step]:
        match step:
            case kinds.Compute():
                name = self._line("Name of the new column", step.name)
                formula = self._formula("Formula", step.formula, "anything")
                return lambda: kinds.Compute(" ".join(name.text().split()), formula.text)
            case kinds.Where():
                formula = self._formula("Keep the rows with", step.condition, "condition")
                return lambda: kinds.Where(formula.text)
            case kinds.MissingCode():
                code = self._line("Code that stands for a missing value, such as -99", step.code)
                options = [("", "Every column"), *((n, n) for n in self._table.as_read.names)]
                where = self._chooser("Column", options, next(iter(step.columns), ""))
                return lambda: kinds.MissingCode(
                    code.text().strip(), tuple(filter(None, [where.currentData()]))
                )
            case kinds.Frequency():
                names = dict.fromkeys((*self._table.as_read.names, *self._table.names))
                counts = self._chooser("Column", [(name, name) for name in names], step.column)
                return lambda: kinds.Frequency(counts.currentData())
            case kinds.Sort():
                key = self._column(step.column)
                orders = [("up", "Ascending"), ("down", "Descending")]
                order = self._chooser("Order", orders, "down" if step.descending else "up")
                return lambda: kinds.Sort(key.currentData(), order.currentData() == "down")
            case kinds.LeaveOutRows():
                listed = " ".join(str(row + 1) for row in step.rows)
                rows = self._line("Row numbers in the original table", listed)
                return lambda: kinds.LeaveOutRows(self._rows(rows.text()))
            case _:
                column, level = self._level(_LEVEL_LABELS[type(step)], step.column, step.level)
                return lambda: type(step)(column.currentData(), level.currentData() or "")

    def _labelled(self, label: str, field: QWidget) -> None:
        field.setAccessibleName(label)
        self._form.addWidget(plain_label(label, self))
        self._form.addWidget(field)

    def _line(self, label: str, text: str) -> QLineEdit:
        line = QLineEdit(self)
        line.setMaxLength(max(line.maxLength(), 2 * len(text)))
        line.setText(text)
        self._labelled(label, line)
        return line

    def _chooser(self, label: str, options: list[tuple[str, str]], value: str) -> Chooser:
        chooser = Chooser(self)
        chooser.offer(options, value)
        chooser.setCurrentIndex(max(0, chooser.currentIndex()))
        self._labelled(label, chooser)
        return chooser

    def _column(self, name: str) -> Chooser:
        return self._chooser("Column", [(each, each) for each in self._table.names], name)

    def _level(self, label: str, name: str, level: str) -> tuple[Chooser, Chooser]:
        has_words = (c.name for c in self._table.columns if not c.is_numeric)
        columns = self._column(name or next(has_words, ""))
        levels = self._chooser(label, [], "")

        def offer() -> None:
            name, original = columns.currentData(), self._table.as_read
            # The original still has the group that this step leaves out.
            column = (original if level and name in original.names else self._table).column(name)
            found = column.levels if distinct_count(column) <= MOST_GROUPS else ()
            levels.offer([(each, each) for each in found], level)
            levels.setCurrentIndex(max(0, levels.currentIndex()))

        columns.currentIndexChanged.connect(offer)
        offer()
        return columns, levels

    def _formula(self, label: str, text: str, gives: Gives) -> FormulaBox:
        self.formula = formula = FormulaBox(self._theme, self)
        vocabulary = vocabulary_of(self._table, gives)
        formula.offer(label, vocabulary, _examples(vocabulary))
        formula.set_text(text)
        formula.entry.entered.connect(self.accept)
        self._form.addWidget(formula)
        hint = plain_label(_HOW_TO_QUOTE, self, wrap=True)
        hint.setPalette(self._theme.palette(text="quiet"))
        self._form.addWidget(hint)
        self.setMinimumHeight(self._theme.px(290))
        return formula

    def _rows(self, text: str) -> tuple[int, ...]:
        words, last = text.replace(",", " ").split(), self._table.as_read.rows
        if not words or not all(w.isdecimal() and len(w) < 9 and 0 < int(w) <= last for w in words):
            raise InputError(f"Type row numbers from 1 to {last}, with spaces between them.")
        return tuple(sorted({int(word) - 1 for word in words}))


def _examples(vocabulary: Vocabulary) -> dict[str, str]:
    if not vocabulary.samples:
        return {}
    x = typed(vocabulary.samples[-1])
    if vocabulary.gives == "condition":
        return {"Above a value": f"{x} > 0", "Without a gap": f"not missing({x})"}
    return {
        "Logarithm": f"ln({x})",
        "Standard score": f"({x} - mean({x})) / sd({x})",
        "Two groups": f'if({x} > median({x}), "high", "low")',
    }
