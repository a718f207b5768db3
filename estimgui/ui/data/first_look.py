"""Each column's histogram or counts, summary and gaps, and one column by group."""

from functools import partial
from html import escape

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTableWidget, QTableWidgetItem, QWidget

from estimgui.stats.progress import report
from estimgui.tables import first_look
from estimgui.tables.first_look import MOST_LEVELS, ColumnSummary
from estimgui.tables.steps import LeaveOutGroup, Reference
from estimgui.tables.table import Column, Table
from estimgui.text.numbers import count, show
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, button, plain_label

Grid = tuple[list[str], list[str], list[list[str]]]
"""Column headings, row headings and cells."""


@overrides_qt
class FirstLook(QWidget):
    """It works only while it is in sight, and never on the UI thread."""

    def __init__(self, preparer: Preparer, parent: QWidget) -> None:
        super().__init__(parent)
        self._preparer, self._theme = preparer, Theme()
        self._table: Table | None = None
        self._levels: tuple[str, ...] = ()
        self._chosen = self._group = ""
        self._runner, self._group_runner = Runner(self), Runner(self)
        self.columns = QListWidget(self)
        self.columns.setAccessibleName("Summary of each column")
        self.columns.setAlternatingRowColors(True)
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.columns.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.columns.currentRowChanged.connect(self._split)
        self._label, self.group = plain_label("", self), Chooser(self)
        self._label.setMaximumWidth(220)
        self.group.setAccessibleName("Summary by group")
        self.group.currentIndexChanged.connect(self._split)
        self._groups = QWidget(self)
        self.by_group = grid = QTableWidget(self._groups)
        grid.setAccessibleName("Summary of each group")
        grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        grid.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        grid.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        grid.setTabKeyNavigation(False)
        grid.verticalHeader().hide()
        grid.horizontalHeader().setHighlightSections(False)
        grid.itemSelectionChanged.connect(self._enable)
        self._buttons = [
            button("Leave out this group", self, partial(self._add, LeaveOutGroup)),
            button("Use as reference", self, partial(self._add, Reference)),
        ]
        box(self._groups, grid, box(None, *self._buttons, across=True, spacing=4), spacing=4)
        self._groups.hide()
        choice = box(None, self._label, self.group, across=True)
        choice.setStretch(1, 1)
        box(self, self.columns, choice, self._groups).setStretch(0, 1)

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._table = theme, None
        for view in self.columns, self.by_group:
            view.setPalette(theme.table_palette())
        self.columns.setIconSize(QSize(theme.px(72), theme.px(44)))
        self.by_group.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible() and (table := self._preparer.table) is not self._table:
            self._runner.submit(partial(_summaries, table), partial(self._list, table), wait=0.03)

    def _list(self, table: Table, found: tuple[list[ColumnSummary], list[str]]) -> None:
        described, groups = found
        self._table, group = None, self.group.currentData()
        self.columns.clear()
        for summary in described:
            item = QListWidgetItem(self._picture(summary), _words(summary), self.columns)
            item.setToolTip(f"<p style='white-space: pre-wrap'>{escape(item.text())}</p>")
        names = [each.name for each in described if each.numbers and each.name not in groups]
        chosen = self._chosen if self._chosen in table.names else next(reversed(names), None)
        self.columns.setCurrentRow(table.names.index(chosen) if chosen else 0)
        if group != "" and group not in groups:
            # Names and dates would give a group for each row.
            few = [each.name for each in described if 0 < each.distinct <= table.rows / 2]
            group = next((name for name in groups if name in few), "")
        self.group.offer([("", "(no groups)"), *((name, name) for name in groups)], group)
        self._table = table
        self._split()

    def _split(self) -> None:
        if not (self._table and self._table.columns):
            return
        column = self._table.columns[max(0, self.columns.currentRow())]
        self._chosen = column.name
        self._label.setText(f"{column.name} by")
        self._group_runner.cancel()
        if not self.group.currentData():
            self._groups.hide()
            return
        group = self._table.column(self.group.currentData())
        work = partial(_by_group, column, group)
        self._group_runner.submit(work, partial(self._fill, group), wait=0.03)

    def _fill(self, group: Column, found: Grid) -> None:
        (headings, names, cells), grid = found, self.by_group
        self._levels, self._group = group.levels, group.name
        grid.clear()
        grid.setColumnCount(len(headings) + 1)
        grid.setRowCount(len(names))
        grid.setHorizontalHeaderLabels([group.name, *headings])
        for row, name in enumerate(names):
            grid.setItem(row, 0, QTableWidgetItem(name))
            for place, text in enumerate(cells[row], 1):
                grid.setItem(row, place, item := QTableWidgetItem(text))
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        grid.resizeColumnsToContents()
        grid.setFixedHeight(self._theme.px(23) * (min(len(names), 4) + 1) + self._theme.px(20))
        self._groups.show()
        self._enable()

    def _enable(self) -> None:
        is_group = self.by_group.selectedItems() and self.by_group.currentRow() < len(self._levels)
        for each in self._buttons:
            each.setEnabled(bool(is_group))

    def _add(self, kind: type[LeaveOutGroup | Reference]) -> None:
        self._preparer.add(kind(self._group, self._levels[self.by_group.currentRow()]))

    def _picture(self, summary: ColumnSummary) -> QIcon:
        size, ratio = self.columns.iconSize(), self.devicePixelRatioF()
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        width = (size.width() - 6) / max(3, len(summary.bars))
        filled = 0.9 if summary.numbers else 0.7
        with QPainter(picture) as painter:
            for place, number in enumerate(summary.bars):
                if number:
                    height = max(1, (size.height() - 4) * number / max(summary.bars))
                    bar = QRectF(2 + place * width, size.height() - height, filled * width, height)
                    painter.fillRect(bar, self._theme.colour("surface"))
        return QIcon(picture)


