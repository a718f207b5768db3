"""How the class did on each question, and the mistakes that it made."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from estimgui.lessons.marking.marks import Marks
from estimgui.lessons.marking.review import review_step
from estimgui.lessons.marking.sheets import by_question
from estimgui.ui import dialogs
from estimgui.ui.widgets import box, plain_label

_MISTAKES = "Named mistakes. Click one to open it as a step for your next lecture."
_NONE = "No answer matches a named mistake."


class SummaryPage(QWidget):
    chosen = Signal(object)
    """The step that reviews a mistake."""

    def __init__(self, marks: Marks, parent: QWidget) -> None:
        super().__init__(parent)
        students = len(marks.marked())
        counted = [
            (times, question, name)
            for question in marks.questions
            for name, times in marks.mistakes(question).items()
        ]
        counted.sort(key=lambda each: -each[0])
        self._steps = [review_step(q.step, name, times, students) for times, q, name in counted]
        self._list = QListWidget(self)
        self._list.setAccessibleName("Named mistakes")
        self._list.setCursor(Qt.CursorShape.PointingHandCursor)
        self._list.setSpacing(3)
        self._list.addItems(
            [f"{times} of {students} · {name} · {q.name}" for times, q, name in counted]
        )
        self._list.setVisible(bool(counted))
        self._list.itemClicked.connect(self._choose)
        self._list.itemActivated.connect(self._choose)
        sheet = dialogs.sheet("By question", *by_question(marks), self)
        box(self, sheet, plain_label(_MISTAKES if counted else _NONE, self), self._list)

    def _choose(self, item: QListWidgetItem) -> None:
        if item.flags() & Qt.ItemFlag.ItemIsEnabled:  # A click may also activate it.
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEnabled)
            self.chosen.emit(self._steps[self._list.row(item)])
