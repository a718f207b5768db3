"""The lecturer's errands around marking hand-ins."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTemporaryDir

from estimgui.lessons.marking.hand_ins import contents
from estimgui.session.atomic import write_whole
from estimgui.ui import dialogs
from estimgui.ui.files.documents import Documents
from estimgui.ui.lessons.actions import LessonActions
from estimgui.ui.lessons.marks.dialog import MarksDialog
from estimgui.ui.window.main_window import MainWindow


class MarkingActions(QObject):
    def __init__(self, window: MainWindow, documents: Documents, lessons: LessonActions) -> None:
        super().__init__(window)
        self._window, self._documents, self._lessons = window, documents, lessons
        self._copies: list[QTemporaryDir] = []
        self._wanted: Path | None = None
        """The copy that the window of marks has asked for."""
        self._waiting: list[MarksDialog] = []
        lessons.opened.connect(self._make_way)
        lessons.closed.connect(self._come_back)

    def mark(self, *, is_zip: bool) -> None:
        def run(lesson: Path, source: Path) -> None:
            MarksDialog(
                self._window, lesson, source, self._open_hand_in, self._lessons.review
            ).show()

        def choose_source(lesson: Path) -> None:
            chosen = partial(run, lesson)
            if is_zip:
                dialogs.choose_file(self._window, "The zip of hand-ins", "Zips (*.zip)", chosen)
            else:
                dialogs.choose_folder(self._window, "The folder of hand-ins", chosen)

        dialogs.choose_file(
            self._window, "The lesson to mark with", "Lessons (*.estim)", choose_source
        )

    def _open_hand_in(self, source: Path, name: str) -> None:
        """A copy is opened, so that nothing the teacher tries can change the student's file."""
        data = contents(source, name)
        self._copies.append(folder := QTemporaryDir())
        path = Path(folder.path(), f"{dialogs.safe_name(Path(name).stem)}.estim")
        write_whole(path, data)
        self._wanted = path
        self._documents.open(path, is_temporary=True)

    def _make_way(self, path: Path | None) -> None:
        """The window of marks would cover the hand-in."""
        if path and path == self._wanted:
            self._waiting = [w for w in self._window.findChildren(MarksDialog) if w.isVisible()]
            for each in self._waiting:
                each.hide()
            text, back = (
                "This is a copy of the hand-in.",
                {"Back to the marks": self._lessons.leave},
            )
            self._window.banner.offer(text, back, is_lasting=True)

    def _come_back(self) -> None:
        while self._waiting:
            self._window.banner.hide()
            self._waiting.pop().show()
