"""What the class answered: hands for each option, or the numbers that were called out."""

import re
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from estimgui.text.numbers import percent
from estimgui.text.typed_numbers import typed_number
from estimgui.ui.lessons.callout import paragraph
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.prose.markdown import plain_but_formulas
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label


@dataclass
class Vote:
    hands: dict[int, int] = field(default_factory=dict)
    """By option."""
    called_out: str = ""

    def items(self) -> list[str]:
        """A comma between two digits is a decimal comma."""
        return [each for each in re.split(r"[;\s]+|,(?=\s|$)", self.called_out) if each]

    def numbers(self) -> list[float]:
        return [x for x in map(typed_number, self.items()) if x is not None]


@overrides_qt
class OptionRow(QWidget):
    """The bar along its foot is the option's share of the votes."""

    counted = Signal()

    def __init__(
        self, index: int, text: str, is_right: bool, vote: Vote, theme: Theme, parent: QWidget
    ) -> None:
        """`is_right` stays false until the answer is revealed."""
        super().__init__(parent)
        self._index, self._vote, self._theme, self.is_right = index, vote, theme, is_right
        letter = chr(ord("A") + index)
        words = f"**{'✓ ' * is_right}{letter}.** {plain_but_formulas(text)}"
        option = paragraph(f"Answer {letter}", words, theme, self)
        option.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hands = QLineEdit(str(vote.hands.get(index) or ""), self)
        self.hands.setObjectName("votes")
        self.hands.setAccessibleName(f"Votes for answer {letter}")
        self.hands.setPlaceholderText("Votes")
        self.hands.setValidator(QRegularExpressionValidator("[0-9]{0,4}", self))
        self.hands.setFont(theme.font(10))
        self.hands.setFixedWidth(theme.px(40))
        self.hands.textEdited.connect(self._count)
        self.share = plain_label("", self)
        self.share.setFont(theme.font(12, bold=True))
        self.share.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        side = box(None, self.hands, self.share, None, spacing=0)
        row = box(self, option, side, across=True, spacing=4)
        row.setAlignment(option, Qt.AlignmentFlag.AlignTop)
        row.setContentsMargins(6, 4, 4, 10)
        self.refresh()

    def _count(self, text: str) -> None:
        self._vote.hands[self._index] = int(text or 0)
        self.counted.emit()

    def _share(self) -> float | None:
        total = sum(self._vote.hands.values())
        return self._vote.hands.get(self._index, 0) / total if total else None

    def refresh(self) -> None:
        share = self._share()
        self.share.setText("" if share is None else percent(share))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, plate = self._theme.colour, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour("truth"), 2) if self.is_right else QPen(colour("edge")))
            painter.setBrush(colour("truth", 0.15) if self.is_right else colour("page"))
            painter.drawRoundedRect(plate, 5, 5)
            bar = QRectF(3, self.height() - 10, (self.width() - 6) * (self._share() or 0), 7)
            painter.fillRect(bar, colour("truth" if self.is_right else "guess"))
