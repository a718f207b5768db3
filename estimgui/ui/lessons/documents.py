"""A hand-in and a lesson being written, as things that can be saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import student_key
from estimgui.session.schema import Document, Lesson
from estimgui.ui.files.documents import Then


def ask_student(parent: QWidget, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Who are you?")
    dialog.setLabelText("Your student id:")
    dialog.textValueSelected.connect(
        lambda text: then(text.strip()[:100]) if student_key(text) else ask_student(parent, then)
    )
    dialog.open()


class HandInFile:
    """With `keeps_itself` the answers are kept as course progress, so nothing is ever unsaved."""

    noun = "your answers"

    def __init__(
        self, attempt: Attempt, path: Path | None, keeps_itself: bool, parent: QWidget
    ) -> None:
        self.attempt, self.path, self.keeps_itself = attempt, path, keeps_itself
        self._parent = parent
        self._saved = self._given() if path else ({}, {})

    def _given(self) -> object:
        return dict(self.attempt.answers), dict(self.attempt.unchecked)

    @property
    def is_dirty(self) -> bool:
        return not self.keeps_itself and self._saved != self._given()

    def file_name(self) -> str:
        return f"{self.attempt.rules.lesson.title} {self.attempt.student}".strip()

    def snapshot(self) -> Callable[[], Document]:
        return self.attempt.snapshot()

    def mark_saved(self) -> None:
        self._saved = self._given()

    def prepare(self, then: Then) -> None:
        def named(student: str) -> None:
            self.attempt.student = student
            then()

        then() if self.attempt.student else ask_student(self._parent, named)


class DraftFile:
    noun = "the lesson"

    def __init__(self, lesson: Lesson, path: Path | None, is_saved: bool, changed: Then) -> None:
        self.lesson, self.path, self._changed = lesson, path, changed
        self.chosen = 0
        """The step that is being written."""
        self._saved = lesson if is_saved else None

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._changed()

    @property
    def is_dirty(self) -> bool:
        return self.lesson != self._saved

    def file_name(self) -> str:
        return self.lesson.title

    def snapshot(self) -> Callable[[], Document]:
        lesson = self.lesson
        return lambda: lesson

    def mark_saved(self) -> None:
        self._saved = self.lesson

    def prepare(self, then: Then) -> None:
        then()
