"""`.estim` files: bytes to checked records of the current version, and back."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from estimgui import __version__
from estimgui.session.migrations import MIGRATIONS, migrated
from estimgui.session.schema import VERSION, Document
from estimgui.text.messages import InputError

SUFFIX = ".estim"
LARGEST_FILE = 500_000_000


class _Label(msgspec.Struct):
    format: str
    version: int


def encode(document: Document) -> bytes:
    data = msgspec.json.encode(msgspec.structs.replace(document, app_version=__version__))
    if len(data) > LARGEST_FILE:
        raise InputError(
            f"The work is larger than {LARGEST_FILE // 10**6} MB; use a smaller table."
        )
    # Small files are laid out, so that they can be read and compared line by line.
    return msgspec.json.format(data, indent=1) + b"\n" if len(data) < 100_000 else data


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("It is damaged: it is nested too deeply.") from None
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"It is damaged or not an estimgui file: {str(error)[:200]}.") from None


def parse(data: bytes) -> dict[str, Any]:
    """Plain JSON, of the current version or a newer one."""
    with _refusing_damage():
        # Windows editors put a byte-order mark in front.
        saved: dict[str, Any] = msgspec.json.decode(data.removeprefix(BOM_UTF8))
        label = msgspec.convert(saved, _Label)
        if label.format != "estimgui" or label.version < min(MIGRATIONS):
            raise InputError("It was not saved by estimgui.")
        try:
            return migrated(saved)
        except InputError:
            raise
        # A migration reads JSON that nothing has checked yet.
        except KeyError as error:
            raise InputError(f"It is damaged: the field {error!s:.60} is missing.") from None
        except (TypeError, ValueError, AttributeError):
            raise InputError("It is damaged: a field has the wrong kind of value.") from None


def record_of(saved: Mapping[str, Any], *, is_newer: bool = False) -> Document:
    """With `is_newer`, what does not fit is put down to the file's version, and not to damage."""
    update = InputError("It was saved by a newer estimgui; update to open it.")
    if saved["version"] > VERSION:
        raise update
    try:
        with _refusing_damage():
            document: Document = msgspec.convert(saved, Document)
    except InputError as error:
        raise (update if is_newer else error) from None
    return document


def decode(data: bytes) -> Document:
    return record_of(parse(data))


def contents(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise InputError(
                f"At {size // 10**6} MB it is over the {LARGEST_FILE // 10**6} MB limit."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None


def read(path: Path) -> Document:
    return decode(contents(path))
