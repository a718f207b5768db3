"""Saved work, to and from the session. Work from a newer app opens without what is unknown here."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from estimgui.model.panel import Registry
from estimgui.model.settings import Settings
from estimgui.model.sources import Named
from estimgui.session import files, scenes
from estimgui.session.saved_tables import ReadTable, saved_table, table_from, with_arrays
from estimgui.session.schema import VERSION, HandIn, Lesson, SavedScene, SavedTable, Work
from estimgui.session.state import Session
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


@dataclass(frozen=True)
class OpenedWork:
    session: Session
    left_out: tuple[str, ...] = ()
    """A sentence for each part of the file that the session lacks."""
    is_newer_format: bool = False

    @property
    def is_whole(self) -> bool:
        """Otherwise, saving over the file could lose something."""
        return not (self.left_out or self.is_newer_format)


def work_of(session: Session) -> Work:
    """Each view that was used has all its settings written, so later defaults cannot alter it."""
    panels = {session.panel, *session.views, *(panel for panel, _ in session.changed)}
    views = {panel: session.at(panel).view.id for panel in sorted(panels)}
    places = sorted({*session.changed, *views.items()})
    return Work(
        format="estimgui",
        version=VERSION,
        panel=session.panel,
        views=views,
        scenes=tuple(scenes.saved_scene(session.at(*place)) for place in places),
        table=saved_table(session.table) if session.table else None,
    )


def _known_fields(saved: Any, record: type[msgspec.Struct], left_out: list[str]) -> Any:
    if not isinstance(saved, dict):
        return saved
    known = {*record.__struct_fields__, record.__struct_config__.tag_field}
    left_out += [f"The field {key!r:.60} was left out." for key in saved if key not in known]
    return {key: value for key, value in saved.items() if key in known}


def _known_work(saved: Mapping[str, Any], left_out: list[str]) -> Work:
    known = _known_fields(saved, Work, left_out)
    known["table"] = _known_fields(known.get("table"), SavedTable, left_out)
    if isinstance(known.get("scenes"), list):
        known["scenes"] = [_known_fields(each, SavedScene, left_out) for each in known["scenes"]]
    work = files.record_of({**known, "version": VERSION}, is_newer=saved["version"] > VERSION)
    assert isinstance(work, Work)
    return work


def _accepted(kind: type[Settings], given: Mapping[str, Any]) -> dict[str, Any]:
    """As many as possible. It takes several passes, since one may set another's limits."""
    kept: dict[str, Any] = {}
    size = -1
    while len(kept) > size:
        size = len(kept)
        for key in kind.declared:
            if key in given and key not in kept:
                with suppress(InputError, RecursionError):
                    kind(more := {**kept, key: given[key]})
                    kept = more
    return kept


def _restored(
    registry: Registry, scene: SavedScene, table: Table | None, left_out: list[str]
) -> Settings:
    with suppress(InputError):
        return scenes.restore(registry, scene, table)[1]
    view = registry.panel(scene.panel).view(scene.view)
    given, declared = scenes.settings_to_load(scene), view.settings.declared
    kept = _accepted(view.settings, given)
    columns = {k: v for k, v in scene.columns.items() if isinstance(declared.get(k), Named)}
    known = msgspec.structs.replace(scene, settings=kept, columns=columns)
    settings = scenes.restore(registry, known, table)[1]
    for key in sorted((given.keys() - kept.keys()) | (scene.columns.keys() - columns.keys())):
        left_out.append(
            f"In “{view.label}”, the value {given.get(key)!r:.40} of {key!r} was left out."
            if key in declared
            else f"In “{view.label}”, the setting {key!r:.60} was left out."
        )
    return settings


def _view_left_out(registry: Registry, panel: str, view: str) -> str:
    if panel not in registry.titles:
        return f"The tab {panel!r:.60} was left out."
    return f"The view {view!r:.60} of the tab “{registry.titles[panel]}” was left out."


def opened_work(
    registry: Registry, saved: Mapping[str, Any], read_table: ReadTable = table_from
) -> OpenedWork:
    """`saved` is what `files.parse` gives."""
    left_out: list[str] = []
    work = _known_work(saved, left_out)
    table = read_table(work.table) if work.table else None
    session = Session(registry, work.panel, table=table)
    for scene in work.scenes:
        try:
            settings = _restored(registry, scene, table, left_out)
            session = session.at(scene.panel, scene.view).with_settings(settings)
        except InputError:
            left_out.append(_view_left_out(registry, scene.panel, scene.view))
    for panel, view in work.views.items():
        try:
            session = session.at(panel, registry.panel(panel).view(view).id)
        except InputError:
            left_out.append(_view_left_out(registry, panel, view))
    if (panel := work.panel) not in registry.titles:
        left_out.append(_view_left_out(registry, panel, ""))
        panel = next(iter(session.views or registry.titles))
    return OpenedWork(
        replace(session, panel=panel), tuple(dict.fromkeys(left_out)), saved["version"] > VERSION
    )


def opened(
    registry: Registry, data: bytes, read_table: ReadTable = table_from
) -> OpenedWork | Lesson | HandIn:
    saved = files.parse(data)
    if saved.get("kind") == "work":
        return opened_work(registry, saved, read_table)
    document = files.record_of(saved)
    assert not isinstance(document, Work)
    return with_arrays(document, read_table)


def open_file(registry: Registry, path: Path) -> OpenedWork | Lesson | HandIn:
    return opened(registry, files.contents(path))
