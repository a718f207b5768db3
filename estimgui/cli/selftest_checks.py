"""The checks of `selftest`: every preset computed and painted, and every bundled part used."""

import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from estimgui import __version__, app
from estimgui.bundled import bundled
from estimgui.cli.selftest_parts import Check, has_ink, part_checks, require
from estimgui.panels import REGISTRY
from estimgui.session.atomic import write_whole


def _preset(window: app.Window, panel: str, preset: str) -> None:
    window.store.go(window.store.session.at(panel).with_preset(preset))
    deadline = time.monotonic() + 120
    while not window.is_settled():
        require(time.monotonic() < deadline, "it did not finish")
        time.sleep(0.002)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    output = window.page.output
    require(output and output.report().quantities, "it gave no numbers")
    require(has_ink(window.page.stage.grab().toImage()), "nothing was painted")


def _window_files(window: app.Window) -> None:
    require(QFontDatabase.families(), "there is no font")
    require(not window.windowIcon().pixmap(32).isNull(), "the icon is missing")
    for name in ("docs/README.md", "resources/licences/NOTICE.md"):
        require(bundled(name).is_file(), f"{name} is missing")


def _checks(window: app.Window, folder: Path) -> Iterator[Check]:
    for panel in REGISTRY.titles:
        for view in REGISTRY.panel(panel).views:
            for preset in view.presets:
                yield f"{panel} {preset.id}", partial(_preset, window, panel, preset.id)
    yield from part_checks(folder)
    yield "font, icon, manual and licences", partial(_window_files, window)


def main(report: Path | None) -> int:
    app.application()
    window = app.build_window()
    window.show()
    lines, failed = [f"estimgui {__version__}"], 0
    # Qt hands exceptions in painting to the hook instead of raising them.
    caught: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: caught.append(error)
    with tempfile.TemporaryDirectory() as scratch:
        for name, check in _checks(window, Path(scratch)):
            try:
                check()
            except Exception as error:
                caught.append(error)
            details = "".join(traceback.format_exception(caught[0])) if caught else ""
            lines.append(f"FAIL {name}\n{details}" if caught else f"ok   {name}")
            failed += bool(caught)
            caught.clear()
    sys.excepthook = usual
    window.close_guards.clear()
    window.close()
    lines.append(f"{len(lines) - 1 - failed} passed, {failed} failed")
    print("\n".join(line for line in lines if not line.startswith("ok")))
    if report:
        write_whole(report, "\n".join([*lines, ""]).encode())
    return int(bool(failed))
