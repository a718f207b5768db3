"""Drives the real window with real input events. The benchmarks use it too."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
)

from estimgui.ui.runner import Runner

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
PRESS, MOVE, RELEASE = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonRelease,
)


def mouse(widget, kind, x, y):
    at = QPointF(x, y)
    button, held = NONE if kind == MOVE else LEFT, NONE if kind == RELEASE else LEFT
    QApplication.sendEvent(
        widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, PLAIN)
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.0002)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)


def pixels(widget):
    image = widget.grab().toImage()
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def look_the_same(one, other):
    """A cached layer rounds its colours, and the odd edge pixel, differently."""
    return (np.abs(one - other) > 8).sum() <= 60


class Driver:
    def __init__(self, window):
        self.window, self.store = window, window.store

    def settle(self):
        wait_until(self.window.is_settled)
        QApplication.processEvents()
        return self

    def open(self, panel, view=None, preset=None, **settings):
        """Set the scene directly, for what a test is not about."""
        session = self.store.session.at(panel, view)
        session = session.with_preset(preset) if preset else session
        self.store.go(session.with_settings(session.settings.changed(settings)))
        return self.settle()

    @property
    def settings(self):
        return self.store.session.settings

    @property
    def quantities(self):
        return self.window.page.output.report().quantities

    @property
    def scene(self):
        return self.window.page.stage.scene

    @property
    def message(self):
        return self.window.banner.label.text() if self.window.banner.isVisible() else ""

    def pane(self, index=0):
        """A chart, or a table whose QTableWidget is `.table`."""
        return self.window.page.stage.panes[index]

    def visible(self, kind, name=None, within=None):
        found = (within or self.window).findChildren(kind)
        return [w for w in found if w.isVisible() and name in (None, w.objectName())]

    def control(self, kind, key, part=0):
        if not self.visible(kind, key):
            self.press("More controls")
        return self.visible(kind, key)[part]

    def press(self, label, within=None):
        """Click the button or check box with this text or accessible name."""
        buttons = self.visible(QAbstractButton, within=within)
        found = next(b for b in buttons if label in (b.text().replace("&", ""), b.accessibleName()))
        QTest.mouseClick(found, LEFT, PLAIN, QPoint(8, found.height() // 2))
        return self.settle()

    def type(self, key, text, part=0):
        box = self.control(QLineEdit, key, part)
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        return self.settle()

    def choose(self, key, value):
        chooser = self.control(QComboBox, key)
        chooser.showPopup()
        view = chooser.view()
        view.setCurrentIndex(view.model().index(chooser.findData(value), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        return self.settle()

    def slide(self, key, share, part=0):
        """Drag a slider to a share of its length."""
        slider = self.control(QSlider, key, part)
        ends = slider.pixel_of(slider.value()), slider.pixel_of(round(share * slider.maximum()))
        return self.trace(slider, [(x, 8) for x in (ends[0], sum(ends) / 2, ends[1])])

    def trace(self, widget, pixels):
        mouse(widget, PRESS, *pixels[0])
        for pixel in pixels[1:]:
            mouse(widget, MOVE, *pixel)
            self.settle()
        mouse(widget, RELEASE, *pixels[-1])
        return self.settle()

    def pixel(self, pane, x, y):
        frame = self.pane(pane).frame
        return float(frame.x.pixels(x)), float(frame.y.pixels(y))

    def drag(self, pane, *places):
        """Press at the first place and let go at the last, in data units. One place is a click."""
        return self.trace(self.pane(pane).viewport(), [self.pixel(pane, *p) for p in places])

    def drag_handle(self, pane, name, x=None, y=None):
        target = next(each for each in self.pane(pane).targets() if each.name == name)
        to = self.pixel(pane, 1 if x is None else x, 1 if y is None else y)
        end = target.pixel[0] if x is None else to[0], target.pixel[1] if y is None else to[1]
        return self.trace(self.pane(pane).viewport(), [target.pixel, end])

    def right_click(self, pane, x, y):
        viewport, at = self.pane(pane).viewport(), QPointF(*self.pixel(pane, x, y)).toPoint()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
        QApplication.sendEvent(viewport, event)
        return self.settle()

    def edit_cell(self, pane, row, column, text):
        table = self.pane(pane).table
        centre = table.visualItemRect(table.item(row, column)).center()
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, centre)
        QTest.keyClick(table, Qt.Key.Key_F2)
        editor = self.visible(QLineEdit, within=table)[0]
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QApplication.processEvents()
        return self.settle()

    def menu(self, text):
        """Click the menu item with this text."""
        action = next(a for a in self.window.actions() if a.text().replace("&", "") == text)
        menu = next(each for each in action.associatedObjects() if isinstance(each, QMenu))
        menu.popup(self.window.pos())
        assert action.isEnabled(), text
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        return self.settle()

    def dialog(self, kind):
        wait_until(lambda: self.visible(kind), 20)
        return self.visible(kind)[-1]

    def pick_file(self, path):
        dialog = self.dialog(QFileDialog)
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)
        return self.finish_work()

    def finish_work(self):
        """Wait for every file, check and computation that is under way."""
        QApplication.processEvents()
        wait_until(lambda: not any(each.is_busy for each in self.window.findChildren(Runner)))
        return self.settle()

    def open_file(self, path):
        return self.keys("Ctrl+O").pick_file(path)

    def keys(self, shortcut):
        """Press a shortcut such as "Ctrl+Z" in the window."""
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, shortcut)
        return self.settle()
