"""The order of the Tab key: as the window reads, however late a control was made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _focusable(parent: QWidget) -> Iterator[QWidget]:
    # By position, not by layout: PySide's wrappers of layout items outlive them, and then stand
    # in for whatever Qt next puts at the same address.
    direct = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted(direct, key=lambda child: (child.y(), child.x())):
        if child.isVisible() and not child.isWindow():
            takes_tab = child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            if takes_tab and child.isEnabled() and not child.focusProxy():
                yield child
            yield from _focusable(child)


def order_by_position(window: QWidget) -> None:
    for first, second in pairwise(_focusable(window)):
        QWidget.setTabOrder(first, second)
