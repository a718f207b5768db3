"""Changes to a table. Each gives a new table, which shares the columns that did not change."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from estimgui.tables.cells import is_gap, percentage, tidy, to_number
from estimgui.tables.table import Cell, Column, Table, Texts, check_size
from estimgui.text.messages import InputError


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
    return f"{number:.15g}%" if text.endswith("%") else number


def with_cells(
    table: Table, rows: slice | NDArray[np.intp], places: Iterable[int], cell: Cell
) -> Table:
    """Put `cell` in these rows of the columns at `places`."""
    columns = list(table.columns)
    for place in places:
        old = columns[place]
        values, codes, words = old.values.copy(), old.coded.codes.copy(), old.coded.words
        percentages = (
            np.zeros(table.rows, bool) if old.percentages is None else old.percentages.copy()
        )
        percentages[rows] = False
        if isinstance(cell, str) and (number := percentage(cell)) is not None:
            values[rows], codes[rows], percentages[rows] = number, -1, True
        elif isinstance(cell, str):
            words = words if cell in words else [*words, cell]
            values[rows], codes[rows] = np.nan, words.index(cell)
        else:
            values[rows], codes[rows] = np.nan if cell is None else cell, -1
        columns[place] = Column(
            old.name,
            values,
            Texts(codes, words),
            percentages if percentages.any() else None,
            old.one,
        )
    return _with_columns(table, columns)


def with_row(table: Table, at: int) -> Table:
    check_size(table.rows + 1, 0)
    columns = (
        Column(
            column.name,
            np.insert(column.values, at, np.nan),
            Texts(np.insert(column.coded.codes, at, -1), column.coded.words),
            None if column.percentages is None else np.insert(column.percentages, at, False),
            column.one,
        )
        for column in table.columns
    )
    return _with_columns(table, columns)


def only(table: Table, rows: NDArray[np.bool_], places: Iterable[int]) -> Table:
    """The rows that are True, of the columns at `places`."""
    if not rows.any():
        raise InputError("A table needs at least one row; clear its cells with Delete instead.")
    return _with_columns(table, (table.columns[place].take(rows) for place in places))


def with_new_column(table: Table) -> Table:
    check_size(0, len(table.columns) + 1)
    names = (f"Column {number}" for number in count(len(table.columns) + 1))
    name = next(name for name in names if name not in table.names)
    return _with_columns(table, [*table.columns, Column(name, np.full(table.rows, np.nan), {})])


def without_column(table: Table, place: int) -> Table:
    if len(table.columns) == 1:
        raise InputError("A table needs at least one column; add another before removing this one.")
    return _with_columns(table, table.columns[:place] + table.columns[place + 1 :])


def renamed(table: Table, place: int, name: str) -> Table:
    name = " ".join(name.split())
    if not name:
        raise InputError("A column needs a name; type one.")
    if name in table.names and name != table.names[place]:
        raise InputError(f"Another column is named {name!r}; choose a different name.")
    columns = list(table.columns)
    columns[place] = replace(columns[place], name=name)
    return _with_columns(table, columns)


def _with_columns(table: Table, columns: Iterable[Column]) -> Table:
    # The notices told how the file was read, which no longer describes the table.
    return Table(tuple(columns), table.name)
