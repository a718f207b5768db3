"""The tables of a recovery copy. Each column is written once, so a later change costs little."""

import io
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np

from estimgui.session.atomic import write_whole
from estimgui.session.saved_tables import as_saved, column_digest
from estimgui.session.schema import SavedTable
from estimgui.stats.progress import report
from estimgui.tables.table import Column, Table, Texts
from estimgui.text.messages import InputError

PACK_CELLS = 1_000_000


def _packed(columns: Sequence[Column]) -> bytes:
    arrays: dict[str, Any] = {}
    for column in columns:
        arrays[digest := column_digest(column)] = column.values
        if column.percentages is not None:
            arrays[f"{digest}_percentages"] = column.percentages
        if column.texts:
            words = msgspec.json.encode(list(column.coded.words))
            arrays[f"{digest}_codes"] = column.coded.codes
            arrays[f"{digest}_words"] = np.frombuffer(words, np.uint8)
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


class ColumnPacks:
    """In a document, a column's cells are replaced by the name of its pack and its digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._packs: dict[str, str] = {}
        self._used: set[str] = set()

    def begin(self) -> None:
        """Another copy of the app may have taken the packs since the last time."""
        there = {path.stem for path in self._folder.glob("*.npz")}
        self._packs = {digest: pack for digest, pack in self._packs.items() if pack in there}
        self._used = set()

    def write(self, table: Table) -> dict[str, list[str]]:
        digests = [column_digest(column) for column in table.columns]
        new = [column for column in table.columns if column_digest(column) not in self._packs]
        size = max(1, PACK_CELLS // max(1, table.rows))
        for start in range(0, len(new), size):
            report(start / len(new))
            columns, pack = new[start : start + size], uuid.uuid4().hex
            write_whole(self._folder / f"{pack}.npz", _packed(columns))
            self._packs |= dict.fromkeys(map(column_digest, columns), pack)
        self._used |= {self._packs[digest] for digest in digests}
        return {name: [self._packs[d], d] for name, d in zip(table.names, digests, strict=True)}

    def remove_unused(self) -> None:
        for path in self._folder.glob("*.npz"):
            if path.stem not in self._used:
                path.unlink(missing_ok=True)


def read_packed(folder: Path, saved: SavedTable) -> Table:
    columns = []
    try:
        for name, (pack, digest) in saved.columns.items():
            with (folder / Path(f"{pack}.npz").name).open("rb") as file, np.load(file) as arrays:
                texts: Texts | dict[int, str] = {}
                if f"{digest}_words" in arrays:
                    words = msgspec.json.decode(arrays[f"{digest}_words"].data, type=list[str])
                    texts = Texts(arrays[f"{digest}_codes"], words)
                percentages = arrays.get(f"{digest}_percentages")
                columns.append(Column(name, arrays[str(digest)], texts, percentages))
    except (OSError, EOFError, KeyError, ValueError, BadZipFile, msgspec.MsgspecError):
        raise InputError("It is damaged: a part of its table cannot be read.") from None
    return as_saved(Table(tuple(columns), saved.name).with_ones(saved.ones), saved)
