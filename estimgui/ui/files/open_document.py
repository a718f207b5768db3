"""What every open document has: a file that it came from, and changes that may be unsaved."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from estimgui.session.recovery_copies import Label, RecoveryCopy
from estimgui.session.schema import Document
from estimgui.session.state import History
from estimgui.session.work import work_of

Then = Callable[[], object]


@dataclass(frozen=True)
class Origin:
    """`digest` is of the file as it was last read or written here."""

    path: Path | None = None
    digest: str = ""
    recovered: RecoveryCopy | None = None


class OpenDocument(ABC):
    noun: str

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self._saved = None if origin.recovered else self.state()

    @abstractmethod
    def state(self) -> Any:
        """A value that later changes leave alone, and that differs once there is more to save."""

    @abstractmethod
    def file_name(self) -> str: ...

    @abstractmethod
    def snapshot(self) -> Callable[[], Document]:
        """The function is safe on any thread."""

    def snapshot_for(self, path: Path) -> Callable[[], Document]:
        return self.snapshot()

    @property
    def is_dirty(self) -> bool:
        return bool(self._saved != self.state())

    def label(self) -> Label:
        return Label(str(self.origin.path or ""), self.origin.digest)

    def prepare(self, then: Then) -> None:
        """Ask the user for whatever saving needs."""
        then()

    def mark_saved(self, state: Any, origin: Origin, written: Document) -> str:
        """Returns whatever the user has to know about the file, besides that it was saved."""
        self._saved, self.origin = state, origin
        return ""


class WorkFile(OpenDocument):
    noun = "your work"

    def __init__(self, history: History, origin: Origin, name: str = "Untitled") -> None:
        self.history, self._name = history, name
        super().__init__(origin)

    def state(self) -> object:
        return self.history.present.table, self.history.present.changed

    def file_name(self) -> str:
        return self._name

    def snapshot(self) -> Callable[[], Document]:
        return partial(work_of, self.history.present)
