"""Sharing the stage among a scene's charts and tables."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from PySide6.QtCore import QRect

from estimgui.scene import marks as m
from estimgui.scene.scene import Grid, PaneLayout, Split
from estimgui.ui.theme import Theme

_SHORT_TABLE = 6


def _least_height(item: PaneLayout, theme: Theme) -> int:
    """A short table should be seen whole, and the named rows of a chart must not overlap."""
    if isinstance(item, m.Chart) and item.y.categories is not None:
        return theme.px(14) * len(item.y.categories) + theme.px(72)
    if not isinstance(item, Grid) or len(item.rows) + bool(item.footer) > _SHORT_TABLE:
        return 0
    return theme.px(16) * (len(item.rows) + bool(item.footer)) + theme.px(44)


def tiles(layout: PaneLayout, rect: QRect, theme: Theme) -> Iterator[QRect]:
    if not isinstance(layout, Split):
        yield rect
        return
    length = rect.width() if layout.across else rect.height()
    sizes = [length * weight / sum(layout.weights) for weight in layout.weights]
    for index, item in enumerate(() if layout.across or len(sizes) < 2 else layout.items):
        if (least := min(_least_height(item, theme), length / 2)) > sizes[index]:
            sizes = [size * (length - least) / (length - sizes[index]) for size in sizes]
            sizes[index] = least
    edges = pairwise(map(round, accumulate(sizes, initial=0.0)))
    for item, (start, end) in zip(layout.items, edges, strict=True):
        if layout.across:
            tile = QRect(rect.x() + start, rect.y(), end - start, rect.height())
        else:
            tile = QRect(rect.x(), rect.y() + start, rect.width(), end - start)
        yield from tiles(item, tile, theme)


def above_same_axis(layout: PaneLayout) -> Iterator[m.Chart]:
    if isinstance(layout, Split):
        for upper, lower in pairwise(() if layout.across else layout.items):
            if isinstance(upper, m.Chart) and isinstance(lower, m.Chart):
                yield from [upper] * (upper.x.label == lower.x.label)
        for item in layout.items:
            yield from above_same_axis(item)
