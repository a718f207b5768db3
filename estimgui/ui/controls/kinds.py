"""The control for each kind of setting."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout

from estimgui.model.column_choice import candidates
from estimgui.model.common.predictors import Interactions, PredictorValues, ReferenceLevels
from estimgui.model.fields import Choice, Choices, Sliding, Toggle
from estimgui.model.formula import Formula
from estimgui.model.sample import MOST_GROUPS
from estimgui.model.settings import Seed, Setting, resolve
from estimgui.model.sources import ColumnChoice, ColumnsChoice, Level, TypedTableSetting
from estimgui.scene.scene import SliderHint
from estimgui.ui.controls.control import Control, ControlState
from estimgui.ui.controls.formula_box import FormulaBox
from estimgui.ui.controls.predictors import PredictorValuesControl, ReferenceControl
from estimgui.ui.controls.slider import EntryBox, SliderRow
from estimgui.ui.controls.ticked_lists import ColumnsControl, InteractionsControl
from estimgui.ui.widgets import Chooser, box, button, discard, plain_label

_NO_HINT = SliderHint()


class SlidingControl(Control[Sliding[Any]]):
    def build(self) -> None:
        self._rows: list[SliderRow] = []
        self.column.setSpacing(6)

    def refresh(self, shown: ControlState) -> None:
        scales = self.setting.scales(shown.settings)
        while len(self._rows) < len(scales):
            index = len(self._rows)
            slid, entered = partial(self._slide, index), partial(self._enter, index)
            self._rows.append(SliderRow(self.store, self.animator, slid, entered, self))
            self._rows[-1].slider.setObjectName(self.setting.key)
            self._rows[-1].entry.setObjectName(self.setting.key)
            self.column.addWidget(self._rows[-1])
        self._count = len(scales)
        values = shown.value if self.setting.is_vector else [shown.value]
        for index, row in enumerate(self._rows):
            if row.isHidden() != (index >= len(scales)):
                row.setHidden(index >= len(scales))
            if index < len(scales):
                scale, value = scales[index], values[index] if values else None
                hint = shown.hints[index] if index < len(shown.hints) else _NO_HINT
                row.show_value(scale.label or shown.label, value, scale, self.setting.whole, hint)

    def _with(self, index: int, value: object) -> object:
        others = [row.value for row in self._rows[: self._count]]
        return [*others[:index], value, *others[index + 1 :]] if self.setting.is_vector else value

    def _slide(self, index: int, value: float) -> None:
        self.set(self._with(index, value))

    def _enter(self, index: int, text: str) -> None:
        self.store.enter(self.setting.key, self._with(index, text))


class ChooserControl(Control[Choice | ColumnChoice | Level]):
    def build(self) -> None:
        self._label, self._chooser = plain_label("", self), Chooser(self)
        self._state: object = None
        self._line = box(None, self._label, self._chooser, across=True)
        self._line.setStretch(1, 1)
        self.column.addLayout(self._line)
        self._chooser.currentIndexChanged.connect(self._choose)

    def _choose(self) -> None:
        self.set(self._chooser.currentData())

    def _options(self, shown: ControlState) -> list[tuple[str, str]]:
        setting, table = self.setting, shown.table
        if isinstance(setting, Choice):
            return list(resolve(setting.options, shown.settings).items())
        names: Sequence[str] = []
        if isinstance(setting, ColumnChoice) and table:
            names = candidates(table, setting)
        elif isinstance(setting, Level) and table:
            group = shown.settings.values()[setting.of]
            names = table.column(group).levels[:MOST_GROUPS] if group in table.names else []
        nothing = [("", "(none)")] if isinstance(setting, ColumnChoice) and setting.optional else []
        return nothing + [(name, name) for name in names]

    def refresh(self, shown: ControlState) -> None:
        options = self._options(shown)
        if (state := (options, shown.value, shown.label)) == self._state:
            return
        self._state = state
        self._label.setText(shown.label)
        self.name(self._chooser, shown.label)
        with QSignalBlocker(self._chooser):
            self._chooser.offer(options, shown.value)
        # The chooser sits beside its label where its longest option fits there.
        measure, theme = self.fontMetrics().horizontalAdvance, self.store.display.theme
        longest = max((measure(label) for _, label in options[:50]), default=0)
        fits = max(measure(shown.label), theme.px(62)) + longest < theme.px(180)
        self._label.setMinimumWidth(theme.px(62))
        direction = self._line.Direction
        self._line.setDirection(direction.LeftToRight if fits else direction.TopToBottom)
        self._line.setSpacing(6 if fits else 2)


class ToggleControl(Control[Toggle]):
    def build(self) -> None:
        self._box = QCheckBox(self)
        self._box.setMinimumWidth(1)
        self.column.addWidget(self._box)
        self._box.clicked.connect(self.set)

    def refresh(self, shown: ControlState) -> None:
        self._box.setText(shown.label.replace("&", "&&"))
        self.name(self._box, shown.label)
        self._box.setChecked(shown.value)


class ChoicesControl(Control[Choices]):
    def build(self) -> None:
        self._label = plain_label("", self)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._boxes: dict[str, QCheckBox] = {}
        self._chosen: tuple[str, ...] = ()
        self.column.addWidget(self._label)
        self.column.addLayout(self._grid)

    def refresh(self, shown: ControlState) -> None:
        options = resolve(self.setting.options, shown.settings)
        self._label.setText(shown.label)
        if list(options) != list(self._boxes):
            for old in self._boxes.values():
                discard(old)
            self._boxes = {option: QCheckBox(label, self) for option, label in options.items()}
            widest = max(each.sizeHint().width() for each in self._boxes.values())
            across = max(1, self.store.display.theme.px(216) // widest)
            for index, each in enumerate(self._boxes.values()):
                self._grid.addWidget(each, *divmod(index, across))
                self.name(each, f"{shown.label}: {each.text()}")
                each.clicked.connect(self._choose)
        self._chosen = shown.value
        self._tick()

    def _tick(self) -> None:
        for option, each in self._boxes.items():
            each.setChecked(option in self._chosen)

    def _choose(self) -> None:
        self.set([option for option, each in self._boxes.items() if each.isChecked()])
        self._tick()


class TypedControl(Control[TypedTableSetting]):
    def build(self) -> None:
        edit = button("Edit the numbers…", self, self._edit)
        edit.setObjectName(self.setting.key)
        self.column.addWidget(edit)

    def _edit(self) -> None:
        from estimgui.ui.controls.typed_dialog import TypedDialog

        TypedDialog(self.store, self).open()

    def refresh(self, shown: ControlState) -> None:
        pass


class SeedControl(Control[Seed]):
    def build(self) -> None:
        self._entry = EntryBox(partial(self.store.enter, self.setting.key), self)
        self._entry.setFixedWidth(self.store.display.theme.px(130))
        self.name(self._entry, "Seed")
        self.column.addLayout(box(None, plain_label("Seed", self), self._entry, across=True))

    def refresh(self, shown: ControlState) -> None:
        self._entry.show_value(str(shown.value))


class FormulaControl(Control[Formula]):
    def build(self) -> None:
        self._box = FormulaBox(self.store.display.theme, self, optional=self.setting.optional)
        self._box.entry.setObjectName(self.setting.key)
        self._box.entry.setUndoRedoEnabled(False)
        self._box.latex = self.setting.latex
        self._value: str | None = None
        self._is_typing = False
        self.column.addWidget(self._box)
        self._box.accepted.connect(self._type)
        self._box.finished.connect(self._end_typing)
        self.store.interrupted.connect(self._drop_draft)

    def _type(self, text: str) -> None:
        if not self.isVisible():
            self._drop_draft()  # The settings in sight may now be another view's.
            return
        if not self._is_typing and self._box.is_typing:
            self._is_typing = True
            self.store.begin_gesture()
        self._value = text
        if not self.store.change(**{self.setting.key: text}):
            self._value = self.store.session.settings.values()[self.setting.key]

    def _end_typing(self) -> None:
        if self._is_typing:
            self._is_typing = False
            self.store.end_gesture()

    def _drop_draft(self) -> None:
        if self._value is not None:
            self._box.set_text(self._value)
        self._end_typing()

    def refresh(self, shown: ControlState) -> None:
        vocabulary = self.setting.vocabulary_for(shown.settings, shown.table)
        self._box.offer(shown.label, vocabulary, resolve(self.setting.examples, shown.settings))
        if shown.value != self._value:
            self._value = shown.value
            self._drop_draft()


CONTROLS: dict[type, type[Control[Any]]] = {
    Sliding: SlidingControl,
    Choice: ChooserControl,
    ColumnChoice: ChooserControl,
    Level: ChooserControl,
    Toggle: ToggleControl,
    Choices: ChoicesControl,
    ColumnsChoice: ColumnsControl,
    Interactions: InteractionsControl,
    ReferenceLevels: ReferenceControl,
    PredictorValues: PredictorValuesControl,
    TypedTableSetting: TypedControl,
    Seed: SeedControl,
    Formula: FormulaControl,
}


def control_for(setting: Setting[Any]) -> type[Control[Any]]:
    return next(control for kind, control in CONTROLS.items() if isinstance(setting, kind))
