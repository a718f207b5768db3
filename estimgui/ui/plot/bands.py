"""A surface as filled bands between its level lines, deepest at its best point."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath

from estimgui.scene import marks as m
from estimgui.stats.arrays import Floats
from estimgui.ui.plot import strokes
from estimgui.ui.plot.frame import Frame
from estimgui.ui.theme import Theme


def paint_bands(painter: QPainter, mark: m.Bundle | m.Contours, frame: Frame, theme: Theme) -> None:
    """Each region covers the one before, so that no seam shows between bands."""
    x, y = frame.x.pixels(mark.x), frame.y.pixels(mark.y)
    regions = list(_below_levels(x, y, mark) if isinstance(mark, m.Contours) else _rings(x, y))
    painter.setPen(Qt.PenStyle.NoPen)
    for count, outlines in enumerate(regions, 1):
        path = QPainterPath()
        for outline in outlines:
            path.addPolygon(strokes.polygon(outline))
        painter.setBrush(theme.band_colour(count / len(regions)))
        painter.drawPath(path)


def _rings(x: Floats, y: Floats) -> Iterator[list[Floats]]:
    rings = np.stack(np.broadcast_arrays(np.atleast_2d(x), np.atleast_2d(y)), axis=-1)
    rings = rings[np.isfinite(rings).all(axis=(1, 2))]
    for index in np.argsort(-np.ptp(rings, axis=1).sum(axis=1)):
        yield [rings[index]]


def _below_levels(x: Floats, y: Floats, mark: m.Contours) -> Iterator[list[Floats]]:
    import contourpy

    generator = contourpy.contour_generator(
        x, y, np.ma.masked_invalid(mark.z), fill_type=contourpy.FillType.ChunkCombinedOffset
    )
    levels = np.asarray(mark.levels, dtype=float)
    for level in np.sort(levels[np.isfinite(levels)])[::-1]:
        (points,), (starts,) = generator.filled(-np.inf, level)  # type: ignore[misc]
        yield [] if points is None else np.split(points, np.asarray(starts)[1:-1])
