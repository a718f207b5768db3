"""Keeps the open lesson's answers as course progress, soon after each change."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from estimgui.ui.files.disk import home_folder
from estimgui.ui.files.documents import Documents
from estimgui.ui.files.saving import cause_of
from estimgui.ui.lessons.course import Progress
from estimgui.ui.lessons.documents import HandInFile
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow

KEEP_AFTER_MS = 600


class ProgressKeeper(QObject):
    def __init__(self, window: MainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._documents = window, documents
        self.progress = Progress()
        self._is_failing = False
        self._runner = Runner(self)
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.setInterval(KEEP_AFTER_MS)
        self._pause.timeout.connect(partial(self._keep, is_urgent=False))
        window.closed.connect(self.keep_now)
        documents.shutting_down.connect(self.keep_now)

    def notice_change(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def keep_now(self) -> None:
        """After this, `progress` is free for the UI thread."""
        self._pause.stop()
        self._runner.close()
        self._keep(is_urgent=True)

    def _keep(self, is_urgent: bool) -> None:
        file = self._documents.lesson
        if not (isinstance(file, HandInFile) and file.keeps_itself):
            return
        snapshot = file.attempt.snapshot()

        def work() -> Exception | None:
            base, file.kept = file.kept, (hand_in := snapshot())
            try:
                self.progress.keep(hand_in, base)
            except Exception as error:
                return error
            return None

        self._report(work()) if is_urgent else self._runner.submit(work, self._report)

    def _report(self, error: Exception | None) -> None:
        if error and not self._is_failing:
            self._window.banner.warn(
                f"Your progress cannot be written to {home_folder()}. {cause_of(error)} "
                "Press Ctrl+S to save your answers in another folder.",
                is_lasting=True,
            )
        self._is_failing = error is not None
