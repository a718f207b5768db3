"""What the teacher decided while marking. It is saved at once, and read by every later marking."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec

from estimgui.session import files
from estimgui.session import schema as s
from estimgui.session.atomic import write_whole
from estimgui.text.messages import InputError

WHOLE = ""
"""In place of a step's id: the score and the comment of the whole hand-in."""


class Decision(s.Record, frozen=True):
    """`points` were given out of `out_of`, which the lesson may have changed since."""

    points: float | None = None
    out_of: float = 0
    comment: str = ""


class Decisions(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal["estimgui marking"] = "estimgui marking"
    version: Literal[2] = 2
    chosen: dict[str, list[str]] = {}
    """For each file that was chosen to count, the files that it was chosen from."""
    owners: dict[str, str] = {}
    """For a file that the teacher gave to a student of the roster, that student's key."""
    marks: dict[str, dict[str, dict[str, Decision]]] = {}
    """By author, step and fingerprint of the answer: a new answer does not inherit a mark."""
    roster: str = ""
    """The path of the roster that was last added in the window."""
    assignment: str = ""
    """The title of its column that takes the marks."""


def fingerprint(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:12]


def decisions_path(lesson: s.Lesson, source: Path, lesson_path: Path | None = None) -> Path:
    """Beside the hand-ins, or beside the lesson where that folder is read-only.

    It is named after the lesson alone, so that a zip that is downloaded again finds it.
    """
    folders = [source if os.path.isdir(source) else source.parent]
    folders += [lesson_path.parent] if lesson_path else []
    paths = [folder / f"estimgui-marking-{fingerprint(lesson.id)}.json" for folder in folders]
    writable = (path for path in paths if os.access(path.parent, os.W_OK))
    return next(filter(os.path.exists, paths), next(writable, paths[0]))


def load(path: Path) -> Decisions:
    if not os.path.exists(path):
        return Decisions()
    try:
        return msgspec.json.decode(files.contents(path), type=Decisions)
    except (InputError, msgspec.MsgspecError, UnicodeError):
        raise InputError(
            f"Your earlier marks and comments in {path} cannot be read; "
            "restore that file, or move it away to mark without them."
        ) from None


def change(path: Path, edit: Callable[[Decisions], object]) -> Decisions:
    """The file is read again first, so that what a second window saved is kept."""
    edit(decisions := load(path))
    write_whole(path, msgspec.json.format(msgspec.json.encode(decisions), indent=1))
    return decisions
