"""Undo while a lesson is written: its edits and the changes of the scene, in one sequence."""

from typing import NamedTuple

from estimgui.session.schema import Lesson
from estimgui.session.state import UNDO_STEPS, History, Session


class _Moment(NamedTuple):
    session: Session
    lesson: Lesson
    chosen: int


class DraftHistory(History):
    def __init__(self, session: Session, lesson: Lesson) -> None:
        super().__init__(session)
        self.lesson = lesson
        self.chosen = 0
        """The step that is being written."""
        self._is_after_edit = False

    def _begin_step(self) -> None:
        self._past.append(_Moment(self.present, self.lesson, self.chosen))
        self._future.clear()
        # Changes of the scene are forgotten in time, but no edit of the lesson is.
        if len(self._past) > UNDO_STEPS:
            old, following = self._past[-UNDO_STEPS - 1 : -UNDO_STEPS + 1]
            if old.lesson is following.lesson:
                del self._past[-UNDO_STEPS - 1]

    def record(self, session: Session, *, merge: bool = False) -> bool:
        is_step = not session.holds_same_work(self.present)
        if is_step and not merge:
            self._begin_step()
            self._is_after_edit = False
        self.present = session
        return is_step

    def edit(self, lesson: Lesson, *, merge: bool = False) -> None:
        """`merge` joins it to the last step, if that was an edit too."""
        if lesson != self.lesson:
            if not (merge and self._is_after_edit):
                self._begin_step()
            self.lesson, self._is_after_edit = lesson, True

    def _travel(self, towards: list[_Moment], behind: list[_Moment]) -> None:
        if towards:
            behind.append(_Moment(self.present, self.lesson, self.chosen))
            self.present, self.lesson, self.chosen = towards.pop()
            self._is_after_edit = False
