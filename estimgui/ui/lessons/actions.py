"""Opening, writing and leaving lessons. The user's own work waits underneath."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDockWidget, QMenu, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.gate import Gate
from estimgui.lessons.listing import CourseLesson, listed_lessons, version1_lessons
from estimgui.lessons.rules import LessonRules, sound_rules, student_key
from estimgui.model.panel import Registry
from estimgui.session import files
from estimgui.session.draft_history import DraftHistory
from estimgui.session.recovery_copies import Label
from estimgui.session.schema import VERSION, HandIn, Lesson, Step
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.documents import Documents
from estimgui.ui.files.open_document import Origin
from estimgui.ui.lessons.course import Tally
from estimgui.ui.lessons.dock import Dock
from estimgui.ui.lessons.documents import DraftFile, HandInFile, SceneFile, ask_student
from estimgui.ui.lessons.editor.editor import LessonEditor, without_variation
from estimgui.ui.lessons.lecture.lecture import Lecture
from estimgui.ui.lessons.playback import Playback
from estimgui.ui.lessons.player import Command
from estimgui.ui.lessons.practice import Practice
from estimgui.ui.lessons.progress_keeper import ProgressKeeper
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.presenting import Presenter


def _load(registry: Registry, lesson: Lesson, earlier: HandIn | None) -> Attempt | None:
    """None for a lesson that its writer has yet to finish."""
    try:
        rules = LessonRules(registry, lesson)
    except InputError:
        if earlier:
            raise
        LessonRules(registry, without_variation(lesson))  # A faulty formula is no damage.
        return None
    if earlier is None and rules.faults():
        return None
    return Attempt(rules, earlier=earlier)


def _belongs_to(attempt: Attempt, label: Label) -> bool:
    """A student who has not given an id yet may be anyone."""
    students = {student_key(attempt.student), student_key(label.student)} - {""}
    return label.lesson == attempt.rules.lesson.id and len(students) < 2


class LessonActions(QObject):
    """With both a draft and an attempt, the writer is trying the draft as a student."""

    opened = Signal(object)
    """With the path of the lesson or hand-in, if it has one."""
    closed = Signal()

    def __init__(self, window: MainWindow, documents: Documents, presenter: Presenter) -> None:
        super().__init__(window)
        self._window, self._store, self._documents = window, window.store, documents
        self.draft: DraftFile | None = None
        self._editor: LessonEditor | None = None
        self._source = Origin()
        self._came_from_home = self._had_shown_view = False
        self._dock = Dock(window, self.leave)
        self.playback = self._taking = Playback(window, self._dock, self)
        """The one that is in use: a lesson that is being taken, a lecture, or practice."""
        self.lecture = Lecture(window, self._dock, presenter, self)
        self.practice = Practice(window, self._dock, self)
        self._keeper = ProgressKeeper(window, documents)
        self._progress = self._keeper.progress
        self._runner = Runner(self)
        self.playback.progressed.connect(self._keeper.notice_change)
        self.playback.progressed.connect(documents.notice_change)
        documents.lesson_dismissed.connect(self._close)
        window.store.display_changed.connect(self._follow_theme)

    @property
    def attempt(self) -> Attempt | None:
        return self.playback.attempt

    def is_playing(self) -> bool:
        return self.attempt is not None

    def is_open(self) -> bool:
        return bool(self.attempt or self.draft)

    def list_course(self, menu: QMenu) -> None:
        self._keeper.keep_now()
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        self._list(menu, listed_lessons())
        if any(self._progress.of(each.lesson) for each in version1_lessons()):
            earlier = QMenu("The course of version 1.0", menu)
            menu.addSeparator()
            menu.addMenu(earlier)
            self._list(earlier, version1_lessons())

    def _list(self, menu: QMenu, lessons: list[CourseLesson]) -> None:
        for number, each in enumerate(lessons, 1):
            shape = "{}. {} (optional)" if each.lesson.optional else "{}. {}"
            title = shape.format(number, each.lesson.title).replace("&", "&&")
            menu.addAction(
                f"{title}\t{self._progress.tally(each.lesson).short()}", partial(self.take, each)
            )

    def course_progress(self) -> list[tuple[CourseLesson, Tally]]:
        self._keeper.keep_now()
        return [(each, self._progress.tally(each.lesson)) for each in listed_lessons()]

    def take(self, listed: CourseLesson) -> None:
        self.open(listed.lesson, Origin(), is_listed=True)

    def open(self, document: Lesson | HandIn, origin: Origin, is_listed: bool = False) -> None:
        self._keeper.keep_now()
        lesson, hand_in = (
            (document.lesson, document) if isinstance(document, HandIn) else (document, None)
        )
        varies = any(lesson.is_personal(step) or step.values for step in lesson.steps)
        keeps_itself = is_listed and not lesson.personal

        def show(attempt: Attempt | None) -> None:
            if attempt:
                self._close()
                self._source = Origin() if hand_in else origin
                self._play(attempt, origin if hand_in else Origin(), keeps_itself, earlier)
            else:
                self._write(lesson, origin)
            self.opened.emit(origin.path)
            if origin.recovered:
                self._documents.recovery.take(origin.recovered)
                if not (attempt and attempt.sample_problem):
                    self._window.banner.confirm("Your unsaved work is back.")

        def arrive(attempt: Attempt | None) -> None:
            attempt = None if origin.recovered and not hand_in else attempt
            go_on = partial(self._documents.make_room, origin, partial(show, attempt))
            if attempt is None or origin.recovered or keeps_itself:
                go_on()
            elif varies and not attempt.student:
                ask_student(self._window, lambda name: arrive(Attempt(attempt.rules, name)))
            else:
                self._documents.restorer.offer(partial(_belongs_to, attempt), origin, go_on)

        def fail(error: Exception) -> None:
            is_input = isinstance(error, InputError)
            self._window.report_failure(
                InputError(f"Cannot open this lesson. {error}") if is_input else error
            )

        earlier = self._progress.of(lesson) if keeps_itself else hand_in
        work = partial(_load, self._store.session.registry, lesson, earlier)
        self._runner.submit(work, arrive, fail)

    def _play(
        self, attempt: Attempt, origin: Origin, keeps_itself: bool, kept: HandIn | None
    ) -> None:
        attempt.is_homework = not keeps_itself
        self._documents.lesson = file = HandInFile(attempt, origin, keeps_itself, self._window)
        file.kept = kept
        if attempt.rules.lesson.for_students:
            self._store.gate = Gate(attempt)
            for pane in self._window.findChildren(QDockWidget):  # Such as the code pane.
                pane.close()
        hand_in = Command("Save hand-in", self._documents.save)
        self.playback.begin(attempt, Command("Finish", self._finish) if keeps_itself else hand_in)
        if attempt.sample_problem:
            advice = "Your answers cannot be marked. Tell your lecturer before you go on."
            self._window.banner.warn(f"{attempt.sample_problem} {advice}", is_lasting=True)

    def _finish(self) -> None:
        """Leave a lesson of the course, and offer the next."""
        assert self.attempt
        lesson, listed = self.attempt.rules.lesson, listed_lessons()
        if all(each.lesson.id != lesson.id for each in listed):
            listed = version1_lessons()
        self._go_back()
        ids = [each.lesson.id for each in listed]
        later = listed[ids.index(lesson.id) + 1 :] if lesson.id in ids else []
        text = f"{self._progress.tally(lesson).sentences()} "
        text += f"Next is “{later[0].lesson.title}”." if later else "That was the last lesson."
        choices = {"Start it": partial(self.take, later[0])} if later else {}
        self._window.banner.offer(text, choices)

    def leave(self) -> None:
        self.edit() if self.draft and self.attempt else self._documents.settle(self._go_back)

    def _go_back(self) -> None:
        self._close()
        if self._came_from_home:
            self._window.has_shown_view = self._had_shown_view
            self._window.go_home()

    def _close(self) -> None:
        """Whatever opens a lesson calls this first."""
        if not self.is_open():
            self._came_from_home = self._window.is_home
            self._had_shown_view = self._window.has_shown_view
        else:
            self._keeper.keep_now()
            self._runner.cancel()
            self.draft = self._editor = self._documents.lesson = self._store.gate = None
            self._end_playback()
            self._store.switch_history(self._documents.work.history)
            self.closed.emit()

    def _end_playback(self) -> None:
        self._dock.clear()
        self.playback.end()
        self.playback = self._taking

    def practise(self, topic: str | None) -> None:
        def begin() -> None:
            self._close()
            self.playback, self._source = self.practice, Origin()
            self._documents.lesson = SceneFile("Practice", self._store)
            self.practice.start(topic)

        self._documents.settle(begin)

    def present_open_lesson(self) -> None:
        """From the step in sight. A draft stays open underneath."""
        if self.playback is self._taking:
            chosen = self.draft.history.chosen if self.draft else 0
            index = self.attempt.index if self.attempt else chosen
            self.with_sound_rules(partial(self._present, index, self._source, bool(self.draft)))

    def present(self, lesson: Lesson) -> None:
        work = partial(sound_rules, self._store.session.registry, lesson)
        then = partial(self._present, 0, Origin(), False)
        self._runner.submit(work, then, self._window.report_failure)

    def choose_and_present(self) -> None:
        def chosen(path: Path) -> None:
            def arrive(found: object) -> None:
                if isinstance(found, Lesson):
                    self.present(found)
                else:
                    self._window.banner.warn(f"{path.name} is not a lesson. Choose another file.")

            self._runner.submit(partial(files.read, path), arrive, self._window.report_failure)

        dialogs.choose_file(self._window, "Present", f"Lessons (*{files.SUFFIX})", chosen)

    def _present(self, index: int, source: Origin, keeps_draft: bool, rules: LessonRules) -> None:
        def begin() -> None:
            if keeps_draft:
                self._end_playback()
                self._editor = None
            else:
                self._close()
                self._documents.lesson = SceneFile(rules.lesson.title, self._store)
            self.playback, self._source = self.lecture, source
            self.lecture.present(rules, index)

        if rules.lesson.for_students:
            self._window.banner.warn("This copy has no answers. Present the teacher's copy.")
        else:
            begin() if keeps_draft else self._documents.settle(begin)

    def _follow_theme(self) -> None:
        if self._dock.is_stale:
            self.playback.show_step() if self.attempt else self._show_editor()

    def turn(self, steps: int) -> None:
        self.playback.turn(steps)

    def restore_scene(self) -> None:
        (self._editor or self.playback).restore_scene()

    def start_again(self) -> None:
        def begin() -> None:
            if self.attempt and isinstance(file := self._documents.lesson, HandInFile):
                fresh = Attempt(self.attempt.rules, self.attempt.student)
                self._keeper.keep_now()
                self._play(fresh, Origin(), file.keeps_itself, file.kept)
                self._keeper.notice_change()

        self._try_draft(0) if self.draft else self._documents.settle(begin)

    def _write(self, lesson: Lesson, origin: Origin) -> None:
        history = DraftHistory(self._store.session, lesson)
        self._close()
        self._documents.lesson = self.draft = DraftFile(history, origin)
        self._resume_writing(history)

    def _resume_writing(self, history: DraftHistory) -> None:
        self._store.switch_history(history)
        self._show_editor()
        assert self._editor
        self._editor.restore_scene(is_step=False)

    def _show_editor(self) -> None:
        def make(parent: QWidget) -> QWidget:
            draft = self.draft
            assert draft
            actions = {
                "Try as a student": lambda: self._try_draft(draft.history.chosen),
                "Save": self._documents.save,
            }
            self._editor = LessonEditor(draft.history, self._window, actions, parent)
            self._editor.changed.connect(self._documents.notice_change)
            return self._editor

        self._dock.show("Writing a lesson", make, share=0.45)
        # Buttons that fold away would pass the focus on to ✕, which a typed space then presses.
        assert self._editor
        self._editor.setFocus()

    def write_new(self, then: Callable[[], None] = lambda: None) -> None:
        def begin() -> None:
            lesson = Lesson(
                format="estimgui", version=VERSION, id=uuid.uuid4().hex, title="My lesson", steps=()
            )
            self._write(lesson, Origin())
            then()

        self._documents.settle(begin)

    def edit(self) -> None:
        if not (attempt := self.attempt):
            return
        if self.draft:
            self.draft.history.chosen = attempt.index
            self._end_playback()
            self._resume_writing(self.draft.history)
        else:
            self._documents.settle(partial(self._write, attempt.rules.lesson, self._source))

    def add_step(self) -> None:
        if self._editor:
            self._editor.add_step()
        elif self.attempt:
            self._window.banner.warn("Choose “Edit this lesson” first, or leave the lesson.")
        else:
            self.write_new(self.add_step)

    def review(self, step: Step, marked: Lesson) -> None:
        """Mistakes gather in the lesson that is being written, unless that is the marked one."""

        def add() -> None:
            assert self._editor
            self._editor.add_steps([step], marked.tables)
            self._window.activateWindow()
            self._window.banner.confirm(f"“{step.title}” is now a step of this lesson.")

        is_writing = self._editor and self.draft and self.draft.lesson.id != marked.id
        add() if is_writing else self.write_new(add)

    def with_sound_rules(self, then: Callable[[LessonRules], None]) -> None:
        lesson = self.draft.lesson if self.draft else self.attempt and self.attempt.rules.lesson
        assert isinstance(lesson, Lesson)
        work = partial(sound_rules, self._store.session.registry, lesson)
        self._runner.submit(work, then, self._window.report_failure)

    def _try_draft(self, index: int) -> None:
        def begin(rules: LessonRules) -> None:
            attempt, self._editor = Attempt(rules), None
            attempt.index = index
            self._end_playback()
            self.playback.begin(attempt, Command("Back to writing", self.edit))

        self.with_sound_rules(begin)
