"""From input to painted frame, for every slider and drag handle, against matplotlib.

python -m benchmarks.frames [PANEL ...] [--size SIZE] [--cpu] [--each]
"""

import argparse
import gc
import math
import statistics
import sys
import time
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtWidgets import QAbstractButton, QApplication, QSlider

from estimgui.app import application, build_window
from estimgui.model.fields import Integer
from estimgui.model.model_choice import with_suitable_model
from estimgui.panels import REGISTRY
from estimgui.scene.output import draw_of
from estimgui.tables.table import Table
from estimgui.ui.page.equations_view import EquationsView
from estimgui.ui.plot.chart_view import ChartView
from tests.driver import MOVE, PRESS, RELEASE, Driver, mouse, wait_until

TABLE_ROWS = 100_000
LECTURE = {"source": "simulated", "n": 200, "resamples": 2000}


@dataclass(frozen=True)
class Size:
    frames: int
    """In each drag."""
    seconds: float
    """Its share of `python -m benchmarks`. What does not fit is counted, and is not timed."""
    panels: tuple[str, ...] = tuple(REGISTRY.titles)
    details: bool = True
    """The most that a frame can have to paint. The app opens without."""


SIZES = {
    "opening": Size(12, 75, details=False),
    "default": Size(12, 75),
    "presets": Size(6, 200),
    "lecture": Size(8, 15, ("bootstrap", "biasvariance")),
    "largest": Size(3, 35),
    "table": Size(3, 30),
}
LARGE = ("largest", "table")
LONGEST_DRAG_SECONDS = 0.4


@dataclass
class Timing:
    name: str
    is_slider: bool
    frame: float
    """The median time from input to the painted result."""
    blocked: float
    """The longest that the UI thread went without taking input."""
    baseline: float
    """matplotlib's frame, timed before and after its view, since a machine's speed drifts."""


@cache
def _matplotlib_scene():
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasQTAgg(Figure(figsize=(12.8, 7.2), dpi=100))
    left, right = canvas.figure.subplots(1, 2)
    x, rng = np.linspace(0, 1, 200), np.random.default_rng(1)
    curves = [left.plot(x, np.sin(6 * x + shift), linewidth=2)[0] for shift in range(3)]
    points = left.scatter(x, rng.uniform(-1, 1, 200))
    bars = right.bar(range(50), rng.random(50))
    canvas.resize(1280, 720)

    def update(frame):
        for shift, curve in enumerate(curves):
            curve.set_ydata(np.sin(6 * x + shift + frame / 10))
        points.set_offsets(np.column_stack([x, rng.uniform(-1, 1, 200)]))
        for bar, height in zip(bars, rng.random(50), strict=True):
            bar.set_height(height)
        canvas.draw()

    return canvas, update


def matplotlib_frame(clock=time.perf_counter, frames=20):
    """Two plots with 3 curves, 200 points and 50 bars at 1280x720, updated in place."""
    canvas, update = _matplotlib_scene()
    canvas.show()
    times = []
    for frame in range(frames + 1):
        started = clock()
        update(frame)
        QApplication.processEvents()
        times.append(clock() - started)
    canvas.hide()
    QApplication.processEvents()
    return statistics.median(times[1:])


def large_table():
    rng = np.random.default_rng(7)
    x = rng.uniform(0.02, 0.98, TABLE_ROWS)
    columns = {"x": x, "size": rng.gamma(3, 2, TABLE_ROWS), "count": rng.poisson(3, TABLE_ROWS)}
    columns |= {"won": rng.random(TABLE_ROWS) < x, "y": 5 + 2 * x + rng.normal(0, 0.5, TABLE_ROWS)}
    return Table.from_columns(columns, "Large")


def time_drag(user, widget, pixels, clock, patience):
    """`patience` is how long to wait for each result before moving on, as a user would."""
    frames, blocked = [], 0.0
    mouse(widget, PRESS, *pixels[0])
    for pixel in pixels[1:]:
        before, started, began = user.settings, clock(), time.perf_counter()
        mouse(widget, MOVE, *pixel)
        turn = began
        while True:
            is_last = user.window.is_settled() or time.perf_counter() - began > patience
            QApplication.processEvents()
            blocked = max(blocked, time.perf_counter() - turn)
            if is_last:
                break
            time.sleep(0.0002)
            turn = time.perf_counter()
        if user.settings != before:
            frames.append(clock() - started)
        if len(frames) >= 3 and sum(frames) > LONGEST_DRAG_SECONDS:
            break
    mouse(widget, RELEASE, *pixel)
    return (statistics.median(frames), blocked) if frames else None


