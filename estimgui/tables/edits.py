"""Edits of a table: its original changes, and its steps are done again.

Each gives a new table, which shares the columns that did not change.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from estimgui.tables.cells import is_gap, percentage, tidy, to_number
from estimgui.tables.preparation import prepared, with_steps
from estimgui.tables.row_formulas import with_name
from estimgui.tables.steps import Compute, Frequency, LeaveOutRows, MissingCode, Step, Where
from estimgui.tables.table import Cell, Column, Table, Texts, check_size
from estimgui.text.messages import InputError

Rows = NDArray[np.intp]
"""Rows of the original table."""


def typed_cell(text: str, column: Column) -> Cell:
    """What someone means by typing `text` into the column."""
    text = tidy(text)
    is_words = bool(column.texts) and not np.isfinite(column.values).any()
    if is_gap(text, among_numbers=not is_words):
        return None
    point, comma = to_number(text, "."), to_number(text, ",")
    if is_words or point is comma is None:
        return text
    if "," in text and point is not None and comma is not None and point != comma:
        raise InputError(f"{text} could mean {point:g} or {comma:g}; type one of those.")
    number = comma if point is None else point
    if column.is_percentages and number and abs(number) < 1 and not text.endswith("%"):
        raise InputError(f"{text} could mean {number:g}% or {100 * number:g}%; type one of those.")
    return f"{number:.15g}%" if text.endswith("%") or column.is_percentages else number


def original_rows(shown: Table, rows: NDArray[np.bool_] | slice) -> Rows:
    if any(isinstance(step, Frequency) for step in shown.steps):
        raise InputError("These rows are repeated by their frequency; change them under Original.")
    return shown.rows_as_read[rows]


def with_cells(table: Table, blocks: Iterable[tuple[Rows, Iterable[str]]], cell: Cell) -> Table:
    """Put `cell` in each block, which is some rows of some columns."""
    columns = {column.name: column for column in table.as_read.columns}
    for rows, names in blocks:
        for name in names:
            if name not in columns:
                raise InputError(f"Column {name!r} is computed; edit its step to change it.")
            columns[name] = _with_cell(columns[name], rows, cell)
    return _again(table, columns.values(), table.steps)


def _with_cell(old: Column, rows: Rows, cell: Cell) -> Column:
    values, codes, words = old.values.copy(), old.coded.codes.copy(), old.coded.words
    marked = np.zeros(len(values), bool) if old.percentages is None else old.percentages.copy()
    marked[rows] = False
    if isinstance(cell, str) and (number := percentage(cell)) is not None:
        values[rows], codes[rows], marked[rows] = number, -1, True
    elif isinstance(cell, str):
        words = words if cell in words else [*words, cell]
        values[rows], codes[rows] = np.nan, words.index(cell)
    else:
        values[rows], codes[rows] = np.nan if cell is None else cell, -1
    return Column(old.name, values, Texts(codes, words), marked if marked.any() else None, old.one)


def with_row(table: Table, at: int) -> Table:
    if any(isinstance(step, Frequency) for step in table.steps):
        raise InputError("A new row has no frequency yet; remove the frequency step first.")
    places = np.arange(table.as_read.rows)
    check_size(len(places) + 1, 0)
    columns = (
        Column(
            column.name,
            np.insert(column.values, at, np.nan),
            Texts(np.insert(column.coded.codes, at, -1), column.coded.words),
            None if column.percentages is None else np.insert(column.percentages, at, False),
            column.one,
        )
        for column in table.as_read.columns
    )
    return _again(table, columns, _renumbered(table, places + (places >= at)))


def without_rows(table: Table, rows: Rows) -> Table:
    kept = np.ones(table.as_read.rows, bool)
    kept[rows] = False
    if not kept.any():
        raise InputError("A table needs at least one row; clear its cells with Delete instead.")
    columns = (column.take(kept) for column in table.as_read.columns)
    return _again(table, columns, _renumbered(table, np.where(kept, np.cumsum(kept) - 1, -1)))


def with_new_column(table: Table) -> Table:
    original = table.as_read
    check_size(0, len(original.columns) + 1)
    names = (f"Column {number}" for number in count(len(original.columns) + 1))
    name = next(name for name in names if name not in (*original.names, *table.names))
    new = Column(name, np.full(original.rows, np.nan), {})
    return _again(table, [*original.columns, new], table.steps)


def without_column(table: Table, name: str) -> Table:
    if name not in table.as_read.names:
        others = (s for s in table.steps if not (isinstance(s, Compute) and s.name == name))
        return with_steps(table, tuple(others))
    if not (columns := [column for column in table.as_read.columns if column.name != name]):
        raise InputError("A table needs at least one column; add another before removing this one.")
    return _again(table, columns, table.steps)


def new_name(table: Table, old: str, text: str) -> str:
    """What someone means by typing `text` as the name of the column `old`."""
    if not (name := " ".join(text.split())):
        raise InputError("A column needs a name; type one.")
    if name != old and name in (*table.as_read.names, *table.names):
        raise InputError(f"Another column is named {name!r}; choose a different name.")
    return name


def renamed(table: Table, old: str, new: str) -> Table:
    names = tuple(dict.fromkeys((*table.as_read.names, *table.names)))
    columns = (replace(c, name=new) if c.name == old else c for c in table.as_read.columns)
    return _again(table, columns, (_renaming(step, names, old, new) for step in table.steps))


def _again(table: Table, columns: Iterable[Column], steps: Iterable[Step]) -> Table:
    # The notices told how the file was read, which no longer describes the table.
    steps = tuple(steps)
    return prepared(Table(tuple(columns), table.name), steps, checked=steps)


def _renumbered(table: Table, places: Rows) -> Iterator[Step]:
    """`places` says where each row has gone, or is -1."""
    for step in table.steps:
        if not isinstance(step, LeaveOutRows):
            yield step
            continue
        moved = places[np.isin(np.arange(len(places)), step.rows)]
        if rows := tuple(moved[moved >= 0].tolist()):
            yield LeaveOutRows(rows)


def _renaming(step: Step, names: tuple[str, ...], old: str, new: str) -> Step:
    def name(given: str) -> str:
        return new if given == old else given

    match step:
        case Compute():
            return Compute(name(step.name), with_name(step.formula, names, old, new))
        case Where():
            return Where(with_name(step.condition, names, old, new))
        case MissingCode():
            return structs.replace(step, columns=tuple(map(name, step.columns)))
        case LeaveOutRows():
            return step
        case _:
            return structs.replace(step, column=name(step.column))
