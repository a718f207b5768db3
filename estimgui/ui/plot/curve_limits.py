"""A view calculates its curves for its own ranges, so a zoomed chart shows where they end."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from estimgui.scene import marks as m
from estimgui.scene.values import is_sampled
from estimgui.ui.plot.frame import Frame
from estimgui.ui.plot.painter import MarkPainter, frame_rect
from estimgui.ui.theme import Theme

CLOSE_UP = 4
"""The magnification from which the straight pieces of a curve may show."""
BEYOND = "Curves are not calculated in the grey area."
BETWEEN = "Curves are approximate between calculated points."


class CurveLimits:
    def __init__(self, chart: m.Chart, frame: Frame) -> None:
        assert chart.unzoomed
        (left, right), (bottom, top) = map(
            lambda ruler, span: ruler.pixels(span), (frame.x, frame.y), chart.unzoomed
        )
        self._box, whole = frame_rect(frame), QRectF(QPointF(left, top), QPointF(right, bottom))
        self._calculated = whole & self._box
        has_curves = any(map(is_sampled, chart.marks))
        zoom = max(whole.width() / self._box.width(), whole.height() / self._box.height())
        self._is_close = has_curves and zoom >= CLOSE_UP
        self._is_beyond = has_curves and not whole.adjusted(-1, -1, 1, 1).contains(self._box)

    def shade_beyond(self, painter: QPainter, theme: Theme) -> None:
        if self._is_beyond:
            painter.fillRect(self._box, theme.colour("edge", 0.4))
            painter.fillRect(self._calculated, theme.colour("page"))

    def paint(self, marker: MarkPainter, mark: m.Mark) -> None:
        if not is_sampled(mark):
            marker.paint(mark)
        elif not self._calculated.isEmpty():
            marker.paint(mark, self._calculated)
            if self._is_close and isinstance(mark, m.Curve) and np.size(mark.x) < 2000:
                marker.paint(m.Points(mark.x, mark.y, role=mark.role, size=5), self._calculated)

    def paint_note(self, painter: QPainter, theme: Theme) -> None:
        if self._is_beyond or self._is_close:
            text, room = BEYOND if self._is_beyond else BETWEEN, self._box.adjusted(6, 0, -6, -14)
            flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.setClipRect(self._box)
            painter.setFont(theme.font(11))
            box = QFontMetricsF(theme.font(11)).boundingRect(room, flags, text)
            painter.fillRect(box.adjusted(-3, -1, 3, 1), theme.colour("page", 0.85))
            painter.setPen(theme.colour("quiet"))
            painter.drawText(room, flags, text)
