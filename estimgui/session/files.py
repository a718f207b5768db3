"""`.estim` files: bytes to checked records of the current version, and back."""

import hashlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from estimgui import __version__
from estimgui.session.migrations import MIGRATIONS, migrated
from estimgui.session.saved_tables import TableColumns
from estimgui.session.schema import VERSION, Document
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

SUFFIX = ".estim"
LARGEST_FILE = 500_000_000


class _Label(msgspec.Struct):
    format: str
    version: int


def _column_by_column(table: Table) -> object:
    """Only one column is ever a list, and other threads get their turn between two."""
    return {column.name: column.cells for column in table.columns}


def encode(document: Document, write_table: Callable[[Table], object] = _column_by_column) -> bytes:
    def plain(value: TableColumns | Callable[[], object]) -> object:
        return write_table(value.table) if isinstance(value, TableColumns) else value()

    stamped = msgspec.structs.replace(document, app_version=__version__)
    data = msgspec.json.encode(stamped, enc_hook=plain)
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
    # Windows editors put a byte-order mark in front.
    data = data.removeprefix(BOM_UTF8)
    if not data.lstrip().startswith(b"{"):
        raise InputError("It is damaged or not an estimgui file; choose one that estimgui saved.")
    with _refusing_damage():
        saved: dict[str, Any] = msgspec.json.decode(data)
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


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_on_disk(path: Path) -> str | None:
    """None where there is no file. Times and sizes are too coarse on a stick or a network."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read(path: Path) -> Document:
    return decode(contents(path))
