"""Marking free text with the keyboard, one answer at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from estimgui.lessons.marking.decisions import Decision
from estimgui.lessons.marking.marks import Marks, Question, points_text
from estimgui.lessons.marking.plain_text import plain_text
from estimgui.lessons.marking.students import Student
from estimgui.session.schema import Step, TextQuestion
from estimgui.ui.lessons.marks.fields import MarkFields
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Chooser, box, button, plain_label

_KEYS = 9


def _marking_guide(step: Step) -> str:
    assert isinstance(step.question, TextQuestion)
    solution = f"Solution: {step.solution}" if step.solution else ""
    checklist = "\n".join(f"• {each}" for each in step.question.checklist)
    return plain_text("\n\n".join(filter(None, [step.question.prompt, solution, checklist])))


class FreeTextPage(QWidget):
    def __init__(self, marks: Marks, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._marks, self._place = marks, 0
        self._questions = [each for each in marks.questions if each.is_free_text]
        self._students: list[Student] = []
        self._used: list[Decision] = []
        self._which = Chooser(self)
        self._which.setAccessibleName("Question")
        self._which.addItems([each.name for each in self._questions])
        self._which.activated.connect(self.start)
        self._prompt, self._answer = QPlainTextEdit(self), QPlainTextEdit(self)
        for text, name in (self._prompt, "Question and solution"), (self._answer, "Answer"):
            text.setReadOnly(True)
            text.setAccessibleName(name)
        self._answer.setFont(theme.font(15))
        self.heading, self._out_of = plain_label("", self, wrap=True), plain_label("", self)
        self.heading.setFont(theme.font(bold=True))
        self.fields = fields = MarkFields(marks, self)
        self._comments = QListWidget(self)
        self._comments.setAccessibleName("Comments that you have used")
        self._comments.setWordWrap(True)
        self._comments.itemClicked.connect(lambda item: self._reuse(self._comments.row(item)))
        self._comments.itemActivated.connect(lambda item: self._reuse(self._comments.row(item)))

        back, on = partial(self._move, -1), partial(self._move, 1)
        keys = {"PgUp": back, "PgDown": on}
        keys |= {f"Ctrl+{place + 1}": partial(self._reuse, place) for place in range(_KEYS)}
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(action)
        fields.mark.returnPressed.connect(on)
        fields.comment.returnPressed.connect(on)
        entry = plain_label("Mark", self), fields.mark, self._out_of, fields.comment
        moves = button("Previous", self, back), button("Next", self, on)
        keys_help = "Enter saves and shows the next answer. Page Up shows the previous answer."
        left = box(
            None,
            self.heading,
            self._answer,
            box(None, *entry, *moves, across=True),
            plain_label(keys_help, self, wrap=True),
        )
        reuse_help = "Comments that you have used. Click one, or press its keys, to use it again."
        reuse = plain_label(reuse_help, self, wrap=True)
        right = box(None, self._which, self._prompt, reuse, self._comments)
        both = box(self, left, right, across=True, margin=8, spacing=12)
        both.setStretch(0, 3)
        both.setStretch(1, 2)

    @property
    def question(self) -> Question:
        return self._questions[self._which.currentIndex()]

    @property
    def student(self) -> Student | None:
        return self._students[self._place] if self._students else None

    def start(self) -> None:
        """At the first answer that has neither a mark nor a comment."""
        question, marks = self.question, self._marks
        self._students = [s for s in marks.marked() if question.step.id in s.files[0].given]
        decided = (marks.decision(student, question) for student in self._students)
        waiting = (
            each.points is None and bool(question.points or not each.comment) for each in decided
        )
        self._place = next((place for place, waits in enumerate(waiting) if waits), 0)
        self._out_of.setText(f"out of {points_text(question.points)}")
        self._show()

    def _show(self) -> None:
        question, student, fields = self.question, self.student, self.fields
        fields.comment.setEnabled(bool(student))
        step = student.files[0].answers[question.step.id].step if student else question.step
        self._prompt.setPlainText(_marking_guide(step))
        if not student:
            fields.mark.setEnabled(False)
            self.heading.setText("Nobody answered this question.")
            self._answer.clear()
            return
        self.heading.setText(f"Answer {self._place + 1} of {len(self._students)}: {student.name}")
        self._answer.setPlainText(student.files[0].given[question.step.id])
        fields.load(student, question)
        # A comment keeps its key for as long as it is in use.
        order = {each.comment: place for place, each in enumerate(self._used)}
        used = {each.comment: each for each in self._marks.used_comments(question)}
        self._used = sorted(used.values(), key=lambda each: order.get(each.comment, len(order)))
        self._comments.clear()
        for number, each in enumerate(self._used, 1):
            mark = "" if each.points is None else f" (mark: {points_text(each.points)})"
            self._comments.addItem(f"Ctrl+{number}   " * (number <= _KEYS) + each.comment + mark)
        self._focus()

    def _focus(self) -> None:
        first = self.fields.mark if self.question.points else self.fields.comment
        first.setFocus()
        first.selectAll()

    def _move(self, by: int) -> None:
        if self._students and self.fields.save():
            wanted = self._place + by
            self._place = min(max(wanted, 0), len(self._students) - 1)
            self._show()
            if wanted == len(self._students):
                self.heading.setText(f"{self.heading.text()} (this is the last answer)")

    def _reuse(self, place: int) -> None:
        """A mark that is already typed stands."""
        if self._students and place < len(self._used):
            self.fields.comment.setText(self._used[place].comment)
            if not self.fields.mark.text():
                self.fields.mark.setText(points_text(self._used[place].points))
            self.fields.save()
            self._focus()
