"""Saving a document in the background, without overwriting what someone else has saved."""

import logging
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit

from estimgui.session import files
from estimgui.session.atomic import write_whole
from estimgui.session.schema import Document
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.open_document import OpenDocument, Origin, Then
from estimgui.ui.files.questions import ask_about_changed_file
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow


class _ChangedOnDiskError(Exception):
    pass


def _write(path: Path, snapshot: Callable[[], Document], expected: str) -> tuple[Document, str]:
    data = files.encode(document := snapshot())
    if expected and files.digest_on_disk(path) not in (expected, None):
        raise _ChangedOnDiskError
    write_whole(path, data)
    return document, files.digest(data)


def cause_of(error: Exception) -> str:
    """Why something could not be written, as a sentence."""
    if isinstance(error, MemoryError):
        return "There is not enough memory; close other programs."
    if isinstance(cause := error.__context__ or error, OSError):
        return f"{cause.strerror}."
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("estimgui").error("Could not save", exc_info=error)
    return f"Something went wrong ({type(error).__name__}), and the details are in the log."


def commit_typing(window: MainWindow) -> bool:
    """Take the text of a box or a cell as if Enter were pressed. False if it was refused."""
    refusals: list[str] = []
    listening = window.store.refused.connect(lambda reason: refusals.append(reason))
    if box := window.focusWidget():
        view = (box.parentWidget() or box).parentWidget()  # A cell's editor is in a viewport.
        if isinstance(view, QAbstractItemView) and view.indexWidget(view.currentIndex()) is box:
            view.itemDelegate().commitData.emit(box)
            view.itemDelegate().closeEditor.emit(box, QAbstractItemDelegate.EndEditHint.NoHint)
        elif isinstance(box, QLineEdit):
            box.editingFinished.emit()
    QObject.disconnect(listening)
    return not refusals


class Saver(QObject):
    saved = Signal(object)
    """The path."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._runner = Runner(self)
        self._waiting: deque[Then] = deque()

    def when_idle(self, then: Then) -> None:
        self._waiting.append(then)
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self._runner.is_busy:
            self._waiting.popleft()()

    def save(self, document: OpenDocument, then: Then, ask: bool) -> None:
        def choose() -> None:
            if (path := document.origin.path) and not ask:
                self._write(document, path, then)
            else:
                self._save_as(document, then, str(path or dialogs.safe_name(document.file_name())))

        self.when_idle(partial(document.prepare, choose))

    def _save_as(self, document: OpenDocument, then: Then, name: str) -> None:
        dialogs.choose_target(
            self._window,
            f"Save {document.noun}",
            name,
            {files.SUFFIX[1:]: "estimgui files"},
            lambda path: self._write(document, path.resolve(), then),
        )

    def _write(self, document: OpenDocument, path: Path, then: Then, force: bool = False) -> None:
        state, banner = document.state(), self._window.banner

        def succeed(written: tuple[Document, str]) -> None:
            note = document.mark_saved(state, Origin(path, written[1]), written[0])
            self.saved.emit(path)
            if note:
                banner.offer(f"Saved {path.name}. {note}", {})
            else:
                banner.confirm(f"Saved {path.name}.")
            then()
            self._go_on()

        def fail(error: Exception) -> None:
            self._waiting.clear()
            if isinstance(error, _ChangedOnDiskError):
                banner.hide()
                other = partial(
                    self._save_as, document, then, str(path.with_stem(f"{path.stem} 2"))
                )
                replace = partial(self._write, document, path, then, force=True)
                ask_about_changed_file(self._window, path, other, replace)
            elif isinstance(error, InputError):
                banner.warn(str(error), is_lasting=True)
            else:
                banner.warn(f"Could not save {path.name}. {cause_of(error)}", is_lasting=True)

        expected = document.origin.digest if path == document.origin.path and not force else ""
        work = partial(_write, path, document.snapshot_for(path), expected)
        self._runner.submit(work, succeed, fail, wait=0.03)
        if self._runner.is_busy:
            banner.offer(f"Saving {path.name}…", {}, is_lasting=True)
