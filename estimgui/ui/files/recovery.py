"""Autosave. Each run of the app keeps its recovery copies in a folder, with signs of life.

Nothing depends on telling a dead run from a live one: a run whose copy was taken writes it again.
"""

import shutil
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from estimgui.session.recovery_copies import CopyWriter, Label, RecoveryCopy, copies_in
from estimgui.session.schema import Document
from estimgui.ui.files.disk import home_folder
from estimgui.ui.runner import Runner

PAUSE_MS = 1500
HEARTBEAT_SECONDS = 15
SILENT_SECONDS = 60
"""A run whose heartbeat is older than this has stopped."""
Unsaved = Mapping[str, tuple[Label, Callable[[], Document]]]
"""By name, each document that has changes. The function is safe on any thread."""


def _lock_of(run: Path) -> QLockFile:
    lock = QLockFile(str(run / "lock"))
    lock.setStaleLockTime(0)  # Only its process dying frees a lock, never its age.
    return lock


class _Run:
    """This run's folder. One thread at a time uses it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.lock = folder, _lock_of(folder)
        self._writers: dict[str, CopyWriter] = {}

    def write_heartbeat(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "lock").exists():
            self.lock.unlock()
            self.lock.tryLock(0)
        (self.folder / "heartbeat").touch()

    def write(self, unsaved: Unsaved, has_changed: bool, taken: list[RecoveryCopy]) -> None:
        if unsaved:
            self.write_heartbeat()
        for name in self._writers.keys() - unsaved.keys():
            self._writers.pop(name).remove()
        for name, (label, document) in unsaved.items():
            writer = self._writers.setdefault(name, CopyWriter(self.folder / name))
            if has_changed or not writer.exists():
                writer.write(label, document())
        for copy in taken:
            copy.remove()
        with suppress(OSError):
            self.write_heartbeat()

    def has_stopped(self, other: Path) -> bool:
        """A lock shows that at once, but only to the machine that made it."""
        if (lock := _lock_of(other)).tryLock(0):
            lock.unlock()
            return True
        with suppress(OSError):
            # Both times come from the disk's clock, since two machines' clocks may differ.
            ours, theirs = ((run / "heartbeat").stat().st_mtime for run in (self.folder, other))
            return abs(ours - theirs) > SILENT_SECONDS
        return True


class Recovery(QObject):
    failed = Signal(object)
    """The error, once for each series of autosaves that fail."""

    def __init__(
        self, unsaved: Callable[[], Unsaved], is_dragging: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._unsaved, self._is_dragging = unsaved, is_dragging
        self._run = _Run(home_folder() / "recovery" / uuid.uuid4().hex)
        self._taken: list[RecoveryCopy] = []
        self._has_changed = self._is_failing = False
        self._runner = Runner(self)
        self._pause, self._heartbeat = QTimer(self), QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.setInterval(PAUSE_MS)
        self._pause.timeout.connect(self._save_unless_dragging)
        self._heartbeat.timeout.connect(self.save_in_background)

    def start(self) -> None:
        self._heartbeat.start(HEARTBEAT_SECONDS * 1000)
        with suppress(OSError):
            self._run.write_heartbeat()
            for run in self._other_runs():
                # A folder with no heartbeat may be of a run that is only just starting.
                is_spent = (run / "heartbeat").exists() and self._run.has_stopped(run)
                if is_spent and {path.name for path in run.iterdir()} <= {"heartbeat", "lock"}:
                    shutil.rmtree(run)

    def _other_runs(self) -> list[Path]:
        return [run for run in self._run.folder.parent.glob("*/") if run != self._run.folder]

    def copies(self) -> list[RecoveryCopy]:
        """Those of other runs, newest first."""
        found = (copy for run in self._other_runs() for copy in copies_in(run))
        return sorted((c for c in found if c not in self._taken), key=lambda copy: -copy.time)

    def is_abandoned(self, copy: RecoveryCopy) -> bool:
        return self._run.has_stopped(copy.run)

    def take(self, copy: RecoveryCopy) -> None:
        """It is open here now, and is removed once this run has a copy of its own."""
        self._taken.append(copy)
        self._has_changed = True
        self.save_in_background()

    def notice_change(self) -> None:
        self._has_changed = True
        if self._heartbeat.isActive() and not self._pause.isActive():
            self._pause.start()

    def _save_unless_dragging(self) -> None:
        self._pause.start() if self._is_dragging() else self.save_in_background()

    def save_in_background(self) -> None:
        if self._runner.is_busy:
            self._pause.start()
        elif self._heartbeat.isActive():
            taken = list(self._taken)
            work = partial(self._run.write, self._unsaved(), self._has_changed, taken)
            self._has_changed = False
            self._runner.submit(work, lambda _: self._succeed(taken), self._fail)

    def _succeed(self, removed: list[RecoveryCopy]) -> None:
        self._taken = [copy for copy in self._taken if copy not in removed]
        self._is_failing = False

    def _fail(self, error: Exception) -> None:
        was_failing, self._is_failing, self._has_changed = self._is_failing, True, True
        if not was_failing:
            self.failed.emit(error)

    def save_now(self) -> None:
        self._runner.close()
        try:
            self._run.write(self._unsaved(), True, self._taken)
        except Exception as error:
            self._fail(error)

    def finish(self) -> None:
        """The user has saved or given up everything that was open."""
        self._pause.stop()
        self._heartbeat.stop()
        self._runner.close()
        for copy in self._taken:
            copy.remove()
        self._run.lock.unlock()
        shutil.rmtree(self._run.folder, ignore_errors=True)
