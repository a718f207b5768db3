"""Arrowheads at a chart's edge, which point to the marks that lie beyond it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from estimgui.scene import marks as m
from estimgui.stats.arrays import Floats
from estimgui.ui.plot import strokes
from estimgui.ui.plot.off_chart import OffChart
from estimgui.ui.theme import Theme

_OUTWARDS = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}
_KNOB = 13
"""A handle's knob waits on the edge, so its arrowhead stands this far inside."""


def paint_edge_arrows(
    painter: QPainter, found: Sequence[OffChart], frame: QRectF, theme: Theme
) -> None:
    size, font = 10 * theme.line_scale**0.5, theme.font(11)
    painter.setClipRect(frame.adjusted(-size, -size, size, size))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(font)
    taken: list[QRectF] = []
    for each in found:
        # The number of bars would be mistaken for the number of values in them.
        text = f"{each.count:,}" if each.count > 1 and not isinstance(each.mark, m.Bars) else ""
        label = QRectF(0, 0, theme.width(text, 11) + 2, theme.px(13))
        outwards = np.array(_OUTWARDS[each.side], dtype=float)
        aside = np.abs(outwards[::-1])
        tip = np.array([each.x, each.y]) - outwards * (_KNOB * isinstance(each.mark, m.Handle))
        tip = _free_place(tip, aside, size * 1.4, frame, taken)
        base = tip - outwards * size
        corners = np.array([tip, base + aside * size * 0.6, base - aside * size * 0.6])
        painter.setPen(strokes.pen(theme.colour("page"), 1))
        painter.setBrush(theme.colour(each.mark.role))
        painter.drawPolygon(strokes.polygon(corners))
        if text:
            label.moveCenter(QPointF(*base - outwards * (label.width(), label.height()) * 0.55))
            painter.fillRect(label, theme.colour("page", 0.75))
            painter.setPen(theme.text_colour(each.mark.role))
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)


def _free_place(
    tip: Floats, aside: Floats, width: float, frame: QRectF, taken: list[QRectF]
) -> Floats:
    """`tip`, moved along the edge if another arrowhead would hide it. The place is then taken."""
    reach = frame.adjusted(-1, -1, 1, 1)
    for steps in (0, 1, -1, 2, -2, 0):
        moved: Floats = tip + aside * width * steps
        box = QRectF(0, 0, width * 0.9, width * 0.9)
        box.moveCenter(QPointF(*moved))
        if reach.contains(box.center()) and not any(map(box.intersects, taken)):
            break
    taken.append(box)
    return moved
