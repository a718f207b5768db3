"""`estimgui [FILE]`: the window."""

from pathlib import Path

from estimgui.cli.qt_libraries import require_qt


def open_window(path: Path | None) -> int:
    require_qt(display=True)
    from estimgui import app

    return app.main(path)
