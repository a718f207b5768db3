"""How each kind of mark is painted."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from estimgui.scene import marks as m
from estimgui.stats.arrays import Floats
from estimgui.ui.plot import bands, strokes
from estimgui.ui.plot.frame import Frame, dashed, joining, runs, thinned
from estimgui.ui.theme import LINES, Theme

MOST_SYMBOLS = 2500
MOST_THICK_INK = 12_000
"""Pixels of line beyond which a mark is painted thin: it is a smear by then, and slow."""
OVERHANG = 16
"""How far symbols on the frame's edge reach beyond it."""
KNOB_RADIUS = 9.5
WIDTHS = {"thin": 1.0, "normal": 2.2, "thick": 3.2}
_FEWEST_SEGMENTS = 25
"""A line with fewer has corners, which a straight dash would cut."""
_SMOOTH = QPainter.RenderHint.Antialiasing
_NO_PEN = QPen(Qt.PenStyle.NoPen)


def frame_rect(frame: Frame) -> QRectF:
    x, y = frame.x, frame.y
    return QRectF(x.start, y.end, x.end - x.start, y.start - y.end)


class MarkPainter:
    """`exact` gives up the shortcuts that only suit a screen, for export."""

    def __init__(self, painter: QPainter, frame: Frame, theme: Theme, exact: bool) -> None:
        self.painter, self.frame, self.theme, self.exact = painter, frame, theme, exact
        self.rect = frame_rect(frame)
        self.symbol_scale = theme.line_scale**0.5
        self._ratio = None if exact else painter.device().devicePixelRatioF()
        self._written: list[QRectF] = []
        self._clip: object = None

    def paint(self, mark: m.Mark, within: QRectF | None = None) -> None:
        # Symbols on the frame's edge are painted whole.
        reach = OVERHANG if isinstance(mark, (m.Points, m.Handle)) else 1
        if (reach, within) != self._clip:
            self._clip, box = (reach, within), self.rect if within is None else within
            self.painter.setClipRect(box.adjusted(-reach, -reach, reach, reach).toRect())
        if isinstance(mark, (m.Bundle, m.Contours)) and mark.filled:
            self.painter.setRenderHint(_SMOOTH, self.exact)
            bands.paint_bands(self.painter, mark, self.frame, self.theme)
        else:
            _PAINTERS[type(mark)](self, mark)

    def _colour(self, mark: m.Mark, opacity: float = 1) -> QColor:
        return self.theme.colour(mark.role, opacity if mark.opacity is None else mark.opacity)

    def _line(self, mark: m.Mark) -> tuple[float, m.LineStyle]:
        return WIDTHS[mark.weight] * self.theme.line_scale, mark.line or LINES.get(
            mark.role, "solid"
        )

    def _use_brush(self, mark: m.Mark, opacity: float, is_smooth: bool) -> None:
        self.painter.setRenderHint(_SMOOTH, is_smooth)
        self.painter.setPen(_NO_PEN)
        self.painter.setBrush(self._colour(mark, opacity))

    def _curve(self, mark: m.Curve) -> None:
        points, is_inside = self.frame.place(mark)
        lines = joining(thinned(points))
        self._stroke(mark, lines if is_inside else self.frame.clip(lines), joined=True)

    def _segments(self, mark: m.Segments) -> None:
        ends, is_inside = self.frame.place(mark)
        lines = ends.T if is_inside else self.frame.clip(ends.T)
        self._stroke(mark, lines, joined=False)
        if mark.arrows:
            self._arrowheads(mark, lines)

    def _stroke(self, mark: m.Mark, lines: Floats, joined: bool) -> None:
        """Qt paints separate segments three to six times as fast as one stroked path."""
        colour, (width, line) = self._colour(mark), self._line(mark)
        if len(lines) > 8 and _ink(lines) > MOST_THICK_INK:
            width = 1.0
            if len(lines) > 1000:
                keys = np.rint(lines).astype(np.int16, order="C").view(np.int64)
                lines, joined = lines[np.unique(keys, return_index=True)[1]], False
        joined = joined and len(lines) > 1
        overlaps = joined and line == "solid" and colour.alpha() == 255 and not self.exact
        if joined and line != "solid" and len(lines) >= _FEWEST_SEGMENTS and not self.exact:
            lines, line, joined = dashed(lines, strokes.dashes(line, width)), "solid", False
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setPen(strokes.pen(colour, width, line, square=overlaps))
        self._draw_lines(lines, as_paths=joined and not overlaps)

    def _draw_lines(self, lines: Floats, as_paths: bool) -> None:
        if as_paths:
            for points in runs(lines):
                self.painter.drawPolyline(strokes.polygon(points))
        else:
            strokes.draw_lines(self.painter, lines)

    def _arrowheads(self, mark: m.Mark, lines: Floats) -> None:
        size = 6 + 1.6 * WIDTHS[mark.weight] * self.theme.line_scale
        steps = lines[:, 2:] - lines[:, :2]
        lengths = np.hypot(*steps.T)
        self._use_brush(mark, 1, is_smooth=True)
        for index in np.flatnonzero(lengths > 1.5 * size)[-40:]:
            tip, along = lines[index, 2:], steps[index] / lengths[index] * size
            aside = np.array([along[1], -along[0]]) * 0.45
            corners = np.array([tip + along * 0.15, tip - along + aside, tip - along - aside])
            self.painter.drawPolygon(strokes.polygon(corners))

    def _bundle(self, mark: m.Bundle) -> None:
        points, is_inside = self.frame.place(mark)
        if not points.size:
            return
        lines = joining(self.frame.curves(mark))
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setPen(strokes.pen(self._colour(mark, 0.28 * self.theme.line_scale), 1.0))
        self._draw_lines(lines if is_inside else self.frame.clip(lines), self.exact)

    def _rule(self, mark: m.Rule | m.Handle) -> None:
        across, up = self.frame.x, self.frame.y
        self.painter.setRenderHint(_SMOOTH, self.exact)
        self.painter.setPen(strokes.pen(self._colour(mark), *self._line(mark)))
        if (
            mark.x is not None
            and across.start - 1 <= (at := across.pixel(mark.x)) <= across.end + 1
        ):
            self.painter.drawLine(QLineF(at, up.start, at, up.end))
        if mark.y is not None and up.end - 1 <= (at := up.pixel(mark.y)) <= up.start + 1:
            self.painter.drawLine(QLineF(across.start, at, across.end, at))

    def _symbols(self, symbol: strokes.Symbol, points: strokes.Places) -> None:
        strokes.draw_symbols(self.painter, symbol, points, self._ratio)

    def _points(self, mark: m.Points) -> None:
        points: strokes.Places
        if isinstance(mark.x, (float, int)) and isinstance(mark.y, (float, int)):
            x, y, is_few = self.frame.x.pixel(mark.x), self.frame.y.pixel(mark.y), True
            points = [x], [y]
            if not self.frame.holds_one(x, y):
                return
        else:
            every, is_inside = self.frame.place(mark)
            points = every if is_inside else every[:, self.frame.holds(every[0], every[1])]
            is_few = every.shape[1] <= 60
            if points.shape[1] > MOST_SYMBOLS:
                self._density(mark, points[0], points[1])
                return
        radius = mark.size / 2 * self.symbol_scale
        colour = self._colour(mark, 0.9 if is_few else 0.6).rgba()
        if mark.hollow or mark.shape == "cross":
            self._symbols((mark.shape, radius, 0, colour, 1.7 * self.symbol_scale), points)
        else:
            self._symbols((mark.shape, radius, colour, 0, 0), points)

    def _density(self, mark: m.Points, x: Floats, y: Floats) -> None:
        cell = 4
        box = self.rect.adjusted(-cell / 2, -cell / 2, cell / 2, cell / 2)
        width, height = int(box.width() / cell) + 1, int(box.height() / cell) + 1
        cells = ((y - box.top()) / cell).astype(int) * width + ((x - box.left()) / cell).astype(int)
        counts = np.bincount(cells, minlength=width * height).reshape(height, width)
        # One point alone stays visible, so outliers are not lost.
        depth = np.where(counts > 0, 0.25 + 0.75 * np.sqrt(counts / counts.max()), 0)
        target = QRectF(box.left(), box.top(), width * cell, height * cell)
        self.painter.setRenderHint(_SMOOTH)
        strokes.draw_tint(self.painter, target, depth, self.theme.colour(mark.role))

    def _bars(self, mark: m.Bars) -> None:
        x0, y0, x1, y1 = corners = self.frame.clamped(mark).copy()
        # A bar that is there at all is at least a pixel high, so that rare values show.
        np.minimum(y1, y0 - 1, out=y1, where=y1 < y0)
        x1 -= x1 - x0 > 5
        self._use_brush(mark, 0.6, is_smooth=False)
        strokes.draw_boxes(self.painter, corners)

    def _squares(self, mark: m.Squares) -> None:
        x, y0, far, y1 = corners = self.frame.place(mark).pixels.clip(-1e4, 1e4)
        side = np.abs(y1 - y0)
        far += np.where(x + side > self.frame.x.end, -side, side)
        self._use_brush(mark, 0.14, is_smooth=False)
        self.painter.setPen(strokes.pen(self.theme.colour(mark.role, 0.7), 1))
        strokes.draw_boxes(self.painter, corners)

    def _fill(self, mark: m.Band | m.Area) -> None:
        corners, is_inside = self.frame.place(mark)
        if not is_inside:
            corners = corners[:, ~np.isnan(corners).any(axis=0)].clip(-2e4, 2e4)
        if isinstance(mark, m.Band):
            corners = np.concatenate([corners[2:], corners[:2, ::-1]], axis=1)
        self._use_brush(mark, 0.2, self.exact)
        if corners.shape[1] > 2:
            self.painter.drawPolygon(strokes.polygon(corners.T))

    def _heat_map(self, mark: m.HeatMap) -> None:
        finite = mark.z[np.isfinite(mark.z)]
        if not finite.size:
            return
        low, spread = finite.min(), np.ptp(finite) or 1.0
        depth = np.clip(np.nan_to_num((mark.z[::-1] - low) / spread), 0, 1)
        x, y = self.frame.x.pixels(mark.x), self.frame.y.pixels(mark.y)
        half_x, half_y = (float(np.ptp(v)) / max(1, len(v) - 1) / 2 for v in (x, y))
        target = QRectF(
            QPointF(x[0] - half_x, y[-1] - half_y), QPointF(x[-1] + half_x, y[0] + half_y)
        )
        self.painter.setRenderHint(_SMOOTH, False)
        colour = self._colour(mark, 0.55)
        strokes.draw_tint(self.painter, target, depth * colour.alphaF(), colour)

    def _contours(self, mark: m.Contours) -> None:
        import contourpy

        generator = contourpy.contour_generator(
            self.frame.x.pixels(mark.x),
            self.frame.y.pixels(mark.y),
            np.ma.masked_invalid(mark.z),
            line_type=contourpy.LineType.ChunkCombinedNan,
        )
        levels = np.asarray(mark.levels, dtype=float)
        gap = np.full((1, 2), np.nan)
        pieces = [gap]
        for (chunks,) in generator.multi_lines(levels[np.isfinite(levels)]):  # type: ignore[misc]
            pieces += [] if chunks[0] is None else [np.asarray(chunks[0]), gap]
        self._stroke(mark, self.frame.clip(joining(np.concatenate(pieces).T)), joined=True)

    def _text(self, mark: m.Text) -> None:
        x, y = self.frame.x.pixel(mark.x), self.frame.y.pixel(mark.y)
        if not self.frame.holds_one(x, y):
            return
        width, height = self.theme.width(mark.text, 12) + 6, self.theme.px(16)
        left = x + {"left": -width - 7, "right": 7}.get(mark.side, -width / 2)
        top = y + {"above": -height - 6, "below": 6}.get(mark.side, -height / 2)
        left = max(self.frame.x.start, min(left, self.frame.x.end - width))
        top = max(self.frame.y.end, min(top, self.frame.y.start - height))
        box = QRectF(left, top, width, height)
        shifted = (box.translated(0, rows * height) for rows in (0, -1, 1, -2, 2))
        free = (
            b
            for b in shifted
            if self.rect.contains(b) and not any(map(b.intersects, self._written))
        )
        self._written.append(box := next(free, box))
        self.painter.fillRect(box, self.theme.colour("page", 0.75))
        self.painter.setFont(self.theme.font(12))
        self.painter.setPen(self.theme.text_colour(mark.role))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.text)

    def _handle(self, mark: m.Handle) -> None:
        if mark.x is None or mark.y is None:
            self._rule(mark)
        self.paint_knob(*knob(mark, self.frame), mark.direction, is_in_sight(mark, self.frame))

    def paint_knob(self, x: float, y: float, along: m.Along, is_solid: bool = True) -> None:
        """The one look of what can be dragged: a ringed disc, with arrows for where it can go."""
        radius = KNOB_RADIUS * self.symbol_scale
        orange, page, ink = (self.theme.colour(name).rgba() for name in ("guess", "page", "ink"))
        fill, arrows = (orange, page) if is_solid else (page, orange)
        self._symbols(("circle", radius, fill, ink, 1.6 * self.symbol_scale), ([x], [y]))
        self._symbols((along, radius * 0.76, arrows, 0, 0), ([x], [y]))


