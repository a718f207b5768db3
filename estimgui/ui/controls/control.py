"""What every control of a setting has."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtWidgets import QWidget

from estimgui.model.settings import Setting, Settings
from estimgui.scene.scene import SliderHint
from estimgui.tables.table import Table
from estimgui.ui.page.animator import Animator
from estimgui.ui.store import Store
from estimgui.ui.widgets import box


class ControlState(NamedTuple):
    """What a control needs to show itself."""

    settings: Settings
    value: Any
    label: str
    table: Table | None
    hints: Sequence[SliderHint]
    filled: Settings
    """`settings`, with the columns that were chosen automatically."""


K = TypeVar("K", bound=Setting[Any])


class Control(QWidget, Generic[K]):
    def __init__(self, setting: K, store: Store, animator: Animator, parent: QWidget) -> None:
        super().__init__(parent)
        self.setting, self.store, self.animator = setting, store, animator
        self.setToolTip(f"<p>{setting.help.replace('<', '&lt;')}</p>")
        self.column = box(self, spacing=2)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self, shown: ControlState) -> None:
        raise NotImplementedError

    def set(self, value: object) -> None:
        self.store.change(**{self.setting.key: value})

    def name(self, widget: QWidget, label: str) -> None:
        if widget.accessibleName() != label:
            widget.setObjectName(self.setting.key)
            widget.setAccessibleName(label)
            widget.setAccessibleDescription(self.setting.help)
