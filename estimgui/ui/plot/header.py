"""A chart's title, hint and legend, set above the frame where they cover no data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from estimgui.scene import marks as m
from estimgui.ui.plot.frame import Frame, Ruler
from estimgui.ui.plot.painter import MarkPainter
from estimgui.ui.theme import Theme

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class LegendEntry(NamedTuple):
    label: str
    kind: str
    role: m.Role
    line: m.LineStyle | None = None
    weight: m.Weight = "normal"
    opacity: float | None = None
    shape: m.Shape = "circle"
    hollow: bool = False

    def swatch(self) -> m.Mark:
        """A mark like the one it stands for, filling the unit square."""
        drawn: m.Mark = m.Curve([0, 1], [0.5, 0.5])
        if self.kind == "point":
            drawn = m.Points(0.5, 0.5, shape=self.shape, hollow=self.hollow)
        elif self.kind == "box":
            drawn = m.Bars(0.15, 0.95, 0.85, 0.15)
        return replace(
            drawn, role=self.role, line=self.line, weight=self.weight, opacity=self.opacity
        )


def _entry(mark: m.Mark) -> LegendEntry:
    match mark:
        case m.Points():
            return LegendEntry(mark.label, "point", mark.role, shape=mark.shape, hollow=mark.hollow)
        case m.Handle() if mark.x is not None and mark.y is not None:
            return LegendEntry(mark.label, "handle", mark.role)
        case m.Bars() | m.HeatMap():
            return LegendEntry(mark.label, "box", mark.role, opacity=mark.opacity)
        case m.Band() | m.Area() | m.Squares():
            return LegendEntry(mark.label, "box", mark.role, opacity=max(0.28, mark.opacity or 0))
        case m.Bundle():
            return LegendEntry(mark.label, "line", mark.role, "solid", "thin", 0.6)
    return LegendEntry(mark.label, "line", mark.role, mark.line, mark.weight, mark.opacity)


def legend(marks: Sequence[m.Mark]) -> tuple[LegendEntry, ...]:
    return tuple({mark.label: _entry(mark) for mark in marks if mark.label}.values())


@dataclass(frozen=True)
class Header:
    theme: Theme
    title: tuple[str, QRectF]
    hint: tuple[str, QRectF]
    entries: Sequence[tuple[LegendEntry, QRectF]]
    height: float

    @cached_property
    def reserved(self) -> int:
        """In a large chart, a line for a legend that may appear, and one for a hint after it."""
        lines = 3 if self.hint[1].top() > self.title[1].top() else 2
        return lines * self.theme.px(17) + 3

    def paint_title(self, painter: QPainter) -> None:
        painter.setPen(self.theme.colour("ink"))
        painter.setFont(self.theme.font(13, bold=True))
        painter.drawText(self.title[1], _LEFT | Qt.TextFlag.TextWordWrap, self.title[0])

    def paint_legend(self, painter: QPainter, exact: bool) -> None:
        theme = self.theme
        painter.setPen(theme.colour("ink"))
        painter.setFont(theme.font(12))
        for entry, box in self.entries:
            painter.drawText(box.adjusted(theme.px(24), 0, 8, 0), _LEFT, entry.label)
        painter.setPen(theme.text_colour("guess"))
        painter.drawText(self.hint[1], _LEFT, self.hint[0])
        for entry, box in self.entries:
            across = Ruler((0, 1), False, box.left(), box.left() + theme.px(20))
            frame = Frame(across, Ruler((0, 1), False, box.bottom(), box.top()))
            marker = MarkPainter(painter, frame, theme, exact)
            if entry.kind == "handle":
                marker.symbol_scale *= 0.7
                painter.setClipRect(box)
                marker.paint_knob(across.at(0.5), box.center().y(), "xy")
            else:
                marker.paint(entry.swatch())


@lru_cache(maxsize=32)
def lay_out(
    title: str, hint: str, entries: tuple[LegendEntry, ...], width: int, theme: Theme
) -> Header:
    left, right, line = 6.0, width - 6.0, theme.px(17)
    small, bold = QFontMetricsF(theme.font(12)), QFontMetricsF(theme.font(13, bold=True))
    title = bold.elidedText(title, Qt.TextElideMode.ElideRight, 1.8 * (right - left))
    title_width = bold.horizontalAdvance(title)
    title_lines = 0 if not title else 1 if title_width <= right - left else 2
    title_box = QRectF(left, 2, right - left, line * title_lines)
    x, y = left, title_box.bottom() + 1
    hint_width = small.horizontalAdvance(hint) + 1
    widths = [theme.px(24) + small.horizontalAdvance(e.label) + 1 + theme.px(10) for e in entries]
    # Right-aligned beside the title where there is room, so that a changing title moves nothing.
    beside = right - sum(widths) - hint_width - bool(hint) * 8 - 1
    if entries and left + title_width + 24 <= beside:
        x, y = beside, title_box.top()

    def place(text: str, swatch: float) -> tuple[str, QRectF]:
        nonlocal x, y
        text = small.elidedText(text, Qt.TextElideMode.ElideRight, right - left - swatch)
        size = swatch + small.horizontalAdvance(text) + 1
        if x > left and x + size > right:
            x, y = left, y + line
        box = QRectF(x, y, size, line)
        x += size + theme.px(10)
        return text, box

    placed = []
    for entry in entries:
        label, box = place(entry.label, theme.px(24))
        placed.append((entry._replace(label=label), box))
    if not hint or (title_lines == 1 and left + title_width + 16 + hint_width <= right):
        hint_place = hint, QRectF(right - hint_width, 2, hint_width, line)
    else:
        hint_place = place(hint, 0)
    return Header(theme, (title, title_box), hint_place, placed, y + (line if x > left else 0))