_PAINTERS: dict[type[m.Mark], Callable[[MarkPainter, Any], None]] = {
    m.Curve: MarkPainter._curve,
    m.Segments: MarkPainter._segments,
    m.Bundle: MarkPainter._bundle,
    m.Rule: MarkPainter._rule,
    m.Points: MarkPainter._points,
    m.Bars: MarkPainter._bars,
    m.Squares: MarkPainter._squares,
    m.Band: MarkPainter._fill,
    m.Area: MarkPainter._fill,
    m.HeatMap: MarkPainter._heat_map,
    m.Contours: MarkPainter._contours,
    m.Text: MarkPainter._text,
    m.Handle: MarkPainter._handle,
}


def _ink(lines: Floats) -> float:
    across, down = np.abs(lines.T[2:] - lines.T[:2])
    return float(np.add.reduce(np.maximum(across, down)))


def _handle_pixels(handle: m.Handle, frame: Frame) -> tuple[float, float]:
    x = frame.x.end - 14 if handle.x is None else frame.x.pixel(handle.x)
    y = frame.y.end + 14 if handle.y is None else frame.y.pixel(handle.y)
    return x, y


def is_in_sight(handle: m.Handle, frame: Frame) -> bool:
    return frame.holds_one(*_handle_pixels(handle, frame))


def knob(handle: m.Handle, frame: Frame) -> tuple[float, float]:
    """Where a handle is grabbed. One that is off the chart waits, hollow, at the nearest edge."""
    x, y = _handle_pixels(handle, frame)
    (left, right), (top, bottom) = frame.x.bounds, frame.y.bounds
    return min(right, max(left, x)), max(top, min(bottom, y))
