"""One student's answers beside the expected ones, with the teacher's marks."""

import posixpath
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLabel, QWidget

from estimgui.lessons.marking.judging import JudgedFile
from estimgui.lessons.marking.marks import Marks, points_text
from estimgui.lessons.marking.students import Student
from estimgui.text.messages import InputError
from estimgui.text.numbers import count
from estimgui.ui.lessons.marks.fields import MarkFields
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, button, plain_label, tint

_LONGEST_SHOWN = 600


class StudentCard(QWidget):
    regrouped = Signal(object)
    """With the file that now counts, or is now another student's."""
    failed = Signal(str)

    def __init__(self, marks: Marks, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._marks, self.student = marks, marks.students[0]
        self._name, self._note = plain_label("", self, wrap=True), self._text()
        self._name.setFont(theme.font(16, bold=True))
        self._note.setMargin(6)
        tint(self._note, theme, "note")
        self._file, self._owner = Chooser(self), Chooser(self)
        # A chooser alone changes nothing, since the arrow keys pass over other entries.
        self._choices = QFormLayout()
        for label, chooser, action in (
            ("File", self._file, button("Count this file", self, self._choose)),
            ("Owner", self._owner, button("Give the file to this student", self, self._give)),
        ):
            chooser.setAccessibleName(label)
            self._choices.addRow(label, row := box(None, chooser, action, across=True))
            row.setStretch(0, 1)

        self._answers = QWidget(self)
        grid = QGridLayout(self._answers)
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setHorizontalSpacing(12)
        for column, title in enumerate(["Question", "Given", "Expected", "Mark", "Your mark"]):
            grid.addWidget(heading := plain_label(title, self), 0, column)
            heading.setFont(theme.font(bold=True))
            grid.setColumnStretch(column, int(column < 3))
        self._rows = []
        for place, question in enumerate([*marks.questions, None]):
            labels, fields = [self._text() for _ in range(4)], MarkFields(marks, self)
            labels[0].setText(question.name if question else "Total")
            labels[0].setFont(theme.font(bold=not question))
            labels[3].setWordWrap(False)
            for column, widget in enumerate([*labels, fields.mark]):
                grid.addWidget(widget, 2 * place + 1, column)
            if question and question.is_free_text:
                grid.addWidget(labels[1], 2 * place + 1, 1, 1, 2)
            grid.addWidget(fields.comment, 2 * place + 2, 1, 1, 4)
            self.setTabOrder(fields.mark, fields.comment)
            fields.saved.connect(self._show_marks)
            self._rows.append((question, labels, fields))
        self.fields = [fields for *_, fields in self._rows]
        box(self, self._name, self._note, self._choices, self._answers, None, margin=8)

    def _text(self) -> QLabel:
        label = plain_label("", self, wrap=True)
        label.setMinimumWidth(40)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return label

    def load(self, student: Student) -> None:
        self.student, file, roster = student, student.counted, self._marks.roster
        typed = file.typed_id if file else ""
        is_other = typed not in ("", student.name)
        self._name.setText(f"{student.name} (typed id: {typed})" if is_other else student.name)
        top = posixpath.commonprefix([each.name for each in student.files]).rfind("/") + 1
        self._file.offer([(each.name, _describe(each, top)) for each in student.files], None)
        self._file.setCurrentIndex(0)
        self._choices.setRowVisible(0, len(student.files) > 1)
        members = [(each.key, each.name) for each in roster.members] if roster else []
        self._owner.offer(sorted(members, key=lambda each: each[1]), student.key)
        self._choices.setRowVisible(1, bool(file and roster))
        self._answers.setVisible(bool(file))
        for question, labels, fields in self._rows:
            _, given, expected, _ = labels
            fields.load(student, question)
            if question:
                answer = file.answers.get(question.step.id) if file else None
                said = "" if not answer else "No answer" if answer.given is None else answer.given
                given.setText(said[:_LONGEST_SHOWN] + "…" * (len(said) > _LONGEST_SHOWN))
                expected.setText(answer.expected if answer else "")
                for widget in (*labels, fields.comment):
                    widget.setVisible(bool(answer))
                expected.setVisible(bool(expected.text()))
                fields.mark.setVisible(bool(answer and question.points))
        self._show_marks()

    def _show_marks(self) -> None:
        marks, student = self._marks, self.student
        self._note.setText(marks.note(student))
        self._note.setVisible(bool(self._note.text()))
        for question, (*_, label), _ in self._rows:
            points = marks.points(student, question) if question else marks.score(student)
            out_of = marks.maximum(question)
            label.setText(f"{points_text(points) or '?'} / {points_text(out_of)}" if out_of else "")

    def _choose(self) -> None:
        file = self.student.files[self._file.currentIndex()]
        self._regroup(file, lambda: self._marks.choose(self.student, file))

    def _give(self) -> None:
        file = self.student.files[self._file.currentIndex()]
        if owner := self._owner.currentData():
            self._regroup(file, lambda: self._marks.give(file, owner))

    def _regroup(self, file: JudgedFile, change: Callable[[], None]) -> None:
        try:
            change()
        except InputError as error:
            self.load(self.student)
            self.failed.emit(str(error))
        else:
            self.regrouped.emit(file)


def _describe(file: JudgedFile, start: int) -> str:
    name = file.name[start:] or file.name
    if file.problem:
        return f"{name}: no score"
    time = file.saved[:16].replace("T", " ")
    return f"{name}: {count(len(file.given), 'answer')}, saved {time} UTC"
