"""The controls for reference levels and the values to predict at."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from estimgui.model.common.predictors import PredictorValues, ReferenceLevels
from estimgui.model.fields import Scale
from estimgui.model.sample import LARGEST_VALUE, MOST_GROUPS
from estimgui.scene.scene import SliderHint
from estimgui.tables.table import Column
from estimgui.text.typed_numbers import read_number
from estimgui.ui.controls.control import Control, ControlState
from estimgui.ui.controls.slider import SliderRow
from estimgui.ui.widgets import Chooser, box, discard, plain_label

_MOST_NUMBERED_GROUPS = 12
_ANY_VALUE = Scale((0, 1), (-LARGEST_VALUE, LARGEST_VALUE))


def _predictors(shown: ControlState) -> list[Column]:
    table = shown.table
    names = shown.filled.values()["x"]
    return [table.column(name) for name in names if name in table.names] if table else []


class _RowForEach(Control[Any]):
    """A heading, and under it a chooser or a slider for some of the predictors."""

    def build(self) -> None:
        self._label = plain_label("", self)
        self._rows: list[QWidget] = []
        self._choosers: dict[str, Chooser] = {}
        self._sliders: dict[str, SliderRow] = {}
        self._options: dict[str, list[tuple[str, str]]] = {}
        self._given: dict[str, Any] = {}
        self.column.addWidget(self._label)

    def arrange(self, shown: ControlState, options: dict[str, list[tuple[str, str]]]) -> None:
        """A predictor without options gets a slider."""
        self._given = dict(shown.value)
        self._label.setText(shown.label)
        self._label.setVisible(bool(options))
        if list(options.items()) == list(self._options.items()):
            return
        for old in self._rows:
            discard(old)
        self._options, self._rows, self._choosers, self._sliders = options, [], {}, {}
        for name, offered in options.items():
            row = self._chooser_row(shown.label, name) if offered else self._slider_row(name)
            self._rows.append(row)
            self.column.addWidget(row)

    def _chooser_row(self, label: str, name: str) -> QWidget:
        row = QWidget(self)
        chooser = self._choosers[name] = Chooser(row)
        self.name(chooser, f"{label}: {name}")
        chooser.currentIndexChanged.connect(partial(self._choose, name))
        box(row, plain_label(name, row), chooser, across=True).setStretch(1, 1)
        return row

    def _slider_row(self, name: str) -> QWidget:
        slid, entered = partial(self._give, name), partial(self._enter, name)
        row = self._sliders[name] = SliderRow(self.store, self.animator, slid, entered, self)
        row.slider.setObjectName(self.setting.key)
        row.entry.setObjectName(self.setting.key)
        return row

    def select(self, name: str, default: str) -> None:
        value, chooser = self._given.get(name, default), self._choosers[name]
        with QSignalBlocker(chooser):
            chooser.offer(self._options[name], value if isinstance(value, str) else f"{value:.15g}")

    def _choose(self, name: str, index: int) -> None:
        self._give(name, self._options[name][index][0])

    def _give(self, name: str, value: object) -> None:
        self.set({key: each for key, each in {**self._given, name: value}.items() if each != ""})

    def _enter(self, name: str, text: str) -> None:
        self.store.attempt(lambda: {self.setting.key: {**self._given, name: read_number(text)}})


def _level_options(column: Column) -> list[tuple[str, str]]:
    return [(level, level) for level in column.levels[:MOST_GROUPS]]


class ReferenceControl(_RowForEach):
    setting: ReferenceLevels

    def refresh(self, shown: ControlState) -> None:
        options = {}
        for column in _predictors(shown):
            if column.is_factor and column.levels:
                options[column.name] = _level_options(column)
            elif column.name in dict(shown.value) or _has_few_values(column):
                options[column.name] = [("", "(a number)"), *_level_options(column)]
        self.arrange(shown, options)
        for name, offered in options.items():
            self.select(name, offered[0][0])


def _has_few_values(column: Column) -> bool:
    # The first rows settle it for a measurement, without sorting the whole column.
    first = {value for value in column.values[:100].tolist() if value == value}
    return len(first) <= _MOST_NUMBERED_GROUPS and len(column.levels) <= _MOST_NUMBERED_GROUPS


class PredictorValuesControl(_RowForEach):
    setting: PredictorValues

    def refresh(self, shown: ControlState) -> None:
        columns, factors = _predictors(shown), dict(shown.settings.values()["reference"])
        options = {
            each.name: _level_options(each) if each.is_factor or each.name in factors else []
            for each in columns
        }
        self.arrange(shown, options)
        for place, column in enumerate(columns):
            name = column.name
            hint = shown.hints[place] if place < len(shown.hints) else SliderHint()
            if name in self._choosers:
                self.select(name, factors.get(name, column.levels[0]))
            else:
                given = self._given.get(name)
                value = given if isinstance(given, float) else None
                self._sliders[name].show_value(name, value, _ANY_VALUE, False, hint)
