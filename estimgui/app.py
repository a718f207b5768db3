"""Wiring: the panels meet the window here."""

import re
import sys
from functools import cache
from importlib import import_module, resources
from pathlib import Path

from PySide6.QtWidgets import QApplication

from estimgui.panels import REGISTRY
from estimgui.session.state import Session
from estimgui.ui.outcome import Drawing
from estimgui.ui.store import Display, Store
from estimgui.ui.window import MainWindow


@cache
def load_drawing(panel: str) -> Drawing:
    package = f"estimgui.panels.{panel}"
    guide = resources.files(package).joinpath("guide.md").read_text(encoding="utf-8")
    _, *sections = re.split(r"^# (\S+) *\n", guide, flags=re.MULTILINE)
    guides = dict(zip(sections[::2], sections[1::2], strict=True))
    return Drawing(import_module(f"{package}.view").DRAW, guides)


def build_window(panel: str | None = None) -> MainWindow:
    """The main window, given a running QApplication."""
    session = Session(REGISTRY, panel or next(iter(REGISTRY.titles)))
    return MainWindow(Store(session, Display(), None), load_drawing)


def main(path: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    window = build_window()
    window.show()
    return application.exec()
