"""What the random user does with the mouse and the keys, to whatever is in sight."""

import random

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QDockWidget,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTableWidget,
    QTextBrowser,
    QWidget,
)

from estimgui.ui.controls.formula_entry import FormulaEntry
from estimgui.ui.plot.chart_view import ChartView
from tests.driver import LEFT, MOVE, NONE, PLAIN, PRESS, RELEASE, mouse
from tests.fuzz.formulas import typed_formula

TYPED = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "3",
    "0,5",
    "7/10",
    "50%",
    "999",
    "1e-9",
    "1e6",
    "1e300",
    "nan",
    "-inf",
    "1..2",
    "<b>",
    "abc",
]
WORDS = ["mean", "bayes prior", "bootstrap", "x / n", "n / sum(x)", "x > 1", "$x^$", "{mean}", "é𝑥"]
CHART_KEYS = [
    "Left",
    "Right",
    "Up",
    "Down",
    "Space",
    "Delete",
    "Return",
    "H",
    "T",
    "E",
    "+",
    "-",
    "0",
]
CHART_KEYS += ["Shift+Right", "Ctrl+Left", "Ctrl+Up", "Home", "End"]
LIST_KEYS = ["Down", "Up", "Space", "Return", "F2", "Delete", "Shift+Down", "Ctrl+C", "Ctrl+Del"]


def in_sight(within, kind):
    """Far cheaper than findChildren, since most widgets lie in hidden tabs."""
    shown = [within]
    for widget in shown:
        shown += [w for w in widget.children() if isinstance(w, QWidget) and w.isVisible()]
    return [each for each in shown[1:] if isinstance(each, kind)]


