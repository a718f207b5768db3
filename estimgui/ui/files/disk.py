"""The user's own folder, and writing that cannot half happen."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile, QStandardPaths

from estimgui.text.messages import InputError


def home_folder() -> Path:
    """It may be missing or read-only, and the app has to work all the same."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(os.environ.get("ESTIMGUI_HOME") or usual)


def write_whole(path: Path, data: bytes) -> None:
    """The file is replaced entirely, or left as it was."""
    file = QSaveFile(str(path))
    is_written = file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(data) == len(data)
    # A short write to a full disk only shows when the buffer is flushed.
    if not (is_written and file.flush() and file.commit()):
        raise InputError(
            f"Could not save {path.name} in {path.parent}: {file.errorString()}. "
            "Nothing is lost; choose another folder."
        )


def write_if_possible(path: Path, data: bytes) -> bool:
    with suppress(InputError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        return True
    return False
