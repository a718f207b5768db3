"""Reads a file or pasted text off the UI thread. Nothing changes until the preview is accepted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from estimgui.tables.options import ChoiceError, ReadOptions
from estimgui.tables.preparation import prepared
from estimgui.tables.reader import Reading, read_file, read_text
from estimgui.tables.sources import first_lines
from estimgui.tables.steps import Steps
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.data.preparer import ready_for_controls
from estimgui.ui.data.preview import ImportPreview
from estimgui.ui.data.typing_in import NumbersDialog
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store

FileOrText = Path | str
"""A file, or pasted text."""
_PATIENCE_SECONDS = 0.05
_SHOWN_BYTES = 8192


class Importer(QObject):
    failed = Signal(str)

    def __init__(self, store: Store, window: QWidget, use: Callable[[Table], object]) -> None:
        super().__init__(window)
        self._store, self._window, self._use = store, window, use
        self._runner = Runner(self)
        self.preview: ImportPreview | None = None

    def open_file(self, path: Path) -> None:
        self._start(path)

    def paste(self, text: str) -> None:
        if text.strip():
            self._start(text)
        else:
            self.failed.emit("There is no text to paste; copy some cells or numbers first.")

    def type_numbers(self) -> None:
        dialog = NumbersDialog(self._store.display.theme, self._window)
        dialog.accepted.connect(lambda: self._use(dialog.table()))
        dialog.open()

    def _start(self, source: FileOrText) -> None:
        if self.preview:
            self.preview.reject()
        name = source.name if isinstance(source, Path) else "pasted text"
        self.preview = preview = ImportPreview(
            name, isinstance(source, Path), self._store, self._window
        )
        preview.changed.connect(partial(self._read, preview, source))
        preview.finished.connect(self._finish)
        self._read(preview, source)
        if self.preview:
            preview.open()

    def _read(self, preview: ImportPreview, source: FileOrText) -> None:
        self._runner.cancel()
        preview.show_busy()
        work = partial(_prepared, source, preview.options, preview.steps)
        refuse = partial(self._refuse, preview, source)
        self._runner.submit(work, preview.show_reading, refuse, wait=_PATIENCE_SECONDS)

    def _refuse(self, preview: ImportPreview, source: FileOrText, error: Exception) -> None:
        if not isinstance(error, InputError):
            preview.reject()
            raise error
        if isinstance(error, ChoiceError) or preview.steps or preview.options != ReadOptions():
            preview.show_problem(error, _start_of(source))
        else:
            preview.reject()
            self.failed.emit(str(error))

    def _finish(self, accepted: int) -> None:
        preview, self.preview = self.preview, None
        self._runner.cancel()
        if accepted and preview and preview.reading and not preview.reading.table.questions:
            self._use(preview.reading.table)


def _prepared(source: FileOrText, options: ReadOptions, steps: Steps) -> Reading:
    reading = read_file(source, options) if isinstance(source, Path) else read_text(source, options)
    return reading.showing(ready_for_controls(prepared(reading.table, steps)))


def _start_of(source: FileOrText) -> str:
    if isinstance(source, str):
        return source[:_SHOWN_BYTES]
    try:
        with source.open("rb") as file:
            return first_lines(file.read(_SHOWN_BYTES))
    except (OSError, InputError):
        return ""
