"""A few lines of text that change often, in room that does not."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QLabel, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import tint


def _wrapped(text: str, font: QFont, width: int) -> QTextLayout:
    layout = QTextLayout(text.replace("\n", " "), font)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * line.height()))
    layout.endLayout()
    return layout


@overrides_qt
class Caption(QLabel):
    """Longer text is set in the smaller of its `sizes` before it asks for more room."""

    def __init__(
        self, theme: Theme, background: str, sizes: Sequence[int], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._fonts = [theme.font(size) for size in sizes]
        self._usual = QFontMetrics(self._fonts[0])
        self._fitted_for: object = None
        self._layout, self._needed, self._height = QTextLayout(), 0, 0
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        tint(self, theme, background)

    def fit(self, width: int, usual_length: int) -> int:
        """The height for text of the usual length, or more if even the smallest size needs it."""
        if (state := (self.text(), width)) != self._fitted_for:
            self._fitted_for, width = state, max(1, width - max(0, self.indent()))
            lines = max(2, ceil(usual_length * self._usual.averageCharWidth() / width))
            room = lines * self._usual.lineSpacing() + 4
            for font in self._fonts:
                self._layout = _wrapped(state[0], font, width)
                self._needed = ceil(self._layout.boundingRect().height())
                if self._needed <= room:
                    break
            if font != self.font():
                self.setFont(font)
            self._height = max(room, self._needed)
        return self._height

    def paintEvent(self, event: QPaintEvent) -> None:
        # A label would lay its text out again.
        with QPainter(self) as painter:
            self.drawFrame(painter)
            if self.text():
                top = (self.height() - self._needed) // 2
                self._layout.draw(painter, QPointF(max(0, self.indent()), top))
