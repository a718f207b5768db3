"""A hand-in and a lesson being written, as things that can be saved."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import student_key, unreadable_fields
from estimgui.session import files
from estimgui.session.draft_history import DraftHistory
from estimgui.session.recovery_copies import Label
from estimgui.session.schema import Challenge, Document, HandIn, Lesson
from estimgui.session.work import work_of
from estimgui.text.messages import InputError
from estimgui.ui.files.open_document import OpenDocument, Origin, Then
from estimgui.ui.store import Store

LONGEST_ID = 100


def ask_student(parent: QWidget, then: Callable[[str], object], refused: str = "") -> None:
    def accept(text: str) -> None:
        is_usable = student_key(text) and len(text.strip()) <= LONGEST_ID
        then(text.strip()) if is_usable else ask_student(parent, then, text.strip())

    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Who are you?")
    limited = f"Your student id, in at most {LONGEST_ID} characters:"
    dialog.setLabelText(limited if refused else "Your student id:")
    dialog.setTextValue(refused)
    dialog.textValueSelected.connect(accept)
    dialog.open()


class HandInFile(OpenDocument):
    """With `keeps_itself` the answers are kept as course progress, so nothing is ever unsaved."""

    noun = "your answers"

    def __init__(
        self, attempt: Attempt, origin: Origin, keeps_itself: bool, parent: QWidget
    ) -> None:
        self.attempt, self.keeps_itself, self._parent = attempt, keeps_itself, parent
        self.kept: HandIn | None = None
        """The progress as this attempt found it or last kept it."""
        super().__init__(origin)

    def state(self) -> object:
        attempt, tries = self.attempt, self.attempt.challenge_tries()
        return dict(attempt.answers), dict(attempt.unchecked), dict(attempt.hints), tries

    @property
    def is_dirty(self) -> bool:
        return not self.keeps_itself and super().is_dirty

    def file_name(self) -> str:
        return f"{self.attempt.rules.lesson.title} {self.attempt.student}".strip()

    def label(self) -> Label:
        lesson, student = self.attempt.rules.lesson.id, self.attempt.student
        return replace(super().label(), lesson=lesson, student=student)

    def snapshot(self) -> Callable[[], Document]:
        return self.attempt.snapshot()

    def mark_saved(self, state: object, origin: Origin, written: Document) -> str:
        super().mark_saved(state, origin, written)
        return (
            "" if self.keeps_itself else f"{self._gaps()} {self.attempt.first_unreadable()}".strip()
        )

    def _gaps(self) -> str:
        if not (gaps := self.attempt.unanswered()):
            return ""
        shape = "It has no answer for steps {}." if gaps[1:] else "It has no answer for step {}."
        is_challenge = (isinstance(self.attempt.steps[n - 1].question, Challenge) for n in gaps)
        needs_check = self.attempt.rules.gives_feedback and any(is_challenge)
        advice = " A challenge counts once you press Check." * needs_check
        return shape.format(", ".join(map(str, gaps))) + advice

    def prepare(self, then: Then) -> None:
        def named(student: str) -> None:
            self.attempt.student = student
            then()

        then() if self.attempt.student else ask_student(self._parent, named)


class SceneFile(OpenDocument):
    """A lecture or practice has nothing unsaved. Save writes the scene in sight, as work."""

    noun = "this scene"

    def __init__(self, name: str, store: Store) -> None:
        self._name, self._store = name, store
        super().__init__(Origin())

    def state(self) -> None:
        return None

    def file_name(self) -> str:
        return self._name

    def snapshot(self) -> Callable[[], Document]:
        return partial(work_of, self._store.session)


def _holds_lesson(path: Path, lesson_id: str) -> bool:
    with suppress(InputError):
        return isinstance(found := files.read(path), Lesson) and found.id == lesson_id
    return False


class DraftFile(OpenDocument):
    noun = "the lesson"

    def __init__(self, history: DraftHistory, origin: Origin) -> None:
        self.history = history
        self._id = history.lesson.id
        """Undo never changes it."""
        super().__init__(origin)

    @property
    def lesson(self) -> Lesson:
        return replace(self.history.lesson, id=self._id)

    def state(self) -> Lesson:
        return self.history.lesson

    def file_name(self) -> str:
        return self.history.lesson.title

    def snapshot(self) -> Callable[[], Document]:
        lesson = self.lesson
        return lambda: lesson

    def snapshot_for(self, path: Path) -> Callable[[], Document]:
        """Another file is another lesson, so that their hand-ins cannot be mixed up."""
        lesson, is_own = self.lesson, path == self.origin.path
        return lambda: (
            lesson
            if is_own or _holds_lesson(path, lesson.id)
            else replace(lesson, id=uuid.uuid4().hex)
        )

    def mark_saved(self, state: Lesson, origin: Origin, written: Document) -> str:
        assert isinstance(written, Lesson)
        earlier, is_new, self._id = self.origin.path, written.id != self._id, written.id
        super().mark_saved(state, origin, written)
        for number, step in enumerate(written.steps, 1):
            for fault in unreadable_fields(step):
                return f"Students cannot take it yet. Step {number}: {fault}"
        if earlier and is_new:
            return f"It is a new lesson: hand-ins for {earlier.name} do not count for it."
        return ""
