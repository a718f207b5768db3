"""A chart as a small picture: its marks, with no axes, words or handles."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from estimgui.scene import marks as m
from estimgui.scene import ranges
from estimgui.scene.values import to_fit
from estimgui.ui.plot.frame import Frame, Ruler
from estimgui.ui.plot.painter import OVERHANG, MarkPainter
from estimgui.ui.theme import Theme

_REDUCTION = 0.6
"""Lines and points at their usual size would crowd so small a picture."""


def thumbnail(chart: m.Chart, size: QSize, ratio: float, theme: Theme) -> QImage:
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(theme.colour("page"))
    x, y = (
        ranges.fitted(axis, ranges.needed(axis, to_fit(chart, index)))
        for index, axis in enumerate((chart.x, chart.y))
    )
    scale = _REDUCTION * theme.scale
    whole_width, whole_height = size.width() / scale, size.height() / scale
    width, height = whole_width - 2 * OVERHANG, whole_height - 2 * OVERHANG
    if chart.equal:
        unit = min(width / (x[1] - x[0]), height / (y[1] - y[0]))
        width, height = unit * (x[1] - x[0]), unit * (y[1] - y[0])
    left, top = (whole_width - width) / 2, (whole_height - height) / 2
    frame = Frame(
        Ruler(x, chart.x.log, left, left + width), Ruler(y, chart.y.log, top + height, top)
    )
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        marker = MarkPainter(painter, frame, replace(theme, projector=False), exact=True)
        for mark in chart.marks:
            if not isinstance(mark, m.Text | m.Handle):
                marker.paint(mark)
    return image
