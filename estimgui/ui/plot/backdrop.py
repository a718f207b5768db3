"""The marks at the back of a chart often stay as they are in a drag, so they are kept as pixels."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPixmap

from estimgui.ui.plot import marks as m

_CHEAP = (m.Rule, m.Handle)


class Backdrop:
    def __init__(self) -> None:
        self._pixels: QPixmap | None = None
        self._count = 0
        self._steady = 0

    def notice(self, steady: Sequence[m.Mark]) -> None:
        """`steady` are the leading marks that look as they did in the last chart."""
        # Labels dodge one another, so they have to be painted together.
        count = next((i for i, mark in enumerate(steady) if isinstance(mark, m.Text)), len(steady))
        self._steady = 0 if all(isinstance(mark, _CHEAP) for mark in steady[:count]) else count
        if count < self._count:
            self._pixels, self._count = None, 0

    def paint(self, painter: QPainter, rect: QRect, draw: Callable[[QPainter, int], None]) -> int:
        """`draw` paints the grid and so many leading marks. Returns how many are now painted."""
        ratio = painter.device().devicePixelRatioF()
        if self._steady and (self._pixels is None or self._pixels.devicePixelRatio() != ratio):
            self._pixels, self._count = QPixmap(rect.size() * ratio), self._steady
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixels) as keeping:
                keeping.translate(-rect.topLeft())
                draw(keeping, self._count)
        if self._pixels is None:
            draw(painter, 0)
        else:
            painter.drawPixmap(rect.topLeft(), self._pixels)
        return self._count
