"""Opening, writing and leaving lessons. The user's own work waits underneath."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import LessonRules, sound_rules
from estimgui.model.panel import Registry
from estimgui.session.schema import VERSION, Challenge, HandIn, Lesson
from estimgui.session.state import History
from estimgui.text.messages import InputError
from estimgui.ui.files.documents import Documents
from estimgui.ui.lessons.course import CourseLesson, Progress, listed_lessons
from estimgui.ui.lessons.dock import Dock
from estimgui.ui.lessons.documents import DraftFile, HandInFile, ask_student
from estimgui.ui.lessons.editor import LessonEditor
from estimgui.ui.lessons.playback import Playback
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow

KEEP_AFTER_MS = 600


def _load(registry: Registry, lesson: Lesson, earlier: HandIn | None) -> Attempt | None:
    """None for a lesson that its writer has yet to finish."""
    rules = LessonRules(registry, lesson)
    if earlier is None and rules.faults():
        return None
    if not lesson.steps:
        raise InputError("It is damaged: its lesson has no steps.")
    return Attempt(rules, earlier=earlier)


class LessonActions(QObject):
    """With both a draft and an attempt, the writer is trying the draft as a student."""

    def __init__(self, window: MainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._store, self._documents = window, window.store, documents
        self.draft: DraftFile | None = None
        self._editor: LessonEditor | None = None
        self._source: Path | None = None
        self._dock = Dock(window, self.leave)
        self.playback = Playback(window.store, self._dock, self)
        self._progress = Progress()
        self._runner = Runner(self)
        pause = QTimer(self)
        pause.setSingleShot(True)
        pause.setInterval(KEEP_AFTER_MS)
        pause.timeout.connect(self._keep_progress)
        self.playback.progressed.connect(pause.start)
        self.playback.progressed.connect(documents.notice_change)
        documents.lesson_dismissed.connect(self._close)
        window.store.display_changed.connect(self._follow_theme)
        window.closed.connect(pause.stop)
        window.closed.connect(self._keep_progress)

    @property
    def attempt(self) -> Attempt | None:
        return self.playback.attempt

    def is_playing(self) -> bool:
        return self.attempt is not None

    def is_open(self) -> bool:
        return bool(self.attempt or self.draft)

    def list_course(self, menu: QMenu) -> None:
        self._keep_progress()
        menu.clear()
        for number, each in enumerate(listed_lessons(), 1):
            title = f"{number}. {each.lesson.title}".replace("&", "&&")
            menu.addAction(
                f"{title}\t{self._progress.words(each.lesson)}", partial(self._take, each)
            )

    def start_course(self) -> None:
        self._take(listed_lessons()[0])

    def _take(self, listed: CourseLesson) -> None:
        self.open(listed.lesson, listed.path, is_listed=True)

    def open(self, document: Lesson | HandIn, path: Path | None, is_listed: bool = False) -> None:
        """With no path, it was recovered after a crash."""
        self._keep_progress()
        lesson, hand_in = (
            (document.lesson, document) if isinstance(document, HandIn) else (document, None)
        )
        keeps_itself = is_listed and not lesson.personal

        def arrive(attempt: Attempt | None) -> None:
            if attempt is None or not (path or hand_in):
                self._write(lesson, None if is_listed else path, is_saved=path is not None)
            elif lesson.personal and not attempt.student:
                ask_student(self._window, lambda name: arrive(Attempt(attempt.rules, name)))
            else:
                self._close()
                self._source = None if hand_in or is_listed else path
                self._play(attempt, path if hand_in else None, keeps_itself)
            if path is None and not (attempt and attempt.sample_problem):
                self._window.banner.confirm("Your unsaved work is back.")

        def fail(error: Exception) -> None:
            is_input = isinstance(error, InputError)
            self._window.report_failure(
                InputError(f"Cannot open this lesson. {error}") if is_input else error
            )

        earlier = self._progress.of(lesson) if keeps_itself else hand_in
        self._runner.submit(
            partial(_load, self._store.session.registry, lesson, earlier),
            lambda attempt: self._settle(partial(arrive, attempt)),
            fail,
        )

    def _settle(self, then: Callable[[], object]) -> None:
        self._documents.settle([self._documents.lesson], then)

    def _play(self, attempt: Attempt, path: Path | None, keeps_itself: bool) -> None:
        attempt.is_homework = not keeps_itself
        self._documents.lesson = HandInFile(attempt, path, keeps_itself, self._window)
        hand_in = ("Save hand-in", partial(self._documents.save, then=self._mention_gaps))
        self.playback.begin(attempt, ("Finish", self._finish) if keeps_itself else hand_in)
        if attempt.sample_problem:
            advice = "Your answers cannot be marked. Tell your lecturer before you go on."
            self._window.banner.warn(f"{attempt.sample_problem} {advice}", is_lasting=True)

    def _mention_gaps(self) -> None:
        if (attempt := self.attempt) and (gaps := attempt.unanswered()):
            steps = f"step{'s' * (len(gaps) > 1)} {', '.join(map(str, gaps))}"
            is_challenge = (isinstance(attempt.steps[n - 1].question, Challenge) for n in gaps)
            advice = " A challenge counts once you press Check." * any(is_challenge)
            self._window.banner.warn(f"Saved, with no answer for {steps}.{advice}")

    def _finish(self) -> None:
        """Leave a lesson of the course, and offer the next."""
        assert self.attempt
        lesson, listed = self.attempt.rules.lesson, listed_lessons()
        self._close()
        ids = [each.lesson.id for each in listed]
        later = listed[ids.index(lesson.id) + 1 :] if lesson.id in ids else []
        done, asked = self._progress.count(lesson)
        text = f"You answered {done} of {asked} questions. "
        text += f"Next is “{later[0].lesson.title}”." if later else "That was the last lesson."
        choices = {"Start it": partial(self._take, later[0])} if later else {}
        self._window.banner.offer(text, choices)

    def leave(self) -> None:
        self.edit() if self.draft and self.attempt else self._settle(self._close)

    def _close(self) -> None:
        if self.is_open():
            self._keep_progress()
            self._runner.cancel()
            self.draft = self._editor = self._documents.lesson = None
            self._dock.clear()
            self.playback.end()
            self._store.switch_history(self._documents.work.history)

    def _keep_progress(self) -> None:
        file = self._documents.lesson
        if isinstance(file, HandInFile) and file.keeps_itself:
            self._progress.keep(file.attempt.snapshot()())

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
                self._play(fresh, None, file.keeps_itself)

        self._try_draft(0) if self.draft else self._settle(begin)

    def _write(self, lesson: Lesson, path: Path | None, is_saved: bool) -> None:
        scene = self._store.session
        self._close()
        self._documents.lesson = self.draft = DraftFile(
            lesson, path, is_saved, self._documents.notice_change
        )
        self._store.switch_history(History(scene))
        self._show_editor()
        self.restore_scene()

    def _show_editor(self) -> None:
        def make(parent: QWidget) -> QWidget:
            draft = self.draft
            assert draft
            actions = {
                "Try as a student": lambda: self._try_draft(draft.chosen),
                "Save": self._documents.save,
            }
            self._editor = LessonEditor(draft, self._window, actions, parent)
            return self._editor

        self._dock.show("Writing a lesson", make)

    def write_new(self, then: Callable[[], None] = lambda: None) -> None:
        def begin() -> None:
            lesson = Lesson(
                format="estimgui", version=VERSION, id=uuid.uuid4().hex, title="My lesson", steps=()
            )
            self._write(lesson, None, is_saved=True)
            then()

        self._settle(begin)

    def edit(self) -> None:
        if not (attempt := self.attempt):
            return
        file, lesson = self._documents.lesson, attempt.rules.lesson
        if self.draft:
            self.draft.chosen = attempt.index
            self.playback.end()
            self._show_editor()
            self.restore_scene()
            return
        if isinstance(file, HandInFile) and file.keeps_itself:
            # A copy of a listed lesson must not share its progress.
            lesson = replace(lesson, id=uuid.uuid4().hex)
        self._settle(partial(self._write, lesson, self._source, True))

    def add_step(self) -> None:
        if self._editor:
            self._editor.add_step()
        elif self.attempt:
            self._window.banner.warn("Choose “Edit this lesson” first, or leave the lesson.")
        else:
            self.write_new(self.add_step)

    def with_sound_rules(self, then: Callable[[LessonRules], None]) -> None:
        lesson = self.draft.lesson if self.draft else self.attempt and self.attempt.rules.lesson
        assert isinstance(lesson, Lesson)
        work = partial(sound_rules, self._store.session.registry, lesson)
        self._runner.submit(work, then, self._window.report_failure)

    def _try_draft(self, index: int) -> None:
        def begin(rules: LessonRules) -> None:
            attempt, self._editor = Attempt(rules), None
            attempt.index = index
            self.playback.begin(attempt, ("Back to writing", self.edit))

        self.with_sound_rules(begin)
