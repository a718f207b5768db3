"""The files in a folder or a zip of hand-ins. A zip is read in place."""

import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from estimgui.session import files
from estimgui.text.messages import InputError

MOST_FILES = 20_000
LARGEST_IN_ZIP, LARGEST_UNPACKED = 100_000_000, 2_000_000_000
_ZIP_ERRORS = (OSError, BadZipFile, EOFError, ValueError, RuntimeError, zlib.error)


@dataclass(frozen=True)
class Listed:
    name: str
    """The path from the top of the folder or zip, with slashes."""
    read: Callable[[], bytes]
    """Raises InputError with the reason why it is no hand-in."""


@contextmanager
def listing(source: Path, skip: Iterable[Path] = ()) -> Iterator[list[Listed]]:
    if os.path.isdir(source):
        yield _sorted(source, _in_folder(source, {os.path.realpath(path) for path in skip}))
    elif os.path.isfile(source):
        try:
            archive = ZipFile(source)
        except _ZIP_ERRORS:
            raise InputError(
                f"{source.name} cannot be read as a zip; download it again, or name a folder."
            ) from None
        with archive:
            yield _sorted(source, _in_zip(archive, source))
    else:
        raise InputError(f"There is no folder {str(source)!r}; name the one with the hand-ins.")


def contents(source: Path, name: str) -> bytes:
    with listing(source) as found:
        return next((each.read for each in found if each.name == name), _refusal("It is gone."))()


def _sorted(source: Path, found: Iterable[Listed]) -> list[Listed]:
    if not (listed := sorted(found, key=lambda each: each.name)):
        raise InputError(f"There are no files in {str(source)!r}; put the hand-ins there.")
    return listed


def _refusal(reason: str) -> Callable[[], bytes]:
    def refuse() -> bytes:
        raise InputError(reason)

    return refuse


def _is_estim(name: str) -> bool:
    return name.lower().endswith(files.SUFFIX)


def _file(name: str, read: Callable[[], bytes]) -> Listed:
    return Listed(name, read if _is_estim(name) else _refusal("It is not an .estim file."))


def _check_count(source: Path, number: int) -> None:
    if number > MOST_FILES:
        raise InputError(f"{source} holds over {MOST_FILES:,} files; mark them in smaller parts.")


def _in_folder(top: Path, skipped: set[str]) -> Iterator[Listed]:
    # A link to a folder above the hand-ins is a loop too.
    visited = {str(parent) for parent in Path(os.path.realpath(top)).parents}
    folders, links, seen = [top], list[Path](), 0
    # Links come last, so that a folder that is reached in two ways has its own name.
    while folders or links:
        folder = (folders or links).pop()
        if (real := os.path.realpath(folder)) in visited:
            continue
        visited.add(real)
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            if folder == top:
                raise InputError(f"{top} cannot be read: {error.strerror}.") from None
            reason = f"This folder cannot be read, so nothing in it is marked: {error.strerror}."
            yield Listed(_name(folder, top) + "/", _refusal(reason))
            continue
        _check_count(top, seen := seen + len(paths))
        for path in paths:
            if os.path.isdir(path):
                (links if os.path.islink(path) else folders).append(path)
            elif path.name.startswith(".") or os.path.realpath(path) in skipped:
                continue
            elif os.path.isfile(path):
                yield _file(_name(path, top), partial(files.contents, path))
            else:
                reason = "It cannot be read: it is a broken link, or you may not open it."
                yield Listed(_name(path, top), _refusal(reason))


def _name(path: Path, top: Path) -> str:
    """Bytes that are not UTF-8 could not be written to a sheet."""
    return os.fsencode(path.relative_to(top).as_posix()).decode(errors="backslashreplace")


def _in_zip(archive: ZipFile, source: Path) -> Iterator[Listed]:
    members = archive.infolist()
    _check_count(source, len(members))
    sizes = (each.file_size for each in members if _is_estim(each.filename))
    if sum(size for size in sizes if size <= LARGEST_IN_ZIP) > LARGEST_UNPACKED:
        raise InputError(
            f"The hand-ins in {source.name} are over {LARGEST_UNPACKED // 10**9} GB when unpacked; "
            "unpack the zip, and mark the folder."
        )
    times = Counter[str]()
    for member in members:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if member.is_dir() or not path.name or path.name.startswith("."):
            continue
        times[str(path)] += 1
        if (number := times[str(path)]) > 1:
            path = path.with_name(f"{path.stem} (entry {number}){path.suffix}")
        yield _file(str(path), partial(_unpack, archive, member))


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > LARGEST_IN_ZIP:
        raise InputError(f"It is over the {LARGEST_IN_ZIP // 10**6} MB limit for a file in a zip.")
    # Python unpacks the other methods without a bound.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("It is packed in an unusual way; unpack the zip, and mark the folder.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _ZIP_ERRORS:
        raise InputError("It cannot be unpacked: the zip is damaged or has a password.") from None
