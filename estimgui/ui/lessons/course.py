"""How far this student has got in each lesson."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QLockFile

from estimgui.lessons.merging import merged
from estimgui.session import files
from estimgui.session.atomic import write_whole
from estimgui.session.schema import HandIn, Lesson, Outcome
from estimgui.stats.sampling.draws import stream_key
from estimgui.text.messages import InputError
from estimgui.ui.files.disk import home_folder

LOCK_MS = 2000


@dataclass(frozen=True)
class Tally:
    """Of a lesson's questions. Free text is answered, but is neither right nor wrong."""

    asked: int
    answered: int = 0
    right: int = 0
    right_after_hint: int = 0
    wrong: int = 0

    def sentences(self) -> str:
        answered = f"Questions answered: {self.answered} of {self.asked}."
        if not (self.right or self.right_after_hint or self.wrong):
            return answered
        return (
            f"{answered} Right: {self.right}. Right after a hint: {self.right_after_hint}. "
            f"Wrong: {self.wrong}."
        )

    def short(self) -> str:
        """A tick only where nothing was wrong."""
        if self.wrong:
            return f"{self.answered} of {self.asked}, {self.wrong} wrong"
        if self.answered < self.asked:
            return f"{self.answered} of {self.asked}" if self.answered else ""
        return "✓" if self.answered else ""


class Progress:
    """Every window of one user shares it. One thread at a time may use it."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[str, HandIn]] = {}
        """By lesson, the digest of its file and what that holds."""
        self._unwritten: dict[str, tuple[HandIn | None, HandIn]] = {}
        """By lesson, what was on disk when writing failed, and what was to replace it."""

    def _path(self, lesson: Lesson) -> Path:
        return home_folder() / "progress" / f"{stream_key(0, lesson.id):x}{files.SUFFIX}"

    def _on_disk(self, lesson: Lesson) -> HandIn | None:
        with suppress(InputError):
            digest = files.digest(data := files.contents(self._path(lesson)))
            if lesson.id in self._read and self._read[lesson.id][0] == digest:
                return self._read[lesson.id][1]
            if isinstance(saved := files.decode(data), HandIn):
                self._read[lesson.id] = digest, saved
                return saved
        return None

    def _with_unwritten(self, lesson: Lesson, saved: HandIn | None) -> HandIn | None:
        return merged(*self._unwritten[lesson.id], saved) if lesson.id in self._unwritten else saved

    def of(self, lesson: Lesson) -> HandIn | None:
        earlier = self._with_unwritten(lesson, self._on_disk(lesson))
        if earlier and not earlier.lesson.is_same_edition(lesson):
            # The answers outlive a new edition of the lesson, but its scenes may have changed.
            return replace(earlier, scenes={}, tables={})
        return earlier

    def keep(self, hand_in: HandIn, base: HandIn | None = None) -> None:
        """Add what has changed since `base`. If writing fails, it is still kept in memory."""
        lesson = hand_in.lesson
        path = self._path(lesson)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(f"{path}.lock")
        lock.setStaleLockTime(LOCK_MS)
        lock.tryLock(LOCK_MS)
        try:
            saved = self._on_disk(lesson)
            joined = merged(base, hand_in, self._with_unwritten(lesson, saved))
            self._unwritten[lesson.id] = saved, joined
            if saved is None and path.exists():
                path.rename(path.with_suffix(f".unreadable-{uuid.uuid4().hex[:8]}"))
            write_whole(path, data := files.encode(joined))
            self._read[lesson.id] = files.digest(data), joined
            del self._unwritten[lesson.id]
        finally:
            lock.unlock()

    def tally(self, lesson: Lesson) -> Tally:
        asked = {step.id for step in lesson.steps if step.question}
        if (earlier := self.of(lesson)) is None:
            return Tally(len(asked))
        answered = asked & earlier.answers.keys()
        found = [earlier.outcomes.get(step) for step in answered]
        return Tally(len(asked), len(answered), *map(found.count, get_args(Outcome)))
