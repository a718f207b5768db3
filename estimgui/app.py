"""Wiring: the panels meet the window here."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from estimgui import __version__
from estimgui.model.settings import Settings
from estimgui.model.view import View
from estimgui.panels import REGISTRY
from estimgui.scene.output import Request, compute_output, draw_of
from estimgui.session.atomic import write_whole
from estimgui.session.state import Session
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.files.disk import home_folder
from estimgui.ui.store import Display, Store
from estimgui.ui.theme import Theme
from estimgui.ui.window.garbage import collect_between_events
from estimgui.ui.window.main_window import MainWindow, apply_theme
from estimgui.ui.window.menus import Shell
from estimgui.ui.window.preferences import Preferences
from estimgui.ui.window.preloader import Preloader

if TYPE_CHECKING:
    from estimgui.lessons.practice.kinds import Exercise


class Window(MainWindow):
    """The main window with its menus."""

    def __init__(self, panel: str | None) -> None:
        preferences = Preferences.load()
        theme = Theme(preferences.theme == "dark", preferences.text_scale)
        display = Display(theme, details=preferences.details, motion=preferences.motion)
        apply_theme(display.theme)
        session = Session(REGISTRY, panel or next(iter(REGISTRY.titles)))
        super().__init__(Store(session, display, None), is_home=panel is None)
        self.shell = Shell(self, preferences)


def build_window(panel: str | None = None) -> Window:
    """The main window, given a running QApplication. With no `panel`, it shows Home."""
    return Window(panel)


def application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    # Qt would hand each tall translucent bar to other threads, at ten times the cost of filling it.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    if sys.platform == "win32":
        # The app has its own theme, and asking Windows for one crashes Qt under Wine.
        QApplication.setDesktopSettingsAware(False)
    # Qt warns of each event from a slider or a text whose speech ui/screen_reader.py supplies.
    QLoggingCategory.setFilterRules("qt.accessibility.atspi.warning=false")
    QApplication.setApplicationName("estimgui")
    QApplication.setApplicationVersion(__version__)
    QApplication.setDesktopFileName("estimgui")
    made = QApplication(["estimgui"])
    if sys.platform == "win32":
        made.setFont(QFont(["Segoe UI", "Tahoma", "DejaVu Sans"]))
    return made


def save_figure(view: View[Any], settings: Settings, table: Table | None, path: Path) -> None:
    from estimgui.ui.export.figure import Figure

    application()
    apply_theme(Theme())
    output = compute_output(Request(view, settings, table))
    if output.scene is None:
        raise InputError(output.problem)
    write_whole(path, Figure(output.scene, view.question, output.notices).encoded(path.suffix))


def practice_file(exercises: list["Exercise"], suffix: str) -> bytes:
    from estimgui.ui.lessons.practice_export import moodle_xml, worksheet

    application()
    apply_theme(Theme())
    return moodle_xml(exercises) if suffix == ".xml" else worksheet(exercises)


def _load_panel(panel: str) -> None:
    for view in REGISTRY.panel(panel).views:
        draw_of(view)


def _start_log() -> None:
    log = logging.getLogger("estimgui")
    if sys.stderr:
        log.addHandler(logging.StreamHandler())
    with suppress(OSError):
        home_folder().mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(home_folder() / "estimgui.log", "a", 10**6, 1, "utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(file)


def main(path: Path | None) -> int:
    running = application()
    _start_log()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The UI thread gets the interpreter back from a worker within a millisecond.
    sys.setswitchinterval(0.001)
    collect_between_events(running)
    window = build_window()
    sys.excepthook = lambda _kind, error, _trace: window.report_crash(error)
    running.commitDataRequest.connect(lambda _: window.shell.documents.keep_everything())
    room = window.screen().availableSize()
    if room.width() <= window.width() or room.height() <= window.height() + 40:
        window.resize(window.size().boundedTo(room))
        window.showMaximized()
    window.show()
    window.shell.documents.start(path)
    # What loading made lives for ever, so it is frozen: no collection walks it in mid-drag.
    Preloader(window, [*(partial(_load_panel, panel) for panel in REGISTRY.titles), gc.freeze])
    return running.exec()
