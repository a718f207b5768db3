"""The order of the Tab key: as the window reads, however late a control was made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSpinBox, QComboBox, QTabWidget, QWidget


def _passes_focus_on(child: QWidget, parent: QWidget) -> bool:
    """Asking `focusProxy` would make PySide keep the proxy, such as a chart, for ever."""
    if isinstance(parent, QAbstractScrollArea):
        return child is parent.viewport()
    return isinstance(child, QTabWidget) or isinstance(parent, QComboBox | QAbstractSpinBox)


def _focusable(parent: QWidget) -> Iterator[QWidget]:
    # By position, not by layout: PySide's wrappers of layout items outlive them, and then stand
    # in for whatever Qt next puts at the same address.
    direct = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted(direct, key=lambda child: (child.y(), child.x())):
        if child.isVisible() and not child.isWindow():
            takes_tab = child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            if takes_tab and child.isEnabled() and not _passes_focus_on(child, parent):
                yield child
            yield from _focusable(child)


def order_by_position(window: QWidget) -> None:
    for first, second in pairwise(_focusable(window)):
        QWidget.setTabOrder(first, second)
