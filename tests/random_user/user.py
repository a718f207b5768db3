"""What the random user chooses to do, and what must hold afterwards."""

import re
import time
from collections import deque
from itertools import chain
from pathlib import Path

import msgspec
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
)

import estimgui
from estimgui.lessons.listing import listed_lessons
from estimgui.tables.writer import csv_bytes
from tests.catalogue import NOT_A_NUMBER, scene_texts
from tests.lessons.marking import classes
from tests.random_user.gestures import Gestures

SHORTCUTS = ["Ctrl+Z"] * 6 + [
    "Ctrl+Y",
    "Ctrl+R",
    "Ctrl+Shift+R",
    "Ctrl+PgDown",
    "Ctrl+PgDown",
    "Esc",
    "Tab",
    "PgDown",
    "PgDown",
    "F4",
]
DISPLAY = ["F3", "F6", "F7", "F8", "F9", "F11", "Ctrl+Shift+D", "Ctrl+D"]
CHECK_EVERY = 25
PATIENCE_SECONDS = 0.4


class RandomUser(Gestures):
    """Between checks it never waits, so tabs and data change in the middle of computations.

    It opens and saves files only in `folder`.
    """

    def __init__(self, user, seed, folder):
        super().__init__(user, seed)
        self.folder = folder
        self.recent = deque(maxlen=CHECK_EVERY)
        self.compared = 0
        self.actions = {
            self.slide: 5,
            self.drag: 5,
            self.hover: 5,
            self.zoom: 2,
            self.pan: 2,
            self.type: 5,
            self.write: 5,
            self.choose: 5,
            self.press: 10,
            self.pick_row: 2,
            self.follow_link: 1,
            self.shortcut: 4,
            self.chart_key: 5,
            self.edit_cell: 1,
            self.right_click: 1,
            self.use_menu: 2,
            self.change_tab: 1,
            self.change_display: 0.1,
            self.bring_table: 0.2,
            self.take_lesson: 0.15,
        }
        classes.moodle_class(folder, 5)
        classes.lesson_file(folder)

    def shortcut(self, choices=SHORTCUTS):
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        QTest.keySequence(front, self.rng.choice(choices))

    def change_display(self):
        self.shortcut(DISPLAY)

    def use_menu(self):
        if not QApplication.activeModalWidget():
            self._trigger([a for a in self.window.actions() if a.text() != "&Quit"])

    def _trigger(self, actions):
        if actions:
            action = self.rng.choice(actions)
            self.recent.append(action.text())
            action.trigger()

    def take_lesson(self):
        if not QApplication.activeModalWidget():
            listed = listed_lessons(self.rng.choice(["lessons", "lessons", "practice"]))
            self.window.shell.lessons.take(self.rng.choice(listed))

    def bring_table(self):
        if QApplication.activeModalWidget():
            return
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
            lambda: rng.choice(["1,200", "3,400", "5%", "<3", "2 kg", -999]),
        ]
        rows = rng.choice([1, 2, 3, 8, 40, 700])
        names = rng.sample(["x", "y", "<b>x</b>", "=1+1", "a & b", "long " * 20], rng.randint(1, 5))
        columns = {n: [make() for _ in range(rows)] for n in names for make in [rng.choice(makers)]}
        path = self.folder / "table.csv"
        path.write_bytes(csv_bytes(columns, zip(*columns.values(), strict=True)))
        self.window.shell.documents.open(path)

    def _answer_file_dialog(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            suffix = self.rng.choice(re.findall(r"\*(\.\w+)", " ".join(dialog.nameFilters())))
            path = self.folder / f"saved{self.rng.randrange(10**9)}{suffix}"
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder
        else:
            path = self.rng.choice(sorted(self.folder.glob("*.*")))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        # The file dialog's own `accept` may wait for a message box.
        is_taken = Path(dialog.selectedFiles()[0]).is_relative_to(self.folder)
        (QDialog.accept if is_taken else QDialog.reject)(dialog)

    def _answer_windows(self):
        """A dialog stays open for a few actions."""
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.hide()
            self._trigger(popup.actions())
        while popup := QApplication.activePopupWidget():
            popup.close()
        while isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            self._answer_file_dialog(dialog)
        if self.rng.random() < 0.08 and (dialogs := self.user.visible(QDialog)):
            (dialog or dialogs[-1]).close()

    def act(self):
        (action,) = self.rng.choices(list(self.actions), list(self.actions.values()))
        self.recent.append(action.__name__)
        self._answer_windows()
        action()
        self._answer_windows()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        if self.window.is_home:
            return
        page = self.window.page
        page.animator.stop()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.window.is_settled() and time.monotonic() < deadline:
            time.sleep(0.001)
            QApplication.processEvents()
        session, page = self.user.store.session, self.window.page
        assert not self.user.store.in_gesture, self.recent
        if not page.is_settled() or any(notice.id == "stopped" for notice in page.notices):
            page.cancel()
            self.user.store.reset()
            return
        output = page.output
        # A scene may quote what was typed, in a setting or in a step that prepares the table.
        steps = map(msgspec.structs.astuple, session.table.steps if session.table else ())
        given = chain(session.settings.values().values(), *steps)
        typed = " ".join(each for each in given if isinstance(each, str))
        assert (output.request.view, output.request.settings) == (session.view, session.settings)
        if (scene := page.stage.scene) and not NOT_A_NUMBER.search(typed):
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
