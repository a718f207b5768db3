"""The controls that are lists to tick: of columns, and of their interactions."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from estimgui.model.column_choice import candidates
from estimgui.ui.controls.control import Control, ControlState
from estimgui.ui.widgets import plain_label

_PAIRED_PREDICTORS = 15

Item = str | tuple[str, str]


class _TickedList(Control[Any]):
    def build(self) -> None:
        self._label, self._list = plain_label("", self), QListWidget(self)
        self._items: Sequence[Item] = []
        self._chosen: tuple[Item, ...] = ()
        self.column.addWidget(self._label)
        self.column.addWidget(self._list)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemChanged.connect(self._choose)

    def offer(self, shown: ControlState, items: Sequence[Item], rows_in_sight: int) -> None:
        self._label.setText(shown.label)
        self.name(self._list, shown.label)
        if (items, shown.value) != (self._items, self._chosen):
            if items != self._items:
                self._list.clear()
                self._list.addItems([i if isinstance(i, str) else " × ".join(i) for i in items])
            self._items, self._chosen = items, shown.value
            self._tick()
            self._list.setFixedHeight(rows_in_sight * max(16, self._list.sizeHintForRow(0)) + 6)

    def _tick(self) -> None:
        with QSignalBlocker(self._list):
            for row, item in enumerate(self._items):
                state = Qt.CheckState.Checked if item in self._chosen else Qt.CheckState.Unchecked
                self._list.item(row).setCheckState(state)

    def _choose(self, clicked: QListWidgetItem) -> None:
        chosen = set(self._chosen) ^ {self._items[self._list.row(clicked)]}
        self.set([item for item in self._items if item in chosen])
        self._tick()


class ColumnsControl(_TickedList):
    def refresh(self, shown: ControlState) -> None:
        names = candidates(shown.table, self.setting) if shown.table else []
        response = shown.filled.values().get("y")
        names = [name for name in names if name != response or name in shown.value]
        self.offer(shown, names, min(7, max(2, len(names))))

    def set(self, value: object) -> None:
        if value:
            super().set(value)
        else:
            self.store.refused.emit("At least one column has to stay ticked; tick another first.")


class InteractionsControl(_TickedList):
    def build(self) -> None:
        super().build()
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def refresh(self, shown: ControlState) -> None:
        offered = combinations(shown.filled.values()["x"][:_PAIRED_PREDICTORS], 2)
        pairs = list({frozenset(pair): pair for pair in (*offered, *shown.value)}.values())
        self.offer(shown, pairs, min(3, len(pairs)))
