"""A chart: a pyqtgraph scene with its axes and titles, and the marks painted over it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

from estimgui.scene import marks as m
from estimgui.scene import ranges
from estimgui.scene.values import count_alike, describe, has_same_axes, to_fit
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.plot import header, strokes
from estimgui.ui.plot.backdrop import Backdrop
from estimgui.ui.plot.curve_limits import CurveLimits
from estimgui.ui.plot.edge_arrows import paint_edge_arrows
from estimgui.ui.plot.frame import Frame, Ruler
from estimgui.ui.plot.off_chart import OffChart, describe_off_chart, off_chart, without_repeats
from estimgui.ui.plot.painter import OVERHANG, MarkPainter, frame_rect
from estimgui.ui.plot.placement import TICK_TEXT, Placement, ShownRanges, place
from estimgui.ui.screen_reader import is_listening
from estimgui.ui.theme import Theme

Hold = Literal["fit", "drag", "lock"]


def _forget_pixels(item: QGraphicsItem) -> None:
    """`update` is not enough: Qt keeps part of the cache of an item that overhangs the view."""
    mode = item.cacheMode()
    item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    item.setCacheMode(mode)


@overrides_qt
class _Painted(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.rect = QRectF()
        self._content: object = None
        self._draw: Callable[[QPainter], None] = lambda _: None

    def place(self, rect: QRectF, content: object, draw: Callable[[QPainter], None]) -> None:
        """It is painted afresh only if its place or `content` differs."""
        if (rect, content) != (self.rect, self._content):
            self.prepareGeometryChange()
            self.rect, self._content, self._draw = rect, content, draw
            _forget_pixels(self)

    def boundingRect(self) -> QRectF:
        return self.rect

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setClipRect(self.rect)  # SVG would otherwise keep the last item's clip.
        self._draw(painter)


@overrides_qt
class _Axis(pg.AxisItem):  # type: ignore[misc]
    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setClipRect(self.boundingRect().adjusted(-2, -2, 2, 2))
        # The axis is kept as pixels, so pyqtgraph's own recording of it would be wasted.
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


def _paint_label(text: str, box: QRectF, upright: bool, theme: Theme, painter: QPainter) -> None:
    painter.setPen(theme.colour("quiet"))
    painter.translate(box.center())
    if upright:
        painter.rotate(-90)
        box = box.transposed()
    font, text = theme.fitted(text, box.width(), 12)
    painter.setFont(font)
    painter.drawText(box.translated(-box.center()), Qt.AlignmentFlag.AlignCenter, text)


@overrides_qt
class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Scene coordinates are pixels: marks are mapped by `frame`, so pens never scale."""

    def __init__(self, theme: Theme, parent: QWidget, exact: bool = False) -> None:
        self.chart: m.Chart | None = None
        super().__init__(parent, background=theme.hex("page"))
        self.theme, self.exact = theme, exact
        self.frame = Frame(Ruler((0, 1), False, 0, 1), Ruler((0, 1), False, 1, 0))
        self._shown: ShownRanges = ((0, 1), (0, 1))
        self._unzoomed: ShownRanges = self._shown
        self.zoom: ShownRanges | None = None
        """The ranges that the user has chosen, in place of the chart's own."""
        self._placed_for: object = None
        self.labels_x = True
        """False above a chart with the same x axis, whose label serves both."""
        self._header: header.Header | None = None
        self._axes = _Axis("bottom"), _Axis("left")
        self._axis_states: list[object] = [None, None]
        self._title, self._legend = _Painted(), _Painted()
        self._grid = np.empty((0, 4))
        self._room = QRect()
        self._is_on_pixels = False
        self._labels = _Painted(), _Painted()
        self._backdrop = Backdrop(theme.colour("page"))
        self._off_marks: list[list[OffChart]] = []
        """For each mark, its parts beyond the frame."""
        self.off_chart: list[OffChart] = []
        self._is_described = False
        self._headed_for: object = None
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
            axis.setPen(strokes.pen(theme.colour("muted"), 1))
            axis.setTextPen(theme.colour("quiet"))
            axis.setStyle(tickFont=theme.font(TICK_TEXT), tickLength=3, hideOverlappingLabels=40)
        self._texts: list[QGraphicsItem] = [self._title, self._legend, *self._labels, *self._axes]
        for item in self._texts:
            self.addItem(item)
        # The scene would ask for a repaint one event later than the rest of the window.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)

    def show_chart(self, chart: m.Chart, hold: Hold, ghost: Sequence[m.Mark] = ()) -> None:
        before = self.chart
        chart = replace(chart, marks=[*ghost, *chart.marks]) if ghost else chart
        is_same = before is not None and has_same_axes(before, chart)
        if not (is_same and before and before.id == chart.id):
            self.zoom = None
        if not (is_same and hold == "lock"):
            shown = []
            for index, axis in enumerate((chart.x, chart.y)):
                need = ranges.needed(axis, to_fit(chart, index))
                if is_same and hold == "drag":
                    shown.append(ranges.held(axis, need, self._unzoomed[index]))
                else:
                    shown.append(ranges.fitted(axis, need))
            self._unzoomed = shown[0], shown[1]
        self._present(chart, before, keep_top=is_same and hold != "fit")

    def stand_in(self, chart: m.Chart) -> None:
        """Other marks on the same axes, for a moment of a motion."""
        self._present(replace(chart, unzoomed=None), self.chart, keep_top=True)

    @property
    def chart_id(self) -> str:
        return self.chart.id if self.chart else ""

    def zoom_to(self, zoom: ShownRanges | None) -> None:
        """None goes back to the chart's own ranges."""
        if self.chart and zoom != self.zoom:
            self.zoom = zoom
            self._present(replace(self.chart, unzoomed=None), self.chart, keep_top=True)

    def _present(self, chart: m.Chart, before: m.Chart | None, keep_top: bool) -> None:
        self._shown = self.zoom or self._unzoomed
        if self.zoom:
            x, y = (
                Ruler(whole, axis.log, 0, 1).span
                for whole, axis in zip(self._unzoomed, (chart.x, chart.y), strict=True)
            )
            chart = replace(chart, unzoomed=(x, y))
        self.chart = chart
        has_moved = self._arrange(keep_top) or not before or before.unzoomed != chart.unzoomed
        old = before.marks if before else ()
        steady = 0 if has_moved else count_alike(old, chart.marks)
        self._backdrop.notice(None if has_moved else chart.marks[:steady])
        if has_moved or not steady == len(old) == len(chart.marks):
            self._survey(chart, steady)
            self.refresh()
        self._describe(chart)

    def _survey(self, chart: m.Chart, steady: int) -> None:
        """Find what is off the chart. `steady` marks have not changed."""
        self._off_marks[steady:] = [off_chart(mark, self.frame) for mark in chart.marks[steady:]]
        self.off_chart = without_repeats([each for found in self._off_marks for each in found])
        self._is_described = False
        self.picture_changed()

    def _describe(self, chart: m.Chart) -> None:
        """The words wait for the end of a drag, unless a screen reader is listening."""
        if not self._is_described and (is_listening() or not self.is_in_drag()):
            self._is_described = True
            shown = describe(chart, self.frame.x.span, self.frame.y.span)
            beyond = describe_off_chart(self.off_chart, chart.marks)
            self.setAccessibleName(chart.title or f"{chart.y.label} against {chart.x.label}")
            self.setAccessibleDescription(" ".join([shown, *beyond]))

    @property
    def legend(self) -> list[tuple[str, QRectF]]:
        """Each entry's words and place."""
        return [(entry.label, box) for entry, box in self._header.entries] if self._header else []

    def refresh(self) -> None:
        self.viewport().update(self._room)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._arrange(keep_top=False) and self.chart:
            self._backdrop.notice(None)
            self._survey(self.chart, 0)
            self._describe(self.chart)

    def _arrange(self, keep_top: bool) -> bool:
        """Says whether the frame or its axes changed."""
        if (chart := self.chart) is None:
            return False
        theme, width, height = self.theme, self.width(), self.height()
        heading = self._header
        words = chart.title, "" if self.exact else chart.hint, header.legend(chart.marks), width
        if words != self._headed_for or heading is None:
            before, heading = heading.height if heading else 0, header.lay_out(*words, theme)
            self._headed_for, self._header, self._is_described = words, heading, False
            room = QRectF(0, 0, width, max(before, heading.height) + 1)
            self._title.place(heading.title[1], heading.title[0], heading.paint_title)
            paint_legend = partial(heading.paint_legend, exact=self.exact)
            self._legend.place(room, (heading.entries, heading.hint), paint_legend)
            self._backdrop.outdate(room)
            self.viewport().update(room.toAlignedRect())
            self.picture_changed()
        reserved = heading.reserved if height >= theme.px(300) else 0
        top = max(max(heading.height, reserved) + 9, self.frame.y.end if keep_top else 0)
        styles = [(a.label, a.log, a.whole, a.categories) for a in (chart.x, chart.y)]
        wanted = styles, self.labels_x, self._shown, top, width, height, chart.equal
        if wanted == self._placed_for:
            return False
        self._placed_for = wanted
        if not self.labels_x:
            chart = replace(chart, x=replace(chart.x, label=""))
        self._apply(chart, place(chart, self._shown, top, width, height, theme))
        return True

    def _apply(self, chart: m.Chart, placement: Placement) -> None:
        self.frame, box = placement.frame, frame_rect(placement.frame)
        self._grid = placement.grid
        self._room = box.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG).toAlignedRect()
        beside = (
            QRectF(box.left(), box.bottom(), box.width(), self.theme.px(22)),
            QRectF(0, box.top(), box.left(), box.height()),
        )
        for index, (axis, rect, ticks) in enumerate(
            zip(self._axes, beside, placement.ticks, strict=True)
        ):
            text, label_box = (chart.x, chart.y)[index].label, placement.labels[index]
            paint = partial(_paint_label, text, label_box, bool(index), self.theme)
            self._labels[index].place(label_box, text, paint)
            if (state := (rect, ticks, self._shown[index])) != self._axis_states[index]:
                self._axis_states[index] = state
                if rect != axis.geometry():
                    axis.setWidth(rect.width()) if index else axis.setHeight(rect.height())
                    axis.setGeometry(rect)
                axis.setRange(*self._shown[index])
                axis.setTicks([ticks])
                _forget_pixels(axis)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Text is the slow part of a frame and seldom changes, so it is kept as pixels. At a scale
        # such as 150% Qt would put those between the screen's pixels, which slants them.
        ratio, modes = self.devicePixelRatioF(), QGraphicsItem.CacheMode
        if (is_whole := ratio.is_integer() and not self.exact) != self._is_on_pixels:
            self._is_on_pixels = is_whole
            self.viewport().setAutoFillBackground(not is_whole)
            self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, is_whole)
            for item in self._texts:
                item.setCacheMode(modes.DeviceCoordinateCache if is_whole else modes.NoCache)
        with QPainter(self.viewport()) as painter:
            if not is_whole:
                corner = painter.deviceTransform().map(QPointF())
                painter.translate((QPointF(corner.toPoint()) - corner) / ratio)
            self.paint_chart(painter)
            painter.setClipRect(self._room)
            self.paint_overlay(painter)

    def _paint_text(self, painter: QPainter, part: QRectF) -> None:
        painter.fillRect(part, self.theme.colour("page"))
        self.scene().render(painter, part, part)

    def paint_chart(self, painter: QPainter) -> None:
        marks = self.chart.marks if self.chart else ()
        limits = CurveLimits(self.chart, self.frame) if self.chart and self.chart.unzoomed else None

        def paint(onto: QPainter, some: Sequence[m.Mark]) -> None:
            marker = MarkPainter(onto, self.frame, self.theme, self.exact)
            for mark in some:
                limits.paint(marker, mark) if limits else marker.paint(mark)

        def paint_back(onto: QPainter, count: int) -> None:
            self._paint_text(onto, QRectF(self.rect()))
            onto.setClipRect(self._room)
            if limits:
                limits.shade_beyond(onto, self.theme)
            onto.setPen(strokes.pen(self.theme.colour("grid"), 1))
            strokes.draw_lines(onto, self._grid)
            paint(onto, marks[:count])

        kept = self._backdrop.paint(painter, self.size(), paint_back, self._paint_text)
        paint(painter, marks[kept:])
        if limits:
            limits.paint_note(painter, self.theme)
        if found := self.off_chart:
            paint_edge_arrows(painter, found, frame_rect(self.frame), self.theme)

    def is_in_drag(self) -> bool:
        return False

    def picture_changed(self) -> None:
        """For a subclass that keeps something worked out from the marks or the frame."""

    def paint_overlay(self, painter: QPainter) -> None:
        """For a subclass that takes input."""
