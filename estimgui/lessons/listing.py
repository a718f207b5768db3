"""The lessons that every student sees."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from estimgui.bundled import bundled, site_folder
from estimgui.session import files
from estimgui.session.schema import Lesson
from estimgui.text.messages import InputError


@dataclass(frozen=True)
class CourseLesson:
    path: Path
    lesson: Lesson


def listed_lessons(name: str = "lessons") -> list[CourseLesson]:
    """The built-in course, then the administrator's lessons; or the same for `practice`."""
    found = []
    for folder in (bundled(f"resources/{name}"), site_folder() / name):
        for path in sorted(folder.glob(f"*{files.SUFFIX}")):
            with suppress(InputError):
                if isinstance(lesson := files.read(path), Lesson):
                    found.append(CourseLesson(path, lesson))
    return found


def version1_lessons() -> list[CourseLesson]:
    """The course of release 1.0, which is offered only to a student who has worked on it."""
    return listed_lessons("version1_lessons")
