"""Open, Save and Recent, and never losing unsaved work."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from estimgui.session import files
from estimgui.session.atomic import write_whole
from estimgui.session.schema import Document, HandIn, Lesson
from estimgui.session.state import History, Session
from estimgui.session.work import OpenedWork, open_file, work_of
from estimgui.tables.options import SUFFIXES
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.recovery import Recovery, Unsaved
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences

Then = Callable[[], object]
MOST_RECENT = 8
MOST_LISTED = 3


class Saveable(Protocol):
    noun: str
    path: Path | None

    @property
    def is_dirty(self) -> bool: ...

    def file_name(self) -> str: ...

    def snapshot(self) -> Callable[[], Document]:
        """What to save; the function is safe on any thread."""

    def mark_saved(self) -> None: ...

    def prepare(self, then: Then) -> None:
        """Ask the user for whatever saving needs."""


class WorkFile:
    noun = "your work"

    def __init__(self, history: History, path: Path | None, *, is_recovered: bool = False) -> None:
        self.history, self.path = history, path
        self.name = "Untitled"
        self._saved = None if is_recovered else history.present

    @property
    def is_dirty(self) -> bool:
        return self._saved is None or not self._saved.holds_same_work(self.history.present)

    def file_name(self) -> str:
        return self.name

    def snapshot(self) -> Callable[[], Document]:
        return partial(work_of, self.history.present)

    def mark_saved(self) -> None:
        self._saved = self.history.present

    def prepare(self, then: Then) -> None:
        then()


def _partly_opened(work: OpenedWork) -> str:
    listed = list(work.left_out[:MOST_LISTED])
    if more := len(work.left_out[MOST_LISTED:]):
        listed.append(f"The command “estimgui check” lists {more} more.")
    return " ".join(
        [
            "This work was saved by a newer estimgui."
            if work.is_newer_format
            else "This work has parts that this estimgui cannot use. It may be from a newer one.",
            *listed,
            "Saving makes a new file, so that the original stays as it is.",
        ]
    )


def _encoded(snapshot: Callable[[], Document]) -> bytes:
    return files.encode(snapshot())


class Documents(QObject):
    """The work is always there; a lesson, while one is open, lies on top of it."""

    lesson_read = Signal(object, object)
    """A Lesson or HandIn, and its path, or None if it was recovered."""
    table_chosen = Signal(object)
    lesson_dismissed = Signal()

    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, window.store, preferences
        self.work = WorkFile(window.store.history, None)
        self.lesson: Saveable | None = None
        self._may_close = False
        self._runner = Runner(self)
        self.recovery = Recovery(self._unsaved, lambda: window.store.in_gesture, self)
        window.close_guards.append(self._guard_close)
        window.store.changed.connect(self.notice_change)
        self.notice_change()

    def _unsaved(self) -> Unsaved:
        both: dict[str, Saveable | None] = {"work": self.work, "lesson": self.lesson}
        return {n: partial(_encoded, d.snapshot()) for n, d in both.items() if d and d.is_dirty}

    def notice_change(self) -> None:
        active = self.lesson or self.work
        name = active.path.stem if active.path else active.file_name()
        title = f"{name}{'*' * active.is_dirty} – estimgui"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        self.recovery.notice_change()

    def start(self, path: Path | None) -> bool:
        """Open `path` or else recover a dead copy's work. Says whether there was either."""
        recovered = self.recovery.start(take_over=path is None)
        if path:
            self.open(path)
        for each in recovered:
            try:
                self._arrive(open_file(self._store.session.registry, each), None)
            except InputError as error:
                self._window.banner.warn(f"Could not restore your unsaved work. {error}")
            else:
                self._window.banner.offer("Your unsaved work is back.", {"Start afresh": self.new})
        return bool(path or recovered)

    def new(self) -> None:
        registry = self._store.session.registry
        self._arrive(OpenedWork(Session(registry, next(iter(registry.titles)))), None, is_new=True)

    def choose_and_open(self) -> None:
        tables = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"Work, lessons and tables (*{files.SUFFIX} {tables});;All files (*)"
        dialogs.choose_file(self._window, "Open", kinds, self.open)

    def open(self, path: Path) -> None:
        if path.suffix.lower() != files.SUFFIX:
            self.table_chosen.emit(path)
            return

        def arrive(loaded: OpenedWork | Lesson | HandIn) -> None:
            self._remember(path)
            self._arrive(loaded, path)

        def fail(error: Exception) -> None:
            if isinstance(error, InputError):
                self._window.banner.warn(f"Cannot open {path.name}. {error}")
            else:
                self._window.report_crash(error)

        self._runner.submit(partial(open_file, self._store.session.registry, path), arrive, fail)

    def _arrive(
        self, loaded: OpenedWork | Lesson | HandIn, path: Path | None, is_new: bool = False
    ) -> None:
        if not isinstance(loaded, OpenedWork):
            self.lesson_read.emit(loaded, path)
            return

        def replace() -> None:
            self.lesson_dismissed.emit()
            self.work = WorkFile(History(loaded.session), path, is_recovered=not (path or is_new))
            if path and not loaded.is_whole:
                self.work.path, self.work.name = None, f"{path.stem} (copy)"
            self._store.switch_history(self.work.history)
            if not loaded.is_whole:
                self._window.banner.warn(_partly_opened(loaded), is_lasting=True)

        self.settle([self.lesson, self.work], replace)

    def settle(self, documents: Sequence[Saveable | None], then: Then) -> None:
        """Offer to save each that has changes, and go on unless the user cancels."""
        dirty = [document for document in documents if document and document.is_dirty]
        if not dirty:
            then()
            return
        rest = partial(self.settle, dirty[1:], then)
        save = partial(self.save, dirty[0], then=rest)
        dialogs.ask_to_save(self._window, dirty[0].noun, save, rest)

    def save(
        self, document: Saveable | None = None, *, ask: bool = False, then: Then = lambda: None
    ) -> None:
        chosen = document or self.lesson or self.work

        def write(path: Path) -> None:
            try:
                write_whole(path, _encoded(chosen.snapshot()))
            except InputError as error:
                self._window.banner.warn(str(error), is_lasting=True)
                return
            chosen.path = path
            chosen.mark_saved()
            self._remember(path)
            self.notice_change()
            self._window.banner.confirm(f"Saved {path.name}.")
            then()

        def choose() -> None:
            if chosen.path and not ask:
                write(chosen.path)
            else:
                name = str(chosen.path or dialogs.safe_name(chosen.file_name()))
                kinds = {files.SUFFIX[1:]: "estimgui files"}
                dialogs.choose_target(self._window, f"Save {chosen.noun}", name, kinds, write)

        chosen.prepare(choose)

    def _remember(self, path: Path) -> None:
        recent = dict.fromkeys([str(path.absolute()), *self._preferences.recent])
        self._preferences.change(recent=list(recent)[:MOST_RECENT])

    def _guard_close(self) -> bool:
        open_now = [self.lesson, self.work]
        if self._may_close or not any(each and each.is_dirty for each in open_now):
            self.recovery.finish()
            return True
        self.settle(open_now, self._close)
        return False

    def _close(self) -> None:
        self._may_close = True
        self._window.close()
