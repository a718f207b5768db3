"""A table on screen. Only the cells in sight are ever asked for, so its length does not matter."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QFont
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemDelegate,
    QHeaderView,
    QTableView,
    QWidget,
)

from estimgui.tables.table import Column, Table
from estimgui.tables.writer import number_text
from estimgui.text.numbers import count
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def size_of(table: Table) -> str:
    return f"{count(table.rows, 'row')}, {count(len(table.columns), 'column')}"


def kind_of(column: Column) -> str:
    if column.is_numeric:
        return "numbers"
    if column.numbers is not None:
        return f"{column.levels[1][:16]} = 1"
    return "text" if column.texts else "empty"


def cell_text(column: Column, row: int, *, in_full: bool = False) -> str:
    value = float(column.values[row])
    if math.isnan(value):
        return column.texts.get(row, "")
    sign = "%" if column.percentages is not None and column.percentages[row] else ""
    return (number_text(value) if in_full or value.is_integer() else f"{value:.10g}") + sign


@overrides_qt
class _Cells(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, is_editable: bool, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = Table(())
        self.lines: Sequence[int] | np.ndarray = ()
        self.theme = Theme()
        self.shows_gaps = False
        self._flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if is_editable:
            self._flags |= Qt.ItemFlag.ItemIsEditable

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.table.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self._flags

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> object:
        column, row = self.table.columns[index.column()], index.row()
        if role in (ItemRole.DisplayRole, ItemRole.EditRole):
            return cell_text(column, row, in_full=role == ItemRole.EditRole)
        if role == ItemRole.TextAlignmentRole:
            return _RIGHT if column.is_numeric else _LEFT
        if self.shows_gaps and role == ItemRole.BackgroundRole and column.gaps[row]:
            return self.theme.colour("note")
        if not (column.is_numeric and row in column.texts):
            return None
        if role == ItemRole.FontRole:
            font = QFont(self.theme.font())
            font.setStrikeOut(True)
            return font
        if role in (ItemRole.ToolTipRole, ItemRole.AccessibleDescriptionRole):
            return "Not a number, so it is left out."
        return self.theme.colour("note") if role == ItemRole.BackgroundRole else None

    def setData(self, index: Index, value: str, role: int = ItemRole.EditRole) -> bool:
        if value != self.data(index, ItemRole.EditRole):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == ItemRole.ForegroundRole and orientation == Qt.Orientation.Vertical:
            return QBrush(self.theme.colour("quiet"))
        if role != ItemRole.DisplayRole or not self.table.columns:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.lines[section]) if section < len(self.lines) else None
        column = self.table.columns[section]
        gaps = np.count_nonzero(column.gaps) if self.shows_gaps else 0
        return f"{column.name}\n{kind_of(column)}" + (f"\n{gaps:,} missing" if gaps else "")


@overrides_qt
class TableSheet(QTableView):
    typed = Signal(int, int, str)
    """A row, a column, and the text that was typed there."""

    def __init__(
        self, name: str, parent: QWidget, *, is_editable: bool, shows_gaps: bool = False
    ) -> None:
        super().__init__(parent)
        self._cells = _Cells(is_editable, self)
        self._cells.shows_gaps = shows_gaps
        self._cells.typed.connect(self.typed)
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Select all cells")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(_RIGHT)
        self.verticalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        for header in self.horizontalHeader(), self.verticalHeader():
            # To paint itself, a header would ask about every cell of a selected column.
            header.setSelectionModel(QItemSelectionModel(self._cells, header))

    def set_theme(self, theme: Theme) -> None:
        self._cells.theme = theme
        self.setPalette(theme.table_palette())
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.px(23))
        self._fit_columns()

    def show_table(self, table: Table, lines: np.ndarray | None = None) -> None:
        """`lines` numbers the rows as in their file."""
        cells, before = self._cells, self._cells.table
        is_reshaped = (table.rows, table.names) != (before.rows, before.names)
        current, top = self.currentIndex(), self.verticalScrollBar().value()
        row, place = current.row(), current.column()
        if is_reshaped:
            cells.beginResetModel()
        cells.table, cells.lines = table, range(1, table.rows + 1) if lines is None else lines
        if is_reshaped:
            cells.endResetModel()
            if table.names != before.names:
                self._fit_columns()
            self.updateGeometries()
            if table.name == before.name and row >= 0:
                self.verticalScrollBar().setValue(top)
                self.go_to(row, place)
        for widget in self, self.horizontalHeader(), self.verticalHeader():
            widget.viewport().update()

    def go_to(self, row: int, place: int) -> None:
        """The nearest cell becomes the current one."""
        table = self._cells.table
        index = self._cells.index(min(row, table.rows - 1), min(place, len(table.columns) - 1))
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self.go_to(self.currentIndex().row() + 1, self.currentIndex().column())

    def _fit_columns(self) -> None:
        theme, table = self._cells.theme, self._cells.table
        metrics = self.fontMetrics()
        rows = range(min(table.rows, max(3, 600 // max(1, len(table.columns)))))
        for place, column in enumerate(table.columns):
            texts = [column.name, kind_of(column), *(cell_text(column, row) for row in rows)]
            width = metrics.horizontalAdvance(max(texts, key=len)[:60]) + theme.px(22)
            self.setColumnWidth(place, max(theme.px(72), min(theme.px(220), width)))
