"""The lecturer's errands: printing a handout and marking a folder."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from estimgui.lessons.rules import LessonRules
from estimgui.session.atomic import write_whole
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.documents import Documents
from estimgui.ui.lessons import handout
from estimgui.ui.lessons.actions import LessonActions
from estimgui.ui.lessons.marks_dialog import MarksDialog
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow


class MarkingActions(QObject):
    def __init__(self, window: MainWindow, documents: Documents, room: LessonActions) -> None:
        super().__init__(window)
        self._window, self._documents, self._room = window, documents, room
        self.runner = Runner(self)

    def export_handout(self, with_answers: bool) -> None:
        student, banner = (
            self._room.attempt.student if self._room.attempt else "",
            self._window.banner,
        )

        def write(path: Path, composed: handout.Handout) -> None:
            try:
                write_whole(path, handout.pdf(composed))
                banner.confirm(f"Saved {path.name}.")
            except InputError as error:
                self._window.report_failure(error)

        def compose(rules: LessonRules, path: Path) -> None:
            banner.offer("Making the handout…", {"Cancel": self.runner.cancel})
            work = partial(handout.compose, rules, student, with_answers)
            self.runner.submit(work, partial(write, path), self._window.report_failure)

        def choose(rules: LessonRules) -> None:
            name = dialogs.safe_name(rules.lesson.title + " answers" * with_answers)
            dialogs.choose_target(
                self._window, "Save handout", name, {"pdf": "PDF"}, partial(compose, rules)
            )

        self._room.with_sound_rules(choose)

    def mark(self) -> None:
        def run(lesson: Path, folder: Path) -> None:
            MarksDialog(self._window, lesson, folder, self._documents.open).show()

        def choose_folder(lesson: Path) -> None:
            dialogs.choose_folder(self._window, "The folder of hand-ins", partial(run, lesson))

        dialogs.choose_file(
            self._window, "The lesson to mark with", "Lessons (*.estim)", choose_folder
        )
