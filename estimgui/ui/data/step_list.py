"""The steps that prepare the user's table, and the buttons that add, edit and remove them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QMenu, QPushButton, QWidget
from shiboken6 import isValid

from estimgui.tables import steps as kinds
from estimgui.tables.preparation import steps_with, with_steps
from estimgui.tables.steps import Step, Steps
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.data.step_dialog import TITLES, StepDialog
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button

_MOST_LINES = 5
_OTHER_STEPS: Steps = (
    kinds.MissingCode(""),
    kinds.Reference("", ""),
    kinds.CountsAsOne("", ""),
    kinds.LeaveOutGroup("", ""),
    kinds.LeaveOutRows(()),
    kinds.Frequency(""),
    kinds.Sort(""),
)


class StepList(QWidget):
    def __init__(self, store: Store, preparer: Preparer, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._preparer = store, preparer
        self._steps: Steps = ()
        compute = button("Compute…", self, partial(self.ask, kinds.Compute("", "")))
        where = button("Keep rows…", self, partial(self.ask, kinds.Where("")))
        self.menu, other = QMenu(self), QPushButton("Other steps", self)
        for each in self.menu, other:
            each.setAccessibleName("Other steps")
        other.setMenu(self.menu)
        for step in _OTHER_STEPS:
            self.menu.addAction(f"{TITLES[type(step)]}…", partial(self.ask, step))
        self._listed = QWidget(self)
        self.list = QListWidget(self._listed)
        self.list.setAccessibleName("Steps that prepare the table")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.list.itemActivated.connect(self._edit)
        delete = QShortcut(QKeySequence("Del"), self.list, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        edit, remove = button("Edit…", self, self._edit), button("Remove", self, self._remove)
        edit.setAccessibleName("Edit this step")
        remove.setAccessibleName("Remove this step")
        box(self._listed, self.list, box(None, edit, remove, None, spacing=4), across=True)
        self._listed.hide()
        box(self, box(None, compute, where, other, across=True, spacing=4), self._listed)

    def show_steps(self, steps: Steps) -> None:
        new = [place for place, step in enumerate(steps) if step not in self._steps]
        current = new[0] if new else min(max(0, self.list.currentRow()), len(steps) - 1)
        self._steps = steps
        self.list.clear()
        self.list.addItems([f"{place + 1}. {step.describe()}" for place, step in enumerate(steps)])
        self.list.setCurrentRow(current)
        lines = min(_MOST_LINES, max(3, 1 + len(steps)))
        self._listed.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 2) + 8)
        self._listed.setVisible(bool(steps))

    def ask(self, step: Step, place: int | None = None) -> None:
        """With a `place`, the answer replaces the step there."""
        table = self._preparer.table

        def if_open(act: Callable[..., object]) -> Callable[..., object]:
            return lambda *text: isValid(dialog) and act(*text)

        def submit(new: Step) -> None:
            steps, renamed = steps_with(table, new), {}
            if place is not None:
                steps = (*table.steps[:place], new, *table.steps[place + 1 :])
                if isinstance(step, kinds.Compute) and isinstance(new, kinds.Compute):
                    renamed = {step.name: new.name}
            if steps == table.steps:
                dialog.finish()
                return
            then, refuse = if_open(dialog.finish), if_open(dialog.refuse)
            make = partial(with_steps, steps=steps)
            self._preparer.change(make, new=new, renamed=renamed, then=then, refuse=refuse)

        dialog = StepDialog(step, table, submit, self._store.display.theme, self.window())
        dialog.open()

    def _edit(self) -> None:
        if (place := self.list.currentRow()) >= 0:
            self.ask(self._steps[place], place)

    def _remove(self) -> None:
        if (place := self.list.currentRow()) >= 0:
            others = *self._steps[:place], *self._steps[place + 1 :]
            self._preparer.change(partial(with_steps, steps=others))
