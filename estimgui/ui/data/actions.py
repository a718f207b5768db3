"""Every way that a table comes in: opened, pasted, typed or dropped; and the pane that shows it."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtWidgets import QApplication, QDockWidget

from estimgui.model.evaluate import sample_table
from estimgui.ui.files.documents import Documents
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow

if TYPE_CHECKING:
    from estimgui.ui.data.importer import Importer


class DataActions(QObject):
    """Its widgets are made on first use, to keep them off the path to the first frame."""

    def __init__(self, window: MainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._documents = window, documents
        self._dock: QDockWidget | None = None
        self._runner, self._saver = Runner(self), Runner(self)
        documents.table_chosen.connect(self._open_table)
        window.dropped.connect(self._take)

    @cached_property
    def importer(self) -> "Importer":
        from estimgui.ui.data.importer import Importer

        window, store = self._window, self._window.store
        importer = Importer(
            store, window, lambda got: store.use_table(got, from_home=window.is_home)
        )
        importer.failed.connect(self._window.banner.warn)
        return importer

    def _open_table(self, path: Path) -> None:
        self.importer.open_file(path)

    def _take(self, carried: QMimeData) -> None:
        if paths := [url.toLocalFile() for url in carried.urls() if url.isLocalFile()]:
            self._documents.open(Path(paths[0]))
        else:
            self.importer.paste(carried.text())

    def paste(self) -> None:
        self._take(QApplication.clipboard().mimeData() or QMimeData())

    def type_numbers(self) -> None:
        self.importer.type_numbers()

    def show_sample(self) -> None:
        from estimgui.ui.data.sample_dialog import list_sample

        window = self._window
        if not ((output := window.page.output) and window.page.is_settled()):
            window.banner.warn("The view is still being computed; try again in a moment.")
            return
        work = partial(sample_table, output.filled, output.sample, output.result)
        show = partial(list_sample, window, self._saver)
        self._runner.submit(work, show, window.report_failure, wait=0.05)

    def is_pane_open(self) -> bool:
        return self._dock is not None and self._dock.isVisible()

    def toggle_pane(self) -> None:
        if self._dock:
            self._dock.setVisible(not self._dock.isVisible())
            return
        from estimgui.ui.data.pane import DataPane

        self._dock = dock = QDockWidget("My data", self._window)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        pane = DataPane(self._window.store, dock)
        pane.open_requested.connect(self._documents.choose_and_open)
        pane.paste_requested.connect(self.paste)
        pane.type_requested.connect(self.type_numbers)
        dock.setWidget(pane)
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        self._window.resizeDocks([dock], [380], Qt.Orientation.Horizontal)
