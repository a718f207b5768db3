"""Opening, taking, writing and leaving lessons. The user's own work waits underneath."""

import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMenu, QSizePolicy, QWidget

from estimgui.messages import InputError
from estimgui.session.attempt import Attempt
from estimgui.session.lesson import LessonRules
from estimgui.session.schema import VERSION, Challenge, HandIn, Lesson
from estimgui.session.state import History
from estimgui.ui.lessons.course import Progress, listed_lessons
from estimgui.ui.lessons.editor import Editor
from estimgui.ui.lessons.player import Player, StepCard
from estimgui.ui.lessons.saveables import DraftFile, HandInFile, ask_student
from estimgui.ui.runner import Runner
from estimgui.ui.shell.documents import Documents
from estimgui.ui.widgets import Pill, box, discard, plain_label
from estimgui.ui.window import MainWindow


class Classroom(QObject):
    """With both a draft and an attempt, the writer is trying the draft as a student."""

    def __init__(self, window: MainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._store, self._documents = window, window.store, documents
        self.attempt: Attempt | None = None
        self.draft: DraftFile | None = None
        self.card: StepCard | None = None
        self._editor: Editor | None = None
        self._source: Path | None = None
        self._dock: QDockWidget | None = None
        self._theme = window.store.display.theme
        self._progress = Progress()
        self.runner = Runner(self)
        documents.lesson_read.connect(self.open)
        documents.lesson_dismissed.connect(self._close)
        window.store.changed.connect(self._follow_scene)
        window.store.display_changed.connect(self._follow_theme)
        window.closed.connect(self._keep_progress)

    def is_playing(self) -> bool:
        return self.attempt is not None

    def is_open(self) -> bool:
        return bool(self.attempt or self.draft)

    def list_course(self, menu: QMenu) -> None:
        menu.clear()
        for each in listed_lessons():
            text = f"{each.lesson.title.replace('&', '&&')}\t{self._progress.words(each.lesson)}"
            menu.addAction(text, partial(self.open, each.lesson, each.path, is_listed=True))

    def start_course(self) -> None:
        first = listed_lessons()[0]
        self.open(first.lesson, first.path, is_listed=True)

    def open(self, document: Lesson | HandIn, path: Path | None, is_listed: bool = False) -> None:
        """With no path, it was recovered after a crash."""
        self._keep_progress()
        lesson, earlier = (
            (document.lesson, document) if isinstance(document, HandIn) else (document, None)
        )
        keeps_itself = is_listed and not lesson.personal

        registry = self._store.session.registry

        def load(progress: HandIn | None) -> Attempt | None:
            rules = LessonRules(registry, lesson)
            if earlier is None and (path is None or rules.faults()):
                return None
            if not lesson.steps:
                raise InputError("It is damaged: its lesson has no steps.")
            return Attempt(rules, earlier=earlier or progress)

        def arrive(attempt: Attempt | None) -> None:
            if attempt is None:
                self._write(lesson, path, is_saved=path is not None)
            elif lesson.personal and not attempt.student:
                ask_student(self._window, lambda name: arrive(Attempt(attempt.rules, name)))
            else:
                self._close()
                self._source = None if earlier or is_listed else path
                file = HandInFile(attempt, path if earlier else None, keeps_itself, self._window)
                self._documents.lesson = file
                self._play(attempt)

        def fail(error: Exception) -> None:
            is_input = isinstance(error, InputError)
            self._window.report_failure(
                InputError(f"Cannot open this lesson. {error}") if is_input else error
            )

        self.runner.submit(
            partial(load, self._progress.of(lesson) if keeps_itself else None),
            lambda attempt: self._documents.settle(
                [self._documents.lesson], partial(arrive, attempt)
            ),
            fail,
        )

    def leave(self) -> None:
        if self.draft and self.attempt:
            self.edit()
        else:
            self._documents.settle([self._documents.lesson], self._close)

    def _close(self) -> None:
        if self.is_open():
            self._keep_progress()
            self.attempt = self.draft = self._documents.lesson = None
            self._show_panel(None, "")
            self._store.switch_history(self._documents.work.history)

    def _keep_progress(self) -> None:
        file = self._documents.lesson
        if isinstance(file, HandInFile) and file.keeps_itself:
            self._progress.keep(file.attempt.snapshot()())

    def _show_panel(self, make: Callable[[QWidget], QWidget] | None, heading: str) -> None:
        self.runner.cancel()
        self.card = self._editor = None
        self._theme = theme = self._store.display.theme
        if self._dock:
            discard(self._dock)
        self._dock = None
        if make:
            self._dock = dock = QDockWidget(self._window)
            bar = QWidget(dock)
            label, close = plain_label(heading, bar, wrap=True), Pill("✕", bar, 7)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            close.setCheckable(False)
            close.setAccessibleName("Leave the lesson")
            close.clicked.connect(self.leave)
            box(bar, label, close, across=True, margin=4).setContentsMargins(10, 4, 6, 0)
            dock.setTitleBarWidget(QWidget(dock))
            dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
            dock.setWidget(body := QWidget(dock))
            box(body, bar, make(body), spacing=0).setStretch(1, 1)
            dock.setFixedWidth(min(theme.px(330), self._window.width() // 3))
            self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        if not self.attempt:
            self._store.show(only=None, overlay=None, hide_answer=False)

    def _follow_theme(self) -> None:
        if self._store.display.theme != self._theme and self.is_open():
            self._show_step() if self.attempt else self._show_editor()

    # Taking a lesson

    def _play(self, attempt: Attempt) -> None:
        self.attempt = attempt
        step = attempt.step
        self.card = None
        scene = attempt.sessions.get(step.id) or attempt.opening_scene()
        self._store.show(
            hide_answer=step.hide_answer and step.id not in attempt.answers, overlay=None
        )
        self._store.switch_history(History(scene))
        self._show_step()

    def _show_step(self) -> None:
        if (attempt := self.attempt) is None:
            return

        def make(parent: QWidget) -> QWidget:
            self.card = card = StepCard(attempt, self._store, self.runner, parent)
            card.answered.connect(self._documents.notice_change)
            card.answered.connect(self._keep_progress)
            card.revealed.connect(self._reveal)
            file = self._documents.lesson
            is_homework = isinstance(file, HandInFile) and not file.keeps_itself
            finish = (
                ("Save hand-in", self._documents.save) if is_homework else ("Finish", self.leave)
            )
            return Player(card, attempt, self.turn, self.restore_scene, finish, parent)

        where = f"{attempt.index + 1} of {len(attempt.steps)}"
        self._show_panel(
            make, " · ".join(filter(None, [attempt.rules.lesson.title, where, attempt.student]))
        )
        self._follow_scene(always=True)

    def _follow_scene(self, always: bool = False) -> None:
        """On a detour to another view, its own controls come back."""
        if attempt := self.attempt:
            step, session = attempt.step, self._store.session
            attempt.sessions[step.id] = session
            is_there = session.place == (step.scene.panel, step.scene.view)
            only = frozenset(step.controls) if is_there else None
            if always or only != self._store.display.only:
                answers = self.card and self.card.answer_box
                self._store.show(
                    only=only, overlay=answers.overlay() if answers and is_there else None
                )

    def _reveal(self) -> None:
        if attempt := self.attempt:
            step = attempt.step
            self._store.show(hide_answer=False)
            if step.reveal and not isinstance(step.question, Challenge):
                self._store.go(attempt.rules.revealed(step, attempt.student))

    def turn(self, steps: int) -> None:
        if (attempt := self.attempt) and 0 <= attempt.index + steps < len(attempt.steps):
            attempt.index += steps
            self._play(attempt)

    def restore_scene(self) -> None:
        if self.attempt:
            self._store.go(self.attempt.opening_scene())
        elif self._editor:
            self._editor.restore_scene()

    def start_again(self) -> None:
        def begin() -> None:
            if self.attempt:
                fresh, file = (
                    Attempt(self.attempt.rules, self.attempt.student),
                    self._documents.lesson,
                )
                if isinstance(file, HandInFile):
                    self._documents.lesson = HandInFile(
                        fresh, None, file.keeps_itself, self._window
                    )
                self._play(fresh)

        self._documents.settle([] if self.draft else [self._documents.lesson], begin)

    # Writing a lesson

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
            assert self.draft
            actions = {"Try as a student": self._try_draft, "Save": self._documents.save}
            self._editor = Editor(self.draft, self._window, self.runner, actions, parent)
            return self._editor

        self._show_panel(make, "Writing a lesson")

    def write_new(self, then: Callable[[], None] = lambda: None) -> None:
        def begin() -> None:
            lesson = Lesson(
                format="estimgui", version=VERSION, id=uuid.uuid4().hex, title="My lesson", steps=()
            )
            self._write(lesson, None, is_saved=True)
            then()

        self._documents.settle([self._documents.lesson], begin)

    def edit(self) -> None:
        if self.draft:
            self.attempt = None
            self._show_editor()
        elif self.attempt:
            begin = partial(self._write, self.attempt.rules.lesson, self._source, True)
            self._documents.settle([self._documents.lesson], begin)

    def add_step(self) -> None:
        if self._editor:
            self._editor.add_step()
        elif self.attempt:
            self._window.banner.warn("Choose “Edit this lesson” first, or leave the lesson.")
        else:
            self.write_new(self.add_step)

    def with_sound_rules(self, then: Callable[[LessonRules], None]) -> None:
        lesson = self.draft.lesson if self.draft else self.attempt and self.attempt.rules.lesson
        registry = self._store.session.registry

        def check() -> LessonRules:
            assert isinstance(lesson, Lesson)
            rules = LessonRules(registry, lesson)
            for fault in rules.faults():
                raise InputError(fault)
            return rules

        self.runner.submit(check, then, self._window.report_failure)

    def _try_draft(self) -> None:
        self.with_sound_rules(lambda rules: self._play(Attempt(rules)) if self.draft else None)
