"""The rows and columns of a table that a view works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from estimgui.model.memo import Memo
from estimgui.model.settings import Changes, Settings
from estimgui.model.sources import (
    ColumnSetting,
    DataSettings,
    Level,
    column_settings,
)
from estimgui.stats.arrays import Floats, Ints
from estimgui.tables.steps import SHOWN_IN_VIEWS
from estimgui.tables.table import Cell, Column, Table
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count
from estimgui.text.sentences import first_few

EDITABLE_ROWS = 500
MOST_GROUPS = 200
LARGEST_VALUE = 1e50


@dataclass(frozen=True, eq=False)
class Sample:
    """Complete rows only, looked up by the key of the Column setting: `sample["x"]`.

    Samples with the same contents are equal, so one can be part of a cache key.
    """

    table: Table = field(default_factory=lambda: Table(()))
    chosen: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    rows: Ints = field(default_factory=lambda: np.arange(0))
    """Where each value stands in the table, from 0; add 1 in messages."""
    settings: Mapping[str, ColumnSetting] = field(default_factory=dict)
    """The setting behind each key of `chosen`."""
    notices: tuple[Notice, ...] = ()
    is_typed: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: str) -> Floats:
        return self._numbers[self.name(key)]

    def matrix(self, key: str) -> Floats:
        """A Columns setting's values, rows by columns."""
        return np.column_stack([self._numbers[name] for name in self.chosen[key]])

    def labels(self, key: str) -> NDArray[np.object_]:
        return self.table.column(self.name(key)).labels[self.rows]

    def name(self, key: str) -> str:
        return self.chosen[key][0]

    def names(self, key: str) -> tuple[str, ...]:
        """Empty for an optional Column that is left empty."""
        return self.chosen.get(key, ())

    @property
    def is_editable(self) -> bool:
        """Whether to offer dragging, adding and removing its points."""
        return 0 < len(self) <= EDITABLE_ROWS

    def moved(self, index: int, **cells: Cell) -> Changes:
        """Changes that turn the sample into typed data, with new cells in one row."""
        columns, rows = self._copy(cells)
        for key, cell in cells.items():
            columns[self.name(key)][rows[index]] = cell
        return self._typed(columns)

    def added(self, **cells: Cell) -> Changes:
        columns, _ = self._copy(cells)
        new = {self.name(key): cell for key, cell in cells.items()}
        return self._typed({name: [*column, new.get(name)] for name, column in columns.items()})

    def removed(self, index: int) -> Changes:
        columns, rows = self._copy({})
        for column in columns.values():
            del column[rows[index]]
        return self._typed(columns)

    def _copy(self, cells: Mapping[str, Cell]) -> tuple[dict[str, list[Cell]], Ints]:
        if self.is_typed:
            columns, rows = self.table.to_columns(), self.rows
        else:
            columns, rows = {}, np.arange(len(self))
            for key, setting in self.settings.items():
                for name in self.chosen[key]:
                    column = self.table.column(name)
                    if setting.labels and not column.is_numeric:
                        columns[name] = self.labels(key).tolist()
                    elif setting.labels or setting.factors:
                        columns[name] = column.take(self.rows).cells()
                    else:
                        columns[name] = self._numbers[name].tolist()
        for key in (key for key in cells if not self.settings[key].labels):
            # A yes/no column becomes 0/1 throughout before a number goes into it.
            for row, value in zip(rows, self[key].tolist(), strict=True):
                columns[self.name(key)][row] = value
        return columns, rows

    def _typed(self, columns: Mapping[str, list[Cell]]) -> Changes:
        return {"source": "typed", "typed": columns, **self.chosen}

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        found = {}
        probabilities = {self.name(k) for k, each in self.settings.items() if each.probabilities}
        for key, setting in self.settings.items():
            for name in () if setting.labels else self.chosen[key]:
                numbers = _numbers_of(self.table.column(name), setting, name in probabilities)
                found[name] = numbers[self.rows]
                found[name].flags.writeable = False
        return found

    @cached_property
    def _contents(self) -> tuple[object, ...]:
        numbers = tuple((name, self._numbers[name].tobytes()) for name in sorted(self._numbers))
        texts = tuple(tuple(self.labels(k)) for k, each in self.settings.items() if each.labels)
        names = chain(*(self.chosen[k] for k, each in self.settings.items() if each.factors))
        words = tuple(c.levels if c.is_factor else () for c in map(self.table.column, names))
        return tuple(self.chosen.items()), numbers, texts, words

    @cached_property
    def _hash(self) -> int:
        return hash(self._contents)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sample) and self._contents == other._contents


