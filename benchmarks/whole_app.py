"""Start-up, memory, idling, tab switches, files, the command line and scaling.

python -m benchmarks.whole_app
"""

import compileall
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

import estimgui
from benchmarks.frames import large_table, matplotlib_frame
from estimgui.app import application, build_window
from estimgui.panels import REGISTRY
from estimgui.tables.reader import read_file
from estimgui.ui.files.open_document import Origin
from tests.driver import Driver, wait_until

# Each prints the time of its first painted frame, then its memory once it has been used.
_WATCH = """
import os, sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
def watch(kind):
    paint, painted = kind.paintEvent, []
    def watched(view, event):
        paint(view, event)
        if not painted:
            painted.append(QTimer.singleShot(0, lambda: finish(view.window())))
    kind.paintEvent = watched
def finish(window):
    print(time.time())
    if len(sys.argv) > 1:
        use(window)
    print(open("/proc/self/statm").read().split()[1], flush=True)
    os._exit(0)
"""
_BARE = f"""{_WATCH}
import pyqtgraph as pg
watch(pg.GraphicsView)
use = lambda window: None
running = QApplication([])
plot = pg.PlotWidget()
plot.plot([1, 3, 2])
plot.resize(1280, 720)
plot.show()
running.exec()
"""
_OURS = f"""{_WATCH}
from estimgui.cli.main import main
from estimgui.ui.home.home import Home
watch(Home)
def use(window):
    for index in range(1, window.tabs.count()):
        window.tabs.setCurrentIndex(index)
        while not (window.is_settled() and window.page.guide.is_complete):
            QApplication.processEvents()
            time.sleep(0.001)
main([])
"""


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def python(*words):
    """With compiled bytecode, as every installed copy has."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run(
        [sys.executable, *words], capture_output=True, check=True, env=environment, timeout=120
    )


def launch(script, *words):
    started = time.time()
    printed = python("-c", script, *words)
    painted, pages = map(float, printed.stdout.split())
    return painted - started, pages * 4096 / 1e6


def start_and_memory():
    # An installed copy has its bytecode, but a clone may be set never to write any.
    compileall.compile_dir(Path(estimgui.__file__).parent, quiet=1)
    bare, ours = np.median([(launch(_BARE)[0], launch(_OURS)[0]) for _ in range(11)], axis=0)
    print(f"start to first frame: {ours / bare:.2f}x a bare window ({ours:.2f} s, {bare:.2f} s)")
    bare, ours = (launch(script, "use")[1] for script in (_BARE, _OURS))
    print(
        f"memory after every tab: {ours / bare:.2f}x a bare window ({ours:.0f} MB, {bare:.0f} MB)"
    )


def in_the_window(folder, frame):
    window = build_window("scoreboard")
    window.show()
    user, shell = Driver(window).settle(), window.shell

    def say(name, taken):
        print(f"{name}: {taken / frame:.1f} matplotlib frames ({taken * 1e3:.0f} ms)")

    def switch(index):
        taken = seconds(lambda: (window.tabs.setCurrentIndex(index), user.settle()))
        wait_until(lambda: window.page.guide.is_complete)
        return taken

    for visit in ("first", "later"):
        times = [switch(index) for index in [*range(2, window.tabs.count()), 1]]
        say(f"tab switch, {visit} visit, median", statistics.median(times))
    loop, busy = QEventLoop(), time.process_time()
    QTimer.singleShot(3000, loop.quit)
    loop.exec()
    print(f"idle: {(time.process_time() - busy) / 3:.2%} of one core")
    for kind in ("png", "svg", "pdf"):
        say(
            f"export {kind}",
            seconds(lambda kind=kind: shell.exporter.figure().encoded(f".{kind}"), 3),
        )
    shell.documents.work.origin = Origin(path := folder / "work.estim")
    for name in ("work", "work with 100,000 rows"):
        say(f"save {name}", seconds(lambda: (shell.documents.save(), user.finish_work()), 2))
        say(f"open {name}", seconds(lambda: (shell.documents.open(path), user.finish_work()), 2))
        user.store.edit_table(large_table())
    window.close_guards.clear()
    window.close()


def command_line():
    def run(*words):
        return seconds(lambda: python(*words), 3)

    floor = run("-c", "import numpy, scipy.special")
    times = [run("-m", "estimgui", "run", panel) for panel in REGISTRY.titles]
    print(
        f"estimgui run: {min(times) / floor:.1f}x to {max(times) / floor:.1f}x importing numpy and "
        f"scipy.special ({min(times):.2f} s to {max(times):.2f} s)"
    )


def reading(folder):
    path = folder / "table.csv"

    def cost(rows, written):
        numbers = np.random.default_rng(rows).normal(5000, 1000, (rows, 10)).tolist()
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(["abcdefghij", *(map(written, row) for row in numbers)])
        return seconds(lambda: read_file(path), 3)

    for written in ("{:.4f}".format, "${:,.2f}".format):
        small, large = cost(10_000, written), cost(100_000, written)
        passing = seconds(lambda: sum(1 for _ in csv.reader(path.read_text().splitlines())), 3)
        print(
            f"reading 100,000 by 10 like {written(1234.5)}: {large / passing:.1f} csv passes "
            f"({large:.2f} s), {large / small:.1f}x the time of 10,000"
        )


def scaling():
    rng, growth = np.random.default_rng(3), {}

    def cost(panel, rows, **settings):
        times = []
        for _ in range(3):  # Fresh data each time, so that nothing comes from a cache.
            x = rng.uniform(0.02, 0.98, rows)
            data = {"x": x, "won": rng.random(rows) < x, "y": 5 + 2 * x + rng.normal(0, 1, rows)}
            times.append(seconds(lambda data=data: estimgui.run(panel, data=data, **settings)))
        return min(times)

    for panel in REGISTRY.titles:
        for view in REGISTRY.panel(panel).data_views():
            small, large = (cost(panel, rows, view=view.id) for rows in (10_000, 100_000))
            growth[f"{panel}/{view.id}"] = large / small, large
    small, large = (cost("bootstrap", 200, resamples=many) for many in (100_000, 1_000_000))
    print(f"ten times the resamples: {large / small:.1f}x the time")
    middle = statistics.median(ratio for ratio, _ in growth.values())
    ranked = sorted(growth.items(), key=lambda item: -item[1][0])
    print(f"ten times the rows, {len(ranked)} views: median {middle:.1f}x the time")
    for name, (ratio, large) in ranked[:6]:
        print(f"  {name:<32}{ratio:5.1f}x, {large:.3f} s on 100,000 rows")


def main(frame):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ESTIMGUI_HOME"] = str(Path(scratch, "home"))
        if sys.platform == "linux":
            start_and_memory()
        in_the_window(Path(scratch), frame)
        command_line()
        reading(Path(scratch))
        scaling()


if __name__ == "__main__":
    application()
    main(matplotlib_frame())
