"""Around a step's card: where the student has got to, and the way back and onward."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.ui.lessons.step_card import StepCard
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, scrolling


@overrides_qt
class _Trail(QWidget):
    """A dash for each step: filled once nothing is left to answer there, and thick for this one."""

    def __init__(self, attempt: Attempt, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._attempt, self._theme = attempt, theme
        self.setFixedHeight(12)

    def paintEvent(self, event: QPaintEvent) -> None:
        attempt = self._attempt
        pitch = (self.width() - 17) / len(attempt.steps)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, step in enumerate(attempt.steps):
                is_done = step.id in attempt.answers if step.question else index <= attempt.index
                height = 8 if index == attempt.index else 3
                painter.setBrush(self._theme.colour("accent" if is_done else "muted"))
                dash = QRectF(10 + index * pitch, 8 - height / 2, max(1, pitch - 3), height)
                painter.drawRoundedRect(dash, 1.5, 1.5)


class Player(QWidget):
    def __init__(
        self,
        card: StepCard,
        attempt: Attempt,
        turn: Callable[[int], None],
        restore: Callable[[], None],
        finish: tuple[str, Callable[[], object]],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        back = button("Back", self, partial(turn, -1))
        back.setEnabled(attempt.index > 0)
        back.setToolTip("Page Up")
        again = button("Restore scene", self, restore)
        again.setToolTip("F5")
        is_last = attempt.index == len(attempt.steps) - 1
        label, act = finish if is_last else ("Next", partial(turn, 1))
        onward = button(label, self, act)
        onward.setToolTip("" if is_last else "Page Down")
        for each in (back, again, onward):
            each.setFont(Theme().font(min(15, card.theme.px(12))))
        trail = _Trail(attempt, card.theme, self)
        card.answered.connect(trail.update)
        self._area = scrolling(card, self)
        self._news: QWidget | None = None
        # Feedback arrives below the question, and grows as its formulas are typeset.
        card.told.connect(self._follow)
        self._area.verticalScrollBar().rangeChanged.connect(self._show_news)
        buttons = box(None, back, again, onward, across=True, margin=8, spacing=4)
        box(self, trail, self._area, buttons, spacing=0)
        onward.setFocus()  # The last step took the focus with it.

    def _follow(self, widget: QWidget) -> None:
        self._news = widget
        QTimer.singleShot(0, self, self._show_news)

    def _show_news(self) -> None:
        """Scroll as far down as keeps its top in sight."""
        if self._news:
            self._area.verticalScrollBar().setValue(self._news.y() - 8)
