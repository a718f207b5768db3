"""A column that is turned page by page, since a clicker cannot scroll."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QWidget

from estimgui.ui.overrides import overrides_qt

MARGIN, GAP = 10, 6


@overrides_qt
class Pages(QWidget):
    turned = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._groups: list[Sequence[QWidget]] = []
        self.pages: list[list[QWidget]] = [[]]
        self._anchor: QWidget | None = None
        """A block of the page in sight. Pages change as formulas are typeset."""

    def add(self, *blocks: QWidget, is_in_sight: bool = False) -> None:
        """They stay on one page if they can."""
        self._groups.append(blocks)
        if is_in_sight:
            self._anchor = blocks[-1]

    @property
    def index(self) -> int:
        return next((n for n, page in enumerate(self.pages) if self._anchor in page), 0)

    def turn(self, steps: int) -> bool:
        """Says whether there was such a page."""
        self._arrange()
        if has_page := 0 <= self.index + steps < len(self.pages):
            self._anchor = self.pages[self.index + steps][0]
            self._arrange()
        return has_page

    def _arrange(self) -> None:
        width, room = self.width() - 2 * MARGIN, self.height()
        self.pages, top = [[]], 0
        places: dict[QWidget, tuple[int, int]] = {}
        for group in self._groups:
            for block in group:
                block.resize(width, block.height())  # Text finds its height from its width.
            heights = [_height(block, width) for block in group]
            together = sum(heights) + GAP * (len(group) - 1)
            for block, height in zip(group, heights, strict=True):
                needed = together if block is group[0] and together <= room else height
                if top and top + needed > room:
                    self.pages.append([])
                    top = 0
                self.pages[-1].append(block)
                places[block] = top, height
                top += height + GAP
        in_sight = self.pages[self.index]
        for block, (top, height) in places.items():
            # Hidden text is not laid out, so the other pages wait below the edge.
            block.setGeometry(MARGIN, top if block in in_sight else top + room + 1, width, height)
        self.turned.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self._arrange()
        return super().event(event)


def _height(block: QWidget, width: int) -> int:
    if block.minimumHeight() == block.maximumHeight():
        return block.minimumHeight()
    return block.heightForWidth(width) if block.hasHeightForWidth() else block.sizeHint().height()
