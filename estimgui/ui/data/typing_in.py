"""Small dialogs for typing: a list of numbers, and a column's name."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from estimgui.tables.table import Table
from estimgui.tables.typed import parse_list
from estimgui.text.messages import InputError
from estimgui.text.numbers import count, show
from estimgui.ui.dialogs import accept_or_cancel
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label


class _CheckedDialog(QDialog):
    """Says, as the user types, what it understands or what is wrong."""

    def __init__(self, title: str, verb: str, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = QLineEdit(self)
        self.name.setAccessibleName("Column name")
        self.verdict = plain_label("", self, wrap=True)
        self.buttons, self.use = accept_or_cancel(self, verb)

    def _judge(self, attempt: Callable[[], str]) -> None:
        try:
            text, is_good = attempt(), True
        except InputError as error:
            text, is_good = str(error), False
        self.verdict.setText(text)
        self.verdict.setPalette(self._theme.palette(text="quiet" if is_good else "error"))
        self.use.setEnabled(is_good)


class NumbersDialog(_CheckedDialog):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__("Type numbers", "Use these numbers", theme, parent)
        self._numbers: list[float] = []
        self.name.setPlaceholderText("x")
        self.text = QPlainTextEdit(self)
        self.text.setTabChangesFocus(True)
        self.text.setAccessibleName("Numbers")
        self.text.setPlaceholderText("4.2  5.1  3.8  6")
        self.text.textChanged.connect(lambda: self._judge(self._describe))
        self.use.setEnabled(False)
        how = plain_label("Type your numbers, with spaces or new lines between them.", self)
        naming = box(None, plain_label("Call them", self), self.name, across=True)
        box(self, how, self.text, self.verdict, naming, self.buttons, margin=14, spacing=8)
        self.setTabOrder(self.text, self.name)
        self.text.setFocus()
        self.resize(theme.px(460), theme.px(300))

    def table(self) -> Table:
        name = " ".join(self.name.text().split()) or "x"
        return Table.from_columns({name: self._numbers}, "Typed numbers")

    def _describe(self) -> str:
        self._numbers = numbers = parse_list(self.text.toPlainText())
        if not numbers:
            raise InputError("")
        ends = show(min(numbers), 6), show(max(numbers), 6)
        return f"{count(len(numbers), 'number')}, from {ends[0]} to {ends[1]}."


class RenameDialog(_CheckedDialog):
    def __init__(
        self, name: str, check: Callable[[str], object], theme: Theme, parent: QWidget
    ) -> None:
        super().__init__("Rename the column", "Rename", theme, parent)

        def attempt() -> str:
            check(self.name.text())
            return ""

        self.name.setText(name)
        self.name.selectAll()
        self.name.textChanged.connect(lambda: self._judge(attempt))
        box(self, self.name, self.verdict, self.buttons, margin=14, spacing=8)
        self.setMinimumWidth(theme.px(420))
