"""Where a chart's frame, ticks and axis labels go in the room that it has."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from estimgui.scene import ranges
from estimgui.scene.marks import Axis, Chart
from estimgui.stats.arrays import Floats
from estimgui.ui.plot.frame import Frame, Ruler
from estimgui.ui.theme import Theme

ShownRanges = tuple[ranges.Range, ranges.Range]
TICK_TEXT = 11


@dataclass(frozen=True)
class Placement:
    frame: Frame
    ticks: tuple[ranges.Ticks, ranges.Ticks]
    labels: tuple[QRectF, QRectF]
    grid: Floats


def _across_ticks(axis: Axis, shown: ranges.Range, length: float, theme: Theme) -> ranges.Ticks:
    found = ranges.ticks(axis, shown, length / theme.px(32 if axis.whole else 48))
    if axis.categories:
        metrics = QFontMetricsF(theme.font(TICK_TEXT))
        room, elide = length / (shown[1] - shown[0]) - 2, Qt.TextElideMode.ElideRight
        return [(at, metrics.elidedText(text, elide, room)) for at, text in found]
    widest = max((theme.width(text, TICK_TEXT) for _, text in found), default=0) + 10
    if widest * len(found) > length:
        found = ranges.ticks(axis, shown, length / (widest + 6))
    return found[:: max(1, math.ceil(widest * (len(found) - 1) / length))]


def place(
    chart: Chart, shown: ShownRanges, top: float, width: int, height: int, theme: Theme
) -> Placement:
    measure, line = partial(theme.width, pixels=TICK_TEXT), theme.px(17)
    tick_line = line * (chart.x.categories != [])
    bottom = max(top + 10, height - tick_line - line * bool(chart.x.label) - 5)
    y_ticks = ranges.ticks(chart.y, shown[1], (bottom - top) / theme.px(34))
    widest = max((measure(text) for _, text in y_ticks), default=0)
    # One usual margin keeps stacked charts in line and stops the frame from twitching.
    margin = max(theme.px(58), 12 * math.ceil((widest + line * bool(chart.y.label) + 10) / 12))
    left, right = float(margin), float(max(margin + 10, width - theme.px(16)))
    if chart.equal:
        across, up = (high - low for low, high in shown)
        unit = min((right - left) / across, (bottom - top) / up)
        left += round((right - left - unit * across) / 2)
        right, bottom = left + max(10, unit * across), top + max(10, unit * up)
        y_ticks = ranges.ticks(chart.y, shown[1], (bottom - top) / theme.px(34))
    x, y = Ruler(shown[0], chart.x.log, left, right), Ruler(shown[1], chart.y.log, bottom, top)
    x_ticks = [
        (at, text if x.at(at) + measure(text) / 2 <= width or chart.x.categories else "")
        for at, text in _across_ticks(chart.x, shown[0], right - left, theme)
    ]
    upright = [round(x.at(at)) for at, _ in x_ticks if chart.x.categories is None]
    level = [round(y.at(at)) for at, _ in y_ticks if chart.y.categories is None]
    grid = [(at, top, at, bottom) for at in upright] + [(left, at, right, at) for at in level]
    middle, centre = (left + right) / 2, (top + bottom) / 2
    wide, tall = min(middle, width - middle), min(centre - top + 9, height - centre)
    labels = (
        QRectF(middle - wide, bottom + 3 + tick_line, 2 * wide, line),
        QRectF(left - margin + 1, centre - tall, line, 2 * tall),
    )
    return Placement(
        Frame(x, y), (x_ticks, y_ticks), labels, np.reshape(grid, (-1, 4)).astype(float)
    )
