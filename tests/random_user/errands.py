"""Starts of the longer tasks, which single clicks would seldom reach. Chance does the rest."""

import shutil

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from estimgui.lessons.listing import listed_lessons
from estimgui.session import files
from estimgui.session.recovery_copies import copies_in
from estimgui.session.work import OpenedWork, work_of
from estimgui.tables.writer import csv_bytes
from estimgui.ui.files.disk import home_folder
from tests.driver import LEFT, PLAIN
from tests.lessons.marking import classes
from tests.lessons.written import student_copy
from tests.random_user.gestures import Gestures

ANIMATED = [("estimators", "sampling"), ("bootstrap", "resample"), ("intervals", "shuffle")]
EXPORTS = ["Export for students…", "Export slides…", "Export it with answers…"]


class Errands(Gestures):
    """It opens and saves files only in `folder`."""

    def __init__(self, user, seed, folder):
        super().__init__(user, seed)
        self.folder, self.shell = folder, self.window.shell
        self.hand_ins, _ = classes.moodle_class(folder, 8, why=classes.s.Answer("Errors cancel."))
        self.marked_lesson = classes.lesson_file(folder)
        self.file_choices = []
        """What the next file dialogs are answered with."""
        self.shell.documents.start(None)

    def command(self, text):
        next(a for a in self.window.actions() if a.text().replace("&", "") == text).trigger()

    def any_lesson(self):
        return self.rng.choice(listed_lessons(self.rng.choice(["lessons", "lessons", "practice"])))

    def go_home(self):
        self.command("Home")

    def search(self):
        self.command(self.rng.choice(["Search…", "Explain the terms here"]))

    def visit_preset(self):
        if not (store := self.user.store).gate:
            registry = store.session.registry
            panel = self.rng.choice(list(registry.titles))
            preset = self.rng.choice(self.rng.choice(registry.panel(panel).views).presets)
            store.go(store.session.at(panel).with_preset(preset.id))

    def animate(self):
        if not (store := self.user.store).gate:
            store.go(store.session.at(*self.rng.choice(ANIMATED)))
            if self.window.is_settled() and (motion := getattr(self.user.scene, "motion", None)):
                store.change(**{motion.key: self.user.settings.values()[motion.key] + 1})

    def show_script(self):
        self.command("Code in Python or R")

    def take_lesson(self):
        self.shell.lessons.take(self.any_lesson())

    def edit_lesson(self):
        is_open = self.shell.documents.lesson
        self.command("Edit this lesson" if is_open else "Add this scene as a step")

    def practise(self):
        topics = [each.topic for each in self.shell.lessons.practice.topics()]
        self.shell.lessons.practise(self.rng.choice([None, *topics]))

    def lecture(self):
        self.shell.lessons.present(self.any_lesson().lesson)

    def export_lesson(self):
        self.command(self.rng.choice(EXPORTS))

    def do_homework(self):
        lesson = self.rng.choice([classes.LESSON, self.any_lesson().lesson])
        (path := self.folder / "homework.estim").write_bytes(files.encode(student_copy(lesson)))
        self.shell.documents.open(path)

    def mark(self):
        self.file_choices = [self.marked_lesson, self.hand_ins]
        self.command("Mark a zip from Moodle or Canvas…")

    def prepare_table(self):
        if not self.shell.data.is_pane_open():
            self.command("Show my data")
        if not self.user.store.session.table:
            self.bring_table()

    def _random_table(self):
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
        return csv_bytes(columns, zip(*columns.values(), strict=True))

    def bring_table(self):
        """Dropped on the window, as a file or as text."""
        carried, data = QMimeData(), self._random_table()
        if self.rng.random() < 0.7:
            (path := self.folder / "table.csv").write_bytes(data)
            carried.setUrls([QUrl.fromLocalFile(path)])
        else:
            carried.setText(data.decode("utf-8-sig"))
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPoint(9, 9), Qt.DropAction.CopyAction, carried, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)

    def recover(self):
        """The autosave must hold the work whole. It then comes back as that of a stopped run."""
        documents, registry = self.shell.documents, self.user.store.session.registry
        documents.keep_everything()
        stopped = home_folder() / "recovery" / f"stopped{self.rng.randrange(10**9)}"
        signs_of_life = shutil.ignore_patterns("lock", "heartbeat")
        shutil.copytree(documents.recovery._run.folder, stopped, ignore=signs_of_life)
        found = [copy.open(registry) for copy in copies_in(stopped)]
        assert len(found) == sum(d.is_dirty for d in (documents.work, documents.lesson) if d)
        for work in (each for each in found if isinstance(each, OpenedWork)):
            assert work.is_whole, work.left_out
            kept, now = map(work_of, (work.session, documents.work.history.present))
            assert files.encode(kept) == files.encode(now)
        documents.restorer.restore_abandoned()