class Gestures:
    def __init__(self, user, seed):
        self.user, self.window, self.rng = user, user.window, random.Random(seed)

    def any(self, kind):
        """Half of its attention goes to an open pane or dialog, such as a lesson."""
        window = QApplication.activeModalWidget() or self.window
        found = [each for each in in_sight(window, kind) if each.isEnabled()]
        panes = [each for each in window.children() if isinstance(each, QDialog | QDockWidget)]
        if self.rng.random() < 0.5:
            inside = [each for each in found if any(p.isAncestorOf(each) for p in panes)]
            found = inside or found
        return self.rng.choice(found) if found else None

    def trace(self, widget, pixels):
        mouse(widget, PRESS, *pixels[0])
        for pixel in pixels[1:]:
            mouse(widget, MOVE, *pixel)
        mouse(widget, RELEASE, *pixels[-1])

    def slide(self):
        if slider := self.any(QSlider):
            x = self.rng.choice([-50, slider.width() + 50, self.rng.uniform(0, slider.width())])
            self.trace(slider, [(slider.pixel_of(slider.value()), 8), (x, 8)])

    def anywhere(self, widget):
        return self.rng.uniform(-0.3, 1.3) * widget.width(), self.rng.uniform(
            -0.3, 1.3
        ) * widget.height()

    def on_something(self, chart):
        inside = [t.pixel for t in chart.targets() if chart.frame.holds(*t.pixel)]
        return self.rng.choice([*inside, self.anywhere(chart)])

    def drag(self):
        if chart := self.any(ChartView):
            path = [self.anywhere(chart) for _ in range(self.rng.randrange(3))]
            self.trace(chart.viewport(), [self.on_something(chart), *path])

    def right_click(self):
        if view := self.any(QAbstractScrollArea):
            is_chart = isinstance(view, ChartView)
            at = QPoint(*map(round, self.on_something(view))) if is_chart else self.inside(view)
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
            QApplication.sendEvent(view.viewport(), event)

    def hover(self):
        if chart := self.any(ChartView):
            self._point(chart.viewport(), *self.on_something(chart))
        elif widget := self.any(QWidget):
            self._point(widget, *self.anywhere(widget))

    def inside(self, widget):
        return QPoint(*(self.rng.randrange(max(1, side)) for side in widget.size().toTuple()))

    def ask_for_tooltip(self):
        if widget := self.any(QWidget):
            at = self.inside(widget)
            QApplication.sendEvent(
                widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at))
            )

    def click(self):
        if widget := self.any(QWidget):
            at = self.inside(widget)
            QTest.mouseClick(widget, LEFT, PLAIN, at)
            if self.rng.random() < 0.5:
                QTest.mouseDClick(widget, LEFT, PLAIN, at)
                QTest.mouseRelease(widget, LEFT, PLAIN, at)

    def _point(self, widget, x, y):
        at = QPointF(x, y)
        QApplication.sendEvent(
            widget, QMouseEvent(MOVE, at, widget.mapToGlobal(at), NONE, NONE, PLAIN)
        )

    def zoom(self):
        if chart := self.any(ChartView):
            at, turn = (
                QPointF(*self.anywhere(chart)),
                QPoint(0, self.rng.choice([-1, 1]) * self.rng.choice([120, 600, 6000])),
            )
            event = QWheelEvent(
                at, at, QPoint(), turn, NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            )
            QApplication.sendEvent(chart.viewport(), event)

    def pan(self):
        if chart := self.any(ChartView):
            viewport = chart.viewport()
            QTest.mousePress(viewport, LEFT, Qt.KeyboardModifier.ShiftModifier)
            mouse(viewport, MOVE, *(end := self.anywhere(chart)))
            QTest.mouseRelease(viewport, LEFT, PLAIN, QPoint(*map(round, end)))

    def key(self, widget, choices):
        pressed = QKeySequence(self.rng.choice(choices))[0]
        QTest.keyClick(widget, pressed.key(), pressed.keyboardModifiers())

    def chart_key(self):
        if chart := self.any(ChartView):
            chart.setFocus()
            self.key(chart, CHART_KEYS)

    def enter(self, box):
        box.selectAll()
        box.insert(self.rng.choice(TYPED + WORDS))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def write(self):
        """A formula, a line of a derivation, an essay or the text of a lesson."""
        if not (box := self.any(QPlainTextEdit)) or box.isReadOnly():
            return
        text = self.rng.choice(TYPED + WORDS)
        if isinstance(box, FormulaEntry):
            text = typed_formula(self.rng, box.vocabulary.names, box.toPlainText()[:80])
        box.setFocus()
        box.selectAll()
        box.insertPlainText(text)
        self.key(box, ["Return", "Return", "Return", "Backspace", "Ctrl+Space", "S"])

    def pick_row(self):
        if view := self.any(QAbstractItemView):
            at = QPoint(self.rng.randrange(200), self.rng.randrange(150))
            QTest.mouseClick(view.viewport(), LEFT, PLAIN, at)
            self.key(view, LIST_KEYS)
            for editor in in_sight(view, QLineEdit):
                self.enter(editor)

    def follow_link(self):
        if text := self.any(QTextBrowser):
            for _ in range(self.rng.randint(1, 8)):
                text.focusNextPrevChild(True)
            QTest.keyClick(text, Qt.Key.Key_Return)

    def change_tab(self):
        if bar := self.any(QTabBar):
            QTest.mouseClick(
                bar, LEFT, PLAIN, bar.tabRect(self.rng.randrange(bar.count())).center()
            )

    def type(self):
        if box := self.any(QLineEdit):
            self.enter(box)

    def edit_cell(self):
        if (table := self.any(QTableWidget)) and table.rowCount():
            table.setCurrentCell(*map(self.rng.randrange, (table.rowCount(), table.columnCount())))
            QTest.keyClick(table, Qt.Key.Key_F2)
            for editor in in_sight(table, QLineEdit):
                self.enter(editor)

    def choose(self):
        if (chooser := self.any(QComboBox)) and chooser.count():
            chooser.setCurrentIndex(self.rng.randrange(chooser.count()))

    def press(self):
        if button := self.any(QAbstractButton):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
