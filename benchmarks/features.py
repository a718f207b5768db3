"""Hovering, zooming, animation, search, formulas, preparation, practice and marking.

Each is timed from the input to the painted result, at a usual size and at ten times that.

python -m benchmarks.features [NAME ...]
"""

import os
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.frames import matplotlib_frame
from benchmarks.preparation import STEPS, trial
from estimgui.app import application, build_window
from estimgui.lessons.practice.kinds import exercises, listed_kinds
from estimgui.panels import REGISTRY
from estimgui.search.catalogue import catalogue
from estimgui.search.index import Index
from estimgui.ui.controls.formula_box import FormulaBox
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.lessons.marks.dialog import MarksDialog
from estimgui.ui.runner import Runner
from estimgui.ui.window.search_dialog import SearchDialog
from tests.driver import Driver, wait_until
from tests.lessons.marking import classes
from tests.ui.plot.test_pointing_and_zooming import hover, wheel


def painted(act, is_done=lambda: True):
    started = time.perf_counter()
    act()
    wait_until(is_done)
    QApplication.processEvents()
    return time.perf_counter() - started


def is_idle(within):
    runners = within.findChildren(Runner)
    return lambda: not any(each.is_busy for each in runners)


def scatter_plot(user, points):
    return user.open("ols", "hand", source="simulated", n=points).finish_work().pane()


def hovering(user, points):
    chart = scatter_plot(user, points)
    path = np.linspace((0.2, 0.8), (0.9, 0.2), 30) * chart.size().toTuple()
    return [painted(partial(hover, chart, x, y)) for x, y in path]


def zooming(user, points):
    chart = scatter_plot(user, points)
    times = [painted(partial(wheel, chart, notches)) for notches in [1] * 6 + [-1] * 6]
    chart.reset_zoom()
    return times


def animation(user, n):
    user.open("estimators", "sampling", n=n, samples=10 * n).finish_work().press("Draw 1")
    clock = (player := user.window.page.motion).clock
    assert player.is_playing
    clock.pause()
    times = [painted(partial(clock.setCurrentTime, ms)) for ms in range(33, clock.duration(), 33)]
    player.stop()
    return times


def opening_search(user, _):
    def ask():
        user.window.shell.search()
        user.dialog(SearchDialog).query.setText("bias")

    times = []
    for _ in range(3):
        times.append(painted(ask, lambda: user.dialog(SearchDialog).found))
        user.dialog(SearchDialog).close()
    return times


def searching(user, copies):
    user.window.shell.search()
    dialog = user.finish_work().dialog(SearchDialog)
    dialog._use(Index(catalogue(REGISTRY) * copies))
    keys = "confidnece interval for a mean"
    times = [painted(partial(QTest.keyClick, dialog.query, key)) for key in keys]
    dialog.close()
    return times


def typing(user, terms, *, with_enter):
    """Each key makes a new formula. Without Enter, its result is the typeset picture."""
    formula = " + ".join(f"sd(x) / mean(x + {term + with_enter})" for term in range(terms))
    user.open("bootstrap", "resample", statistic="custom", formula=f"{formula} + 0.1").finish_work()
    (box,) = user.visible(FormulaBox)
    QTest.keyClick(box.entry, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    is_done, times = is_idle(user.window), []
    for key in "23456":
        times.append(painted(partial(QTest.keyClicks, box.entry, key + "\r" * with_enter), is_done))
    box.finish()
    assert user.finish_work().settings.formula.endswith("0.123456")
    return times


def preparing(user, rows):
    user.store.use_table(trial(rows))
    user.open("ols", "columns", source="table").keys("Ctrl+D").finish_work()
    preparer, is_done = user.window.findChild(Preparer), is_idle(user.window)
    times = [painted(partial(preparer.add, step), is_done) for step in STEPS]
    assert len(user.store.session.table.steps) == len(STEPS)
    user.keys("Ctrl+D")
    return times


def making_questions(_, count):
    kinds = list(listed_kinds().values())[::5]
    return [painted(partial(exercises, REGISTRY, kind, count, count)) for kind in kinds]


def next_question(user, _):
    lessons = user.window.shell.lessons
    lessons.practise(None)
    is_done = is_idle(user.finish_work().window)
    times = [painted(partial(lessons.turn, 1), is_done) for _ in range(15)]
    lessons.leave()
    return times


def marking(user, students):
    with tempfile.TemporaryDirectory() as folder:
        hand_ins, _ = classes.moodle_class(Path(folder), students)
        user.window.shell.marking.mark(is_zip=True)
        user.pick_file(classes.lesson_file(Path(folder)))
        taken = painted(partial(user.pick_file, hand_ins), lambda: user.dialog(MarksDialog).page)
        user.dialog(MarksDialog).close()
    return [taken]


FEATURES = {
    "hover": (hovering, 200, "points"),
    "zoom": (zooming, 200, "points"),
    "animation": (animation, 20, "values"),
    "open search": (opening_search, None, ""),
    "search key": (searching, 1, "catalogue"),
    "formula key": (partial(typing, with_enter=False), 1, "term"),
    "formula result": (partial(typing, with_enter=True), 1, "term"),
    "preparing step": (preparing, 10_000, "rows"),
    "practice of a kind": (making_questions, 3, "questions"),
    "next question": (next_question, None, ""),
    "marking a zip": (marking, 40, "students"),
}


def main(names=()):
    window = build_window("ols")
    window.show()
    user, frame = Driver(window).settle(), matplotlib_frame()
    print(f"median (slowest), in matplotlib frames of {frame * 1e3:.0f} ms")

    def summary(times):
        return f"{statistics.median(times) / frame:7.2f} ({max(times) / frame:5.2f})"

    for name in names or FEATURES:
        measure, size, unit = FEATURES[name]
        usual = measure(user, size)
        line = f"{name:20}{summary(usual)}"
        if size:
            large = measure(user, 10 * size)
            growth = statistics.median(large) / statistics.median(usual)
            line += f" at {f'{size:,} {unit}':14}{summary(large)} at ten times that: {growth:.1f}x"
        print(line, flush=True)
    window.close_guards.clear()
    window.close()


if __name__ == "__main__":
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = home
        main(sys.argv[1:])
