"""How each kind of mark is painted."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from estimgui.scene import marks as m
from estimgui.scene.values import flat
from estimgui.stats.arrays import Floats
from estimgui.ui.plot import bands, strokes
from estimgui.ui.plot.frame import Frame, runs
from estimgui.ui.theme import LINES, Theme

MOST_SYMBOLS = 2500
MOST_THICK_INK = 12_000
"""Pixels of line beyond which a mark is painted thin: it is a smear by then, and slow."""
OVERHANG = 16
"""How far symbols on the frame's edge reach beyond it."""
KNOB_RADIUS = 9.5
WIDTHS = {"thin": 1.0, "normal": 2.2, "thick": 3.2}
_FEWEST_SEGMENTS = 25
_SMOOTH = QPainter.RenderHint.Antialiasing


def frame_rect(frame: Frame) -> QRectF:
    return QRectF(QPointF(frame.x.start, frame.y.end), QPointF(frame.x.end, frame.y.start))


class MarkPainter:
    """`exact` gives up the shortcuts that only suit a screen, for export."""

    def __init__(self, painter: QPainter, frame: Frame, theme: Theme, exact: bool) -> None:
        self.painter, self.frame, self.theme, self.exact = painter, frame, theme, exact
        self.rect = frame_rect(frame)
        self.symbol_scale = theme.line_scale**0.5
        self._written: list[QRectF] = []

    def paint(self, mark: m.Mark, within: QRectF | None = None) -> None:
        # Symbols on the frame's edge are painted whole.
        reach = OVERHANG if isinstance(mark, m.Points | m.Handle) else 1
        box = self.rect if within is None else within
        self.painter.setClipRect(box.adjusted(-reach, -reach, reach, reach).toRect())
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        match mark:
            case m.Curve():
                self._curve(mark)
            case m.Segments():
                ends = self._pixels(mark.x0, mark.y0, mark.x1, mark.y1)
                lines = self.frame.clip(np.column_stack(ends))
                self._stroke(mark, lines, joined=False)
                if mark.arrows:
                    self._arrowheads(mark, lines)
            case m.Bundle(filled=True) | m.Contours(filled=True):
                self.painter.setRenderHint(_SMOOTH, self.exact)
                bands.paint_bands(self.painter, mark, self.frame, self.theme)
            case m.Bundle():
                self._bundle(mark)
            case m.Rule():
                self._rule(mark, mark.x, mark.y)
            case m.Points():
                self._points(mark)
            case m.Bars():
                self._bars(mark)
            case m.Squares():
                self._squares(mark)
            case m.Band():
                x, high, low = flat(mark.x, mark.high, mark.low)
                x = np.where(np.isnan(high) | np.isnan(low), np.nan, x)
                self._fill(mark, np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]))
            case m.Area():
                self._fill(mark, *flat(mark.x, mark.y))
            case m.HeatMap():
                self._heat_map(mark)
            case m.Contours():
                self._contours(mark)
            case m.Text():
                self._text(mark)
            case m.Handle():
                self._handle(mark)

    def _pixels(self, *coordinates: ArrayLike) -> list[Floats]:
        rulers = (self.frame.x, self.frame.y) * 2
        return flat(*(r.pixels(values) for r, values in zip(rulers, coordinates, strict=False)))

    def _opacity(self, mark: m.Mark, usual: float) -> float:
        return usual if mark.opacity is None else mark.opacity

    def _pen(self, mark: m.Mark, width: float | None = None, opacity: float = 1) -> QPen:
        return strokes.pen(
            self.theme.colour(mark.role, self._opacity(mark, opacity)),
            width or WIDTHS[mark.weight] * self.theme.line_scale,
            mark.line or LINES.get(mark.role, "solid"),
        )

    def _curve(self, mark: m.Curve) -> None:
        x, y = self._pixels(mark.x, mark.y)
        if 0 < len(x) < _FEWEST_SEGMENTS and self.frame.x.covers(x) and self.frame.y.covers(y):
            self.painter.setPen(self._pen(mark))
            self.painter.drawPolyline(strokes.polygon(np.array((x, y)).T))
            return
        self._stroke(mark, self.frame.path(x, y), joined=True)

    def _stroke(self, mark: m.Mark, lines: Floats, joined: bool) -> None:
        ink = np.abs(lines[:, 2:] - lines[:, :2]).max(axis=1, initial=0).sum()
        is_smear = ink > MOST_THICK_INK
        if is_smear and len(lines) > 1000:
            keys = np.rint(lines).astype(np.int16, order="C").view(np.int64)
            lines, joined = lines[np.unique(keys, return_index=True)[1]], False
        pen = self._pen(mark, 1.0 if is_smear else None)
        is_plain = pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255
        if joined and (self.exact or not is_plain or len(lines) < _FEWEST_SEGMENTS):
            self.painter.setPen(pen)
            for points in runs(lines):
                self.painter.drawPolyline(strokes.polygon(points))
        else:
            # Separate segments paint twice as fast as one stroked path, and look the same.
            pen.setCapStyle(Qt.PenCapStyle.SquareCap if joined else Qt.PenCapStyle.FlatCap)
            self.painter.setPen(pen)
            strokes.draw_lines(self.painter, lines)

    def _arrowheads(self, mark: m.Mark, lines: Floats) -> None:
        size = 6 + 1.6 * WIDTHS[mark.weight] * self.theme.line_scale
        steps = lines[:, 2:] - lines[:, :2]
        lengths = np.hypot(*steps.T)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self._pen(mark).color())
        for index in np.flatnonzero(lengths > 1.5 * size)[-40:]:
            tip, along = lines[index, 2:], steps[index] / lengths[index] * size
            aside = np.array([along[1], -along[0]]) * 0.45
            corners = np.array([tip + along * 0.15, tip - along + aside, tip - along - aside])
            self.painter.drawPolygon(strokes.polygon(corners))

    def _bundle(self, mark: m.Bundle) -> None:
        x, y = np.broadcast_arrays(self.frame.x.pixels(mark.x), self.frame.y.pixels(mark.y))
        ends = np.stack([x[..., :-1], y[..., :-1], x[..., 1:], y[..., 1:]], axis=-1)
        pen = self._pen(mark, 1.0, 0.28 * self.theme.line_scale)
        pen.setStyle(Qt.PenStyle.SolidLine)
        self.painter.setPen(pen)
        lines = self.frame.clip(ends.reshape(-1, 4))
        if self.exact:
            for points in runs(lines):
                self.painter.drawPolyline(strokes.polygon(points))
        else:
            strokes.draw_lines(self.painter, lines)

    def _rule(self, mark: m.Mark, x: float | None, y: float | None) -> None:
        box = self.rect
        self.painter.setRenderHint(_SMOOTH, self.exact)
        self.painter.setPen(self._pen(mark))
        if x is not None and box.left() - 1 <= (at := self.frame.x.pixel(x)) <= box.right() + 1:
            self.painter.drawLine(QPointF(at, box.bottom()), QPointF(at, box.top()))
        if y is not None and box.top() - 1 <= (at := self.frame.y.pixel(y)) <= box.bottom() + 1:
            self.painter.drawLine(QPointF(box.left(), at), QPointF(box.right(), at))

    def _symbols(self, symbol: strokes.Symbol, x: strokes.Places, y: strokes.Places) -> None:
        strokes.draw_symbols(self.painter, symbol, x, y, self.exact)

    def _points(self, mark: m.Points) -> None:
        x: strokes.Places
        y: strokes.Places
        if isinstance(mark.x, float | int) and isinstance(mark.y, float | int):
            x, y, is_few = [self.frame.x.pixel(mark.x)], [self.frame.y.pixel(mark.y)], True
            if not self.frame.holds_one(x[0], y[0]):
                return
        else:
            x, y = self._pixels(mark.x, mark.y)
            inside = self.frame.holds(x, y)
            x, y, is_few = x[inside], y[inside], len(inside) <= 60
            if len(x) > MOST_SYMBOLS:
                self._density(mark, x, y)
                return
        radius = mark.size / 2 * self.symbol_scale
        opacity = self._opacity(mark, 0.9 if is_few else 0.6)
        colour = self.theme.colour(mark.role, opacity).rgba()
        if mark.hollow or mark.shape == "cross":
            self._symbols((mark.shape, radius, 0, colour, 1.7 * self.symbol_scale), x, y)
        else:
            self._symbols((mark.shape, radius, colour, 0, 0), x, y)

    def _density(self, mark: m.Points, x: Floats, y: Floats) -> None:
        cell = 4
        box = self.rect.adjusted(-cell / 2, -cell / 2, cell / 2, cell / 2)
        width, height = int(box.width() / cell) + 1, int(box.height() / cell) + 1
        cells = ((y - box.top()) / cell).astype(int) * width + ((x - box.left()) / cell).astype(int)
        counts = np.bincount(cells, minlength=width * height).reshape(height, width)
        # One point alone stays visible, so outliers are not lost.
        depth = np.where(counts > 0, 0.25 + 0.75 * np.sqrt(counts / counts.max()), 0)
        target = QRectF(box.left(), box.top(), width * cell, height * cell)
        strokes.draw_tint(self.painter, target, depth, self.theme.colour(mark.role))

    def _bars(self, mark: m.Bars) -> None:
        x, y = self.frame.x.clamped, self.frame.y.clamped
        x0, x1, y0, y1 = flat(x(mark.left), x(mark.right), y(mark.bottom), y(mark.top))
        # A bar that is there at all is at least a pixel high, so that rare values show.
        y1 = np.where((y1 < y0) & (y1 > y0 - 1), y0 - 1, y1)
        gap = np.where(x1 - x0 > 5, 1.0, 0.0)
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour(mark.role, self._opacity(mark, 0.6)))
        strokes.draw_boxes(self.painter, x0, y0, x1 - gap, y1)

    def _squares(self, mark: m.Squares) -> None:
        x, y0, _, y1 = np.clip(self._pixels(mark.x, mark.y0, mark.x, mark.y1), -1e4, 1e4)
        side = np.abs(y1 - y0)
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.setPen(strokes.pen(self.theme.colour(mark.role, 0.7), 1))
        self.painter.setBrush(self.theme.colour(mark.role, self._opacity(mark, 0.14)))
        far = np.where(x + side > self.rect.right(), x - side, x + side)
        strokes.draw_boxes(self.painter, x, y0, far, y1)

    def _fill(self, mark: m.Mark, x: Floats, y: Floats) -> None:
        corners = np.clip(np.column_stack(self._pixels(x, y)), -2e4, 2e4)
        corners = corners[~np.isnan(corners).any(axis=1)]
        self.painter.setRenderHint(_SMOOTH, self.exact)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour(mark.role, self._opacity(mark, 0.2)))
        if len(corners) > 2:
            self.painter.drawPolygon(strokes.polygon(corners))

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
        colour = self.theme.colour(mark.role)
        strokes.draw_tint(self.painter, target, depth * self._opacity(mark, 0.55), colour)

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
        points = np.vstack(pieces)
        self._stroke(mark, self.frame.clip(np.hstack([points[:-1], points[1:]])), joined=True)

    def _text(self, mark: m.Text) -> None:
        x, y = self.frame.x.pixel(mark.x), self.frame.y.pixel(mark.y)
        if not self.frame.holds_one(x, y):
            return
        font = self.theme.font(12)
        box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(mark.text) + 6, self.theme.px(16))
        across = {"left": -1, "right": 1}.get(mark.side, 0) * (box.width() / 2 + 7)
        down = {"above": -1, "below": 1}.get(mark.side, 0) * (box.height() / 2 + 6)
        box.moveCenter(QPointF(x + across, y + down))
        box.moveLeft(max(self.rect.left(), min(box.left(), self.rect.right() - box.width())))
        box.moveTop(max(self.rect.top(), min(box.top(), self.rect.bottom() - box.height())))
        shifted = (box.translated(0, rows * box.height()) for rows in (0, -1, 1, -2, 2))
        free = (
            b
            for b in shifted
            if self.rect.contains(b) and not any(map(b.intersects, self._written))
        )
        self._written.append(box := next(free, box))
        self.painter.fillRect(box, self.theme.colour("page", 0.75))
        self.painter.setFont(font)
        self.painter.setPen(self.theme.text_colour(mark.role))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.text)

    def _handle(self, mark: m.Handle) -> None:
        if mark.x is None or mark.y is None:
            self._rule(mark, mark.x, mark.y)
        self.paint_knob(*knob(mark, self.frame), mark.direction, is_in_sight(mark, self.frame))

    def paint_knob(self, x: float, y: float, along: m.Along, is_solid: bool = True) -> None:
        """The one look of what can be dragged: a ringed disc, with arrows for where it can go."""
        radius = KNOB_RADIUS * self.symbol_scale
        orange, page, ink = (self.theme.colour(name).rgba() for name in ("guess", "page", "ink"))
        fill, arrows = (orange, page) if is_solid else (page, orange)
        self._symbols(("circle", radius, fill, ink, 1.6 * self.symbol_scale), [x], [y])
        self._symbols((along, radius * 0.76, arrows, 0, 0), [x], [y])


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