def drags(user, frames):
    """Each slider, handle, set of points and drawing surface in sight, with a path for it."""
    for slider in user.visible(QSlider):
        stride, last = max(1, slider.maximum() // 80), slider.maximum()
        stride *= -1 if slider.value() > last / 2 else 1
        # It turns back only on a short slider, since a value seen before may be cached.
        reach = max(
            1, min(frames, (slider.value() if stride < 0 else last - slider.value()) // abs(stride))
        )
        steps = [abs((step + reach) % (2 * reach) - reach) for step in range(frames + 1)]
        stops = [min(last, max(0, slider.value() + stride * step)) for step in steps]
        path = [(slider.pixel_of(stop), 8) for stop in stops]
        yield slider.objectName(), True, slider, path
    for chart in user.visible(ChartView):
        kinds = {t.name.rstrip(" 0123456789") or "Point": t for t in chart.targets()}
        for name, target in kinds.items():
            if target.move or chart.chart.stroke or chart.chart.slide:
                x, y = target.pixel
                across = 4 if x < chart.width() / 2 else -4
                down = 3 if y < chart.height() / 2 else -3
                path = [(x + across * step, y + down * step) for step in range(frames + 1)]
                yield name, False, chart.viewport(), path


def starting_points(session, size):
    """Each view, the name for its controls, and a state. A name's control is timed only once."""
    for view in REGISTRY.panel(session.panel).views:
        presets = {"opening": view.presets, "default": view.presets, "presets": view.presets[1:]}
        for preset in presets.get(size, view.presets[:1]):
            start = session.with_preset(preset.id)
            settings = start.settings
            if size == "table":
                if not view.takes_data:
                    continue
                settings = settings.changed(
                    with_suitable_model(settings, {"source": "table"}, session.table), fit=True
                )
            if size == "lecture":
                wanted = {key: LECTURE[key] for key in LECTURE.keys() & settings.declared.keys()}
                settings = settings.changed(wanted, fit=True)
            for key, setting in settings.declared.items():
                if size == "largest" and isinstance(setting, Integer):
                    top = setting.scales(settings)[0].span[1]
                    settings = settings.changed({key: top}, fit=True)
            place = f"{view.id}/{preset.id}" if size == "presets" else view.id
            yield view.id, place, start.with_settings(settings)


def is_typeset(user):
    equations = user.visible(EquationsView)
    return user.window.page.guide.is_complete and all(each.formulas for each in equations)


def time_start(user, place, start, size, clock, seen):
    """For each control not yet `seen`: its name, its kind, and what `time_drag` gives."""
    user.store.go(start)
    user.settle()
    for pill in user.visible(QAbstractButton):
        if pill.accessibleName() == "More controls" and not pill.isChecked():
            pill.click()
    QApplication.processEvents()
    found = [(f"{place}/{name}", *rest) for name, *rest in drags(user, SIZES[size].frames)]
    for name, is_slider, widget, path in [each for each in found if each[0] not in seen]:
        seen.add(name)
        user.store.go(start)
        user.settle()
        wait_until(lambda: is_typeset(user))
        timing = time_drag(user, widget, path, clock, 0.05 if size in LARGE else 5)
        user.window.page.cancel()  # Work left running would slow what is timed next.
        if timing:
            yield name, is_slider, *timing


def time_views(user, panels, size, clock, budget):
    """A view may take twice its share of the time left, and has at least one starting point."""
    views = {}
    for panel in panels:
        for view, place, start in starting_points(user.store.session.at(panel), size):
            views.setdefault((panel, view), []).append((f"{panel}/{place}", start))
    timings, left_out, end = [], 0, time.perf_counter() + budget
    matplotlib_frame(clock, 5)  # Its first frames are slower.
    after = matplotlib_frame(clock, 2)
    for done, starts in enumerate(views.values()):
        now, seen, found = time.perf_counter(), set(), []
        due = min(end, now + 2 * (end - now) / (len(views) - done))
        for number, (place, start) in enumerate(starts):
            if number and time.perf_counter() > due:
                left_out += 1
                continue
            try:
                for each in time_start(user, place, start, size, clock, seen):
                    found.append(each)
                    if size in LARGE and time.perf_counter() > due:
                        left_out += 1
                        break
            except Exception as error:  # One fault must not lose the other figures.
                print(f"  {place} failed: {error!r}")
        before, after = after, matplotlib_frame(clock, 2)
        timings += [Timing(*each, (before + after) / 2) for each in found]
    if left_out:
        total = sum(map(len, views.values()))
        print(f"{size} size: {left_out} of {total} starting points were left out or cut short")
    return timings


def measure(panels, size, clock=time.perf_counter, budget=math.inf):
    window = build_window(panels[0])
    window.show()
    window.store.show(details=SIZES[size].details)
    user = Driver(window).settle()
    # As the app is once it has loaded its tabs.
    for panel in panels:
        for view in REGISTRY.panel(panel).views:
            draw_of(view)
    gc.freeze()
    sys.setswitchinterval(0.001)
    if size == "table":
        user.store.edit_table(large_table())
    timings = time_views(user, panels, size, clock, budget)
    window.close_guards.clear()
    window.close()
    return timings


def summary(timings, size, each=False):
    baseline = statistics.median(t.baseline for t in timings)
    print(f"{size} size, with matplotlib at {baseline * 1e3:.0f} ms a frame")
    if size not in LARGE:
        ranked = sorted(timings, key=lambda t: t.baseline / t.frame)
        for kind, is_slider in (("sliders", True), ("drags", False)):
            ratios = [t.baseline / t.frame for t in timings if t.is_slider == is_slider] or [0]
            print(
                f"  {len(ratios)} {kind}: median {statistics.median(ratios):.1f}x, "
                f"slowest {min(ratios):.1f}x, {sum(ratio < 5 for ratio in ratios)} under 5x"
            )
    else:
        ranked = sorted(timings, key=lambda t: -t.blocked / t.baseline)
        longest = ranked[0].blocked / ranked[0].baseline
        print(f"  {len(timings)} controls: UI thread blocked for at most {longest:.2f} such frames")
    for t in ranked if each else ranked[:8]:
        print(
            f"    {t.name:<50}{t.baseline / t.frame:5.1f}x {t.frame * 1e3:7.1f} ms, "
            f"blocked {t.blocked * 1e3:.0f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("panels", nargs="*", default=list(REGISTRY.titles))
    parser.add_argument("--size", choices=SIZES, default="default")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--each", action="store_true", help="list all, not only the slowest")
    options = parser.parse_args()
    running = application()
    clock = time.process_time if options.cpu else time.perf_counter
    print(f"platform: {running.platformName()}")
    summary(measure(options.panels, options.size, clock), options.size, options.each)


if __name__ == "__main__":
    main()
