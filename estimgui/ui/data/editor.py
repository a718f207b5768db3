"""Editing the user's table. Each edit is one undo step."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QWidget

from estimgui.tables import edits
from estimgui.tables.edits import original_rows
from estimgui.tables.steps import LeaveOutRows, Sort
from estimgui.tables.table import Table
from estimgui.tables.writer import table_text
from estimgui.text.messages import InputError
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.data.sheet import TableSheet
from estimgui.ui.data.typing_in import RenameDialog
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button


class TableEditor(QWidget):
    original_wanted = Signal()

    def __init__(self, store: Store, preparer: Preparer, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._preparer, self._table = store, preparer, Table(())
        self.sheet = TableSheet("My data", self, is_editable=True)
        self.sheet.typed.connect(self._type)
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        header = self.sheet.horizontalHeader()
        header.sectionDoubleClicked.connect(self._ask_name)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_for_column)
        self._action(self.sheet, "Copy with column names", self._copy, "Ctrl+C")
        self._action(self.sheet, "Clear cells", self._clear, "Del", "Backspace")
        self._action(self.sheet, "Add a row below", self._add_row, "Ins")
        self._action(self.sheet, "Leave out rows", self._leave_out)
        self._action(self.sheet, "Remove rows", self._remove_rows, "Ctrl+Del")
        self._column_menu = QMenu(self)
        self._column_menu.setAccessibleName("Column")
        self._action(self._column_menu, "Sort in ascending order", partial(self._sort, False))
        self._action(self._column_menu, "Sort in descending order", partial(self._sort, True))
        self._action(self._column_menu, "Rename this column…", self._ask_name)
        self._action(self._column_menu, "Add a column", self._add_column)
        self._action(self._column_menu, "Remove this column", self._remove_column)
        column = QPushButton("Column", self)
        column.setAccessibleName("Column")
        column.setMenu(self._column_menu)
        add = button("Add row", self, self._add_row)
        leave = button("Leave out", self, partial(self._attempt, self._leave_out))
        leave.setToolTip(
            "Leave the selected rows out of every analysis. They stay in the original."
        )
        remove = button("Remove rows", self, partial(self._attempt, self._remove_rows))
        box(self, self.sheet, box(None, leave, add, remove, column, across=True, spacing=4))

    @property
    def _name(self) -> str:
        return self._table.names[max(0, self.sheet.currentIndex().column())]

    def _action(self, owner: QWidget, text: str, act: Callable[[], object], *keys: str) -> None:
        action = QAction(text, owner)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self._attempt(act))
        owner.addAction(action)

    def show_table(self, table: Table) -> None:
        """The prepared table, or its original."""
        if table is not self._table:
            has_new_column = table.names[:-1] == self._table.names
            self._table = table
            self.sheet.show_table(table)
            if has_new_column:
                self.sheet.go_to(0, len(table.columns))

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except InputError as error:
            self._store.refused.emit(str(error))

    def _selected(self) -> tuple[NDArray[np.bool_], list[int]]:
        """The rows and columns that hold a selected cell."""
        rows, places = np.zeros(self._table.rows, bool), set[int]()
        for block in self.sheet.selectionModel().selection().toList():
            rows[block.top() : block.bottom() + 1] = True
            places.update(range(block.left(), block.right() + 1))
        if not places:
            raise InputError("No cell is selected; click one first.")
        return rows, sorted(places)

    def _type(self, row: int, place: int, text: str) -> None:
        def put() -> None:
            column = self._table.columns[place]
            block = original_rows(self._table, slice(row, row + 1)), [column.name]
            cell = edits.typed_cell(text, column)
            self._preparer.change(partial(edits.with_cells, blocks=[block], cell=cell))

        self._attempt(put)

    def _copy(self) -> None:
        if self.sheet.selectionModel().hasSelection():
            rows, places = self._selected()
            columns = tuple(self._table.columns[place].take(rows) for place in places)
            QApplication.clipboard().setText(table_text(Table(columns)))

    def _clear(self) -> None:
        blocks = [
            (
                original_rows(self._table, slice(block.top(), block.bottom() + 1)),
                self._table.names[block.left() : block.right() + 1],
            )
            for block in self.sheet.selectionModel().selection().toList()
        ]
        if blocks:
            self._preparer.change(partial(edits.with_cells, blocks=blocks, cell=None))

    def _go_to(self, row: int, place: int) -> None:
        self.sheet.go_to(row, place)
        self.sheet.setFocus()

    def _add_row(self) -> None:
        current, table, name = self.sheet.currentIndex(), self._table, self._name
        at = int(table.rows_as_read[current.row()]) + 1 if current.isValid() else table.as_read.rows

        def go_there() -> None:
            if self._table.taken is not None:  # A step would hide or move the empty row.
                self.original_wanted.emit()
            self._go_to(at, self._table.names.index(name) if name in self._table.names else 0)

        self._preparer.change(partial(edits.with_row, at=at), then=go_there)

    def _remove_rows(self) -> None:
        rows = original_rows(self._table, self._selected()[0])
        self._preparer.change(partial(edits.without_rows, rows=rows))
        self.sheet.setFocus()

    def _leave_out(self) -> None:
        rows = original_rows(self._table, self._selected()[0])
        self._preparer.add(LeaveOutRows(tuple(np.sort(rows).tolist())))
        self.sheet.setFocus()

    def _add_column(self) -> None:
        def go_there() -> None:
            self._go_to(0, self._table.names.index(self._table.as_read.names[-1]))

        self._preparer.change(edits.with_new_column, then=go_there)

    def _remove_column(self) -> None:
        self._preparer.change(partial(edits.without_column, name=self._name))

    def _sort(self, descending: bool) -> None:
        self._preparer.add(Sort(self._name, descending))

    def _ask_name(self) -> None:
        old = self._name
        rename = partial(edits.new_name, self._preparer.table, old)
        dialog = RenameDialog(old, rename, self._store.display.theme, self.window())

        def accept() -> None:
            if (new := rename(dialog.name.text())) != old:
                make = partial(edits.renamed, old=old, new=new)
                self._preparer.change(make, renamed={old: new})

        dialog.accepted.connect(accept)
        dialog.open()

    def _offer_for_column(self, at: QPoint) -> None:
        header = self.sheet.horizontalHeader()
        if (place := header.logicalIndexAt(at)) >= 0:
            self.sheet.selectColumn(place)
            self._column_menu.popup(header.mapToGlobal(at))
