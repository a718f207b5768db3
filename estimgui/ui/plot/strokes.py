"""Arrays of pixels become lines, rectangles, symbols and images, each in one call to Qt."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from estimgui.scene.marks import Along, LineStyle, Shape
from estimgui.stats.arrays import Floats

Places = Floats | tuple[list[float], list[float]]
"""Rows of x and of y. For one symbol, building an array would cost more than it saves."""
_BATCH = 2048
_DASHES = {"dash": [3.5, 2.0], "dot": [1.2, 1.6], "dashdot": [4.5, 1.6, 1.2, 1.6]}
_CORNERS = {
    "square": (4, np.pi / 4, 1.25, 1.25),
    "diamond": (4, 0.0, 1.3, 1.3),
    "triangle": (3, 0.0, 1.35, 1.35),
    "star": (10, 0.0, 1.55, 0.7),
}


def pen(colour: QColor, width: float, line: LineStyle = "solid", *, square: bool = False) -> QPen:
    """Pens are shared, so must not be changed. A `square` end overlaps the next segment."""
    return _pen(colour.rgba(), width, line, square)


@lru_cache(maxsize=256)
def _pen(colour: int, width: float, line: LineStyle, square: bool) -> QPen:
    cap = Qt.PenCapStyle.SquareCap if square else Qt.PenCapStyle.FlatCap
    made = QPen(QColor.fromRgba(colour), width, Qt.PenStyle.SolidLine, cap)
    if line != "solid":
        made.setDashPattern([length / width for length in dashes(line, width)])
    return made


def dashes(line: LineStyle, width: float) -> list[float]:
    """The lengths of a dash, a gap and so on, in pixels."""
    return [length * max(2, width) for length in _DASHES[line]]


@lru_cache(maxsize=64)
def _polygon(corners: int) -> tuple[QPolygonF, Floats]:
    made: QPolygonF = pg.functions.create_qpolygonf(corners)
    return made, pg.functions.ndarray_from_qpolygonf(made)


def polygon(points: Floats) -> QPolygonF:
    """Use it at once: the next polygon with as many corners takes its memory."""
    made, memory = _polygon(len(points))
    memory[:] = points
    return made


@cache
def _batch(kind: type, fields: int) -> tuple[Floats, Any]:
    """Memory that numpy and Qt share. Making it costs more than most drawing does."""
    array = PrimitiveArray(kind, fields)
    array.resize(_BATCH)
    return array.ndarray(), array.drawargs()[0]


def _draw_all(draw: Callable[..., None], kind: type, rows: Floats, *more: QPixmap) -> None:
    memory, first = _batch(kind, rows.shape[1])
    for start in range(0, len(rows), _BATCH):
        some = rows[start : start + _BATCH]
        memory[: len(some)] = some
        draw(first, len(some), *more)


def draw_lines(painter: QPainter, lines: Floats) -> None:
    _draw_all(painter.drawLines, QLineF, lines)


def draw_boxes(painter: QPainter, corners: Floats) -> None:
    """`corners` has rows of x and y, and of the opposite x and y."""
    one, other = corners[:2], corners[2:]
    boxes = np.concatenate([np.minimum(one, other), np.abs(other - one)])
    _draw_all(painter.drawRects, QRectF, boxes.T[np.minimum(boxes[2], boxes[3]) > 0])


def draw_tint(painter: QPainter, target: QRectF, depth: Floats, colour: QColor) -> None:
    """An image of one colour, whose opacity is `depth`, top row first."""
    channels = np.array([colour.blue(), colour.green(), colour.red(), 255], dtype=np.float32)
    pixels = (depth.astype(np.float32)[:, :, None] * channels).astype(np.uint8, order="C")
    image = pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(target, image.copy())


@lru_cache(maxsize=64)
def _outline(shape: Shape | Along, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape in ("x", "y", "xy"):
        base, half = (0.5, 0.36) if shape == "xy" else (0.2, 0.62)
        head = radius * np.array([[1, 0], [base, half], [base, -half]])
        for axis in shape:
            for sign in (1, -1):
                path.addPolygon(polygon(sign * (head if axis == "x" else head[:, ::-1])))
                path.closeSubpath()
    elif shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif shape == "cross":
        for sign in (1, -1):
            path.moveTo(-radius, -radius * sign)
            path.lineTo(radius, radius * sign)
    else:
        corners, turn, outer, inner = _CORNERS[shape]
        angles = turn + np.arange(corners) * 2 * np.pi / corners
        reach = radius * np.where(np.arange(corners) % 2, inner, outer)
        path.addPolygon(polygon(np.column_stack([reach * np.sin(angles), -reach * np.cos(angles)])))
        path.closeSubpath()
    return path


Symbol = tuple[Shape | Along, float, int, int, float]
"""Shape, or the axes of a handle's arrowheads; radius; fill and edge as ARGB; the edge's width."""


def _draw_each(painter: QPainter, symbol: Symbol, x: Iterable[float], y: Iterable[float]) -> None:
    shape, radius, fill, edge, width = symbol
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(QColor.fromRgba(fill))
    painter.setPen(pen(QColor.fromRgba(edge), width) if width else QPen(Qt.PenStyle.NoPen))
    for across, down in zip(x, y, strict=True):
        painter.drawPath(_outline(shape, radius).translated(across, down))


@lru_cache(maxsize=128)
def _sprite(symbol: Symbol, ratio: float) -> tuple[QPixmap, int]:
    side = 2 * int(np.ceil((symbol[1] * 1.6 + symbol[4]) * ratio))
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.scale(ratio, ratio)
        _draw_each(painter, symbol, [side / 2 / ratio], [side / 2 / ratio])
    sprite.setDevicePixelRatio(ratio)
    return sprite, side


def draw_symbols(painter: QPainter, symbol: Symbol, points: Places, ratio: float | None) -> None:
    """On a screen with this pixel `ratio`, one sprite is stamped. With None, each is a vector."""
    if ratio is None:
        _draw_each(painter, symbol, *points)
        return
    sprite, side = _sprite(symbol, ratio)
    if isinstance(points, tuple):
        left, top = (round(along[0] * ratio) - side / 2 for along in points)
        painter.drawPixmap(QPointF(left / ratio, top / ratio), sprite)
    else:
        stamps = np.empty((points.shape[1], 10))
        stamps[:] = 0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
        stamps.T[:2] = np.rint(points * ratio) / ratio
        _draw_all(painter.drawPixmapFragments, QPainter.PixmapFragment, stamps, sprite)
