"""Tables inside documents. Their cells stay in arrays until the moment that they are written."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec.structs import replace

from estimgui.session.schema import HandIn, Lesson, SavedTable
from estimgui.tables.preparation import prepared
from estimgui.tables.table import Cell, Column, Table
from estimgui.text.messages import InputError

ReadTable = Callable[[SavedTable], Table]
_digests: WeakKeyDictionary[Column, str] = WeakKeyDictionary()


class TableColumns(Mapping[str, list[Cell]]):
    """The cells as read. `prepared` is kept, so that its steps need not be done again."""

    def __init__(self, prepared: Table) -> None:
        self.table, self.prepared = prepared.as_read, prepared

    def __getitem__(self, name: str) -> list[Cell]:
        if name not in self.table.names:
            raise KeyError(name)
        return self.table.column(name).cells()

    def __iter__(self) -> Iterator[str]:
        return iter(self.table.names)

    def __len__(self) -> int:
        return len(self.table.columns)

    def __eq__(self, other: object) -> bool:
        is_shared = isinstance(other, TableColumns) and self.table.columns == other.table.columns
        return is_shared or super().__eq__(other)


def saved_table(table: Table) -> SavedTable:
    return SavedTable(table.name, TableColumns(table), _ones(table.as_read), table.steps)


def _ones(table: Table) -> dict[str, str]:
    return {column.name: column.one for column in table.columns if column.one is not None}


def table_from(saved: SavedTable) -> Table:
    if isinstance(saved.columns, TableColumns):
        table = saved.columns.prepared
        if saved.steps and (table.name, table.steps) == (saved.name, saved.steps):
            return table
        return as_saved(Table(table.as_read.columns, saved.name), saved)
    return as_saved(Table.from_columns(saved.columns, saved.name).with_ones(saved.ones), saved)


def as_saved(original: Table, saved: SavedTable) -> Table:
    if not original.columns:
        raise InputError("It is damaged: its table has no columns.")
    return prepared(original, saved.steps, checked=saved.steps)


def column_digest(column: Column) -> str:
    """Of its cells. An edit shares the columns that it leaves alone, so each is read once."""
    if column not in _digests:
        digest = hashlib.sha256(np.ascontiguousarray(column.values).data)
        if column.texts:
            digest.update(column.coded.codes.tobytes())
            digest.update(msgspec.json.encode(list(column.coded.words)))
        if column.percentages is not None:
            digest.update(column.percentages.tobytes())
        _digests[column] = digest.hexdigest()[:32]
    return _digests[column]


def table_key(table: Table) -> str:
    steps, table = table.steps, table.as_read
    contents = [table.name, table.names, [column_digest(column) for column in table.columns]]
    contents += _ones(table).items()
    return hashlib.sha256(msgspec.json.encode([*contents, *steps])).hexdigest()[:12]


def with_arrays(document: Lesson | HandIn, read_table: ReadTable) -> Lesson | HandIn:
    tables = {key: saved_table(read_table(saved)) for key, saved in document.tables.items()}
    if isinstance(document, HandIn):
        return replace(document, tables=tables, lesson=with_arrays(document.lesson, read_table))
    return replace(document, tables=tables)
