"""Home's page. Its first frame needs no panel and no lesson: those follow it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from estimgui.ui.home.cards import Card, NextCard, RowCard
from estimgui.ui.home.sections import Contents
from estimgui.ui.home.study_page import StudyPage
from estimgui.ui.home.view_map import Charts, ViewMap
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.store import Store
from estimgui.ui.widgets import Pill, box, discard, plain_label, scrolling, tint

HEADING = "Learn estimation by experiment"
SENTENCE = (
    "Estimation is using data to find an approximate value for an unknown number, "
    "such as the mean of a population or the slope of a line."
)
PAGES = {"views": "All views", "course": "The course", "practice": "Practice"}
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@overrides_qt
class Home(QWidget):
    def __init__(
        self,
        store: Store,
        charts: Charts,
        contents: Callable[[], Contents],
        search: Callable[[], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._store, self._contents = store, contents
        self._theme = theme = store.display.theme
        self._is_stale = True
        px = theme.px
        tint(self, theme, "page")
        self._side = scrolling(QWidget(), self)
        tint(self._side, theme, "side")
        self._side.setFixedWidth(px(264))

        main = QWidget(self)
        heading = plain_label(HEADING, main, wrap=True)
        heading.setFont(theme.font(18 if theme.projector else 22, bold=True))
        sentence = plain_label(SENTENCE, main, wrap=True)
        sentence.setFont(theme.font(14))
        sentence.setPalette(theme.palette(text="quiet"))
        sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByKeyboard)
        sentence.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        sentence.setAccessibleName(SENTENCE)
        find = Pill("Search (Ctrl+F)", main, 14)
        find.setCheckable(False)
        find.clicked.connect(lambda: search())
        top = box(None, heading, find, across=True)
        top.setStretch(0, 1)
        self._pills = {page: Pill(label, main, px(12)) for page, label in PAGES.items()}
        for page, pill in self._pills.items():
            pill.setFont(theme.font(14, bold=True))
            pill.setChecked(page == "views")
            pill.clicked.connect(partial(self._show_page, page))
        self._page = "views"
        self._study: StudyPage | None = None
        chooser = box(None, *self._pills.values(), None, across=True)
        chooser.setContentsMargins(0, px(6), 0, 0)
        introduction = box(None, top, sentence, chooser, spacing=px(4))
        introduction.setContentsMargins(px(24), px(16), px(24), px(12))
        self.map = ViewMap(store.session.registry, charts, self._go, theme, main)
        self._column = box(main, introduction, self.map, spacing=0)
        self._column.setStretch(1, 1)
        self._main = scrolling(main, self)
        self._main.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for area in (self._side, self._main):
            area.installEventFilter(self)
        box(self, self._side, self._main, across=True, spacing=0)
        if isinstance(running := QApplication.instance(), QApplication):
            running.focusChanged.connect(self._reveal)

    def _go(self, panel: str, view: str) -> None:
        self._store.go(self._store.session.at(panel, view))

    def _show_page(self, page: str) -> None:
        self._page = page
        for each, pill in self._pills.items():
            pill.setChecked(each == page)
        if self._study:
            discard(self._study)
        self._study = None
        self.map.setVisible(page == "views")
        if page != "views":
            contents = self._contents()
            section = contents.course if page == "course" else contents.practice()
            self._study = StudyPage(section, self._theme, self)
            self._column.addWidget(self._study, 1)
            self._study.show()

    def hideEvent(self, event: QEvent) -> None:
        self._is_stale = True

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._is_stale:
            self._is_stale = False
            QTimer.singleShot(0, self, self._fill_side)

    def _fill_side(self) -> None:
        if not self.isVisible():
            return
        theme, contents, side = self._theme, self._contents(), QWidget()
        step = contents.next_step
        layout = box(side, NextCard(step.text, step.detail, step.act, theme, side), spacing=0)
        layout.setContentsMargins(theme.px(12), theme.px(16), theme.px(12), theme.px(8))
        for section in (each for each in contents.sections if each.items):
            layout.addSpacing(theme.px(14))
            layout.addWidget(self._label(section.title, side, is_title=True))
            if section.note:
                layout.addWidget(self._label(section.note, side, is_title=False))
            layout.addSpacing(theme.px(4))
            for index, item in enumerate(section.items, 1):
                number = index if section.is_numbered else None
                layout.addWidget(RowCard(item, theme, side, number))
        layout.addStretch(1)
        self._side.setWidget(side)
        if self._study:
            self._show_page(self._page)

    def _label(self, text: str, parent: QWidget, is_title: bool) -> QLabel:
        label = plain_label(text, parent, wrap=True)
        label.setFont(self._theme.font(14 if is_title else 11, bold=is_title))
        label.setPalette(self._theme.palette(text="ink" if is_title else "quiet"))
        label.setIndent(self._theme.px(7))
        return label

    def _reveal(self, _: QWidget | None, focused: QWidget | None) -> None:
        for area in (self._side, self._main):
            if focused and area.isAncestorOf(focused):
                area.ensureWidgetVisible(focused, 0, self._theme.px(40))

    def _move_focus(self, event: QKeyEvent) -> bool:
        """An arrow goes to the nearest card in its direction."""
        focused = self.focusWidget()
        if event.key() not in _ARROWS or not isinstance(focused, Card):
            return False
        across, down = _ARROWS[event.key()]
        start, distances = focused.mapTo(self, QPoint()), {}
        for card in self.findChildren(Card):
            step = card.mapTo(self, QPoint()) - start
            ahead, aside = step.x() * across + step.y() * down, step.y() if across else step.x()
            if ahead > 0 and (across or card.parent() is focused.parent()):
                distances[card] = ahead + abs(aside) * (10 if across else 0.1)
        if distances:
            min(distances, key=distances.__getitem__).setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        # Before the scroll areas, which would take the arrows for scrolling.
        is_press = event.type() == QEvent.Type.KeyPress
        return is_press and isinstance(event, QKeyEvent) and self._move_focus(event)
