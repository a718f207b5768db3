"""The class, one row for each student, beside the chosen student's answers."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from estimgui.lessons.marking.judging import JudgedFile
from estimgui.lessons.marking.marks import Marks, points_text
from estimgui.ui.lessons.marks.student_card import StudentCard
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, scrolling


class StudentsPage(QSplitter):
    def __init__(self, marks: Marks, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._marks, self._theme = marks, theme
        left = QWidget(self)
        self._only_flagged, self.table = QCheckBox(left), QTreeWidget(left)
        self.table.setAccessibleName("Students")
        self.table.setHeaderLabels(["Student", "Score", "Note"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setColumnWidth(0, theme.px(160))
        self.table.setColumnWidth(1, theme.px(56))
        box(left, self._only_flagged, self.table, margin=8)
        self.card = StudentCard(marks, theme, self)
        self.addWidget(scrolling(self.card, self))
        self.setSizes([4_000, 6_000])
        self.setChildrenCollapsible(False)
        self.table.currentItemChanged.connect(self._load)
        self._only_flagged.toggled.connect(lambda: self.rebuild())
        self.card.regrouped.connect(self.rebuild)
        for fields in self.card.fields:
            fields.saved.connect(lambda: self._fill(self.table.currentIndex().row()))
        self.rebuild()

    def rebuild(self, follow: JudgedFile | None = None) -> None:
        """The student who has that file is chosen, or else the one who was chosen before."""
        students, file = self._marks.students, follow or self.card.student.counted
        flagged = [bool(self._marks.flags(student)) for student in students]
        self._only_flagged.setText(f"Show only the rows to check ({sum(flagged)})")
        is_filtered = self._only_flagged.isChecked() and any(flagged)
        shown = [row for row in range(len(students)) if flagged[row] or not is_filtered]
        chosen = next((row for row, each in enumerate(students) if file in each.files), shown[0])
        chosen = chosen if follow or chosen in shown else shown[0]
        with QSignalBlocker(self.table):
            self.table.clear()
            for row in range(len(students)):
                item = QTreeWidgetItem(self.table)
                item.setHidden(is_filtered and not flagged[row] and row != chosen)
                self._fill(row)
            self.table.setCurrentIndex(self.table.model().index(chosen, 0))
        self.card.load(students[chosen])

    def _fill(self, row: int) -> None:
        if not (item := self.table.topLevelItem(row)):
            return
        marks, student = self._marks, self._marks.students[row]
        colour = self._theme.colour("note") if marks.flags(student) else None
        cells = student.name, points_text(marks.score(student)), marks.note(student)
        for column, text in enumerate(cells):
            item.setText(column, text)
            item.setData(column, Qt.ItemDataRole.BackgroundRole, colour)

    def _load(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.card.load(self._marks.students[self.table.indexOfTopLevelItem(item)])
