"""`estimgui.run` and `estimgui.read`: any view's numbers, and any table, from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from estimgui.model.evaluate import Report, prepare, report_of
from estimgui.model.model_choice import with_suitable_model
from estimgui.model.panel import Panel
from estimgui.model.settings import Changes, Settings
from estimgui.model.view import View
from estimgui.panels import REGISTRY
from estimgui.tables.options import DETECT, ReadOptions, understood
from estimgui.tables.preparation import prepared, steps_from
from estimgui.tables.questions import UnansweredError
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

DataArgument = Mapping[str, Iterable[object]] | Table | str | os.PathLike[str]
Codes = str | float | Iterable[str | float]


def run(
    panel: str,
    /,
    *,
    preset: str | None = None,
    data: DataArgument | None = None,
    **settings: object,
) -> Report:
    """Compute one view of `panel`. `data` is a mapping of columns, a data frame or a file.

    The result has `.quantities`, `.notices` and `.settings`. Bad input raises InputError.
    """
    table = None if data is None else _as_table(data)
    view, chosen = configure(panel, preset, table, settings)
    with _naming_keywords():
        return run_view(view, chosen, table, settings)


def read(
    source: DataArgument,
    /,
    *,
    missing: Codes = (),
    frequency: str | None = None,
    compute: Mapping[str, str] | None = None,
    where: str | Iterable[str] = (),
    reference: Mapping[str, str] | None = None,
    keep: Codes = (),
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    types: Mapping[str, str] | None = None,
    **answers: str,
) -> Table:
    """Read and prepare a table for `run(data=...)`. Keywords are named as the command's flags."""
    kept = tuple(map(str, _listed(keep)))
    options = understood(
        ReadOptions(sheet, header_row, separator, decimal, encoding, types or {}, answers, kept)
    )
    if not all(isinstance(each or {}, Mapping) for each in (compute, reference)):
        raise InputError('Give compute and reference by column, such as {"z": "ln(x)"}.')
    conditions = [where] if isinstance(where, str) else where
    steps = steps_from(_listed(missing), frequency, (compute or {}).items(), conditions, reference)
    with _naming_keywords():
        return prepared(_as_table(source, options), steps)


def _listed(codes: Codes) -> Iterable[str | float]:
    return codes if isinstance(codes, Iterable) and not isinstance(codes, str) else [codes]


@contextmanager
def _naming_keywords() -> Iterator[None]:
    try:
        yield
    except UnansweredError as error:
        raise UnansweredError(error.question, in_python=True) from None


def run_view(view: View[Any], chosen: Settings, table: Table | None, asked: Changes) -> Report:
    filled, sample = prepare(chosen, table)
    report = report_of(view, filled, sample, view.compute(filled, sample))
    extra = table.notices_about(chain(*sample.chosen.values())) if table else []
    if idle := [key for key in asked if key not in report.settings]:
        extra.append(Notice("no_effect", f"With these settings, no effect: {', '.join(idle)}."))
    return replace(report, notices=tuple(dict.fromkeys((*report.notices, *extra))))


def requested_view(panel: str, preset: str | None, has_data: bool, asked: Changes) -> View[Any]:
    model, view_id = REGISTRY.panel(panel), asked.get("view")
    if preset is None:
        return _best_view(model, asked, has_data) if view_id is None else model.view(str(view_id))
    view, _ = model.preset(preset)
    if view_id not in (None, view.id):
        raise InputError(f"Preset {preset!r} belongs to view {view.id!r}, not {view_id!r}.")
    return view


def configure(
    panel: str, preset: str | None, table: Table | None, asked: Changes
) -> tuple[View[Any], Settings]:
    """The view that a request means, and its settings."""
    view = requested_view(panel, preset, has_data := bool(table), asked)
    # Not `preset_settings`, which builds every preset and so may load the formula parser.
    model = REGISTRY.panel(panel)
    start = view.settings(model.preset(preset)[1].changes) if preset else view.defaults
    changes = {key: value for key, value in asked.items() if key != "view"}
    if has_data:
        if not view.takes_data:
            raise InputError(f"View {view.id!r} of {panel} takes no data; leave the data out.")
        changes = {"source": "table", **changes}
    elif "source" not in changes and view.takes_data:
        for source in sorted({"example", "typed"} & changes.keys()):
            changes["source"] = source
    changes = dict(with_suitable_model(start, changes, table))
    chosen = start.changed(changes) if preset else view.settings(changes)
    if has_data and not (chosen.uses_data() and chosen.source == "table"):
        raise InputError(f"With these settings {panel} reads no data; leave the data out.")
    return view, chosen


def _best_view(model: Panel, changes: Changes, has_data: bool) -> View[Any]:
    views = (model.data_views() if has_data else None) or model.command_views()
    return min(views, key=lambda view: len(changes.keys() - view.settings.declared.keys()))


def _as_table(data: DataArgument, options: ReadOptions = DETECT) -> Table:
    if isinstance(data, str | os.PathLike):
        from estimgui.tables.reader import read_file

        return read_file(Path(data), options).table
    if options != DETECT:
        raise InputError(
            "These data are already read; give only the keywords that prepare a table."
        )
    if isinstance(data, Table):
        return data
    if not hasattr(data, "items"):
        raise InputError('The data must be named columns, such as {"x": [1, 2, 3]}.')
    return Table.from_columns(data)
