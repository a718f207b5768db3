"""The columns and groups that a view takes from a table until the user names some."""

from typing import Any, TypeVar

import numpy as np

from estimgui.model.sample import MOST_GROUPS, levels
from estimgui.model.settings import Settings, resolve
from estimgui.model.sources import (
    ColumnChoice,
    ColumnsChoice,
    ColumnSetting,
    Level,
    Named,
    column_settings,
)
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

S = TypeVar("S", bound=Settings)


def candidates(table: Table, setting: ColumnSetting) -> list[str]:
    """The columns that a chooser offers, the likeliest first."""
    names = _readable(table, setting) + _factors(table, setting)
    return sorted(names, key=lambda name: is_identifier(table.column(name)))


def _factors(table: Table, setting: ColumnSetting) -> list[str]:
    """The columns of text that are too varied to be read as 0 and 1, but not to be groups."""
    if not setting.factors:
        return []
    text = [column for column in table.columns if column.numbers is None]
    return [each.name for each in text if 1 < len(each.levels) <= min(MOST_GROUPS, table.rows - 1)]


def _readable(table: Table, setting: ColumnSetting) -> list[str]:
    numeric = [column.name for column in table.columns if column.is_numeric]
    text = [column for column in table.columns if not column.is_numeric]
    if setting.labels:
        return [column.name for column in sorted(text, key=lambda c: len(c.levels))] + numeric
    return numeric + [column.name for column in text if column.numbers is not None]


def _identifiers(table: Table, settings: Settings) -> set[str]:
    if settings.values()["source"] == "simulated":
        return set()
    return {column.name for column in table.columns if is_identifier(column)}


def _free(table: Table, setting: ColumnSetting, settings: Settings, taken: set[str]) -> list[str]:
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
            table.column(values[item.of]).require_level(values[key])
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
    # A column that keeps its gaps must not change which columns the others get.
    counted = (each for each in column_settings(settings).values() if not each.keeps_gaps)
    return {name for each in counted for name in each.names(settings)}