def _summaries(table: Table) -> tuple[list[ColumnSummary], list[str]]:
    """And the columns that could be groups."""
    described, groups = [], []
    for place, column in enumerate(table.columns):
        report(place / len(table.columns))
        described.append(first_look.summary_of(column))
        most = min(12, table.rows // 2) if column.is_numeric else MOST_LEVELS
        if 0 < first_look.distinct_count(column) <= most:
            groups.append(column.name)
    return described, groups


def _words(summary: ColumnSummary) -> str:
    title = f"{summary.name}  ({count(summary.gaps, 'gap') if summary.gaps else 'no gaps'})"
    if each := summary.numbers:
        return (
            f"{title}\nn {each.n:,}, mean {show(each.mean, 4)}, SD {show(each.sd)}\n"
            f"{show(each.minimum, 4)} to {show(each.maximum, 4)}, median {show(each.median, 4)}"
        )
    counts = [f"{level}: {n:,}" for level, n in zip(summary.levels, summary.bars, strict=True)]
    lines = [", ".join(counts[:2]), ", ".join(counts[2:])]
    return "\n".join([title, *lines] if counts else [title, count(summary.distinct, "value"), ""])


def _by_group(column: Column, group: Column) -> Grid:
    if column.is_numeric:
        headings = ["n", "gaps", "mean", "SD", "median"]
        cells = [
            [f"{s.n:,}", f"{s.gaps:,}", show(s.mean, 4), show(s.sd), show(s.median, 4)]
            for s in first_look.numbers_by_group(column.values, group)
        ]
    else:
        is_listed = first_look.distinct_count(column) <= MOST_LEVELS
        headings = ["n", "gaps", *(column.levels if is_listed else ())]
        counted = column if is_listed else first_look.presence(column)
        cells = [
            [f"{n:,}" for n in (sum(counts), gaps, *counts)][: len(headings)]
            for gaps, *counts in first_look.counts_by_group(counted, group)
        ]
    return headings, [*group.levels, "(missing)"][: len(cells)], cells