def _numbers_of(column: Column, setting: ColumnSetting, as_fractions: bool = False) -> Floats:
    if (numbers := column.fractions if as_fractions else column.numbers) is not None:
        return numbers
    if not column.texts:
        return column.values
    if setting.factors:
        return column.level_codes
    raise InputError(f"Column {column.name!r} holds text; choose a column of numbers or of yes/no.")


def levels(table: Table, name: str) -> tuple[str, ...]:
    found = table.column(name).levels
    if not 0 < len(found) <= MOST_GROUPS:
        raise InputError(
            f"Column {name!r} has {count(len(found), 'different value')}; "
            f"choose a column with 1 to {MOST_GROUPS} groups."
        )
    return found


_selections: Memo[Sample] = Memo(2)


def select(settings: DataSettings, table: Table, notices: tuple[Notice, ...]) -> Sample:
    """The sample that filled-in settings name. Rows with a gap in any chosen column are dropped."""
    columns = column_settings(settings).items()
    chosen = {
        k: names for k, each in columns if k != "filter_by" and (names := each.names(settings))
    }
    used = {key: each for key, each in columns if key in chosen}
    is_filtered = settings.filter_by and "filter_by" in settings.applying
    group = (settings.filter_by, settings.filter_value) if is_filtered else None
    is_typed = settings.source == "typed"
    notices += _groups_left_out(settings, table)

    def make() -> Sample:
        rows, about_rows = _complete_rows(table, chosen, used, group)
        return Sample(table, chosen, rows, used, (*notices, *about_rows), is_typed)

    return _selections.get((table, *chosen.items(), *used.values(), group, is_typed, notices), make)


def compared_groups(settings: Settings) -> dict[str, list[str]]:
    """By column, the groups that filled-in settings compare with each other."""
    values, found = settings.values(), dict[str, list[str]]()
    for key, item in settings.applying.items():
        if isinstance(item, Level) and values[item.of]:
            found.setdefault(values[item.of], []).append(values[key])
    return {name: groups for name, groups in found.items() if len(groups) > 1}


def _groups_left_out(settings: Settings, table: Table) -> tuple[Notice, ...]:
    notices = []
    for name, groups in compared_groups(settings).items():
        if others := [f"“{level}”" for level in table.column(name).levels if level not in groups]:
            listed = first_few(others, 8)
            text = (
                f"The group {listed} of {name} is left out of this comparison."
                if len(others) == 1
                else f"The groups {listed} of {name} are left out of this comparison."
            )
            notices.append(Notice("groups_left_out", text))
    return tuple(notices)


def _complete_rows(
    table: Table,
    chosen: Mapping[str, tuple[str, ...]],
    settings: Mapping[str, ColumnSetting],
    group: tuple[str, str] | None,
) -> tuple[Ints, list[Notice]]:
    table.require_answers([*chain(*chosen.values()), *(group or ())[:1]])
    wanted = table.column(group[0]).labels == group[1] if group else np.ones(table.rows, bool)
    complete = wanted.copy()
    about = table.notices_about(chain(*chosen.values()))
    notices = [notice for notice in about if notice.id in SHOWN_IN_VIEWS]
    for key, setting in settings.items():
        for name in chosen[key]:
            column = table.column(name)
            if setting.labels:
                complete &= setting.keeps_gaps or column.labels != ""
                continue
            numbers = _numbers_of(column, setting)
            complete &= np.isfinite(numbers)
            for row in np.flatnonzero(np.abs(numbers) > LARGEST_VALUE)[:1]:
                raise InputError(
                    f"Row {row + 1} of {name!r} holds {numbers[row]:g}; "
                    f"rescale the column so that no value is beyond {LARGEST_VALUE:g}."
                )
            if not column.is_numeric and column.levels and not setting.factors:
                no, yes = column.levels
                notices.append(Notice("coded", f"In {name}, “{yes}” counts as 1 and “{no}” as 0."))
    if dropped := (np.flatnonzero(wanted & ~complete) + 1).tolist():
        listed = first_few(dropped, 8, "; ")
        text = (
            f"Left out {count(len(dropped), 'row')} with a gap or text for a number "
            f"(data row{'s' * (len(dropped) > 1)} {listed})."
        )
        notices.append(Notice("rows_left_out", text))
    return np.flatnonzero(complete), notices
