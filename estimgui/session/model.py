"""What a panel is, apart from its drawing: views, presets and pure computations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from estimgui.messages import InputError, Notice
from estimgui.session.sample import Sample
from estimgui.session.settings import Changes, Settings
from estimgui.session.sources import DataSettings

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, kw_only=True)
class Result:
    """Subclass it to add the arrays to draw.

    A quantity is a number, a string, a list or array of numbers, or None with a notice.
    """

    quantities: Mapping[str, object]
    notices: Sequence[Notice] = ()


class PartlyDefinedError(InputError):
    """A refusal after which the window still draws `result`, so that the user can mend it there."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True)
class Preset:
    id: str
    label: str
    changes: Changes = field(default_factory=dict)
    """From the view's defaults. A view's first preset names the defaults and changes nothing."""


@dataclass(frozen=True)
class View(Generic[S]):
    id: str
    label: str
    question: str
    settings: type[S]
    compute: Callable[[S, Sample], Result]
    presets: Sequence[Preset]
    with_data: Changes = field(default_factory=dict)
    """What else changes when the user brings a table."""

    @property
    def takes_data(self) -> bool:
        return issubclass(self.settings, DataSettings)

    @cached_property
    def defaults(self) -> S:
        return self.settings()

    @cached_property
    def preset_settings(self) -> Mapping[str, S]:
        return {preset.id: self.settings(preset.changes) for preset in self.presets}


@dataclass(frozen=True)
class Model:
    views: Sequence[View[Any]]
    data_view: str = ""
    """Where a user's table lands; by default the first view that takes one."""
    shared: Sequence[str] = ()
    """Settings that, once the user has changed any, come along to the next view that has them."""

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

    def data_views(self) -> list[View[Any]]:
        views = [view for view in self.views if view.takes_data]
        return sorted(views, key=lambda view: view.id != self.data_view)


@dataclass(frozen=True)
class Registry:
    """Every panel's tab title, and how to load its model on first use."""

    titles: Mapping[str, str]
    load: Callable[[str], Model]

    def model(self, panel: str) -> Model:
        if panel not in self.titles:
            raise InputError(f"There is no panel {panel!r}; choose from {', '.join(self.titles)}.")
        return self.load(panel)
