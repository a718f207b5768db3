"""Edits of a table that may have steps: the original changes, and the steps are done again."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from estimgui.tables import edits
from estimgui.tables.preparation import prepared, with_steps
from estimgui.tables.row_formulas import with_name
from estimgui.tables.steps import Compute, Frequency, LeaveOutRows, MissingCode, Step, Where
from estimgui.tables.table import Cell, Table
from estimgui.text.messages import InputError

Rows = NDArray[np.intp]
"""Rows of the original table."""


def original_rows(shown: Table, rows: NDArray[np.bool_] | slice) -> Rows:
    if any(isinstance(step, Frequency) for step in shown.steps):
        raise InputError("These rows are repeated by their frequency; change them under Original.")
    return shown.rows_as_read[rows]


def with_cells(table: Table, blocks: Iterable[tuple[Rows, Iterable[str]]], cell: Cell) -> Table:
    original = table.as_read
    for rows, names in blocks:
        places = []
        for name in names:
            if name not in original.names:
                raise InputError(f"Column {name!r} is computed; edit its step to change it.")
            places.append(original.names.index(name))
        original = edits.with_cells(original, rows, places, cell)
    return _again(original, table.steps)


def with_row(table: Table, at: int) -> Table:
    if any(isinstance(step, Frequency) for step in table.steps):
        raise InputError("A new row has no frequency yet; remove the frequency step first.")
    places = np.arange(table.as_read.rows)
    return _again(edits.with_row(table.as_read, at), _renumbered(table, places + (places >= at)))


def without_rows(table: Table, rows: Rows) -> Table:
    kept = np.ones(table.as_read.rows, bool)
    kept[rows] = False
    original = edits.only(table.as_read, kept, range(len(table.as_read.columns)))
    return _again(original, _renumbered(table, np.where(kept, np.cumsum(kept) - 1, -1)))


def with_new_column(table: Table) -> Table:
    return _again(edits.with_new_column(table.as_read), table.steps)


def without_column(table: Table, name: str) -> Table:
    if name in (names := table.as_read.names):
        return _again(edits.without_column(table.as_read, names.index(name)), table.steps)
    others = (s for s in table.steps if not (isinstance(s, Compute) and s.name == name))
    return with_steps(table, tuple(others))


def renamed(table: Table, old: str, new: str) -> Table:
    original = table.as_read
    names = tuple(dict.fromkeys((*original.names, *table.names)))
    if old in original.names:
        original = edits.renamed(original, original.names.index(old), new)
    return _again(original, (_renaming(step, names, old, new) for step in table.steps))


def _again(original: Table, steps: Iterable[Step]) -> Table:
    steps = tuple(steps)
    return prepared(original, steps, checked=steps)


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
            return replace(step, columns=tuple(map(name, step.columns)))
        case LeaveOutRows():
            return step
        case _:
            return replace(step, column=name(step.column))
