"""The two boxes in which a teacher gives a mark and a comment."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from estimgui.lessons.marking.marks import Marks, Question, points_text
from estimgui.lessons.marking.students import Student
from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import read_number


class MarkFields(QObject):
    """A comment is saved at every key. A mark waits until it is whole: 1 may become 12."""

    saved = Signal()
    failed = Signal(str)

    def __init__(self, marks: Marks, parent: QWidget) -> None:
        super().__init__(parent)
        self._marks = marks
        self._subject: tuple[Student, Question | None] | None = None
        self._stored = "", ""
        self.mark, self.comment = QLineEdit(parent), QLineEdit(parent)
        self.mark.setFixedWidth(self.mark.fontMetrics().horizontalAdvance("0" * 7))
        self.comment.setPlaceholderText("Comment")
        self.mark.editingFinished.connect(self.save)
        self.comment.textEdited.connect(self.save)

    def load(self, student: Student, question: Question | None) -> None:
        self._subject = student, question
        decision, name = self._marks.decision(student, question), "the whole hand-in"
        self.mark.setAccessibleName(f"Mark for {question.name if question else name}")
        self.comment.setAccessibleName(f"Comment on {question.name if question else name}")
        self.mark.setText(points_text(decision.points))
        self.comment.setText(decision.comment)
        self.comment.setCursorPosition(0)
        self._stored = self._texts()
        self.mark.setEnabled(bool(self._marks.maximum(question)))

    def _texts(self) -> tuple[str, str]:
        return self.mark.text(), self.comment.text()

    def save(self) -> bool:
        """Whether what the boxes hold is now saved."""
        # Boxes that were not touched must not undo what a second window saved.
        if not self._subject or self._texts() == self._stored:
            return True
        before, typed = self._marks.decision(*self._subject), self.mark.text().strip()
        points, problem = before.points, ""
        try:
            if typed != points_text(points):
                given = read_number(typed) if typed else None
                if given is not None and typed.endswith("%"):
                    given *= before.out_of
                points = self._marks.checked(given, self._subject[1])
        except InputError as error:
            problem = str(error)  # The comment is saved all the same.
        try:
            if (points, self.comment.text()) != (before.points, before.comment):
                self._marks.decide(*self._subject, points, self.comment.text())
                self.saved.emit()
        except InputError as error:
            problem = str(error)
        if problem:
            self.failed.emit(problem)
        else:
            self._stored = self._texts()
        return not problem
