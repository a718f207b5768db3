"""Autosave. Each running copy keeps a locked folder, and a dead copy's folder is taken over."""

import shutil
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from estimgui.session.files import SUFFIX
from estimgui.ui.files.disk import home_folder, write_if_possible
from estimgui.ui.runner import Runner

PAUSE_MS = 1500
Unsaved = Mapping[str, Callable[[], bytes]]
"""By name, a way to encode each document that has changes; safe on any thread."""


def _take_lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # Only its process dying frees a lock, never its age.
    return lock if lock.tryLock(0) else None


def _write(folder: Path, unsaved: Unsaved) -> None:
    for name, encode in unsaved.items():
        write_if_possible(folder / f"{name}{SUFFIX}", encode())
    with suppress(OSError):
        for path in folder.glob(f"*{SUFFIX}"):
            if path.stem not in unsaved:
                path.unlink()


class Recovery(QObject):
    def __init__(
        self, unsaved: Callable[[], Unsaved], is_dragging: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._unsaved, self._is_dragging = unsaved, is_dragging
        self._held: tuple[Path, QLockFile] | None = None
        self._runner = Runner(self)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(PAUSE_MS)
        self._timer.timeout.connect(self._save_in_background)

    def start(self, *, take_over: bool) -> list[Path]:
        """Begin autosaving, and return the files of the newest dead copy, if it takes one over."""
        root = home_folder() / "recovery"
        with suppress(OSError):
            folders = sorted(root.glob("*"), key=lambda folder: -folder.stat().st_mtime)
            for folder in folders if take_over else ():
                if lock := _take_lock(folder):
                    self._held = folder, lock
                    if found := sorted(folder.glob(f"*{SUFFIX}"), reverse=True):
                        return found
                    self.finish()
            (folder := root / uuid.uuid4().hex).mkdir(parents=True)
            self._held = (folder, lock) if (lock := _take_lock(folder)) else None
        return []

    def notice_change(self) -> None:
        if self._held and not self._timer.isActive():
            self._timer.start()

    def _save_in_background(self) -> None:
        if self._is_dragging():
            self._timer.start()
        elif self._held:
            folder, unsaved = self._held[0], self._unsaved()
            self._runner.submit(lambda: _write(folder, unsaved), lambda _: None, lambda _: None)

    def save_now(self) -> None:
        self._runner.close()
        if self._held:
            _write(self._held[0], self._unsaved())

    def finish(self) -> None:
        """The user has saved or given up everything."""
        self._timer.stop()
        self._runner.close()
        if self._held:
            (folder, lock), self._held = self._held, None
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)
