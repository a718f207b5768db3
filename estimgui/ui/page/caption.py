"""A few lines of text that change often, in room that does not."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QWidget

from estimgui.ui.theme import Theme
from estimgui.ui.widgets import tint


class Caption(QLabel):
    """Longer text is set in the smaller of its `sizes` before it asks for more room."""

    def __init__(
        self, theme: Theme, background: str, sizes: Sequence[int], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._fonts = [theme.font(size) for size in sizes]
        self._fitted_for: object = None
        self._height = 0
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        tint(self, theme, background)

    def fit(self, width: int, usual_length: int) -> int:
        """The height for text of the usual length, or more if even the smallest size needs it."""
        if (state := (self.text(), width)) != self._fitted_for:
            self._fitted_for = state
            line = QRect(0, 0, max(1, width - max(0, self.indent())), 0)
            usual = QFontMetrics(self._fonts[0])
            lines = max(2, ceil(usual_length * usual.averageCharWidth() / line.width()))
            room = lines * usual.lineSpacing() + 4
            for font in self._fonts:
                box = QFontMetrics(font).boundingRect(line, Qt.TextFlag.TextWordWrap, self.text())
                if box.height() <= room:
                    break
            if font != self.font():
                self.setFont(font)
            self._height = max(room, box.height())
        return self._height
