"""A chart on screen: pyqtgraph's view and axes, and one item that paints every mark."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

from estimgui.ui.plot import header, ranges, strokes
from estimgui.ui.plot import marks as m
from estimgui.ui.plot.frame import Frame, Ruler
from estimgui.ui.plot.painter import MarkPainter, frame_rect
from estimgui.ui.plot.values import coordinates, describe
from estimgui.ui.theme import Theme

Hold = Literal["fit", "drag", "lock"]
_OVERHANG = 16
"""How far symbols on the frame's edge reach beyond it."""


class _Painted(QGraphicsItem):
    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self.rect = QRectF()

    def place(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self.rect = rect
        self.update()

    def boundingRect(self) -> QRectF:
        return self.rect

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Scene coordinates are pixels: marks are mapped by `frame`, so pens never scale."""

    def __init__(self, theme: Theme, parent: QWidget, exact: bool = False) -> None:
        self.chart: m.Chart | None = None
        super().__init__(parent, background=theme.hex("page"))
        self.theme, self.exact = theme, exact
        self.frame = Frame(Ruler((0, 1), False, 0, 1), Ruler((0, 1), False, 1, 0))
        self._shown: tuple[ranges.Range, ranges.Range] = ((0, 1), (0, 1))
        self._header = header.lay_out("", "", (), 1, theme)
        self._arranged: object = None
        self._words_state: object = None
        self._grid = np.empty((0, 4))
        self._axes = pg.AxisItem("bottom"), pg.AxisItem("left")
        self._axis_states: list[object] = [None, None]
        self._words, self._marks = _Painted(self._paint_words), _Painted(self._paint_marks)
        for axis in self._axes:
            axis.setPen(strokes.pen(theme.colour("muted"), 1))
            axis.setTextPen(theme.colour("quiet"))
            axis.setStyle(tickFont=theme.font(11), tickLength=3, hideOverlappingLabels=40)
        for item in (self._words, *self._axes, self._marks):
            self.addItem(item)
            # Text is the slow part of a frame and seldom changes, so it is kept as pixels.
            if item is not self._marks and not exact:
                item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        # The scene would ask for a repaint one event later than the rest of the window.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)

    def show_chart(self, chart: m.Chart, hold: Hold, ghost: Sequence[m.Mark] = ()) -> None:
        before = self.chart
        self.chart = chart = replace(chart, marks=[*ghost, *chart.marks]) if ghost else chart
        is_same = before is not None and has_same_axes(before, chart)
        if not (is_same and hold == "lock"):
            placed = [coordinates(mark) for mark in chart.marks if mark.fit]
            shown = []
            for index, axis in enumerate((chart.x, chart.y)):
                need = ranges.needed(axis, (array for each in placed for array in each[index]))
                is_held = is_same and hold == "drag"
                shown.append(
                    ranges.held(axis, need, self._shown[index])
                    if is_held
                    else ranges.fitted(axis, need)
                )
            self._shown = shown[0], shown[1]
        self._arrange(keep_top=is_same and hold != "fit")
        self.setAccessibleName(chart.title or f"{chart.y.label} against {chart.x.label}")
        self.setAccessibleDescription(describe(chart, self.frame.x.span, self.frame.y.span))
        self.refresh()

    def refresh(self) -> None:
        self.viewport().update(self._marks.rect.toAlignedRect())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._arrange(keep_top=False)

    def paint_onto(self, painter: QPainter) -> None:
        whole = QRectF(self.rect())
        self.scene().render(painter, whole, whole)

    def _arrange(self, keep_top: bool) -> None:
        if (chart := self.chart) is None:
            return
        theme, width, height = self.theme, self.width(), self.height()
        hint = "" if self.exact else chart.hint
        heading = header.lay_out(chart.title, hint, header.legend(chart.marks), width, theme)
        axes = [replace(axis, span=None, include=()) for axis in (chart.x, chart.y)]
        wanted = (id(heading), axes, self._shown, width, height, chart.equal, keep_top)
        if wanted == self._arranged:
            return
        self._arranged = wanted
        metrics = QFontMetricsF(theme.font(11))
        top = max(heading.height + 9, self.frame.y.end if keep_top and not chart.equal else 0)
        below = (chart.x.categories != []) * theme.px(18) + bool(chart.x.label) * theme.px(17) + 4
        bottom = max(top + 10, height - below)
        y_ticks = ranges.ticks(chart.y, self._shown[1], (bottom - top) / theme.px(34))
        widest = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
        # One usual margin keeps stacked charts in line and stops the frame from twitching.
        left = max(theme.px(58), 12 * -(-(widest + theme.px(18) * bool(chart.y.label) + 9) // 12))
        right = max(left + 10, width - theme.px(16))
        if chart.equal:
            (x0, x1), (y0, y1) = self._shown
            unit = min((right - left) / (x1 - x0), (bottom - top) / (y1 - y0))
            left += round((right - left - unit * (x1 - x0)) / 2)
            right, bottom = left + max(10, unit * (x1 - x0)), top + max(10, unit * (y1 - y0))
            y_ticks = ranges.ticks(chart.y, self._shown[1], (bottom - top) / theme.px(34))
        x_ticks = self._spaced_ticks(chart.x, right - left, metrics)
        frame = Frame(
            Ruler(self._shown[0], chart.x.log, left, right),
            Ruler(self._shown[1], chart.y.log, bottom, top),
        )
        words = (heading, chart.x.label, chart.y.label, frame_rect(frame), width, height)
        if words != self._words_state:
            self._words_state, self._header = words, heading
            self._words.place(QRectF(0, 0, width, height))
        self.frame = frame
        self._marks.place(frame_rect(frame).adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG))
        self._place_axis(0, QRectF(left, bottom, right - left, theme.px(22)), x_ticks)
        self._place_axis(1, QRectF(0, top, left, bottom - top), y_ticks)
        upright = [round(frame.x.at(at)) for at, _ in x_ticks if chart.x.categories is None]
        level = [round(frame.y.at(at)) for at, _ in y_ticks if chart.y.categories is None]
        lines = [(x, top, x, bottom) for x in upright] + [(left, y, right, y) for y in level]
        self._grid = np.array(lines, dtype=float).reshape(-1, 4)
        self.viewport().update()

    def _spaced_ticks(self, axis: m.Axis, length: float, metrics: QFontMetricsF) -> ranges.Ticks:
        found = ranges.ticks(axis, self._shown[0], length / self.theme.px(32 if axis.whole else 48))
        if axis.categories:
            room = length / (self._shown[0][1] - self._shown[0][0]) - 2
            elide = Qt.TextElideMode.ElideRight
            return [(at, metrics.elidedText(text, elide, room)) for at, text in found]
        widest = max((metrics.horizontalAdvance(text) for _, text in found), default=0) + 10
        if widest * len(found) > length:
            found = ranges.ticks(axis, self._shown[0], length / (widest + 6))
        return found[:: max(1, int(np.ceil(widest * (len(found) - 1) / length)))]

    def _place_axis(self, index: int, rect: QRectF, ticks: ranges.Ticks) -> None:
        if (state := (rect, ticks, self._shown[index])) != self._axis_states[index]:
            self._axis_states[index] = state
            axis = self._axes[index]
            axis.setWidth(rect.width()) if index else axis.setHeight(rect.height())
            axis.setGeometry(rect)
            axis.setRange(*self._shown[index])
            axis.setTicks([ticks])

    def _paint_words(self, painter: QPainter) -> None:
        if self.chart is None:
            return
        theme, box = self.theme, frame_rect(self.frame)
        font, line = theme.font(12), theme.px(17)

        def write(rect: QRectF, text: str) -> None:
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)

        painter.setFont(font)
        painter.setPen(theme.colour("quiet"))
        reach = min(box.center().x(), self.width() - box.center().x())
        under = box.bottom() + 3 + (self.chart.x.categories != []) * theme.px(17)
        write(QRectF(box.center().x() - reach, under, 2 * reach, line), self.chart.x.label)
        painter.save()
        reach = min(box.center().y() - self._header.height, self.height() - box.center().y())
        inset = max(0, box.left() - theme.px(72)) if self.chart.equal else 0
        painter.translate(1 + inset, box.center().y())
        painter.rotate(-90)
        write(QRectF(-reach, 0, 2 * reach, line), self.chart.y.label)
        painter.restore()
        self._header.paint(painter, self.exact)

    def _paint_marks(self, painter: QPainter) -> None:
        if self.chart is None:
            return
        painter.setPen(strokes.pen(self.theme.colour("grid"), 1))
        strokes.draw_lines(painter, self._grid)
        marks = MarkPainter(painter, self.frame, self.theme, self.exact)
        for mark in self.chart.marks:
            marks.paint(mark)
        painter.setClipping(False)
        self.paint_focus(painter)

    def paint_focus(self, painter: QPainter) -> None:
        """For a subclass that takes input."""


def has_same_axes(one: m.Chart, other: m.Chart) -> bool:
    pairs = (one.x, other.x), (one.y, other.y)
    return all((a.label, a.log, a.categories) == (b.label, b.log, b.categories) for a, b in pairs)
