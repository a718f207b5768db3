"""The column of one view's controls."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from estimgui.model.settings import Settings, resolve
from estimgui.model.sources import Named
from estimgui.model.view import View
from estimgui.scene.scene import SliderHint
from estimgui.tables.table import Table
from estimgui.ui.controls.control import Control, ControlState
from estimgui.ui.controls.kinds import control_for
from estimgui.ui.controls.preset_chooser import PresetChooser
from estimgui.ui.page.animator import Animator
from estimgui.ui.store import Store
from estimgui.ui.widgets import Pill, box, button, plain_label


class ControlColumn(QWidget):
    def __init__(self, view: View[Any], store: Store, animator: Animator, parent: QWidget) -> None:
        super().__init__(parent)
        self.view, self._store, self._animator = view, store, animator
        self._controls: dict[str, Control[Any]] = {}
        self._arrangement: tuple[list[str], list[str]] = ([], [])
        self._state: object = None
        self._presets = PresetChooser(self)
        self._presets.offer([(preset.id, preset.label) for preset in view.presets], None)
        self._presets.currentIndexChanged.connect(self._choose_preset)
        self._heading = plain_label("Preset", self)
        self._heading.setFont(store.display.theme.font(bold=True))
        self._reseed = button("New sample", self, store.reseed)
        self._reset = button("Reset", self, store.reset)
        self._more, self._folded = Pill("More ▾", self, 6), QWidget(self)
        self._more.setAccessibleName("More controls")
        self._more.toggled.connect(self._folded.setVisible)
        self._folded.hide()
        self._layouts = box(None, spacing=7), box(self._folded, spacing=7)
        box(
            self,
            box(None, self._heading, self._presets, spacing=3),
            self._layouts[0],
            box(None, self._reseed, self._reset, across=True),
            self._more,
            self._folded,
            None,
            margin=10,
            spacing=10,
        )

    def _choose_preset(self) -> None:
        self._state = None
        self._store.go(self._store.session.with_preset(self._presets.currentData()))

    def refresh(
        self,
        settings: Settings,
        filled: Settings,
        table: Table | None,
        hints: Mapping[str, Sequence[SliderHint]],
    ) -> None:
        """`filled` has the columns that were chosen automatically, and `table` is their table."""
        only = self._store.display.only
        arrangement: tuple[list[str], list[str]] = ([], [])
        for key, setting in settings.applying.items():
            if setting.is_shown(settings) and (only is None or key in only):
                arrangement[only is None and resolve(setting.more, settings)].append(key)
        if arrangement != self._arrangement:
            self._arrange(arrangement, settings)
        is_folded = self._store.in_gesture and self._folded.isHidden()
        for key in arrangement[0] if is_folded else (*arrangement[0], *arrangement[1]):
            setting, value = settings.declared[key], settings.values()[key]
            if isinstance(setting, Named):
                value = value or filled.values()[key]
            label = resolve(setting.label, settings)
            self._controls[key].refresh(
                ControlState(settings, value, label, table, hints.get(key, ()), filled)
            )
        presets = [each.values() for each in self.view.preset_settings.values()]
        preset = presets.index(settings.values()) if settings.values() in presets else -1
        reseed = settings.reseed_label() if only is None or "seed" in only else None
        if (state := (preset, reseed, bool(arrangement[1]), only is None)) != self._state:
            self._state = state
            self._show_buttons(*state)

    def _show_buttons(self, preset: int, reseed: str | None, has_more: bool, is_free: bool) -> None:
        self._presets.blockSignals(True)
        self._presets.setCurrentIndex(preset)
        self._presets.blockSignals(False)
        self._reseed.setText(reseed or "New sample")
        self._reseed.setVisible(reseed is not None)
        self._more.setVisible(has_more)
        for widget in self._heading, self._presets, self._reset:
            widget.setVisible(is_free)

    def _arrange(self, arrangement: tuple[list[str], list[str]], settings: Settings) -> None:
        self._arrangement = arrangement
        for key, control in self._controls.items():
            if key not in arrangement[0] and key not in arrangement[1]:
                control.hide()
        for layout, keys in zip(self._layouts, arrangement, strict=True):
            for key in keys:
                if key not in self._controls:
                    setting = settings.declared[key]
                    make = control_for(setting)
                    self._controls[key] = make(setting, self._store, self._animator, self)
                layout.removeWidget(self._controls[key])
                layout.addWidget(self._controls[key])
                self._controls[key].show()
