"""`.estim` files: bytes to checked records, and records to and from the session."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from estimgui.model.panel import Registry
from estimgui.model.sample import with_columns
from estimgui.model.settings import Settings
from estimgui.model.sources import TYPED_CELLS, DataSettings, Named
from estimgui.model.view import View
from estimgui.session.schema import VERSION, Document, SavedColumns, SavedScene, SavedTable, Work
from estimgui.session.state import Session
from estimgui.tables.examples import examples, is_shipped
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

SUFFIX = ".estim"
LARGEST_FILE = 500_000_000


class _Label(msgspec.Struct):
    format: str
    version: int


def encode(document: Document) -> bytes:
    data = msgspec.json.encode(document)
    if len(data) > LARGEST_FILE:
        raise InputError(
            f"The work is larger than {LARGEST_FILE // 10**6} MB; use a smaller table."
        )
    # Small files are laid out, so that they can be read and compared line by line.
    return msgspec.json.format(data, indent=1) + b"\n" if len(data) < 100_000 else data


def decode(data: bytes) -> Document:
    try:
        label = msgspec.json.decode(data, type=_Label)
        if label.format == "estimgui" and label.version > VERSION:
            raise InputError(
                f"It was saved by a newer estimgui (format {label.version}); update to open it."
            )
        if label != _Label("estimgui", VERSION):
            raise InputError("It was not saved by estimgui.")
        document: Document = msgspec.json.decode(data, type=Document)
    except RecursionError:
        raise InputError("It is damaged: it is nested too deeply.") from None
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"It is damaged or not an estimgui file: {str(error)[:200]}.") from None
    return document


def read(path: Path) -> Document:
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise InputError(
                f"At {size // 10**6} MB it is over the {LARGEST_FILE // 10**6} MB limit."
            )
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None


def saved_table(table: Table) -> SavedTable:
    return SavedTable(table.name, table.to_columns())


def table_from(saved: SavedTable) -> Table:
    return Table.from_columns(saved.columns, saved.name)


def _made_here(settings: Settings) -> Table | None:
    """Data that another machine may lack: a simulated sample, or an administrator's data set."""
    if isinstance(settings, DataSettings):
        is_local = settings.source == "example" and not is_shipped(settings.example)
        if is_local or settings.source == "simulated":
            with suppress(InputError):
                return settings.table(None)
    return None


def saved_scene(panel: str, view: str, settings: Settings, table: str | None = None) -> SavedScene:
    sample = _made_here(settings)
    return SavedScene(panel, view, settings.plain(), table, sample.to_columns() if sample else None)


def scene_in_sight(session: Session) -> tuple[SavedScene, dict[str, SavedTable]]:
    """The scene, and the table that it needs under a key made from its contents."""
    tables = {}
    if session.table and session.settings.values().get("source") == "table":
        saved = saved_table(session.table)
        tables[hashlib.sha256(msgspec.json.encode(saved)).hexdigest()[:12]] = saved
    return saved_scene(*session.place, session.settings, next(iter(tables), None)), tables


def restore(registry: Registry, scene: SavedScene) -> tuple[View[Any], Settings]:
    view = registry.panel(scene.panel).view(scene.view)
    given = dict(scene.settings)
    is_absent = isinstance(name := given.get("example"), str) and name not in examples()
    if is_absent and (scene.sample or given.get("source") != "example"):
        del given["example"]
    try:
        settings = view.settings(given)
    except RecursionError:
        raise InputError("It is damaged: it is nested too deeply.") from None
    if scene.sample and not ((again := _made_here(settings)) and _is_same(again, scene.sample)):
        # This machine does not give the saved sample, so the saved numbers take over.
        if sum(map(len, scene.sample.values())) > TYPED_CELLS:
            raise InputError(f"The data of its {scene.panel} tab cannot be made again here.")
        filled = with_columns(settings, Table.from_columns(scene.sample)).values()
        names = {k: filled[k] for k, each in settings.declared.items() if isinstance(each, Named)}
        settings = settings.changed({**names, "source": "typed", "typed": scene.sample})
    return view, settings


def _is_same(table: Table, columns: SavedColumns) -> bool:
    saved = Table.from_columns(columns)
    return (table.names, table.rows) == (saved.names, saved.rows) and all(
        np.allclose(new.values, old.values, rtol=1e-9, atol=1e-12, equal_nan=True)
        for new, old in zip(table.columns, saved.columns, strict=True)
    )


def session_at(registry: Registry, scene: SavedScene, tables: Mapping[str, Table]) -> Session:
    view, settings = restore(registry, scene)
    if scene.table is not None and scene.table not in tables:
        raise InputError(f"It is damaged: table {scene.table!r} is missing.")
    table = None if scene.table is None else tables[scene.table]
    return Session(registry, scene.panel, {scene.panel: view.id}, {}, table).with_settings(settings)


def work_of(session: Session) -> Work:
    """Every view is written out, so that a later change of defaults cannot alter the file."""
    registry = session.registry
    return Work(
        format="estimgui",
        version=VERSION,
        panel=session.panel,
        views={panel: session.at(panel).view.id for panel in registry.titles},
        scenes=tuple(
            saved_scene(panel, view.id, session.at(panel, view.id).settings)
            for panel in registry.titles
            for view in registry.panel(panel).views
        ),
        table=saved_table(session.table) if session.table else None,
    )


def session_of(registry: Registry, work: Work) -> Session:
    session = Session(registry, work.panel, table=table_from(work.table) if work.table else None)
    for scene in work.scenes:
        session = session.at(scene.panel, scene.view).with_settings(restore(registry, scene)[1])
    for panel, view in work.views.items():
        session = session.at(panel, registry.panel(panel).view(view).id)
    registry.panel(work.panel)
    return session.at(work.panel)
