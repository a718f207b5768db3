"""Two copies of the app edit, save, crash and reopen at random, and nothing may be lost.

Each entry is a word or a number that occurs nowhere else. After every step, each must be in an
open window or on disk, unless the user chose to give it up. For a longer run, set ESTIMGUI_STEPS.
"""

import os
import random
import re
from collections import Counter
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
)

from estimgui.app import build_window
from estimgui.lessons.listing import CourseLesson
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui import dialogs
from estimgui.ui.files.disk import home_folder
from estimgui.ui.lessons import actions
from estimgui.ui.runner import Runner
from tests.lessons.test_homework import BOWL
from tests.ui.files.copies import finish_work, kill, let_minutes_pass, pause

STEPS = (
    s.Step("why", "Why", BOWL, question=s.TextQuestion("Why?")),
    s.Step("where", "Where", BOWL, question=s.NumberQuestion("Where?", "position[0]")),
)
HOMEWORK = s.Lesson(format="estimgui", version=s.VERSION, id="work", title="H", steps=STEPS)
COURSE = replace(HOMEWORK, id="course")


def entries_in(data):
    return set(re.findall(r"(?<![\d.])0\.077\d{5}1(?!\d)", data.decode()))


def held_by(document):
    return entries_in(files.encode(document.snapshot()())) if document else set()


def alive(window, kind, name=None):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return [each for each in window.findChildren(kind) if name in (None, each.objectName())]


