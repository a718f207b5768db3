"""A class's marks once they are computed: the pages, the roster and saving."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from estimgui.lessons.marking.marks import Marks
from estimgui.lessons.marking.outputs import output_paths, outputs
from estimgui.lessons.marking.roster import Roster, read_roster
from estimgui.session.atomic import write_together
from estimgui.tables.writer import SPREADSHEET_KINDS
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.lessons.marks.free_text_page import FreeTextPage
from estimgui.ui.lessons.marks.students_page import StudentsPage
from estimgui.ui.lessons.marks.summary_page import SummaryPage
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, button, discard, plain_label, tint


class MarksPage(QWidget):
    reviewed = Signal(object)
    """A step about one of the class's mistakes."""

    def __init__(
        self, marks: Marks, theme: Theme, open_file: Callable[[str], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.marks, self._open_file, self._was_warned = marks, open_file, False
        self.status, self.problem = (plain_label("", self, wrap=True) for _ in range(2))
        self.problem.setMargin(6)
        tint(self.problem, theme, "alarm")
        self._column = Chooser(self)
        self._column.setAccessibleName("Assignment that takes the marks")
        self._column.setPlaceholderText("Choose the assignment")
        self._column.setMinimumContentsLength(24)
        self._column.activated.connect(self._choose_column)
        self._column.hide()

        self.tabs, self.students = QTabWidget(self), StudentsPage(marks, theme, self)
        self.tabs.addTab(self.students, "By student")
        self._fields = list(self.students.card.fields)
        self.free_text: FreeTextPage | None = None
        if any(question.is_free_text for question in marks.questions):
            self.free_text = FreeTextPage(marks, theme, self)
            self.tabs.addTab(self.free_text, "Free text")
            self._fields.append(self.free_text.fields)
        self._summary = QWidget(self)
        self._summary_layout, self._sheet = box(self._summary, margin=8), QWidget(self._summary)
        self.tabs.addTab(self._summary, "By question")

        self.tabs.currentChanged.connect(self._refresh)
        self.students.table.doubleClicked.connect(self._open)
        self.students.card.regrouped.connect(self._tally)
        self.students.card.failed.connect(self._warn)
        for fields in self._fields:
            fields.saved.connect(self._tally)
            fields.failed.connect(self._warn)
        self._roster_path = Path()
        self._roster_button = button("Add roster…", self, self._add_roster)
        row = box(
            None,
            button("Open this hand-in", self, self._open),
            self._roster_button,
            self._column,
            None,
            plain_label("Your marks and comments are saved as you enter them.", self),
            button("Save marks…", self, self._save),
            button("Close", self, parent.close),
            across=True,
        )
        box(self, self.status, self.tabs, self.problem, row).setStretch(1, 1)
        self._tally()
        if remembered := marks.remembered_roster():
            self._read_roster(*remembered)

    def _tally(self) -> None:
        self.status.setText(self.marks.tally())
        self.problem.hide()
        self._was_warned = False

    def _warn(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.show()

    def _refresh(self) -> None:
        page = self.tabs.currentWidget()
        if page is self.students:
            self.students.rebuild()
        elif self.free_text and page is self.free_text:
            self.free_text.start()
        else:
            discard(self._sheet)
            self._sheet = summary = SummaryPage(self.marks, self._summary)
            summary.chosen.connect(self.reviewed)
            self._summary_layout.addWidget(self._sheet)

    def _save_boxes(self) -> bool:
        """Only those in sight: the other page's boxes may hold older marks."""
        results = [fields.save() for fields in self._fields if fields.comment.isVisible()]
        return all(results)

    def may_close(self) -> bool:
        if self._save_boxes() or self._was_warned:
            return True
        self._was_warned = True
        self._warn(f"{self.problem.text()} Close again to leave this entry unsaved.")
        return False

    def _open(self) -> None:
        student = self.students.card.student
        if self.free_text and self.free_text.isVisible():
            student = self.free_text.student or student
        try:
            if not student.counted:
                raise InputError("This student handed in nothing.")
            self._open_file(student.counted.name)
        except InputError as error:
            self._warn(str(error))

    def _add_roster(self) -> None:
        title = "Moodle's grading worksheet or Canvas's gradebook"
        dialogs.choose_file(self, title, "Rosters (*.csv)", self._read_roster)

    def _read_roster(self, path: Path, assignment: str = "") -> None:
        try:
            roster = read_roster(path, self.marks.lesson.title)
        except InputError as error:
            self._warn(str(error))
            return
        self._roster_path = path
        self._roster_button.setText("Change roster…")
        self._roster_button.setAccessibleName(self._roster_button.text())
        self._roster_button.setToolTip("It is read again from its file each time that you mark.")
        is_open = assignment and len(roster.columns) > 1
        self._use_roster(roster.with_column(assignment) if is_open else roster)

    def _choose_column(self) -> None:
        if self.marks.roster:
            self._use_roster(replace(self.marks.roster, column=int(self._column.currentData())))

    def _use_roster(self, roster: Roster) -> None:
        self.marks.use_roster(roster)
        columns = [(str(place), title) for place, title in roster.columns.items()]
        self._column.offer(columns, str(roster.column))
        self._column.setVisible(roster.system == "Canvas")
        self._refresh()
        self._tally()
        try:
            self.marks.remember_roster(self._roster_path)
        except InputError as error:
            self._warn(str(error))

    def _save(self) -> None:
        roster = self.marks.roster

        def write(path: Path) -> None:
            try:
                write_together(files := outputs(self.marks, path))
            except InputError as error:
                self._warn(str(error))
                return
            self._tally()
            lines = [self.marks.tally(), f"Saved {', '.join(each.name for each in files)}."]
            if roster:
                upload = output_paths(path, True)["upload"]
                lines[1] += f" Upload {upload.name} to {roster.system}."
            self.status.setText("\n".join(lines))

        def confirm(path: Path) -> None:
            _, *beside = output_paths(path, bool(roster)).values()
            dialogs.confirm_replacing(self, beside, lambda: write(path))

        if roster and roster.column is None:
            self._warn("Choose the assignment of the roster that takes these marks.")
        elif self._save_boxes():
            dialogs.choose_target(self, "Save marks", "marks", SPREADSHEET_KINDS, confirm)
