"""How the part that is pointed at is highlighted, and the box that gives its name and value."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from estimgui.ui.plot import strokes
from estimgui.ui.plot.frame import Frame
from estimgui.ui.plot.painter import frame_rect
from estimgui.ui.plot.reading import MarkPart, MarkReading
from estimgui.ui.theme import Theme

_GAP, _PADDING = 16, 6


def paint_highlight(painter: QPainter, part: MarkPart, frame: Frame, theme: Theme) -> None:
    x0, y0, x1, y1 = part.ends
    if math.isnan(sum(part.ends)) or (part.kind == "point" and not frame.holds_one(x0, y0)):
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(strokes.pen(theme.colour("ink"), 2 * theme.line_scale))
    painter.setBrush(theme.colour("pointed", 0.45))
    if part.kind == "point":
        radius = 9 * theme.line_scale**0.5
        painter.drawEllipse(QPointF(x0, y0), radius, radius)
    else:
        painter.setClipRect(frame_rect(frame))
        if part.kind == "line":
            painter.drawLine(QPointF(x0, y0), QPointF(x1, y1))
        else:
            painter.drawRect(QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized())
    painter.restore()


def paint_readout(painter: QPainter, reading: MarkReading, room: QRectF, theme: Theme) -> None:
    lines = [(reading.name, theme.font(12, bold=True))] if reading.name else []
    lines += [(value, theme.font(12)) for value in reading.values]
    if not lines:
        return
    x0, y0, x1, y1 = reading.part.ends
    # A value that is not a number has no place, so its box goes to a corner.
    x = min(room.right(), max(room.left(), (x0 + x1) / 2))
    y = min(room.bottom(), max(room.top(), min(y0, y1)))
    line = theme.px(16)
    widest = max(QFontMetricsF(font).horizontalAdvance(text) for text, font in lines)
    width, height = widest + 2 * _PADDING + 1, line * len(lines) + _PADDING
    left = x + _GAP if x + _GAP + width < room.right() else max(1, x - _GAP - width)
    top = y - _GAP - height if y - _GAP - height > room.top() else y + _GAP
    box = QRectF(round(left), round(min(top, room.bottom() - height - 1)), width, height)
    painter.setClipRect(room)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(strokes.pen(theme.colour("quiet"), 1))
    painter.setBrush(theme.colour("page"))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(theme.colour("ink"))
    for index, (text, font) in enumerate(lines):
        painter.setFont(font)
        place = QRectF(box.left() + _PADDING, box.top() + _PADDING / 2 + index * line, width, line)
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
