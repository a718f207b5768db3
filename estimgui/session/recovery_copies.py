"""Recovery copies on disk: what each is a copy of, and how it is written, found and removed."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from estimgui.model.panel import Registry
from estimgui.session import files
from estimgui.session.atomic import write_whole
from estimgui.session.column_packs import ColumnPacks, read_packed
from estimgui.session.schema import Document, HandIn, Lesson
from estimgui.session.work import OpenedWork, open_file, opened
from estimgui.text.messages import InputError

_RECORD = "unsaved.json"


class Label(msgspec.Struct, frozen=True):
    """`path` and `digest` are those of the document's file; `lesson` is a hand-in's lesson id."""

    path: str = ""
    digest: str = ""
    lesson: str = ""
    student: str = ""

    def is_of_file(self, path: Path, digest: str) -> bool:
        """On another machine the same file may lie in another folder, or on another drive."""
        is_moved = self.digest == digest and self.path.replace("\\", "/").endswith(f"/{path.name}")
        return is_moved or self.path == str(path)


class _Record(msgspec.Struct):
    label: Label
    document: msgspec.Raw


def _record_in(path: Path) -> _Record:
    try:
        return msgspec.json.decode(files.contents(path), type=_Record)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise InputError("It is damaged.") from None


def _version_of(path: Path) -> tuple[float, int, int]:
    status = path.stat()
    return status.st_mtime, status.st_size, status.st_ino


@dataclass(frozen=True)
class RecoveryCopy:
    run: Path
    """The folder of the run of the app that wrote it."""
    file: Path
    label: Label
    version: tuple[float, int, int]

    @property
    def time(self) -> float:
        return self.version[0]

    def open(self, registry: Registry) -> OpenedWork | Lesson | HandIn:
        if self.file.name != _RECORD:
            return open_file(registry, self.file)
        document = bytes(_record_in(self.file).document)
        return opened(registry, document, partial(read_packed, self.file.parent))

    def remove(self) -> None:
        """Unless it was written again, since the user has not been offered that."""
        with suppress(OSError):
            if _version_of(self.file) == self.version:
                self.file.unlink()
                if self.file.name == _RECORD:
                    shutil.rmtree(self.file.parent)


def copies_in(run: Path) -> list[RecoveryCopy]:
    """1.0 wrote plain documents, with no label. A copy that cannot be read has none either."""
    found = []
    for file in (*run.glob(f"*/{_RECORD}"), *run.glob(f"*{files.SUFFIX}")):
        with suppress(OSError):
            version, label = _version_of(file), Label()
            with suppress(InputError):
                label = _record_in(file).label if file.name == _RECORD else label
            found.append(RecoveryCopy(run, file, label, version))
    return found


class CopyWriter:
    """Keeps one document's recovery copy in a folder of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._packs = folder, ColumnPacks(folder)

    def exists(self) -> bool:
        return (self._folder / _RECORD).exists()

    def write(self, label: Label, document: Document) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._packs.begin()
        record = _Record(label, msgspec.Raw(files.encode(document, self._packs.write)))
        write_whole(self._folder / _RECORD, msgspec.json.encode(record))
        self._packs.remove_unused()

    def remove(self) -> None:
        if self.exists():
            (self._folder / _RECORD).unlink()
        shutil.rmtree(self._folder, ignore_errors=True)
