"""Loading the other tabs in quiet moments, so that neither start-up nor a first click pays."""

from collections.abc import Callable, Sequence
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow

QUIET_MS = 600
WIDGET_MODULES = ("estimgui.ui.page.page", "estimgui.ui.lessons.actions")


class Preloader(QObject):
    def __init__(self, window: MainWindow, jobs: Sequence[Callable[[], None]]) -> None:
        super().__init__(window)
        self._jobs, self._runner = list(jobs), Runner(self)
        self._quiet = QTimer(self)
        self._quiet.setSingleShot(True)
        self._quiet.setInterval(QUIET_MS)
        self._quiet.timeout.connect(self._load_widgets)
        window.store.changed.connect(self._wait)
        self._wait()

    def _wait(self) -> None:
        if self._jobs:
            self._quiet.start()

    def _load_widgets(self) -> None:
        """On this thread, as everything that touches Qt."""
        for name in WIDGET_MODULES:
            import_module(name)
        self._load_next()

    def _load_next(self, _: None = None) -> None:
        if self._jobs and not (self._quiet.isActive() or self._runner.is_busy):
            self._runner.submit(self._jobs.pop(0), self._load_next)
