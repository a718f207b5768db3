"""Ctrl+F: type a few words, and go to a view, a preset, a lesson or the view of a term."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from estimgui.search.catalogue import Destination
from estimgui.search.index import Index
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label
from estimgui.ui.window.main_window import MainWindow

_KINDS = {
    "view": "View in {topic}",
    "preset": "Preset in {topic}",
    "lesson": "Lesson",
    "term": "Term, shown in {topic}",
}
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_Row = QModelIndex | QPersistentModelIndex


@overrides_qt
class _TwoLines(QStyledItemDelegate):
    def __init__(self, theme: Theme, results: QListWidget) -> None:
        super().__init__(results)
        self._theme, self._results = theme, results

    def _document(self, row: _Row) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(self._theme.font())
        document.setDocumentMargin(self._theme.px(7))
        document.setHtml(row.data(Qt.ItemDataRole.UserRole))
        document.setTextWidth(self._results.viewport().width())
        return document

    def sizeHint(self, option: QStyleOptionViewItem, row: _Row) -> QSize:
        return self._document(row).size().toSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, row: _Row) -> None:
        is_chosen = option.state & QStyle.StateFlag.State_Selected  # type: ignore[attr-defined]
        place = option.rect  # type: ignore[attr-defined]
        painter.save()
        painter.fillRect(place, self._theme.colour("tint" if is_chosen else "page"))
        painter.translate(place.topLeft())
        self._document(row).drawContents(painter)
        painter.restore()


@overrides_qt
class SearchDialog(QDialog):
    def __init__(
        self,
        window: MainWindow,
        index: Callable[[], Index],
        go: Callable[[Destination], None],
        offered: Sequence[Destination],
    ) -> None:
        """`offered` is listed while nothing is typed."""
        super().__init__(window)
        self._store, self._go, self._offered = window.store, go, offered
        self._index: Index | None = None
        self._is_enter_waiting = False
        self.found: Sequence[Destination] = ()
        theme = window.store.display.theme
        self.setWindowTitle("Search")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(theme.px(620), theme.px(460)).boundedTo(window.size() * 0.9))
        self.query = QLineEdit(self)
        self.query.setFont(theme.font(16))
        self.query.setTextMargins(6, 5, 6, 5)
        self.query.setPlaceholderText("Search views, presets, lessons and terms")
        self.query.setAccessibleName(self.query.placeholderText())
        self.query.textChanged.connect(self._list)
        self.results = QListWidget(self)
        self.results.setAccessibleName("Results")
        self.results.setPalette(theme.table_palette())
        self.results.setItemDelegate(_TwoLines(theme, self.results))
        self.results.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change where the rows' text wraps.
        self.results.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.results.itemClicked.connect(self._choose)
        self.status = plain_label("", self, wrap=True)
        box(self, self.query, self.results, self.status, margin=12, spacing=8)
        self._runner = Runner(self)
        self._runner.submit(index, self._use)
        self._list()

    def _use(self, index: Index) -> None:
        self._index = index
        if self.query.text().strip():
            self._list()
        if self._is_enter_waiting:
            self._choose()

    def _list(self) -> None:
        words = self.query.text().strip()
        self.found = (
            self._offered if not words else self._index.search(words) if self._index else ()
        )
        self.results.clear()
        for each in self.found:
            self.results.addItem(self._item(each))
        self.results.setCurrentRow(0)
        if self.found:
            self.status.setText("Choose with the arrow keys, and press Enter to open.")
        elif not words:
            self.status.setText("Type a word or an abbreviation, such as bias or MLE.")
        elif self._index:
            self.status.setText("Nothing was found. Try fewer words, or other words.")
        else:
            self.status.setText("Searching…")
        self._announce_choice()

    def _item(self, found: Destination) -> QListWidgetItem:
        colour, titles = self._store.display.theme.hex, self._store.session.registry.titles
        kind = _KINDS[found.kind].format(topic=titles[found.panel])
        item = QListWidgetItem(f"{found.title}. {kind}. {found.detail}")
        item.setData(
            Qt.ItemDataRole.UserRole,
            f'<b style="color: {colour("ink")}">{escape(found.title)}</b> &nbsp; '
            f'<span style="color: {colour("accent")}">{escape(kind)}</span>'
            + f'<div style="color: {colour("quiet")}">{escape(found.detail)}</div>'
            * bool(found.detail),
        )
        return item

    def _announce_choice(self) -> None:
        self._store.announce(
            self.results.currentItem().text() if self.found else self.status.text()
        )

    def _choose(self) -> None:
        self._is_enter_waiting = not self.found and self._index is None
        if self.found:
            chosen = self.found[self.results.currentRow()]
            self.close()
            self._go(chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() in _LIST_KEYS and not self.results.hasFocus():
            self.results.keyPressEvent(event)
            self._announce_choice()
        else:
            super().keyPressEvent(event)
