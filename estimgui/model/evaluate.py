"""From a view's settings to its result: the one path that window, command line and marking take."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from estimgui.model.column_choice import identifier_notices, with_columns
from estimgui.model.sample import Sample, compared_groups, select
from estimgui.model.settings import Settings
from estimgui.model.sources import DataSettings
from estimgui.model.view import Result, View
from estimgui.tables.preparation import prepared
from estimgui.tables.steps import Reference
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice


@dataclass(frozen=True)
class Report:
    """A result in plain Python values, ready for JSON."""

    settings: Mapping[str, Any]
    quantities: Mapping[str, Any]
    notices: tuple[Notice, ...]


def prepare(settings: Settings, own: Table | None) -> tuple[Settings, Sample]:
    """The settings with their columns filled in, and the sample that they name."""
    if not isinstance(settings, DataSettings) or (table := settings.table(own)) is None:
        return settings, Sample()
    filled = with_columns(settings, table)
    return filled, select(filled, table, identifier_notices(settings, filled, table))


def sample_table(filled: Settings, sample: Sample, result: Result | None) -> Table:
    """Just the rows and columns that a view works on."""
    if result and (drawn := result.drawn_sample()):
        return drawn
    if not len(sample):
        raise InputError("This view has no single sample; use “Show a plot's values” instead.")
    rows = sample.rows
    for name, groups in compared_groups(filled).items():
        column = sample.table.column(name)
        rows = rows[np.isin(column.level_indices[rows], list(map(column.levels.index, groups)))]
    names = dict.fromkeys(chain(*sample.chosen.values()))
    columns = [sample.table.column(name).take(rows) for name in names]
    # As steps, the reference levels are saved with the table.
    steps = tuple(Reference(c.name, c.reference) for c in columns if c.reference)
    plain = Table(tuple(replace(column, reference=None) for column in columns), "Sample")
    return prepared(plain, steps, checked=steps)


def evaluate(view: View[Any], settings: Settings, own: Table | None) -> Report:
    filled, sample = prepare(settings, own)
    return report_of(view, filled, sample, view.compute(filled, sample))


def report_of(view: View[Any], settings: Settings, sample: Sample, result: Result) -> Report:
    quantities = {name: _plain(value) for name, value in result.quantities.items()}
    notices = (*result.notices, *sample.notices)
    undefined = [name for name, value in quantities.items() if has_gap(value)]
    if undefined and not result.notices:
        notices += (Notice("undefined", f"Undefined or infinite here: {', '.join(undefined)}."),)
    values = settings.values()
    applying = {key: setting.plain(values[key]) for key, setting in settings.applying.items()}
    return Report({"view": view.id, **applying}, quantities, notices)


def quantity_named(quantities: Mapping[str, Any], name: str) -> Any:
    """`mle`, or one item of a list: `mle[0]`. An item that the list lacks is undefined."""
    if name in quantities:
        return quantities[name]
    match = re.fullmatch(r"(.+)\[(\d{1,6})\]", name)
    if not match or match[1] not in quantities:
        raise InputError(f"This view has no quantity {match[1] if match else name!r}.")
    items, index = quantities[match[1]], int(match[2])
    return (
        items[index]
        if isinstance(items, list | tuple | np.ndarray) and index < len(items)
        else None
    )


def _plain(value: object) -> object:
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def has_gap(value: object) -> bool:
    return value is None or (isinstance(value, list) and any(map(has_gap, value)))
