"""A seeded random user of the real window.

python -m tests.random_user ACTIONS [SEED] runs it for longer than the test does.
"""

import gc
import logging
import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections import deque
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableWidget,
)

import estimgui
from estimgui.app import build_window
from estimgui.tables.table import Table
from estimgui.ui.plot.chart_view import ChartView
from tests.catalogue import NOT_A_NUMBER, scene_texts
from tests.driver import LEFT, MOVE, PLAIN, PRESS, RELEASE, Driver, mouse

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
SHORTCUTS = ["Ctrl+Z"] * 6 + [
    "Ctrl+Y",
    "Ctrl+R",
    "Ctrl+Shift+R",
    "Ctrl+PgDown",
    "Ctrl+PgDown",
    "Esc",
    "Tab",
]
DISPLAY = ["F3", "F6", "F7", "F8", "F9", "F11", "Ctrl+Shift+D", "Ctrl+D"]
CHART_KEYS = ["Left", "Right", "Up", "Down", "Space", "Delete", "Return"]
CHECK_EVERY = 25
PATIENCE_SECONDS = 0.4


class RandomUser:
    """Between checks it never waits, so tabs and data change in the middle of computations."""

    def __init__(self, user, seed):
        self.user, self.window, self.rng = user, user.window, random.Random(seed)
        self.recent = deque(maxlen=CHECK_EVERY)
        self.compared = 0
        self.actions = {
            self.slide: 8,
            self.drag: 8,
            self.type: 5,
            self.choose: 6,
            self.press: 5,
            self.shortcut: 5,
            self.chart_key: 2,
            self.edit_cell: 1,
            self.right_click: 1,
            self.change_tab: 1.2,
            self.change_display: 0.15,
            self.bring_table: 0.2,
        }

    def any(self, kind):
        found = [
            each for each in self.user.visible(kind, within=self.window.page) if each.isEnabled()
        ]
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
        if chart := self.any(ChartView):
            at = QPoint(*map(round, self.on_something(chart)))
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
            QApplication.sendEvent(chart.viewport(), event)

    def chart_key(self):
        if chart := self.any(ChartView):
            QTest.keyClick(chart, Qt.Key[f"Key_{self.rng.choice(CHART_KEYS)}"])

    def enter(self, box):
        box.selectAll()
        box.insert(self.rng.choice(TYPED))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def type(self):
        if box := self.any(QLineEdit):
            self.enter(box)

    def edit_cell(self):
        if (table := self.any(QTableWidget)) and table.rowCount():
            table.setCurrentCell(*map(self.rng.randrange, (table.rowCount(), table.columnCount())))
            QTest.keyClick(table, Qt.Key.Key_F2)
            for editor in self.user.visible(QLineEdit, within=table):
                self.enter(editor)

    def choose(self):
        if (chooser := self.any(QComboBox)) and chooser.count():
            chooser.setCurrentIndex(self.rng.randrange(chooser.count()))

    def press(self):
        if button := self.any(QAbstractButton):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))

    def shortcut(self, choices=SHORTCUTS):
        self.window.activateWindow()
        QTest.keySequence(self.window, self.rng.choice(choices))

    def change_display(self):
        self.shortcut(DISPLAY)

    def change_tab(self):
        bar = self.window.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(self.rng.randrange(1, bar.count())).center())

    def bring_table(self):
        rng = self.rng
        makers = [
            lambda: rng.gauss(0, 1),
            lambda: rng.random(),
            lambda: rng.expovariate(1e-4),
            lambda: rng.randrange(2),
            lambda: rng.randrange(6),
            lambda: rng.choice(["yes", "No"]),
            lambda: rng.choice(["a", "b", "c"]),
            lambda: rng.choice([None, "n/a", 1.5, 2.5, 4.0, 1e9]),
            lambda: 7,
        ]
        rows = rng.choice([1, 2, 3, 8, 40, 700])
        names = rng.sample(["x", "y", "<b>x</b>", "=1+1", "a & b", "long " * 20], rng.randint(1, 5))
        columns = {n: [make() for _ in range(rows)] for n in names for make in [rng.choice(makers)]}
        self.user.store.use_table(Table.from_columns(columns))

    def act(self):
        (action,) = self.rng.choices(list(self.actions), list(self.actions.values()))
        self.recent.append(action.__name__)
        action()
        while popup := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            popup.close()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        page = self.window.page
        page.animator.stop()
        session, deadline = self.user.store.session, time.monotonic() + PATIENCE_SECONDS
        while not page.is_settled() and time.monotonic() < deadline:
            time.sleep(0.001)
            QApplication.processEvents()
        assert not self.user.store.in_gesture, self.recent
        if not page.is_settled() or any(notice.id == "stopped" for notice in page.notices):
            page.cancel()
            self.user.store.reset()
            return
        output = page.output
        assert (output.request.view, output.request.settings) == (session.view, session.settings)
        if scene := page.stage.scene:
            texts = [*scene_texts(scene), page.stage.notices.text()]
            assert not [text for text in texts if NOT_A_NUMBER.search(text)], (
                texts,
                session.settings,
            )
        if not output.problem:
            report = output.report()
            data = session.table if report.settings.get("source") == "table" else None
            fresh = estimgui.run(session.panel, data=data, **report.settings)
            assert fresh.quantities == report.quantities, report.settings
            self.compared += 1

    def run(self, actions):
        for count in range(1, actions + 1):
            self.act()
            if count % CHECK_EVERY == 0:
                self.check()


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main(actions, seed=1):
    """Reports each different fault once and goes on."""
    application, faults = QApplication([]), set()
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", ".* is deprecated. Use files")
    user = Driver(build_window("scoreboard"))

    def fault(text):
        if (kind := text.strip().splitlines()[-3:][0][:200]) not in faults:
            faults.add(kind)
            print(f"FAULT in {user.store.session.place} {user.settings}\n{text}", flush=True)

    def raised(error):
        fault("".join(traceback.format_exception(error)))

    handler = logging.Handler()
    handler.emit = lambda record: raised(record.exc_info[1])
    logging.getLogger("estimgui").addHandler(handler)
    sys.excepthook = lambda _kind, error, _trace: raised(error)
    qInstallMessageHandler(lambda _kind, _where, text: "This plugin" in text or fault(text))
    user.window.show()
    monkey = RandomUser(user, seed)
    for done in range(CHECK_EVERY, actions + 1, CHECK_EVERY):
        try:
            monkey.run(CHECK_EVERY)
        except Exception as error:
            raised(error)
        if done % max(CHECK_EVERY, actions // 1000 * CHECK_EVERY) == 0:
            gc.collect()
            print(
                f"{done} actions, {monkey.compared} compared, {resident_megabytes():.0f} MB",
                flush=True,
            )
    user.window.close_guards.clear()
    user.window.close()
    application.quit()
    print(f"{len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = home
        sys.exit(main(*map(int, sys.argv[1:])))
