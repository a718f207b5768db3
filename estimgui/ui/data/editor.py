"""Editing the user's table. Each edit is one undo step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QWidget

from estimgui.model.sources import ColumnChoice, ColumnsChoice, Level
from estimgui.session.state import Session
from estimgui.tables import edits
from estimgui.tables.table import Table
from estimgui.tables.writer import table_text
from estimgui.text.messages import InputError
from estimgui.ui.data.sheet import TableSheet
from estimgui.ui.data.typing_in import RenameDialog
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button


class TableEditor(QWidget):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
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
        self._action(self.sheet, "Remove rows", self._remove_rows, "Ctrl+Del")
        self._column_menu = QMenu(self)
        self._column_menu.setAccessibleName("Column")
        self._action(self._column_menu, "Rename this column…", self._ask_name)
        self._action(self._column_menu, "Add a column", self._add_column)
        self._action(self._column_menu, "Remove this column", self._remove_column)
        column = QPushButton("Column", self)
        column.setAccessibleName("Column")
        column.setMenu(self._column_menu)
        add = button("Add row", self, self._add_row)
        remove = button("Remove rows", self, self._remove_rows)
        box(self, self.sheet, box(None, add, remove, column, across=True))

    @property
    def _table(self) -> Table:
        return self._store.session.table or Table(())

    @property
    def _place(self) -> int:
        return max(0, self.sheet.currentIndex().column())

    def _action(self, owner: QWidget, text: str, act: Callable[[], object], *keys: str) -> None:
        action = QAction(text, owner)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        owner.addAction(action)

    def _edit(self, make: Callable[[], Table], old: str = "", new: str = "") -> bool:
        """If the column `old` is renamed to `new`, or to nothing, the views that use it follow."""
        try:
            table = make()
        except InputError as error:
            self._store.refused.emit(str(error))
            return False
        if old:
            self._store.go(_following(replace(self._store.session, table=table), old, new))
        else:
            self._store.edit_table(table)
        return True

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
        def typed() -> Table:
            cell = edits.typed_cell(text, self._table.columns[place])
            return edits.with_cells(self._table, slice(row, row + 1), [place], cell)

        self._edit(typed)

    def _copy(self) -> None:
        if self.sheet.selectionModel().hasSelection():
            QApplication.clipboard().setText(table_text(edits.only(self._table, *self._selected())))

    def _clear(self) -> None:
        table = self._table
        for block in self.sheet.selectionModel().selection().toList():
            rows = slice(block.top(), block.bottom() + 1)
            table = edits.with_cells(table, rows, range(block.left(), block.right() + 1), None)
        self._store.edit_table(table)

    def _add_row(self) -> None:
        current = self.sheet.currentIndex()
        at, place = current.row() + 1 if current.isValid() else self._table.rows, self._place
        if self._edit(partial(edits.with_row, self._table, at)):
            self.sheet.go_to(at, place)
            self.sheet.setFocus()

    def _remove_rows(self) -> None:
        places = range(len(self._table.columns))
        self._edit(lambda: edits.only(self._table, ~self._selected()[0], places))
        self.sheet.setFocus()

    def _add_column(self) -> None:
        if self._edit(partial(edits.with_new_column, self._table)):
            self.sheet.go_to(0, len(self._table.columns))
            self.sheet.setFocus()

    def _remove_column(self) -> None:
        name = self._table.names[self._place]
        self._edit(partial(edits.without_column, self._table, self._place), name)

    def _ask_name(self) -> None:
        table, place = self._table, self._place
        rename = partial(edits.renamed, table, place)
        dialog = RenameDialog(table.names[place], rename, self._store.display.theme, self.window())

        def accept() -> None:
            renamed = rename(dialog.name.text())
            if renamed.names != table.names:
                self._edit(lambda: renamed, table.names[place], renamed.names[place])

        dialog.accepted.connect(accept)
        dialog.open()

    def _offer_for_column(self, at: QPoint) -> None:
        header = self.sheet.horizontalHeader()
        if (place := header.logicalIndexAt(at)) >= 0:
            self.sheet.selectColumn(place)
            self._column_menu.popup(header.mapToGlobal(at))


def _following(session: Session, old: str, new: str) -> Session:
    changed = dict(session.changed)
    for place, settings in session.changed.items():
        values = settings.values()
        if values.get("source") != "table":
            continue
        names: dict[str, object] = {}
        for key, setting in settings.declared.items():
            if isinstance(setting, ColumnChoice) and values[key] == old:
                names[key] = new
            elif isinstance(setting, ColumnsChoice) and old in values[key]:
                names[key] = tuple(filter(None, (new if n == old else n for n in values[key])))
            elif isinstance(setting, Level) and values[setting.of] == old:
                names[key] = values[key] if new else ""
        changed[place] = type(settings)({**values, **names})
    return replace(session, changed=changed)
