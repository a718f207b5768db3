"""What the random user chooses to do, and what must hold afterwards."""

import re
import time
from collections import deque
from itertools import chain
from pathlib import Path

import msgspec
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

import estimgui
from estimgui.ui.controls.formula_entry import FormulaEntry
from tests.catalogue import NOT_A_NUMBER, scene_texts
from tests.random_user.errands import Errands
from tests.random_user.gestures import in_sight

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


class RandomUser(Errands):
    """Between checks it seldom waits, so tabs and data change in the middle of computations."""

    def __init__(self, user, seed, folder):
        super().__init__(user, seed, folder)
        self.recent = deque(maxlen=CHECK_EVERY)
        self.done = self.compared = 0
        self.actions = {
            self.slide: 5,
            self.drag: 5,
            self.hover: 4,
            self.ask_for_tooltip: 1,
            self.click: 2,
            self.zoom: 2,
            self.pan: 2,
            self.type: 5,
            self.write: 5,
            self.choose: 5,
            self.press: 12,
            self.pick_row: 3,
            self.follow_link: 1,
            self.shortcut: 4,
            self.chart_key: 4,
            self.edit_cell: 1,
            self.right_click: 1,
            self.change_tab: 1,
            self.change_display: 0.1,
            self.watch: 0.5,
        }
        self.errands = {
            self.use_menu: 2,
            self.visit_preset: 1,
            self.go_home: 0.15,
            self.search: 0.1,
            self.animate: 0.2,
            self.export_lesson: 0.05,
            self.show_script: 0.1,
            self.bring_table: 0.15,
            self.prepare_table: 0.15,
            self.take_lesson: 0.1,
            self.edit_lesson: 0.1,
            self.practise: 0.1,
            self.lecture: 0.1,
            self.do_homework: 0.05,
            self.mark: 0.05,
            self.recover: 0.1,
        }

    def shortcut(self, choices=SHORTCUTS):
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        QTest.keySequence(front, self.rng.choice(choices))

    def change_display(self):
        self.shortcut(DISPLAY)

    def use_menu(self):
        self._trigger([a for a in self.window.actions() if a.text() != "&Quit"])

    def _trigger(self, actions):
        if actions:
            action = self.rng.choice(actions)
            self.recent.append(action.text())
            action.trigger()

    def watch(self):
        """Animations, previews and the autosave need some time to pass."""
        for _ in range(20):
            time.sleep(0.005)
            QApplication.processEvents()

    def _answer_file_dialog(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            suffix = self.rng.choice(re.findall(r"\*(\.\w+)", " ".join(dialog.nameFilters())))
            path = self.folder / f"saved{self.rng.randrange(10**9)}{suffix}"
        elif self.file_choices:
            path = self.file_choices.pop(0)
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder
        else:
            path = self.rng.choice(sorted(self.folder.glob("*.*")))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        # The file dialog's own `accept` may wait for a message box.
        is_taken = Path(dialog.selectedFiles()[0]).is_relative_to(self.folder)
        (QDialog.accept if is_taken else QDialog.reject)(dialog)

    def right_click(self):
        QTimer.singleShot(0, self._answer_menu)  # A menu that Qt makes waits in a loop of its own.
        super().right_click()

    def _answer_menu(self):
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.hide()
            self._trigger(popup.actions())

    def _answer_windows(self):
        """A dialog stays open for a few actions."""
        self._answer_menu()
        while popup := QApplication.activePopupWidget():
            popup.close()
        while isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            self._answer_file_dialog(dialog)
        self.file_choices.clear()
        if self.rng.random() < 0.03 and (dialogs := in_sight(self.window, QDialog)):
            (dialog or dialogs[-1]).close()

    def act(self):
        self._answer_windows()
        weights = self.actions | ({} if QApplication.activeModalWidget() else self.errands)
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        if isinstance(QApplication.activeModalWidget(), QMessageBox):
            action = self.press
        self.recent.append(action.__name__)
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
        is_typing = isinstance(self.window.focusWidget(), FormulaEntry)  # That is one gesture.
        assert is_typing or not self.user.store.in_gesture, self.recent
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
        for _ in range(actions):
            self.done += 1
            self.act()
            if self.done % CHECK_EVERY == 0:
                self.check()
