"""Choosing kinds of exercise, for a worksheet or for homework."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QTreeWidget, QTreeWidgetItem, QWidget

from estimgui.lessons.practice.kinds import Kind, listed_kinds
from estimgui.ui import dialogs
from estimgui.ui.widgets import box, button, plain_label

MOST_OF_EACH = 20


def choose_kinds(parent: QWidget, action: str, chosen: Callable[[list[Kind], int], object]) -> None:
    """`action` is the text of the button. `chosen` also gets how many of each are wanted."""
    dialog = dialogs.new_dialog(parent, "Kinds of exercise", 560, 520)
    tree, items = QTreeWidget(dialog), []
    tree.setHeaderHidden(True)
    tree.setAccessibleName("Kinds of exercise")
    for title, kinds in groupby(listed_kinds().values(), lambda kind: kind.topic.title):
        topic = QTreeWidgetItem(tree, [title])
        topic.setFlags(topic.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        topic.setCheckState(0, Qt.CheckState.Unchecked)
        for kind in kinds:
            items.append((item := QTreeWidgetItem(topic, [kind.step.title]), kind))
            item.setCheckState(0, Qt.CheckState.Unchecked)
    tree.expandAll()
    count = QSpinBox(dialog)
    count.setRange(1, MOST_OF_EACH)
    count.setAccessibleName("Exercises of each kind")

    def ticked() -> list[Kind]:
        return [kind for item, kind in items if item.checkState(0) == Qt.CheckState.Checked]

    def accept() -> None:
        kinds, number = ticked(), count.value()
        dialog.close()
        chosen(kinds, number)

    go = button(action, dialog, accept)
    go.setEnabled(False)
    tree.itemChanged.connect(lambda: go.setEnabled(bool(ticked())))
    label, cancel = (
        plain_label(count.accessibleName(), dialog),
        button("Cancel", dialog, dialog.close),
    )
    box(dialog, tree, box(None, label, count, None, go, cancel, across=True), margin=10)
    dialog.open()