class Machine:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.windows, self.owed, self.done = [], set(), Counter()
        self.count, self.stopped_runs, self.read = 0, [], {}

    def entry(self):
        self.count += 1
        self.owed.add(entry := f"0.077{self.count:05}1")
        return entry

    def on_disk(self):
        paths = [*self.folder.glob("*.estim"), *home_folder().glob("progress/*.estim")]
        paths += home_folder().glob("recovery/*/*/unsaved.json")
        return set().union(*(entries_in(path.read_bytes()) for path in paths))

    def check(self):
        missing = self.owed - self.on_disk()
        for window in self.windows:
            documents = window.shell.documents
            missing = missing and missing - held_by(documents.work) - held_by(documents.lesson)
        assert not missing

    def choose_target(self, parent, title, name, kinds, chosen):
        if self.random.random() < 0.9:
            self.count += 1
            chosen(self.folder / f"saved{self.count}.estim")

    def answer_questions(self, window):
        documents = window.shell.documents
        while True:
            finish_work(window)
            if asked := alive(window, QInputDialog):
                asked[0].setTextValue(self.random.choice(["Ada", "Bo"]))
                asked[0].accept()
            elif asked := alive(window, QMessageBox):
                button = self.random.choice([*asked[0].buttons(), asked[0].buttons()[0]])
                label, text = button.text().replace("&", ""), asked[0].text()
                self.done[label] += 1
                before = self.on_disk()
                if label == "Discard" and text.startswith("Save"):
                    document = documents.work if "your work" in text else documents.lesson
                    path = document.origin.path
                    saved = entries_in(path.read_bytes()) if path else set()
                    self.owed -= held_by(document) - saved
                button.click()
                if label == "Replace the file":
                    name = re.search(r"\S+\.estim", text)[0]
                    finish_work(window)
                    self.owed -= self.read.pop(name) - self.on_disk()
                elif label == "Discard" and "restore" in text:
                    self.owed -= before - self.on_disk()
            elif not any(each.is_busy for each in window.findChildren(Runner)):
                return

    def some_file(self):
        recent = sorted(self.folder.glob("saved*"), key=lambda path: int(path.stem[5:]))[-3:]
        return self.random.choice([*recent, self.folder / "homework.estim"])

    def start(self):
        self.windows.append(window := build_window("descent"))
        if self.random.random() < 0.5:
            for run in filter(Path.exists, self.stopped_runs):
                let_minutes_pass(run)
        window.shell.documents.start(self.some_file() if self.random.random() < 0.5 else None)
        return window

    def type(self, window):
        documents = window.shell.documents
        if not documents.lesson:
            self.owed -= held_by(documents.work)  # The user types over it.
            box = alive(window, QLineEdit, "rate")[0]
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, self.entry() + "\r")
        elif boxes := alive(window, QLineEdit, "answer"):
            self.owed.discard(boxes[0].text())
            self.owed -= self.rivals("where") if documents.lesson.keeps_itself else set()
            boxes[0].selectAll()
            boxes[0].insert(self.entry())
        elif boxes := alive(window, QPlainTextEdit):
            name = "Step text" if window.shell.lessons.draft else "answer"
            next(b for b in boxes if b.objectName() == name).appendPlainText(self.entry())

    def rivals(self, step):
        """The course has one box for a number, so one typed in any window replaces the last."""
        attempts = (window.shell.lessons.attempt for window in self.windows)
        boxes = [each.unchecked for each in attempts if each and not each.is_homework]
        boxes += [files.read(path).unchecked for path in home_folder().glob("progress/*.estim")]
        for window in self.windows:
            pause(window)
        return {box[step].text for box in boxes if step in box}

    def turn(self, window):
        if attempt := window.shell.lessons.attempt:
            window.shell.lessons.turn(-1 if attempt.index else 1)

    def write(self, window):
        window.shell.lessons.add_step()

    def delete_and_undo(self, window):
        if (draft := window.shell.lessons.draft) and draft.lesson.steps:
            next(b for b in alive(window, QPushButton) if b.text() == "Delete").click()
            window.store.undo()

    def save(self, window):
        window.shell.documents.save(ask=self.random.random() < 0.15)

    def open(self, window):
        window.shell.documents.open(self.some_file())

    def course(self, window):
        window.shell.lessons.take(actions.listed_lessons()[0])

    def leave(self, window):
        window.shell.lessons.leave()

    def wait(self, window):
        pause(window)

    def quit(self, window):
        window.show()
        window.close()
        self.answer_questions(window)
        if window.isHidden():
            self.windows.remove(window)
        window.hide()

    def crash(self, window):
        """Up to a pause of the user, or a heartbeat, a change is in memory only."""
        for each in self.windows:
            pause(each)
            each.shell.documents.recovery.save_in_background()
            finish_work(each)
        self.stopped_runs.append(kill(window, elsewhere=self.random.random() < 0.5))
        self.windows.remove(window)

    def step(self):
        self.read = {path.name: entries_in(path.read_bytes()) for path in self.folder.glob("s*")}
        if not self.windows or (len(self.windows) < 2 and self.random.random() < 0.3):
            act, window = self.start, self.start()
        else:
            weights = {self.type: 30, self.save: 12, self.wait: 12, self.open: 8, self.turn: 4}
            weights |= {self.course: 3, self.write: 2, self.delete_and_undo: 2, self.leave: 3}
            weights |= {self.crash: 3, self.quit: 1}
            (act,) = self.random.choices(list(weights), weights.values())
            act(window := self.random.choice(self.windows))
        self.done[act.__name__] += 1
        if window in self.windows:
            self.answer_questions(window)
        if window not in self.windows:
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.check()

    def finish(self):
        """Whatever is only in a recovery copy comes back by starting the app often enough."""
        while True:
            for window in list(self.windows):
                pause(window)
                for document in filter(None, documents_of(window)):
                    self.owed -= held_by(document)
                window.shell.documents.recovery.finish()
                window.close_guards.clear()
                window.close()
                window.deleteLater()
                self.windows.remove(window)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            for run in filter(Path.exists, self.stopped_runs):
                let_minutes_pass(run)
            if not (left := len(list(home_folder().glob("recovery/*/*/unsaved.json")))):
                assert self.owed <= self.on_disk()
                return
            self.windows.append(window := build_window("descent"))
            window.shell.documents.start(None)
            self.answer_questions(window)
            assert any(document and document.is_dirty for document in documents_of(window)), left


def documents_of(window):
    return window.shell.documents.work, window.shell.documents.lesson


def test_nothing_is_lost_unless_the_user_gives_it_up(qtbot, tmp_path, monkeypatch, caplog):
    steps, done = int(os.environ.get("ESTIMGUI_STEPS", 200)), Counter()
    monkeypatch.setattr(actions, "listed_lessons", lambda: [CourseLesson(tmp_path, COURSE)])
    for seed in range(steps // 200):
        (folder := tmp_path / str(seed)).mkdir()
        (folder / "homework.estim").write_bytes(files.encode(HOMEWORK))
        monkeypatch.setenv("ESTIMGUI_HOME", str(folder / "home"))
        machine = Machine(folder, seed + int(os.environ.get("ESTIMGUI_SEED", 0)))
        monkeypatch.setattr(dialogs, "choose_target", machine.choose_target)
        for _ in range(200):
            machine.step()
        machine.finish()
        done += machine.done
    print(done)
    assert done.keys() >= {"type", "save", "crash", "open", "Save", "Discard"}
    assert not caplog.records
