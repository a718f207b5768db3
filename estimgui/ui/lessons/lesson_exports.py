"""What a lecturer makes from a lesson: a copy for students, slides, handouts and worksheets."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject

from estimgui.lessons.practice.kinds import Exercise, Kind, exercises
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.student_copy import for_students
from estimgui.session import files
from estimgui.session.atomic import write_whole
from estimgui.session.schema import Lesson
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.documents import Documents
from estimgui.ui.lessons import handout, slides
from estimgui.ui.lessons.actions import LessonActions
from estimgui.ui.lessons.kind_chooser import choose_kinds
from estimgui.ui.lessons.practice_export import moodle_xml, worksheet
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow

T = TypeVar("T")
_PDF = {"pdf": "PDF"}


def _holds_keys(path: Path) -> bool:
    with suppress(InputError):
        return isinstance(found := files.read(path), Lesson) and not found.for_students
    return False


class LessonExports(QObject):
    def __init__(self, window: MainWindow, documents: Documents, lessons: LessonActions) -> None:
        super().__init__(window)
        self._window, self._documents, self._lessons = window, documents, lessons
        self._runner = Runner(self)

    def _export(
        self,
        name: str,
        kinds: Mapping[str, str],
        compose: Callable[[Path], T],
        encode: Callable[[T], bytes],
        advice: str = "",
    ) -> None:
        """`compose` runs on a worker, and `encode`, which paints, on this thread."""
        window = self._window

        def write(path: Path, composed: T) -> None:
            try:
                write_whole(path, encode(composed))
                window.banner.confirm(f"Saved {path.name}. {advice}".strip())
            except InputError as error:
                window.report_failure(error)

        def begin(path: Path) -> None:
            window.banner.offer(f"Making {path.name}…", {"Cancel": self._runner.cancel})
            self._runner.submit(partial(compose, path), partial(write, path), window.report_failure)

        dialogs.choose_target(window, "Export", dialogs.safe_name(name), kinds, begin)

    def for_students(self) -> None:
        def choose(rules: LessonRules) -> None:
            def compose(path: Path) -> bytes:
                if _holds_keys(path):
                    raise InputError(
                        f"{path.name} is a lesson with answers, which marking needs. "
                        "Export the copy for students under another name."
                    )
                return files.encode(for_students(rules))

            advice = "Share that file, and mark the hand-ins with your own."
            name = f"{rules.lesson.title} for students"
            self._export(name, {"estim": "Lesson"}, compose, bytes, advice)

        # Saving gives a new lesson its id, which the copy has to share.
        draft, go_on = self._lessons.draft, partial(self._lessons.with_sound_rules, choose)
        if draft and not draft.origin.path:
            first = "First save your own file, which holds the answers. The copy comes next."
            self._window.banner.offer(first, {})
        is_unsaved = draft and (draft.is_dirty or not draft.origin.path)
        self._documents.save(then=go_on) if is_unsaved else go_on()

    def handout(self, with_answers: bool) -> None:
        student = self._lessons.attempt.student if self._lessons.attempt else ""

        def choose(rules: LessonRules) -> None:
            name = rules.lesson.title + " answers" * with_answers
            self._export(
                name, _PDF, lambda _: handout.compose(rules, student, with_answers), handout.pdf
            )

        self._lessons.with_sound_rules(choose)

    def slides(self) -> None:
        def choose(rules: LessonRules) -> None:
            name = f"{rules.lesson.title} slides"
            self._export(name, _PDF, lambda _: slides.compose(rules), slides.pdf)

        self._lessons.with_sound_rules(choose)

    def practice(self, *, for_moodle: bool) -> None:
        registry = self._window.store.session.registry

        def choose(kinds: list[Kind], count: int) -> None:
            def compose(_: Path) -> list[Exercise]:
                seed = secrets.randbelow(10**6)
                return [each for kind in kinds for each in exercises(registry, kind, count, seed)]

            if for_moodle:
                self._export("practice", {"xml": "Moodle XML"}, compose, moodle_xml)
            else:
                self._export("practice", _PDF, compose, worksheet)

        choose_kinds(self._window, "Export…", choose)
