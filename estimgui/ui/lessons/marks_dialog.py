"""Marking a folder in the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QTableView, QTabWidget

from estimgui.lessons.marking import Marks, mark_folder, open_lesson, output_paths
from estimgui.model.panel import Registry
from estimgui.session.atomic import write_together
from estimgui.tables.writer import SPREADSHEET_KINDS
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button, plain_label
from estimgui.ui.window.main_window import MainWindow


def _mark(registry: Registry, lesson: Path, folder: Path) -> Marks:
    return mark_folder(open_lesson(registry, lesson), folder, [lesson])


class MarksDialog(QDialog):
    def __init__(
        self, window: MainWindow, lesson: Path, folder: Path, open_file: Callable[[Path], None]
    ) -> None:
        super().__init__(window)
        self._window, self._open_file = window, open_file
        self.marks: Marks | None = None
        self._students: QTableView | None = None
        self.setWindowTitle("Marks")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(980, window.width()), min(560, window.height()))
        self.status = plain_label("Marking…", self, wrap=True)
        self.progress, self._sheets = QProgressBar(self), QTabWidget(self)
        self.progress.setAccessibleName("Progress")
        self.cell = QPlainTextEdit(self)
        self.cell.setReadOnly(True)
        self.cell.setAccessibleName("The chosen cell")
        self.cell.setPlaceholderText("Click a cell to read all of it.")
        self.cell.setFixedHeight(window.store.display.theme.px(84))
        self._tools = [
            button("Open this hand-in", self, self._open),
            button("Save marks…", self, self._save),
        ]
        for tool in self._tools:
            tool.setEnabled(False)
        row = box(None, *self._tools, None, button("Close", self, self.close), across=True)
        box(self, self.status, self.progress, self._sheets, self.cell, row, margin=10)
        runner = Runner(self)
        runner.submit(
            partial(_mark, window.store.session.registry, lesson, folder),
            self._show,
            self._fail,
            progress=lambda fraction, _: self.progress.setValue(round(100 * fraction)),
        )
        self.finished.connect(runner.close)

    def _fail(self, error: Exception) -> None:
        self.progress.hide()
        self.status.setText(str(error))
        if not isinstance(error, InputError):
            self._window.report_crash(error)

    def _show(self, marks: Marks) -> None:
        self.marks = marks
        self.progress.hide()
        self.status.setText(marks.tally())
        self._students = dialogs.sheet("By student", *marks.by_student(brief=True), self)
        self._students.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self._students.selectRow(0)
        for column in range(self._students.model().columnCount()):
            width = min(self._students.columnWidth(column), self.width() // 5)
            self._students.setColumnWidth(column, width)
        self._students.selectionModel().currentChanged.connect(
            lambda cell, _: self.cell.setPlainText(str(cell.data() or ""))
        )
        self._students.doubleClicked.connect(self._open)
        self._sheets.addTab(self._students, "By student")
        self._sheets.addTab(dialogs.sheet("By question", *marks.by_question(), self), "By question")
        for tool in self._tools:
            tool.setEnabled(True)

    def _open(self, _: QModelIndex | None = None) -> None:
        if self.marks and self._students:
            self._open_file(self.marks.rows[self._students.currentIndex().row()].path)

    def _save(self) -> None:
        def write(path: Path) -> None:
            try:
                outputs = self.marks.outputs(path) if self.marks else {}
                write_together(outputs)
                self.status.setText(f"Saved {' and '.join(each.name for each in outputs)}.")
            except InputError as error:
                self.status.setText(str(error))

        def confirm(path: Path) -> None:
            dialogs.confirm_replacing(self, output_paths(path)[1:], lambda: write(path))

        dialogs.choose_target(self, "Save marks", "marks", SPREADSHEET_KINDS, confirm)
