"""The one immutable state, the steps that lead from one state to the next, and undo."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from estimgui.model.model_choice import suits, with_suitable_model
from estimgui.model.panel import Registry
from estimgui.model.settings import Settings
from estimgui.model.sources import DataSettings, named_keys, reads_table
from estimgui.model.view import View
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

Place = tuple[str, str]
"""A panel and one of its views."""
UNDO_STEPS = 200
UNDO_TABLE_CELLS = 50_000_000


@dataclass(frozen=True)
class Session:
    """Views that were never changed have no entry, so their panels need not be loaded."""

    registry: Registry
    panel: str
    views: Mapping[str, str] = field(default_factory=dict)
    changed: Mapping[Place, Settings] = field(default_factory=dict)
    table: Table | None = None

    @cached_property
    def view(self) -> View[Any]:
        model = self.registry.panel(self.panel)
        return model.view(self.views[self.panel]) if self.panel in self.views else model.views[0]

    @cached_property
    def place(self) -> Place:
        return self.panel, self.view.id

    @cached_property
    def settings(self) -> Settings:
        return self.changed.get(self.place) or self.view.defaults

    def holds_same_work(self, other: "Session") -> bool:
        return self.table is other.table and self.changed == other.changed

    def at(self, panel: str, view: str | None = None) -> "Session":
        views = self.views if view is None else {**self.views, panel: view}
        return replace(self, panel=panel, views=views)

    def with_settings(self, settings: Settings) -> "Session":
        changed = {**self.changed, self.place: settings}
        if settings == self.view.defaults:
            del changed[self.place]
        return replace(self, changed=changed)

    def showing(self, other: "Session") -> "Session":
        """With the view that `other` has in sight, and its table if it has one."""
        there = self.at(*other.place).with_settings(other.settings)
        return replace(there, table=other.table or self.table)

    def with_preset(self, preset_id: str) -> "Session":
        view, _ = self.registry.panel(self.panel).preset(preset_id)
        return self.at(self.panel, view.id).with_settings(view.preset_settings[preset_id])

    def with_view(self, view_id: str) -> "Session":
        """Go to a view, taking along the panel's shared settings if the user has changed any."""
        there = self.at(self.panel, view_id)
        values, defaults = self.settings.values(), self.view.defaults.values()
        shared = self.registry.panel(self.panel).shared
        keys = [key for key in shared if key in values and key in there.settings.declared]
        if any(values[key] != defaults[key] for key in keys):
            with suppress(InputError):  # The other view does not take them: it keeps its own.
                taken = with_suitable_model(
                    there.settings, {k: values[k] for k in keys}, self.table
                )
                return there.with_settings(there.settings.changed(taken))
        is_untouched = there.place not in self.changed and _reads_data(there.settings)
        if self.table and reads_table(self.settings) and is_untouched:
            with suppress(InputError):  # It would otherwise open on its example.
                if suits(turned := _turned(there.settings, self.table), self.table):
                    return there.with_settings(turned)
        return there

    def with_table(self, table: Table, *, from_home: bool = False) -> "Session":
        """Bring a table: each panel turns to it, in the first of its views that it suits."""
        session = replace(self, table=table)
        for place, settings in self.changed.items():
            if reads_table(settings):
                unnamed = settings.changed(dict.fromkeys(named_keys(type(settings)), ""), fit=True)
                session = session.at(*place).with_settings(_turned(unnamed, table))
        session = replace(session, views=self.views)
        suited = []
        for panel in self.registry.titles:
            in_sight = [self.view] if panel == self.panel and _reads_data(self.settings) else []
            turned = []
            for view in in_sight + self.registry.panel(panel).data_views():
                there = session.at(panel, view.id)
                with suppress(InputError):
                    settings = _turned(there.settings, table)
                    turned.append((suits(settings, table), there.with_settings(settings)))
                    if turned[-1][0]:
                        break
            if turned:
                session = max(turned, key=lambda pair: pair[0])[1]
                suited.append(panel)
        wanted = [*(self.registry.for_new_data if from_home else ()), self.panel, *suited]
        return session.at(next((panel for panel in wanted if panel in suited), self.panel))


def _reads_data(settings: Settings) -> bool:
    return (
        isinstance(settings, DataSettings)
        and settings.uses_data()
        and settings.source != "simulated"
    )


def _turned(settings: Settings, table: Table) -> Settings:
    return settings.changed(with_suitable_model(settings, {"source": "table"}, table), fit=True)


class History:
    """Going to another tab or view is no step, but undo returns to where a step was made."""

    def __init__(self, session: Session) -> None:
        self.present = session
        self._past: list[Any] = []
        self._future: list[Any] = []
        """Sessions, or whatever a subclass that overrides `record` and `_travel` keeps."""

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def record(self, session: Session, *, merge: bool = False) -> bool:
        """Move to `session`, and say whether that was a step. `merge` joins it to the last."""
        is_step = not session.holds_same_work(self.present)
        if is_step:
            self._future.clear()
            if not merge:
                self._past = [*self._past[1 - UNDO_STEPS :], self.present]
            if session.table is not self.present.table:
                self._forget_large_tables()
        self.present = session
        return is_step

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, towards: list[Any], behind: list[Any]) -> None:
        if towards:
            arrived = towards.pop()
            left = self.present
            places = left.changed.keys() | arrived.changed.keys()
            differing = [p for p in places if left.changed.get(p) != arrived.changed.get(p)]
            behind.append(left)
            self.present = arrived.at(*differing[0]) if len(differing) == 1 else arrived

    def _forget_large_tables(self) -> None:
        sizes: dict[int, int] = {}
        for age, session in enumerate(reversed(self._past)):
            if session.table:
                columns = *session.table.columns, *session.table.as_read.columns
                sizes |= {id(column): len(column.values) for column in columns}
            if age and sum(sizes.values()) > UNDO_TABLE_CELLS:
                self._past = self._past[-age:]
                return
