"""`estimgui.run`: any view's numbers, from Python."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from estimgui.model.evaluate import Report, evaluate
from estimgui.model.model_choice import with_suitable_model
from estimgui.model.panel import Panel
from estimgui.model.settings import Changes, Settings
from estimgui.model.view import View
from estimgui.panels import REGISTRY
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

DataArgument = Mapping[str, Iterable[object]] | Table | str | os.PathLike[str]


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
    return run_view(view, chosen, table, settings)


def run_view(view: View[Any], chosen: Settings, table: Table | None, asked: Changes) -> Report:
    report = evaluate(view, chosen, table)
    extra = list(table.notices) if table else []
    if idle := [key for key in asked if key not in report.settings]:
        extra.append(Notice("no_effect", f"With these settings, no effect: {', '.join(idle)}."))
    return replace(report, notices=(*report.notices, *extra))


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
    found = REGISTRY.panel(panel).preset(preset)[1] if preset else view.presets[0]
    changes = {key: value for key, value in asked.items() if key != "view"}
    if has_data:
        if not view.takes_data:
            raise InputError(f"View {view.id!r} of {panel} takes no data; leave the data out.")
        changes = {"source": "table", **changes}
    elif "source" not in changes and view.takes_data:
        for source in sorted({"example", "typed"} & changes.keys()):
            changes["source"] = source
    changes = dict(with_suitable_model(view.preset_settings[found.id], changes, table))
    chosen = view.settings(found.changes).changed(changes) if preset else view.settings(changes)
    if has_data and not (chosen.uses_data() and chosen.source == "table"):
        raise InputError(f"With these settings {panel} reads no data; leave the data out.")
    return view, chosen


def _best_view(model: Panel, changes: Changes, has_data: bool) -> View[Any]:
    views = (model.data_views() if has_data else None) or model.views
    return min(views, key=lambda view: len(changes.keys() - view.settings.declared.keys()))


def _as_table(data: DataArgument) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        from estimgui.tables.reader import read_file

        return read_file(Path(data)).table
    if not hasattr(data, "items"):
        raise InputError('The data must be named columns, such as {"x": [1, 2, 3]}.')
    return Table.from_columns(data)
