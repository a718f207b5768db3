"""A chart's axes and hindmost marks often stay as they are in a drag, so are kept as pixels."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPixmap

from estimgui.scene import marks as m


class Backdrop:
    def __init__(self, page: QColor) -> None:
        self._page = page
        self._pixels: QPixmap | None = None
        self._count = 0
        self._outdated = QRectF()
        self._steady: int | None = None

    def notice(self, steady: Sequence[m.Mark] | None) -> None:
        """`steady` are the leading marks that look as they did, or None if the axes changed."""
        if steady is None:
            self._pixels = self._steady = None
            return
        # Labels dodge one another, so they have to be painted together.
        count = next((i for i, mark in enumerate(steady) if type(mark) is m.Text), len(steady))
        # A mark that holds still only now and then is not worth keeping.
        gains = count > self._count and (count == self._steady or not self._count)
        if count < self._count or gains:
            self._pixels = None
        self._steady = count

    def outdate(self, heading: QRectF) -> None:
        """The words above the frame have changed."""
        self._outdated |= heading

    def paint(
        self,
        painter: QPainter,
        size: QSize,
        draw: Callable[[QPainter, int], None],
        draw_words: Callable[[QPainter, QRectF], None],
    ) -> int:
        """`draw` paints the axes and so many leading marks. Returns how many are now painted."""
        if self._steady is None:
            draw(painter, 0)
            return 0
        ratio = painter.device().devicePixelRatioF()
        if self._pixels is None or self._pixels.devicePixelRatio() != ratio:
            self._pixels, self._count = QPixmap(size * ratio), self._steady
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(self._page)  # Opaque pixels are copied, and not blended.
            with QPainter(self._pixels) as keeping:
                draw(keeping, self._count)
        elif self._outdated.isValid():
            with QPainter(self._pixels) as keeping:
                draw_words(keeping, self._outdated)
        self._outdated = QRectF()
        painter.drawPixmap(0, 0, self._pixels)
        return self._count
