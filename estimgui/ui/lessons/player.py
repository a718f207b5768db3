"""Around a step's card: what stands above it, the step's controls, and the buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from estimgui.ui.lessons.step_card import StepCard
from estimgui.ui.lessons.step_controls import StepControls
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, scrolling
from estimgui.ui.window.main_window import MainWindow


@dataclass(frozen=True)
class Command:
    label: str
    act: Callable[[], object]
    keys: str = ""
    is_enabled: bool = True


class Player(QWidget):
    def __init__(
        self,
        window: MainWindow,
        top: QWidget,
        card: StepCard,
        commands: Sequence[Command],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.buttons = buttons = [button(each.label, self, each.act) for each in commands]
        for made, command in zip(buttons, commands, strict=True):
            made.setToolTip(command.keys)
            made.setEnabled(command.is_enabled)
            made.setFont(Theme().font(min(15, card.theme.px(12))))
        self._area = scrolling(card, self)
        self._news: QWidget | None = None
        # Feedback arrives below the question, and grows as its formulas are typeset.
        card.told.connect(self._follow)
        self._area.verticalScrollBar().rangeChanged.connect(self._show_news)
        scene = card.step.scene
        controls = StepControls(window, (scene.panel, scene.view), self)
        row = box(None, *buttons, across=True, margin=8, spacing=4)
        box(self, top, self._area, controls, row, spacing=0).setStretch(1, 1)
        buttons[-1].setFocus()  # The last step took the focus with it.

    def _follow(self, widget: QWidget) -> None:
        self._news = widget
        QTimer.singleShot(0, self, self._show_news)

    def _show_news(self) -> None:
        """Scroll as far down as keeps its top in sight."""
        if self._news:
            self._area.verticalScrollBar().setValue(self._news.y() - 8)
