"""A panel lists its views, and the registry lists the panels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from estimgui.model.view import Preset, View
from estimgui.text.messages import InputError


@dataclass(frozen=True)
class Panel:
    """A tab. Each view is a folder in `package`, whose `model.py` holds its `VIEW`."""

    package: str
    view_ids: Sequence[str]
    """From the simplest, on which the tab opens, to the most advanced."""
    data_view: str = ""
    """Where a user's table lands; by default the first view that takes one."""
    shared: Sequence[str] = ()
    """Settings that, once the user has changed any, come along to the next view that has them."""
    advanced: Sequence[str] = ()
    """The views that go beyond a first course."""
    command_order: Sequence[str] = ()
    """Of the views that suit a command equally, it gets the first of these. As released in 1.0."""

    @cached_property
    def views(self) -> Sequence[View[Any]]:
        return [import_module(f"{self.package}.{each}.model").VIEW for each in self.view_ids]

    def view(self, view_id: str) -> View[Any]:
        for view in self.views:
            if view.id == view_id:
                return view
        known = ", ".join(view.id for view in self.views)
        raise InputError(f"There is no view {view_id!r}; choose from {known}.")

    def preset(self, preset_id: str) -> tuple[View[Any], Preset]:
        found = {preset.id: (view, preset) for view in self.views for preset in view.presets}
        if preset_id not in found:
            raise InputError(f"There is no preset {preset_id!r}; choose from {', '.join(found)}.")
        return found[preset_id]

    def command_views(self) -> list[View[Any]]:
        return [self.view(each) for each in dict.fromkeys([*self.command_order, *self.view_ids])]

    def data_views(self) -> list[View[Any]]:
        views = [view for view in self.command_views() if view.takes_data]
        return sorted(views, key=lambda view: view.id != self.data_view)


@dataclass(frozen=True)
class Registry:
    """Every panel's tab title, and how to load it on first use."""

    titles: Mapping[str, str]
    load: Callable[[str], Panel]
    for_new_data: Sequence[str] = ()
    """A table that is opened from Home is shown in the first of these panels that can use it."""

    def panel(self, panel: str) -> Panel:
        if panel not in self.titles:
            raise InputError(f"There is no panel {panel!r}; choose from {', '.join(self.titles)}.")
        return self.load(panel)
