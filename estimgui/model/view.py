"""What a view is, apart from its drawing: its settings, presets and pure computation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes, Settings
from estimgui.model.sources import DataSettings
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, kw_only=True)
class Result:
    """Subclass it to add the arrays to draw.

    A quantity is a number, a string, a list or array of numbers, or None with a notice.
    """

    quantities: Mapping[str, object]
    notices: Sequence[Notice] = ()

    def drawn_sample(self) -> Table | None:
        """Override where the view draws its samples from a population: the one that it shows."""
        return None


class PartlyDefinedError(InputError):
    """A refusal after which the window still draws `result`, for the user to correct."""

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

    @property
    def package(self) -> str:
        """The view's folder, where `draw.py` and `guide.md` lie beside its model."""
        return self.compute.__module__.rpartition(".")[0]

    @property
    def takes_data(self) -> bool:
        return issubclass(self.settings, DataSettings)

    @cached_property
    def defaults(self) -> S:
        return self.settings()

    @cached_property
    def preset_settings(self) -> Mapping[str, S]:
        return {preset.id: self.settings(preset.changes) for preset in self.presets}
