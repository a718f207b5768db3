"""The panel on the right of the window that holds a lesson."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from estimgui.ui.widgets import Pill, box, discard, plain_label
from estimgui.ui.window.main_window import MainWindow

WIDTH = 370


class Dock(QObject):
    def __init__(self, window: MainWindow, leave: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._store, self._leave = window, window.store, leave
        self._frame: QDockWidget | None = None
        self._theme = window.store.display.theme

    @property
    def is_stale(self) -> bool:
        """Whether it was made for another theme."""
        return self._frame is not None and self._theme != self._store.display.theme

    def clear(self) -> None:
        if self._frame:
            discard(self._frame)
        self._frame = None
        self._window.tabs.cornerWidget().show()

    def show(self, heading: str, make: Callable[[QWidget], QWidget], share: float = 0) -> None:
        self.clear()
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
        usual = min(theme.px(WIDTH), round(self._window.width() * 0.3))
        frame.setFixedWidth(round(self._window.width() * share) or usual)
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, frame)
        frame.show()
        self._window.tabs.cornerWidget().hide()  # The tabs need its room.
