"""Marking a folder or a zip in the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar

from estimgui.lessons.marking.judging import open_lesson
from estimgui.lessons.marking.marks import Marks, mark_hand_ins
from estimgui.model.panel import Registry
from estimgui.session.schema import Lesson, Step
from estimgui.text.messages import InputError
from estimgui.ui.lessons.marks.page import MarksPage
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, plain_label
from estimgui.ui.window.main_window import MainWindow


def _mark(registry: Registry, lesson: Path, source: Path) -> Marks:
    return mark_hand_ins(open_lesson(registry, lesson), source, lesson)


@overrides_qt
class MarksDialog(QDialog):
    """`open_file` takes the folder or zip, and the name of a file in it."""

    def __init__(
        self,
        window: MainWindow,
        lesson: Path,
        source: Path,
        open_file: Callable[[Path, str], None],
        review: Callable[[Step, Lesson], None],
    ) -> None:
        super().__init__(window)
        self._review = review
        self._window, self._theme = window, window.store.display.theme
        self.setWindowTitle(f"Marks: {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(self._theme.px(1180), window.width()), window.height() - 40)
        self.status = plain_label("Marking…", self, wrap=True)
        self.page: MarksPage | None = None
        self._progress = QProgressBar(self)
        self._progress.setAccessibleName("Progress")
        self._layout = box(self, self.status, self._progress, None, margin=10)
        runner = Runner(self)
        runner.submit(
            partial(_mark, window.store.session.registry, lesson, source),
            partial(self._show, partial(open_file, source)),
            self._fail,
            progress=lambda fraction, _: self._progress.setValue(round(100 * fraction)),
        )
        self.finished.connect(runner.close)

    def _fail(self, error: Exception) -> None:
        self.reject()
        if isinstance(error, InputError):
            self._window.banner.warn(str(error))
        else:
            self._window.report_crash(error)

    def _show(self, open_file: Callable[[str], None], marks: Marks) -> None:
        self._progress.hide()
        self.status.hide()
        self.page = MarksPage(marks, self._theme, open_file, self)
        self.page.reviewed.connect(lambda step: self._review(step, marks.lesson))
        self._layout.insertWidget(0, self.page, 1_000)

    def done(self, result: int) -> None:
        if not self.page or self.page.may_close():
            super().done(result)
