"""The order of the Tab key: as the layouts read, however late a control was made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        if layout and (item := layout.itemAt(index)):
            if widget := item.widget():
                yield widget
            else:
                yield from _laid_out(item.layout())


def focusable(parent: QWidget) -> Iterator[QWidget]:
    direct = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    by_place = sorted(direct, key=lambda child: (child.y(), child.x()))
    boxed = _laid_out(layout) if isinstance(layout := parent.layout(), QBoxLayout) else ()
    for child in dict.fromkeys([*boxed, *by_place]):
        if child.isVisible() and not child.isWindow():
            takes_tab = child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            if takes_tab and child.isEnabled() and not child.focusProxy():
                yield child
            yield from focusable(child)


def order_by_layout(window: QWidget) -> None:
    for first, second in pairwise(focusable(window)):
        QWidget.setTabOrder(first, second)
