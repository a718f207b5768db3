"""The panel on the right of the window that holds a lesson."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.widgets import Pill, box, discard, plain_label
from estimgui.ui.window.main_window import MainWindow

WIDTH = 370
READING_WIDTH = 680
WIDEST = 16_777_215
"""Qt's value for no limit."""


@overrides_qt
class Dock(QObject):
    def __init__(self, window: MainWindow, leave: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._store, self._leave = window, window.store, leave
        self._frame: QDockWidget | None = None
        self._theme = window.store.display.theme
        self._share: float | None = None
        window.installEventFilter(self)

    @property
    def is_stale(self) -> bool:
        """Whether it was made for another theme."""
        return self._frame is not None and self._theme != self._store.display.theme

    def clear(self) -> None:
        if self._frame:
            discard(self._frame)
        self._frame = None
        self._window.tabs.show()
        self._window.tabs.cornerWidget().show()

    def show(
        self, heading: str, make: Callable[[QWidget], QWidget], share: float | None = None
    ) -> None:
        """`share` is of the window's width."""
        self.clear()
        self._share = share
        self._theme = theme = self._store.display.theme
        self._frame = frame = QDockWidget(self._window)
        frame.setTitleBarWidget(QWidget(frame))
        frame.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        frame.setWidget(body := QWidget(frame))
        label, close = plain_label(heading, body, wrap=True), Pill("✕", body, 7)
        label.setMinimumWidth(1)
        label.setPalette(theme.palette(text="quiet"))
        close.setCheckable(False)
        close.setAccessibleName("Leave the lesson")
        close.setToolTip("Leave the lesson")
        close.clicked.connect(lambda: self._leave())
        bar = box(None, label, close, across=True)
        bar.setContentsMargins(10, 4, 6, 0)
        bar.setStretch(0, 1)
        box(body, bar, make(body), spacing=0).setStretch(1, 1)
        self._fit()
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, frame)
        frame.show()
        self._window.tabs.cornerWidget().hide()  # The tabs need its room.

    def fill_window(self, fills: bool) -> None:
        """Without the tabs, and with its text in a column in the middle."""
        if self._window.tabs.isHidden() != fills:
            self._window.tabs.setVisible(not fills)
            self._fit()

    def _fit(self) -> None:
        if not (self._frame and (body := self._frame.widget())):
            return
        width, px, side = self._window.width(), self._theme.px, 0
        if self._window.tabs.isHidden():
            self._frame.setMaximumWidth(WIDEST)
            side = max(0, (width - px(READING_WIDTH)) // 2)
        else:
            usual = min(px(WIDTH), width * 0.3)
            self._frame.setFixedWidth(round(width * self._share if self._share else usual))
        body.setContentsMargins(side, px(16) * bool(side), side, 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False
