"""The pane that shows the user's table, or how to bring one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QWidget

from estimgui.tables.examples import load_example
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.text.numbers import count
from estimgui.ui.data.editor import TableEditor
from estimgui.ui.data.example_list import ExampleList
from estimgui.ui.data.first_look import FirstLook
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.data.sheet import size_of
from estimgui.ui.data.step_list import StepList
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Pill, box, button, plain_label, scrolling

_WELCOME = (
    "Open a CSV file or a spreadsheet, drop one on the window, paste cells, or type a few "
    "numbers. Every tab can then use them. Or start from an example:"
)


class DataPane(QWidget):
    open_requested = Signal()
    paste_requested = Signal()
    type_requested = Signal()

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self._shown: Table | None = None
        self._theme: Theme | None = None
        self._examples = button("Examples", self, self._arrange)
        self._examples.setCheckable(True)
        ways_in = [
            button("Open…", self, self.open_requested.emit),
            button("Paste", self, self.paste_requested.emit),
            button("Type…", self, self.type_requested.emit),
            self._examples,
        ]
        self.title = plain_label("", self)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary = plain_label("", self, wrap=True)
        self._preparer = preparer = Preparer(store, self)
        preparer.busy_changed.connect(self._arrange)
        self.steps = StepList(store, preparer, self)
        self._pages = QWidget(self)
        pills = [Pill(text, self._pages, 8) for text in ("Table", "Summary", "Original")]
        self._cells, self._look, self._original = pills
        self._original.setToolTip("The table before any of the steps.")
        self._cells.setChecked(True)
        choice = QButtonGroup(self)
        for pill in pills:
            choice.addButton(pill)
        choice.buttonClicked.connect(self._arrange)
        box(self._pages, *pills, None, across=True, spacing=4)
        self.editor = TableEditor(store, preparer, self)
        self.editor.original_wanted.connect(self._original.click)
        self.first_look = FirstLook(preparer, self)
        self._example_page = scrolling(QWidget(), self)
        top = box(None, *ways_in, across=True, spacing=4)
        column = box(self, top, self.title, self.summary, self.steps, self._pages, margin=8)
        for page in self.editor, self.first_look, self._example_page:
            column.addWidget(page, 1)
        store.changed.connect(self._follow_table)
        store.display_changed.connect(self._follow_theme)
        self._follow_theme()
        self._follow_table()
        self._arrange()

    def _follow_table(self) -> None:
        table = self._store.session.table
        if table is not self._shown:
            self._shown = table
            self.steps.show_steps(table.steps if table else ())
            if self._original.isChecked() and not (table and table.steps):
                self._cells.setChecked(True)
            self._examples.setChecked(False)
            self._arrange()
            self.first_look.refresh()

    def _follow_theme(self) -> None:
        theme = self._store.display.theme
        if theme != self._theme:
            self._theme = theme
            self.title.setFont(theme.font(15, bold=True))
            self.editor.sheet.set_theme(theme)
            self.first_look.set_theme(theme)
            example_list = ExampleList(theme, self)
            example_list.chosen.connect(self._use_example)
            self._example_page.setWidget(example_list)

    def _arrange(self) -> None:
        table = None if self._examples.isChecked() else self._shown
        self._examples.setVisible(self._shown is not None)
        self._example_page.setVisible(table is None)
        self.steps.setVisible(table is not None)
        self._pages.setVisible(table is not None)
        self.editor.setVisible(table is not None and not self._look.isChecked())
        self.first_look.setVisible(table is not None and self._look.isChecked())
        if table:
            self._original.setVisible(bool(table.steps))
            table = table.as_read if self._original.isChecked() else table
            self.editor.show_table(table)
            self.title.setText(table.name or "My data")
            self.summary.setText("Working…" if self._preparer.is_busy else _summary(table))
        elif self._shown:
            self.title.setText("Examples")
            self.summary.setText("Using one replaces your table; Undo brings yours back.")
        else:
            self.title.setText("Bring your own data")
            self.summary.setText(_WELCOME)

    def _use_example(self, id: str) -> None:
        try:
            self._store.use_table(load_example(id))
        except InputError as error:
            self._store.refused.emit(str(error))
        self._examples.setChecked(False)
        self._arrange()


def _summary(table: Table) -> str:
    left_out = sum(len(column.texts) for column in table.columns if column.is_numeric)
    if left_out:
        return f"{size_of(table)}. Left out: {count(left_out, 'cell')} of text among numbers."
    if table.rows != table.as_read.rows:
        return f"{size_of(table)}. The original has {count(table.as_read.rows, 'row')}."
    return f"{size_of(table)}. Double-click to edit."
