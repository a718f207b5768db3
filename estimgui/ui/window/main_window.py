"""The main window: the tabs, and what is shown around them."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from estimgui.bundled import bundled
from estimgui.text.messages import InputError
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, discard
from estimgui.ui.window.banner import Banner
from estimgui.ui.window.focus import order_by_position
from estimgui.ui.window.topic_tabs import TopicTabs

if TYPE_CHECKING:
    from estimgui.ui.page.page import Page

_log = logging.getLogger("estimgui")


def apply_theme(theme: Theme) -> None:
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(theme.palette())
    QApplication.setFont(theme.font())


@overrides_qt
class MainWindow(QMainWindow):
    pane_menu_requested = Signal(int, object)
    output_shown = Signal()
    folded = Signal(bool, bool)
    dropped = Signal(object)
    closed = Signal()
    home_changed = Signal()
    sample_requested = Signal()

    def __init__(self, store: Store, is_home: bool) -> None:
        super().__init__()
        store.setParent(self)
        self.store = store
        self.is_home = is_home
        """Home covers the session's view until the session next changes."""
        self.has_shown_view = False
        self.close_guards: list[Callable[[], bool]] = []
        """Each may keep the window open by returning False."""
        self._runner = Runner(self)
        self._pages: dict[str, Page] = {}
        self._current: Page | None = None
        self._theme: Theme | None = None
        self._holders: dict[str, QWidget] = {}
        self.setWindowTitle("estimgui")
        self.setWindowIcon(QIcon(str(bundled("resources/icons/estimgui.svg"))))
        self.setMinimumSize(860, 500)
        self.resize(1280, 720)
        self.setAcceptDrops(True)
        self.tabs = TopicTabs(store.display.theme, self)
        self.home_holder = QWidget(self.tabs)
        self.home_holder.setObjectName("home")
        box(self.home_holder)
        self.tabs.addTab(self.home_holder, "Home")
        for panel, title in store.session.registry.titles.items():
            self._holders[panel] = holder = QWidget(self.tabs)
            holder.setObjectName(panel)
            box(holder)
            self.tabs.addTab(holder, title)
        self.setCentralWidget(self.tabs)
        self.banner = Banner(store, self.tabs)
        self.tabs.currentChanged.connect(self._choose_tab)
        store.changed.connect(self._sync)
        store.display_changed.connect(self._apply_display)
        self._apply_display()

    @property
    def page(self) -> "Page":
        panel = self.store.session.panel
        if panel not in self._pages:
            from estimgui.ui.page.page import Page  # Home's first frame needs no pyqtgraph.

            holder = self._holders[panel]
            page = Page(panel, self.store, self._runner, holder)
            page.crashed.connect(self.report_crash)
            page.shown.connect(self.output_shown)
            page.folded.connect(self.folded)
            page.stage.menu_requested.connect(self.pane_menu_requested)
            if layout := holder.layout():
                layout.addWidget(page)
            page.show()
            self._pages[panel] = page
        return self._pages[panel]

    def is_settled(self) -> bool:
        """Whether the result for the current settings has been handed to the view."""
        return self.is_home or self.page.is_settled()

    def report_crash(self, error: BaseException) -> None:
        _log.error("Unexpected exception", exc_info=error)
        self.banner.warn(
            f"Something went wrong ({type(error).__name__}: {str(error)[:200]}). "
            "Your work is safe, and the details are in the log."
        )

    def report_failure(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.banner.warn(str(error), is_lasting=True)
        else:
            self.report_crash(error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        self.dropped.emit(event.mimeData())

    def go_home(self) -> None:
        self.tabs.setCurrentWidget(self.home_holder)

    def _choose_tab(self, index: int) -> None:
        if (panel := self.tabs.widget(index).objectName()) not in self._holders:
            self._leave_page()
            self.is_home = True
            self.home_changed.emit()
        elif self.is_home or panel != self.store.session.panel:
            self.store.go(self.store.session.at(panel))

    def _leave_page(self) -> None:
        if self._current:
            self._current.leave()
        self._current = None

    def _sync(self) -> None:
        self.has_shown_view = True
        if self.is_home:
            self.is_home = False
            self.home_changed.emit()
        page, before = self.page, self._current
        self._current = page
        if before and page is not before:
            before.leave()
        self.tabs.setCurrentWidget(self._holders[self.store.session.panel])
        if page is not before:
            page.apply_display()
        page.refresh()

    def _apply_display(self) -> None:
        theme = self.store.display.theme
        if theme == self._theme:
            if self._current:
                self._current.apply_display()
            return
        # Widgets hold nothing that matters, so a new theme simply gets new ones.
        self._theme = theme
        for page in self._pages.values():
            page.leave()
            page.retire()
            discard(page)
        self._pages, self._current = {}, None
        apply_theme(theme)
        self.tabs.apply_theme(theme)
        if not self.is_home:
            self._sync()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        # Controls come and go, so the order is settled just when it is needed.
        order_by_position(self)
        return super().focusNextPrevChild(forwards)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if all(guard() for guard in self.close_guards):
            self._leave_page()
            self.hide()  # Or Home would go on computing its pictures.
            for runner in self.findChildren(Runner):
                runner.close()
            self.closed.emit()
        else:
            event.ignore()
