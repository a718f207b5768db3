"""One view's state, to and from its saved record."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from estimgui.model.column_choice import with_columns
from estimgui.model.panel import Registry
from estimgui.model.settings import Settings
from estimgui.model.sources import TYPED_CELLS, DataSettings, Named, named_keys, reads_table
from estimgui.model.view import View
from estimgui.session.saved_tables import saved_table, table_key
from estimgui.session.schema import SavedScene, SavedTable
from estimgui.session.state import Session
from estimgui.tables.examples import examples, is_shipped
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


def _made_here(settings: Settings) -> Table | None:
    """Data that another machine may lack: a simulated sample, or an administrator's data set."""
    if isinstance(settings, DataSettings):
        is_local = settings.source == "example" and not is_shipped(settings.example)
        if is_local or settings.source == "simulated":
            with suppress(InputError):
                return settings.table(None)
    return None


def filled_in(settings: Settings, own: Table | None) -> Settings:
    """With the columns that the app picks, where the table has enough of them."""
    if isinstance(settings, DataSettings) and settings.source != "simulated":
        with suppress(InputError):
            if table := settings.table(own):
                return with_columns(settings, table)
    return settings


def picked_columns(settings: Settings, own: Table | None) -> dict[str, Any]:
    """By setting, the columns and groups in use that the user did not name."""
    given, filled = settings.values(), filled_in(settings, own).values()
    return {
        key: settings.declared[key].plain(value)
        for key, value in filled.items()
        if value != given[key]
    }


def with_picked_columns(
    settings: Settings, columns: Mapping[str, Any], own: Table | None
) -> Settings:
    """Settings stay empty if the app would pick the same again, so they still follow the data."""
    for key in columns:
        if not isinstance(settings.declared.get(key), Named):
            raise InputError(f"There is no column setting {key!r} here.")
    if not columns:
        return settings
    named = settings.with_values(columns)
    return settings if filled_in(settings, own) == filled_in(named, own) else named


def saved_scene(session: Session, key: str | None = None) -> SavedScene:
    settings = session.settings
    sample = _made_here(settings)
    return SavedScene(
        *session.place,
        settings.plain(),
        key,
        sample.to_columns() if sample else None,
        picked_columns(settings, session.table),
    )


def scene_in_sight(session: Session) -> tuple[SavedScene, dict[str, SavedTable]]:
    """The scene, and the table that it needs under a key made from its contents."""
    tables = {}
    if session.table and reads_table(session.settings):
        tables[table_key(session.table)] = saved_table(session.table)
    return saved_scene(session, next(iter(tables), None)), tables


def settings_to_load(scene: SavedScene) -> dict[str, Any]:
    """Without the name of another machine's data set, if the scene can do without it."""
    given = dict(scene.settings)
    is_absent = isinstance(name := given.get("example"), str) and name not in examples()
    if is_absent and (scene.sample or given.get("source") != "example"):
        del given["example"]
    return given


def _as_saved(registry: Registry, scene: SavedScene) -> tuple[View[Any], Settings]:
    view = registry.panel(scene.panel).view(scene.view)
    try:
        return view, view.settings(settings_to_load(scene))
    except RecursionError:
        raise InputError("It is damaged: it is nested too deeply.") from None


def _gives_the_sample(settings: Settings, scene: SavedScene) -> bool:
    if not scene.sample:
        return True
    again, saved = _made_here(settings), Table.from_columns(scene.sample)
    if again is None or (again.names, again.rows) != (saved.names, saved.rows):
        return False
    return all(
        np.allclose(new.values, old.values, rtol=1e-9, atol=1e-12, equal_nan=True)
        for new, old in zip(again.columns, saved.columns, strict=True)
    )


def seed_gives_another_sample(registry: Registry, scene: SavedScene) -> bool:
    """Whether the scene was saved by an app or a machine that simulates differently."""
    settings = _as_saved(registry, scene)[1]
    is_simulated = settings.values().get("source") == "simulated"
    return is_simulated and not _gives_the_sample(settings, scene)


def restore(registry: Registry, scene: SavedScene, own: Table | None) -> tuple[View[Any], Settings]:
    view, settings = _as_saved(registry, scene)
    columns = {key: name for key, name in scene.columns.items() if not scene.settings.get(key)}
    if not scene.sample or _gives_the_sample(settings, scene):
        return view, with_picked_columns(settings, columns, own)
    # This machine does not give the saved sample, so the saved numbers take over.
    if sum(map(len, scene.sample.values())) > TYPED_CELLS:
        raise InputError(f"The data of its {scene.panel} tab cannot be made again here.")
    filled = with_columns(settings.with_values(columns), Table.from_columns(scene.sample)).values()
    names = {key: filled[key] for key in named_keys(view.settings)}
    return view, settings.changed({**names, "source": "typed", "typed": scene.sample})


def session_at(registry: Registry, scene: SavedScene, tables: Mapping[str, Table]) -> Session:
    if scene.table is not None and scene.table not in tables:
        raise InputError(f"It is damaged: table {scene.table!r} is missing.")
    table = None if scene.table is None else tables[scene.table]
    view, settings = restore(registry, scene, table)
    return Session(registry, scene.panel, {scene.panel: view.id}, {}, table).with_settings(settings)
