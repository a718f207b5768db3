"""Reads a file or pasted text off the UI thread. Nothing changes until the preview is accepted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from estimgui.messages import InputError
from estimgui.stats.progress import report
from estimgui.tables.options import ChoiceError, ReadOptions
from estimgui.tables.reader import Reading, read_file, read_text
from estimgui.ui.data.preview import Preview
from estimgui.ui.data.typing_in import NumbersDialog
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store

Read = Callable[[ReadOptions], Reading]
_PATIENCE_SECONDS = 0.05
_checkpoint = partial(report, 0.0)


class Importer(QObject):
    failed = Signal(str)

    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        self._runner = Runner(self)
        self.preview: Preview | None = None

    def open_file(self, path: Path) -> None:
        self._start(path.name, partial(read_file, path, checkpoint=_checkpoint))

    def paste(self, text: str) -> None:
        if text.strip():
            self._start("pasted text", partial(read_text, text, checkpoint=_checkpoint))
        else:
            self.failed.emit("There is no text to paste; copy some cells or numbers first.")

    def type_numbers(self) -> None:
        dialog = NumbersDialog(self._store.display.theme, self._window)
        dialog.accepted.connect(lambda: self._store.use_table(dialog.table()))
        dialog.open()

    def _start(self, name: str, read: Read) -> None:
        if self.preview:
            self.preview.reject()
        self.preview = preview = Preview(name, self._store, self._window)
        preview.changed.connect(partial(self._read, preview, read))
        preview.finished.connect(self._finish)
        self._read(preview, read)
        if self.preview:
            preview.open()

    def _read(self, preview: Preview, read: Read) -> None:
        self._runner.cancel()
        preview.show_busy()
        work = partial(_prepared, read, preview.options)
        refuse = partial(self._refuse, preview)
        self._runner.submit(work, preview.show_reading, refuse, wait=_PATIENCE_SECONDS)

    def _refuse(self, preview: Preview, error: Exception) -> None:
        if not isinstance(error, InputError):
            preview.reject()
            raise error
        if isinstance(error, ChoiceError) or preview.options != ReadOptions():
            preview.show_problem(error)
        else:
            preview.reject()
            self.failed.emit(str(error))

    def _finish(self, accepted: int) -> None:
        preview, self.preview = self.preview, None
        self._runner.cancel()
        if accepted and preview and preview.reading:
            self._store.use_table(preview.reading.table)


def _prepared(read: Read, options: ReadOptions) -> Reading:
    """Columns remember whether they are two-valued, so the UI thread need not work it out."""
    reading = read(options)
    for column in reading.table.columns:
        _ = column.numbers
    return reading
