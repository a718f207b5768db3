"""A runner's thread ends with the runner, however that ends."""

import gc
import subprocess
import sys
import threading
import time

import pytest
import shiboken6
from PySide6.QtCore import QObject

from estimgui.stats.progress import report
from estimgui.ui.runner import Runner

CHURN = """
import sys
import shiboken6
from PySide6.QtCore import QCoreApplication, QObject
from estimgui.ui.runner import Runner

app = QCoreApplication([])
sys.setswitchinterval(1e-6)  # Threads then take turns as they do on a busy machine.
for turn in range(5000):
    parent = QObject()
    runner = Runner(parent)
    runner.submit(lambda: sum(range(turn % 300)), lambda _: None, wait=0.01 * (turn % 3 == 0))
    if turn % 2:
        runner.close()
    shiboken6.delete(parent)
    app.processEvents()
"""


def test_runners_can_be_deleted_at_any_moment():
    done = subprocess.run([sys.executable, "-c", CHURN], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("ending", ["close", "delete", "drop the parent"])
def test_the_thread_is_joined_and_no_callback_follows(qapp, ending):
    parent, threads, calls, started = QObject(), [], [], threading.Event()

    def endless():
        threads.append(threading.current_thread())
        started.set()
        while True:
            report(0.5)
            time.sleep(0.001)

    runner = Runner(parent)
    runner.submit(endless, calls.append, calls.append)
    started.wait()
    if ending == "close":
        runner.close()
    elif ending == "delete":
        shiboken6.delete(runner)
    else:
        del runner, parent
    assert not threads[0].is_alive() and gc.isenabled()
    qapp.processEvents()
    assert not calls


def test_a_closed_runner_takes_more_work(qapp):
    parent, results = QObject(), []
    runner = Runner(parent)
    runner.submit(lambda: 1, results.append)
    runner.close()
    runner.submit(lambda: 2, results.append, wait=10)
    assert results == [2]


def test_overtaken_work_shows_how_far_it_got(qtbot):
    parent, shown = QObject(), []

    def endless():
        while True:
            report(0.5, lambda: 21)
            time.sleep(0.001)

    runner = Runner(parent)
    runner.submit(
        endless, shown.append, progress=lambda _, part: shown.append(part), preview=lambda n: 2 * n
    )
    runner.submit(lambda: "latest", shown.append)
    qtbot.waitUntil(lambda: "latest" in shown)
    assert shown == [42, "latest"]
