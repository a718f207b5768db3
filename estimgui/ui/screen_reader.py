"""What a screen reader is told, where Qt's own account of a widget is wrong or missing."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAccessibleEvent
from PySide6.QtWidgets import QAccessibleWidget, QApplication, QWidget
from shiboken6 import isValid

from estimgui.ui.overrides import overrides_qt

USES_NOTIFICATIONS = sys.platform == "linux"
"""Orca 43 ignores an announcement, but reads a notification that appears."""


@overrides_qt
class _Interface(QAccessibleWidget):
    def __init__(self, widget: QWidget, role: QAccessible.Role, words: Callable[[], str]) -> None:
        super().__init__(widget, role)
        self._words = words

    def text(self, kind: QAccessible.Text) -> str:
        return self._words() if kind == QAccessible.Text.Name else super().text(kind)


# Qt deletes an interface with its widget, but Python would delete it sooner unless it is held.
_interfaces: list[_Interface] = []


def speak_as(
    widget: QWidget, words: Callable[[], str], role: QAccessible.Role = QAccessible.Role.StaticText
) -> None:
    """`words` is called only when a screen reader asks for them.

    Call it after connecting signals to the widget's own methods. Each such connection gives the
    widget a new meta-object, and Qt then goes back to its own interface.
    """
    if stock := QAccessible.queryAccessibleInterface(widget):
        QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(stock))
    _interfaces[:] = [*filter(isValid, _interfaces), made := _Interface(widget, role, words)]
    QAccessible.registerAccessibleInterface(made)


def is_listening() -> bool:
    return QAccessible.isActive()


def say_again(widget: QWidget) -> None:
    """Its words have changed. A reader keeps the old ones until it is told."""
    if is_listening():
        QAccessible.updateAccessibility(QAccessibleEvent(widget, QAccessible.Event.NameChanged))


class _Notification(QWidget):
    """Takes no room on the screen."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setGeometry(0, 0, 0, 0)
        speak_as(self, self.accessibleName, QAccessible.Role.Notification)

    def post(self, text: str) -> None:
        self.hide()
        self.setAccessibleName(text)
        self.show()


def announce(near: QObject | None, text: str) -> None:
    """Qt drops an announcement that no widget sends, so the window in front sends it."""
    if not (text and is_listening()):
        return
    window = QApplication.activeWindow() or (near.window() if isinstance(near, QWidget) else None)
    if window is None:
        return
    if USES_NOTIFICATIONS:
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        (window.findChild(_Notification, options=direct) or _Notification(window)).post(text)
    else:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(window, text))
