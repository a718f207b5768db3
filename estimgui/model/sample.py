"""The rows and columns of a table that a view works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from estimgui.model.memo import Memo
from estimgui.model.settings import Changes, Settings, resolve
from estimgui.model.sources import ColumnChoice, ColumnsChoice, DataSettings, Level, Named
from estimgui.stats.arrays import Floats, Ints
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.steps import SHOWN_IN_VIEWS
from estimgui.tables.table import Cell, Table
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

S = TypeVar("S", bound=Settings)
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
    text_keys: frozenset[str] = frozenset()
    notices: tuple[Notice, ...] = ()
    is_typed: bool = False
    probability_keys: frozenset[str] = frozenset()
    factor_keys: frozenset[str] = frozenset()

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
            for key, names in self.chosen.items():
                for name in names:
                    column = self.table.column(name)
                    if key in self.text_keys and not column.is_numeric:
                        columns[name] = self.labels(key).tolist()
                    elif key in self.text_keys | self.factor_keys:
                        columns[name] = column.take(self.rows).cells()
                    else:
                        columns[name] = self._numbers[name].tolist()
        for key in cells.keys() - self.text_keys:
            # A yes/no column becomes 0/1 throughout before a number goes into it.
            for row, value in zip(rows, self[key].tolist(), strict=True):
                columns[self.name(key)][row] = value
        return columns, rows

    def _typed(self, columns: Mapping[str, list[Cell]]) -> Changes:
        return {"source": "typed", "typed": columns, **self.chosen}

    @cached_property
    def _numbers(self) -> dict[str, Floats]:
        found = {}
        probabilities = {self.name(key) for key in self.probability_keys}
        for key in self.chosen.keys() - self.text_keys:
            for name in self.chosen[key]:
                is_factor = key in self.factor_keys
                numbers = _numbers_of(self.table, name, name in probabilities, is_factor)
                found[name] = numbers[self.rows]
                found[name].flags.writeable = False
        return found

    @cached_property
    def _contents(self) -> tuple[object, ...]:
        numbers = tuple((name, self._numbers[name].tobytes()) for name in sorted(self._numbers))
        texts = tuple(tuple(self.labels(key)) for key in sorted(self.text_keys))
        factors = [self.table.column(name) for key in self.factor_keys for name in self.chosen[key]]
        words = tuple(column.levels if column.is_factor else () for column in factors)
        return tuple(self.chosen.items()), numbers, texts, words

    @cached_property
    def _hash(self) -> int:
        return hash(self._contents)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sample) and self._contents == other._contents


def _numbers_of(
    table: Table, name: str, as_fractions: bool = False, as_factor: bool = False
) -> Floats:
    numbers = table.column(name).fractions if as_fractions else table.column(name).numbers
    if numbers is None and not table.column(name).texts:
        return table.column(name).values
    if numbers is None and as_factor:
        return table.column(name).level_codes
    if numbers is None:
        raise InputError(f"Column {name!r} holds text; choose a column of numbers or of yes/no.")
    return numbers


def candidates(table: Table, setting: ColumnChoice | ColumnsChoice) -> list[str]:
    """The columns that a chooser offers, the likeliest first."""
    names = _readable(table, setting) + _factors(table, setting)
    return sorted(names, key=lambda name: is_identifier(table.column(name)))


def _factors(table: Table, setting: ColumnChoice | ColumnsChoice) -> list[str]:
    """The columns of text that are too varied to be read as 0 and 1, but not to be groups."""
    if not (isinstance(setting, ColumnsChoice) and setting.factors):
        return []
    text = [column for column in table.columns if column.numbers is None]
    return [each.name for each in text if 1 < len(each.levels) <= min(MOST_GROUPS, table.rows - 1)]


def _readable(table: Table, setting: ColumnChoice | ColumnsChoice) -> list[str]:
    numeric = [column.name for column in table.columns if column.is_numeric]
    text = [column for column in table.columns if not column.is_numeric]
    if isinstance(setting, ColumnChoice) and setting.labels:
        return [column.name for column in sorted(text, key=lambda c: len(c.levels))] + numeric
    return numeric + [column.name for column in text if column.numbers is not None]


def _identifiers(table: Table, settings: Settings) -> set[str]:
    if settings.values()["source"] == "simulated":
        return set()
    return {column.name for column in table.columns if is_identifier(column)}


def _free(
    table: Table, setting: ColumnChoice | ColumnsChoice, settings: Settings, taken: set[str]
) -> list[str]:
    """The columns to choose from by default. An identifier is one only if nothing else is left."""
    free = [name for name in _readable(table, setting) if name not in taken]
    identifiers = _identifiers(table, settings)
    return [name for name in free if name not in identifiers] or free[:1]


def _pick(table: Table, setting: ColumnChoice, settings: Settings, taken: set[str]) -> str:
    if resolve(setting.by_key, settings) and setting.key in _readable(table, setting):
        return setting.key
    free = _free(table, setting, settings, taken)
    if setting.last:
        free.reverse()
        free.sort(key=lambda name: not table.column(name).is_numeric)
        has_one_number = sum(table.column(name).is_numeric for name in free) == 1
        if setting.classes and has_one_number and table.names[-1] in free:
            return table.names[-1]
    if not free:
        raise InputError(
            f"The table has no column left for “{resolve(setting.label, settings)}”; "
            f"it needs another column of {'groups' if setting.labels else 'numbers'}."
        )
    if settings.values()["source"] == "simulated":
        return free[0]
    return next((name for name in free if _is_preferred(table, name, setting, settings)), free[0])


def _is_preferred(table: Table, name: str, setting: ColumnChoice, settings: Settings) -> bool:
    if setting.prefer is None:
        return True
    numbers = table.column(name).fractions if setting.probabilities else table.column(name).numbers
    return numbers is not None and setting.prefer(settings, numbers[np.isfinite(numbers)])


def has_preferred_columns(settings: Settings, table: Table) -> bool:
    """Whether every Column finds the kind that it prefers. With too few columns, it raises."""
    filled = with_columns(settings, table)
    return all(
        _is_preferred(table, name, setting, filled)
        for key, setting in filled.applying.items()
        if isinstance(setting, ColumnChoice) and (name := filled.values()[key])
    )


def levels(table: Table, name: str) -> tuple[str, ...]:
    found = table.column(name).levels
    if not 0 < len(found) <= MOST_GROUPS:
        raise InputError(
            f"Column {name!r} has {count(len(found), 'different value')}; "
            f"choose a column with 1 to {MOST_GROUPS} groups."
        )
    return found


def with_columns(settings: S, table: Table) -> S:
    """The settings with every empty Column, Columns and Level filled in to suit the table."""
    live = {key: item for key, item in settings.applying.items() if isinstance(item, Named)}
    values: dict[str, Any] = dict(settings.values())
    taken = _columns_named(settings)
    # A response chooses first, so that of numbers and yes/no it gets the numbers.
    first = {key for key, item in live.items() if isinstance(item, ColumnChoice) and item.last}
    if isinstance(y := live.get("y"), ColumnChoice) and len(_free(table, y, settings, taken)) == 1:
        first.add("y")  # If row numbers must be used, they are the predictor.
    for key, item in sorted(live.items(), key=lambda pair: pair[0] not in first):
        if isinstance(item, ColumnChoice) and not values[key] and not item.optional:
            values[key] = _pick(table, item, settings, taken)
            taken.add(values[key])
    for key, item in live.items():
        if isinstance(item, ColumnsChoice) and not values[key]:
            free = _free(table, item, settings, taken) or _factors(table, item)[:1]
            values[key] = tuple(free[: item.take])
            if not values[key]:
                raise InputError("The table has no column of numbers left to use as a predictor.")
        elif isinstance(item, Level) and values[item.of]:
            found = levels(table, values[item.of])
            used = {values[k] for k, o in live.items() if isinstance(o, Level) and o.of == item.of}
            values[key] = values[key] or next((v for v in found if v not in used), found[0])
            if values[key] not in found:
                raise InputError(
                    f"Column {values[item.of]!r} has no {values[key]!r}; "
                    f"choose from {', '.join(found[:12])}."
                )
    return settings if values == settings.values() else settings.naming(values)


def identifier_notices(asked: Settings, filled: Settings, table: Table) -> tuple[Notice, ...]:
    """What the default choice of columns did about row numbers and identifiers."""
    numbering = _identifiers(table, asked) if filled is not asked else set()
    if not numbering:
        return ()
    by_user, by_default = _columns_named(asked), _columns_named(filled) - _columns_named(asked)
    notices = []
    for column in table.columns if by_default else ():
        name = column.name
        if name in numbering & by_default:
            text = (
                f"Column “{name}” looks like row numbers or identifiers. "
                "It is used only because the table has no other column left."
            )
            notices.append(Notice("identifier_used", text))
        elif name in numbering - by_user and column.is_numeric:
            text = (
                f"Column “{name}” looks like row numbers or identifiers, so it is not used. "
                "To use it, choose it by its name."
            )
            notices.append(Notice("identifier_not_used", text))
    return tuple(notices)


def _columns_named(settings: Settings) -> set[str]:
    names: set[str] = set()
    for key, item in settings.applying.items():
        if isinstance(item, ColumnChoice) and item.keeps_gaps:
            continue  # It must not change which columns the others get.
        if isinstance(item, ColumnChoice | ColumnsChoice) and (value := settings.values()[key]):
            names.update(value if isinstance(item, ColumnsChoice) else [value])
    return names


_selections: Memo[Sample] = Memo(2)


def select(settings: DataSettings, table: Table, notices: tuple[Notice, ...]) -> Sample:
    """The sample that filled-in settings name. Rows with a gap in any chosen column are dropped."""
    chosen, text_keys, probability_keys = {}, set(), set()
    for key, item in settings.applying.items():
        is_read = isinstance(item, (ColumnChoice, ColumnsChoice)) and key != "filter_by"
        if is_read and (value := settings.values()[key]):
            chosen[key] = value if isinstance(item, ColumnsChoice) else (value,)
            if isinstance(item, ColumnChoice) and item.labels:
                text_keys.add(key)
            if isinstance(item, ColumnChoice) and item.probabilities:
                probability_keys.add(key)
    declared = {key: settings.declared[key] for key in chosen}.items()
    factors = frozenset(
        k for k, each in declared if isinstance(each, ColumnsChoice) and each.factors
    )
    gapped = frozenset(
        k for k, each in declared if isinstance(each, ColumnChoice) and each.keeps_gaps
    )
    is_filtered = settings.filter_by and "filter_by" in settings.applying
    group = (settings.filter_by, settings.filter_value) if is_filtered else None
    is_typed = settings.source == "typed"
    texts, probabilities = frozenset(text_keys), frozenset(probability_keys)
    notices += _groups_left_out(settings, table)
    return _selections.get(
        (
            table,
            tuple(chosen.items()),
            texts,
            probabilities,
            factors,
            gapped,
            group,
            is_typed,
            notices,
        ),
        lambda: replace(
            _complete_rows(table, chosen, texts, factors, gapped, group, is_typed, notices),
            probability_keys=probabilities,
            factor_keys=factors,
        ),
    )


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
            listed = ", ".join(others[:8]) + ", …" * (len(others) > 8)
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
    text_keys: frozenset[str],
    factor_keys: frozenset[str],
    gapped_keys: frozenset[str],
    group: tuple[str, str] | None,
    is_typed: bool,
    earlier: tuple[Notice, ...],
) -> Sample:
    table.require_answers([*chain(*chosen.values()), *(group or ())[:1]])
    wanted = table.column(group[0]).labels == group[1] if group else np.ones(table.rows, bool)
    complete = wanted.copy()
    about = table.notices_about(chain(*chosen.values()))
    notices = [*earlier, *(notice for notice in about if notice.id in SHOWN_IN_VIEWS)]
    for key, names in chosen.items():
        for name in names:
            column = table.column(name)
            if key in text_keys:
                complete &= key in gapped_keys or column.labels != ""
                continue
            numbers = _numbers_of(table, name, as_factor=key in factor_keys)
            complete &= np.isfinite(numbers)
            for row in np.flatnonzero(np.abs(numbers) > LARGEST_VALUE)[:1]:
                raise InputError(
                    f"Row {row + 1} of {name!r} holds {numbers[row]:g}; "
                    f"rescale the column so that no value is beyond {LARGEST_VALUE:g}."
                )
            if not column.is_numeric and column.levels and key not in factor_keys:
                no, yes = column.levels
                notices.append(Notice("coded", f"In {name}, “{yes}” counts as 1 and “{no}” as 0."))
    if len(dropped := np.flatnonzero(wanted & ~complete) + 1):
        listed = "; ".join(map(str, dropped[:8])) + ("; …" if len(dropped) > 8 else "")
        text = (
            f"Left out {count(len(dropped), 'row')} with a gap or text for a number "
            f"(data row{'s' * (len(dropped) > 1)} {listed})."
        )
        notices.append(Notice("rows_left_out", text))
    return Sample(table, chosen, np.flatnonzero(complete), text_keys, tuple(notices), is_typed)
