"""Typing or pasting a view's own small table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from estimgui.model.sources import TypedTable, named_keys
from estimgui.tables.options import ChoiceError
from estimgui.tables.reader import read_text
from estimgui.tables.table import Table
from estimgui.tables.typed import parse_list
from estimgui.tables.writer import table_text
from estimgui.text.messages import InputError
from estimgui.ui.data.importer import Importer
from estimgui.ui.dialogs import accept_or_cancel
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, plain_label


@overrides_qt
class TypedDialog(QDialog):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent.window())
        self._store = store
        typed: TypedTable = store.session.settings.values()["typed"]
        self._names = typed.table.names
        self.setWindowTitle("Edit the numbers")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(self)
        self.text.setAccessibleName("Numbers")
        cells = typed.columns[0][1] if len(self._names) == 1 else None
        self._is_list = cells is not None and not any(isinstance(cell, str) for cell in cells)
        if cells is not None and self._is_list:
            how = "Type or paste numbers, with spaces or line breaks between them."
            self.text.setPlainText("  ".join(f"{c:.15g}" for c in cells if c is not None))
        else:
            how = "Type one row on each line, with tabs between the cells, or paste from a sheet."
            self.text.setPlainText(table_text(typed.table))
            self.text.setTabStopDistance(store.display.theme.px(130))
        self.text.setTabChangesFocus(self._is_list)
        self.problem = plain_label("", self, wrap=True)
        self.problem.setPalette(store.display.theme.palette(text="error"))
        self.importer = Importer(store, self, self._use)
        self.importer.failed.connect(self.problem.setText)
        buttons, _ = accept_or_cancel(self, "OK")
        box(self, plain_label(how, self, wrap=True), self.text, self.problem, buttons, margin=12)
        self.resize(store.display.theme.px(480), 400)

    def accept(self) -> None:
        text = self.text.toPlainText()
        try:
            if self._is_list:
                self._use(Table.from_columns({self._names[0]: parse_list(text)}))
                return
            table = read_text(text).table
        except ChoiceError:
            self.importer.paste(text)
        except InputError as error:
            self.problem.setText(str(error))
        else:
            # The preview asks the reader's questions, and says which lines it has left out.
            is_whole = table.rows + 1 >= sum(bool(line.strip()) for line in text.splitlines())
            self._use(table) if is_whole and not table.questions else self.importer.paste(text)

    def _use(self, table: Table) -> None:
        settings = self._store.session.settings
        try:
            typed = settings.declared["typed"].check(table.to_columns(), settings, False)
        except InputError as error:
            self.problem.setText(str(error))
            return
        named = named_keys(type(settings)) if table.names != self._names else []
        self._store.change(typed=typed, **dict.fromkeys(named, ""))
        super().accept()
