"""A descent step and a new start, to the painted frame, against Orange3-Educational's widget.

Orange uses PyQt, so it needs an environment of its own, with Orange3-Educational, PyQt5 and
PyQtWebEngine. Both windows are 1280x720 and have one plot.

python -m benchmarks.orange PYTHON_OF_THAT_ENVIRONMENT
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

FRAMES = 25


def median_frame(act, paint):
    times = []
    for frame in range(FRAMES):
        started = time.perf_counter()
        act(frame)
        paint()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def theirs():
    from AnyQt.QtWidgets import QApplication
    from Orange.data import Table
    from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

    running = QApplication([])
    widget = OWGradientDescent()
    widget.resize(1280, 720)
    widget.show()
    widget.set_data(Table("housing")[:40])
    widget.change_theta(1.0, 1.0)
    for _ in range(20):
        time.sleep(0.02)
        running.processEvents()

    def paint():
        # A graphics scene asks for its repaint one event later.
        running.processEvents()
        running.processEvents()

    return {
        "a step": median_frame(lambda _: widget.step_button.click(), paint),
        "a new start": median_frame(lambda frame: widget.change_theta(1 + frame / 9, 1), paint),
    }


def ours(view):
    from PySide6.QtWidgets import QAbstractButton

    from estimgui.app import application, build_window
    from estimgui.ui.plot.chart_view import ChartView
    from tests.driver import MOVE, PRESS, Driver, mouse, wait_until

    application()
    window = build_window("descent")
    window.show()
    user = Driver(window).open("descent", view)
    wait_until(lambda: window.page.guide.is_complete)
    step = next(each for each in user.visible(QAbstractButton) if each.text() == "Step")
    found = {"a step": median_frame(lambda _: step.click(), user.settle)}
    chart = next(each for each in user.visible(ChartView) if each.targets())
    (x, y), surface = chart.targets()[0].pixel, chart.viewport()
    mouse(surface, PRESS, x, y)
    found["a new start"] = median_frame(
        lambda frame: mouse(surface, MOVE, x + 3 * (frame + 1), y - 2 * frame), user.settle
    )
    window.close_guards.clear()
    window.close()
    return found


def compare(python):
    peer = json.loads(subprocess.check_output([python, "-I", __file__]))
    print(", ".join(f"{name} {seconds * 1e3:.1f} ms" for name, seconds in peer.items()))
    for view in "steps", "hunt", "race":
        for name, seconds in ours(view).items():
            print(f"{view}, {name}: {peer[name] / seconds:.1f}x, {seconds * 1e3:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = home
        compare(sys.argv[1]) if sys.argv[1:] else print(json.dumps(theirs()))
