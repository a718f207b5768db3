"""A button for each step, which shows how it went and leads back to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box

MOST_BUTTONS = 14
# The sign, the colour, and the words.
_LOOKS = {
    "right": ("✓", "truth", "Your answer was right."),
    "right_after_hint": ("(✓)", "rival3", "Your answer was right after a hint."),
    "wrong": ("✗", "error", "Your answer was wrong."),
    "answered": ("", "accent", "You have answered it."),
    "open": ("", "", "You have not answered it yet."),
    "read": ("", "", "It has no question."),
}


@overrides_qt
class StepButton(QPushButton):
    def __init__(self, number: int, is_current: bool, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._number, self._is_current, self._theme = number, is_current, theme
        self.state = "open"
        self.setAccessibleName(f"Step {number}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(28)
        self.setMinimumWidth(12)
        self.setMaximumWidth(44)

    def show_state(self, state: str) -> None:
        self.state = state
        self.setAccessibleDescription(words := _LOOKS[state][2])
        self.setToolTip(f"Step {self._number}. {words}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (sign, colour, _) = self._theme, _LOOKS[self.state]
        plate = QRectF(self.rect()).adjusted(1, 1, -1, -6)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ring = QPen(theme.colour("ink"), 2) if self.hasFocus() else QPen(theme.colour("edge"))
            painter.setPen(ring)
            painter.setBrush(theme.colour(colour, 0.3) if colour else theme.colour("page"))
            painter.drawRoundedRect(plate, 5, 5)
            painter.setFont(Theme().font(12, bold=self._is_current))
            painter.setPen(theme.colour("ink"))
            text = f"{self._number}{sign}"
            fits = painter.fontMetrics().horizontalAdvance(text) < plate.width()
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text if fits else sign or text)
            if self._is_current:
                painter.fillRect(2, self.height() - 3, self.width() - 4, 3, theme.colour("accent"))


class Trail(QWidget):
    """Of a long lesson, it shows the steps around the present one."""

    def __init__(
        self, attempt: Attempt, turn: Callable[[int], None], theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._attempt, self._buttons = attempt, dict[int, StepButton]()
        count = len(attempt.steps)
        first = max(0, min(attempt.index - MOST_BUTTONS // 2, count - MOST_BUTTONS))
        row = box(self, across=True, spacing=1)
        row.setContentsMargins(9, 2, 9, 0)
        for index in range(first, min(count, first + MOST_BUTTONS)):
            self._buttons[index] = each = StepButton(index + 1, index == attempt.index, theme, self)
            each.clicked.connect(partial(turn, index - attempt.index))
            row.addWidget(each, 10)
        row.addStretch(0)
        self.refresh()

    def refresh(self) -> None:
        attempt = self._attempt
        for index, each in self._buttons.items():
            step = attempt.steps[index]
            # While feedback waits, what is in the box counts as it stands.
            is_typed = step.id in attempt.unchecked and not attempt.rules.gives_feedback
            plain = "answered" if is_typed or step.id in attempt.answers else "open"
            each.show_state((attempt.outcome(step) or plain) if step.question else "read")
