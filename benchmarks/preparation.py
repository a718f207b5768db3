"""Steps on a million rows: the time of each, and the longest that the window waits meanwhile.

python -m benchmarks.preparation
"""

import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from estimgui.app import application, build_window
from estimgui.tables import steps as s
from estimgui.tables.preparation import prepared, with_steps
from estimgui.tables.table import Table
from estimgui.ui.data.preparer import Preparer
from estimgui.ui.runner import Runner
from tests.driver import Driver

ROWS = 1_000_000
STEPS = (
    s.MissingCode("-99"),
    s.Compute("logcrp", "ln(crp)"),
    s.Compute("band", 'if(age > 60, "old", "young")'),
    s.Reference("arm", "placebo"),
    s.CountsAsOne("band", "old"),
    s.LeaveOutRows((5,)),
    s.Sort("crp"),
    s.Where('age > 20 and arm != "low"'),
    s.LeaveOutGroup("arm", "high"),
)


def trial(rows):
    rng = np.random.default_rng(1)
    age = np.where(rng.random(rows) < 0.01, -99, rng.integers(18, 90, rows))
    arm = rng.choice(["placebo", "low", "high"], rows).tolist()
    columns = {"age": age, "mass": rng.normal(70, 9, rows), "crp": rng.lognormal(size=rows)}
    return Table.from_columns({**columns, "arm": arm}, "Trial")


def longest_wait(window, act):
    """Between two turns of the event loop, until all work has ended."""
    loop, timer, turns = QEventLoop(), QTimer(), [time.perf_counter()]
    runners = partial(window.findChildren, Runner)

    def turn():
        turns.append(time.perf_counter())
        if len(turns) > 5 and not any(each.is_busy for each in runners()):
            loop.quit()

    timer.timeout.connect(turn)
    timer.start(5)
    act()
    loop.exec()
    timer.stop()
    return np.diff(turns).max()


def main():
    window = build_window("ols")
    window.show()
    user, table = Driver(window), trial(ROWS)
    user.store.use_table(table)
    user.open("ols", "columns", source="table").keys("Ctrl+D").finish_work()
    preparer = window.findChild(Preparer)
    print(f"{'':52}{'CPU s':>8}{'longest wait s':>16}")
    for step in STEPS:
        started = time.process_time()
        table = prepared(table, (step,))
        seconds = time.process_time() - started
        wait = longest_wait(window, partial(preparer.add, step))
        print(f"{step.describe():52}{seconds:8.2f}{wait:16.2f}")
    for name, act in {
        "Remove the last three steps": partial(
            preparer.change, partial(with_steps, steps=STEPS[:-3])
        ),
        "Summary": partial(user.press, "Summary"),
        "Choose the outcome": partial(user.store.change, y="mass"),
    }.items():
        print(f"{name:60}{longest_wait(window, act):16.2f}")
    window.close_guards.clear()
    window.close()


if __name__ == "__main__":
    application()
    main()
