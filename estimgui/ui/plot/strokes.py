"""Arrays of pixels become lines, rectangles, symbols and images, each in one call to Qt."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from estimgui.scene.marks import Along, LineStyle, Shape
from estimgui.stats.arrays import Floats

Places = Floats | list[float]
_FEW = 6
"""Below this many symbols, building an array costs more than it saves."""
_DASHES = {"dash": [3.5, 2.0], "dot": [1.2, 1.6], "dashdot": [4.5, 1.6, 1.2, 1.6]}
_CORNERS = {
    "square": (4, np.pi / 4, 1.25, 1.25),
    "diamond": (4, 0.0, 1.3, 1.3),
    "triangle": (3, 0.0, 1.35, 1.35),
    "star": (10, 0.0, 1.55, 0.7),
}


def pen(colour: QColor, width: float, line: LineStyle = "solid") -> QPen:
    return QPen(_pen(colour.rgba(), width, line))


@lru_cache(maxsize=256)
def _pen(colour: int, width: float, line: LineStyle) -> QPen:
    made = QPen(QColor.fromRgba(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if line != "solid":
        made.setDashPattern([length * max(1, 2 / width) for length in _DASHES[line]])
    return made


def polygon(points: Floats) -> QPolygonF:
    made: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(made)[:] = points
    return made


def _filled(kind: type, rows: Floats) -> PrimitiveArray:
    array = PrimitiveArray(kind, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


def draw_lines(painter: QPainter, lines: Floats) -> None:
    if len(lines):
        array = _filled(QLineF, lines)
        painter.drawLines(*array.drawargs())


def draw_boxes(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    boxes = np.column_stack([np.minimum(x0, x1), np.minimum(y0, y1), abs(x1 - x0), abs(y1 - y0)])
    if len(boxes := boxes[boxes[:, 2:].min(axis=1) > 0]):
        array = _filled(QRectF, boxes)
        painter.drawRects(*array.drawargs())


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


def _draw_each(painter: QPainter, symbol: Symbol, x: Places, y: Places) -> None:
    shape, radius, fill, edge, width = symbol
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(QColor.fromRgba(fill))
    painter.setPen(pen(QColor.fromRgba(edge), width) if width else QPen(Qt.PenStyle.NoPen))
    for across, down in zip(x, y, strict=True):
        painter.drawPath(_outline(shape, radius).translated(across, down))


@lru_cache(maxsize=128)
def _sprite(symbol: Symbol, ratio: float) -> QPixmap:
    side = 2 * int(np.ceil((symbol[1] * 1.6 + symbol[4]) * ratio))
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.scale(ratio, ratio)
        _draw_each(painter, symbol, [side / 2 / ratio], [side / 2 / ratio])
    sprite.setDevicePixelRatio(ratio)
    return sprite


def draw_symbols(painter: QPainter, symbol: Symbol, x: Places, y: Places, exact: bool) -> None:
    """On screen one sprite is stamped many times; `exact` draws each as a vector."""
    if exact:
        _draw_each(painter, symbol, x, y)
        return
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(symbol, ratio)
    if len(x) < _FEW:
        half = sprite.width() / 2
        for across, down in zip(x, y, strict=True):
            left, top = round(across * ratio) - half, round(down * ratio) - half
            painter.drawPixmap(QPointF(left / ratio, top / ratio), sprite)
    else:
        stamps = np.empty((len(x), 10))
        stamps[:, 0], stamps[:, 1] = x, y
        stamps[:, :2] = np.rint(stamps[:, :2] * ratio) / ratio
        stamps[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
        array = _filled(QPainter.PixmapFragment, stamps)
        painter.drawPixmapFragments(*array.drawargs(), sprite)  # type: ignore[call-arg]
