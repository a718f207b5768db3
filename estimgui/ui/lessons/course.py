"""The lessons that every student sees, and how far this one has got."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from estimgui.bundled import bundled, site_folder
from estimgui.session import files
from estimgui.session.schema import HandIn, Lesson
from estimgui.stats.sampling.draws import stream_key
from estimgui.text.messages import InputError
from estimgui.ui.files.disk import home_folder, write_if_possible


@dataclass(frozen=True)
class CourseLesson:
    path: Path
    lesson: Lesson


def listed_lessons() -> list[CourseLesson]:
    """The built-in course, then the administrator's lessons."""
    found = []
    for folder in (bundled("resources/lessons"), site_folder() / "lessons"):
        for path in sorted(folder.glob(f"*{files.SUFFIX}")):
            with suppress(InputError):
                if isinstance(lesson := files.read(path), Lesson):
                    found.append(CourseLesson(path, lesson))
    return found


class Progress:
    """Kept in memory too, for a home folder that cannot be written."""

    def __init__(self) -> None:
        self._known: dict[str, HandIn] = {}

    def _path(self, lesson: Lesson) -> Path:
        return home_folder() / "progress" / f"{stream_key(0, lesson.id):x}{files.SUFFIX}"

    def of(self, lesson: Lesson) -> HandIn | None:
        if lesson.id not in self._known:
            with suppress(InputError):
                if isinstance(saved := files.read(self._path(lesson)), HandIn):
                    self._known[lesson.id] = saved
        earlier = self._known.get(lesson.id)
        if earlier and not earlier.lesson.is_same_edition(lesson):
            # The answers outlive a new edition of the lesson, but its scenes may have changed.
            return replace(earlier, scenes={}, tables={})
        return earlier

    def keep(self, hand_in: HandIn) -> None:
        self._known[hand_in.lesson.id] = hand_in
        write_if_possible(self._path(hand_in.lesson), files.encode(hand_in))

    def count(self, lesson: Lesson) -> tuple[int, int]:
        """How many questions have been answered, and how many there are."""
        asked = {step.id for step in lesson.steps if step.question}
        earlier = self.of(lesson)
        return len(asked & earlier.answers.keys()) if earlier else 0, len(asked)

    def words(self, lesson: Lesson) -> str:
        done, asked = self.count(lesson)
        return "" if not done else "✓" if done == asked else f"{done} of {asked}"
