import logging
import os
import threading

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from estimgui.cli.qt_libraries import require_qt
from estimgui.text.messages import InputError

try:
    require_qt(display=False)
except InputError as missing:
    raise SystemExit(str(missing)) from None


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    started = [thread.name for thread in threading.enumerate() if thread not in before]
    leaked = [name for name in started if not name.startswith("Parallel")]  # an idle, shared pool
    assert not leaked, "The test left threads running; close or delete what started them."


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("ESTIMGUI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ESTIMGUI_SITE", str(tmp_path / "site"))


@pytest.fixture
def new_user(qtbot, caplog):
    """Opens a window for each call. An exception that the app caught and logged fails the test."""
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from estimgui.app import build_window
    from tests.driver import Driver

    windows = []

    def open_window(panel="scoreboard", details=True):
        """With None, it opens on Home. Details let a test reach every pane."""
        windows.append(window := build_window(panel))
        if details:
            window.store.show(details=True)
        window.show()
        return Driver(window).settle()

    yield open_window
    for window in windows:
        window.close_guards.clear()
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture
def user(new_user):
    return new_user()
