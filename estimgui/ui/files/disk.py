"""The user's own folder."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from estimgui.session.atomic import write_whole
from estimgui.text.messages import InputError


def home_folder() -> Path:
    """It may be missing or read-only, and the app has to work all the same."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(os.environ.get("ESTIMGUI_HOME") or usual)


def write_if_possible(path: Path, data: bytes) -> bool:
    with suppress(InputError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        return True
    return False
