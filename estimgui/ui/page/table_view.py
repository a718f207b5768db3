"""A scene's table."""

import re

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QContextMenuEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from estimgui.scene.scene import Grid
from estimgui.stats.arrays import Ints
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label


@overrides_qt
class TableView(QWidget):
    """With no store it only shows, as in an exported figure."""

    menu_requested = Signal(object)

    def __init__(self, theme: Theme, store: Store | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme, self._store = theme, store
        self.grid: Grid | None = None
        self._texts: list[list[str]] = []
        self._shape: object = None
        self._highlight: int | None = None
        self._pointed: int | None = None
        self._is_pointing = False
        self._lengths: list[int] = []
        self._title = plain_label("", self)
        self._title.setFont(theme.font(bold=True))
        self._hint = plain_label("", self)
        self._hint.setFont(theme.font(12))
        self._hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._hint.setStyleSheet(f"color: {theme.text_colour('guess').name()}")
        self.table = table = QTableWidget(self)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(table.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        heading = table.horizontalHeader()
        heading.setFont(theme.font(12))
        heading.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        heading.setHighlightSections(False)
        heading.setStyleSheet(
            f"QHeaderView {{ background: {theme.hex('page')}; }}"
            f"QHeaderView::section {{ border: none; background: {theme.hex('side')};"
            f" color: {theme.hex('quiet')}; padding: 2px 3px; }}"
        )
        heading.setSectionsClickable(False)
        table.itemChanged.connect(self._edited)
        # A second view of the same cells keeps the totals in sight while the rows scroll.
        self._foot = foot = QTableView(self)
        foot.setModel(table.model())
        foot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        foot.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        foot.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        foot.horizontalHeader().hide()
        foot.hide()
        for view in (table, foot):
            view.setFont(theme.font(12))
            view.setFrameShape(QFrame.Shape.NoFrame)
            view.setShowGrid(False)
            view.setWordWrap(False)
            view.setPalette(theme.table_palette())
            view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
            view.verticalHeader().hide()
            view.verticalHeader().setMinimumSectionSize(1)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.horizontalScrollBar().valueChanged.connect(foot.horizontalScrollBar().setValue)
        table.verticalScrollBar().rangeChanged.connect(self._place_foot)
        table.verticalScrollBar().valueChanged.connect(self._place_foot)
        delete = QShortcut(QKeySequence.StandardKey.Delete, table, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        if store:
            table.setMouseTracking(True)
            table.viewport().installEventFilter(self)
            table.currentCellChanged.connect(self._point_at_current)
            store.pointed.connect(self._show_observation)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._point_at(self.table.rowAt(round(event.position().y())))
        elif event.type() == QEvent.Type.Leave:
            self._point_at(-1)
        return False

    def _point_at_current(self, row: int) -> None:
        if self.table.hasFocus():
            self._point_at(row)

    def _observations(self) -> Ints:
        if self.grid is None or self.grid.observations is None:
            return np.arange(0)
        return self.grid.observations[: len(self.grid.rows)]

    def _point_at(self, row: int) -> None:
        if self._store:
            listed = self._observations()
            self._is_pointing = True
            self._store.pointed.emit(int(listed[row]) if 0 <= row < len(listed) else None)
            self._is_pointing = False

    def _show_observation(self, observation: int | None) -> None:
        rows = np.flatnonzero(self._observations() == (-1 if observation is None else observation))
        if (row := int(rows[0]) if len(rows) else None) == self._pointed:
            return
        with QSignalBlocker(self.table):
            self._tint(self._pointed, QBrush())
            self._tint(self._highlight, QBrush(self._theme.colour("tint")))
            self._tint(row, QBrush(self._theme.colour("pointed")))
        self._pointed = row
        # Scrolling under the mouse would change the row that it points at.
        if row is not None and not self._is_pointing:
            item = self._cell(row, 0)
            clear = self.table.viewport().rect().adjusted(0, 0, 0, -self._foot.rowHeight(0))
            if not clear.top() <= self.table.visualItemRect(item).center().y() <= clear.bottom():
                self.table.scrollToItem(item, QAbstractItemView.ScrollHint.PositionAtCenter)

    def show_grid(self, grid: Grid) -> None:
        if self._pointed is not None:
            self._show_observation(None)
        self.grid, table = grid, self.table
        texts = [list(row) for row in (*grid.rows, *([grid.footer] if grid.footer else []))]
        self._title.setText(grid.title)
        self._show_hint()
        table.setAccessibleName(grid.title or "Table")
        table.blockSignals(True)
        shape = list(grid.header), bool(grid.footer), grid.edit and list(grid.editable)
        if shape != self._shape or len(texts) != len(self._texts):
            kept = min(len(texts), len(self._texts)) - bool(grid.footer)
            self._rebuild(grid, texts, max(0, kept) if shape == self._shape else 0)
            self._shape = shape
        # Only cells that differ are touched, so only those are painted again.
        for row, (new, old) in enumerate(zip(texts, self._texts, strict=True)):
            if new != old:
                for column, text in enumerate(new):
                    if text != old[column]:
                        self._cell(row, column).setText(text)
        self._texts = texts
        if grid.highlight != self._highlight:
            self._tint(self._highlight, QBrush())
            self._tint(grid.highlight, QBrush(self._theme.colour("tint")))
            self._highlight = grid.highlight
            self._follow_highlight()
        table.blockSignals(False)
        lengths = [max(map(len, column)) for column in zip(grid.header, *texts, strict=True)]
        if not self._lengths or any(a > b for a, b in zip(lengths, self._lengths, strict=True)):
            self._lengths = list(map(max, lengths, self._lengths or lengths))
            self._fit_columns()
            self._follow_highlight()

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.table.item(row, column)
        assert item is not None
        return item

    def _rebuild(self, grid: Grid, texts: list[list[str]], kept: int) -> None:
        """Make new cells for all but the first `kept` rows."""
        table, align = self.table, Qt.AlignmentFlag
        self._tint(self._highlight, QBrush())
        table.clearSelection()
        table.setRowCount(len(texts))
        table.setColumnCount(len(grid.header))
        for column, name in enumerate(grid.header):
            is_words = not column and any(re.match(r"[^\W\d]{2}", row[0]) for row in texts[:1])
            side = (align.AlignLeft if is_words else align.AlignRight) | align.AlignVCenter
            if not kept:
                table.setHorizontalHeaderItem(column, heading := QTableWidgetItem(name))
                heading.setTextAlignment(side)
            for row in range(kept, len(texts)):
                item = QTableWidgetItem(texts[row][column])
                item.setTextAlignment(side)
                if row == len(grid.rows):
                    item.setFont(self._theme.font(12, bold=True))
                if grid.edit and column in grid.editable and row < len(grid.rows):
                    item.setForeground(self._theme.text_colour("guess"))
                    item.setToolTip("Select it and type to change it")
                else:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                table.setItem(row, column, item)
        self._texts, self._highlight, self._lengths = self._texts[:kept] + texts[kept:], None, []

    def _tint(self, row: int | None, brush: QBrush) -> None:
        if row is not None and 0 <= row < self.table.rowCount():
            for column in range(self.table.columnCount()):
                self._cell(row, column).setBackground(brush)

    def _fit_columns(self) -> None:
        if self.grid is None:
            return
        table, measure = self.table, self.table.fontMetrics().horizontalAdvance
        longest = [max(column, key=len) for column in zip(*self._texts, strict=True)]
        widths = [
            min(max(map(measure, [*name.split("\n"), *longest[index : index + 1]])), 260) + 12
            for index, name in enumerate(self.grid.header)
        ]
        # Rows close up a little before the table starts to scroll.
        room = table.height() - table.horizontalHeader().sizeHint().height() - 1
        line = min(self._theme.px(21), max(self._theme.px(16), room // max(1, len(self._texts))))
        for view in (table, self._foot):
            view.verticalHeader().setDefaultSectionSize(line)
        needed = table.horizontalHeader().sizeHint().height() + table.verticalHeader().length()
        scroll_bar = table.verticalScrollBar().sizeHint().width() * (needed > table.height())
        spare = max(0, table.width() - scroll_bar - sum(widths) - 1) // max(1, len(widths))
        for index, width in enumerate(widths):
            for view in (table, self._foot):
                view.setColumnWidth(index, width + spare)
        self._place_foot()

    def _place_foot(self) -> None:
        bar, height = self.table.verticalScrollBar(), self._foot.rowHeight(0)
        self._foot.setVisible(bool(self.grid and self.grid.footer) and bar.value() < bar.maximum())
        room = self.table.viewport().geometry().translated(self.table.pos())
        self._foot.setGeometry(room.left(), room.bottom() + 1 - height, room.width(), height)
        self._foot.scrollToBottom()

    def _show_hint(self) -> None:
        hint = self.grid.hint if self.grid and self.grid.edit and self._store else ""
        if hint:
            room = self._title.width() - self._title.sizeHint().width() - self._theme.px(12)
            hint *= self._hint.fontMetrics().horizontalAdvance(hint) <= room
        self._hint.setText(hint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        top = self._theme.px(21)
        self._title.setGeometry(6, 0, self.width() - 12, top)
        self._hint.setGeometry(self._title.geometry())
        self._show_hint()
        self.table.setGeometry(6, top, self.width() - 12, self.height() - top - 4)
        self._fit_columns()
        self._follow_highlight()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_highlight()

    def _follow_highlight(self) -> None:
        if self._highlight is not None and (item := self.table.item(self._highlight, 0)):
            self.table.scrollToItem(item, QAbstractItemView.ScrollHint.PositionAtCenter)

    def _edited(self, item: QTableWidgetItem) -> None:
        row, column, typed = item.row(), item.column(), item.text()
        with QSignalBlocker(self.table):
            item.setText(self._texts[row][column])
        if self._store and self.grid and (edit := self.grid.edit):
            self._store.attempt(lambda: edit(row, column, typed))

    def _remove(self) -> None:
        grid, index = self.grid, self.table.currentIndex()
        if self._store and grid and (remove := grid.remove) and 0 <= index.row() < len(grid.rows):
            self._store.attempt(lambda: remove(index.row()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())
