"""Files that ship with the app, and those that an administrator adds for everyone."""

import os
import sys
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled(relative: str) -> Path:
    """A path under `resources/` or `docs/`: inside the package once built, beside it before."""
    root = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
    return root / relative


def site_folder() -> Path:
    """Where an administrator puts `lessons/`, `data/` and `preferences.json`."""
    return _site_folder(os.environ.get("ESTIMGUI_SITE"))


@cache
def _site_folder(chosen: str | None) -> Path:
    if chosen:
        return Path(chosen)
    portable = Path(sys.executable).with_name("site")
    if getattr(sys, "frozen", False) and portable.is_dir():
        return portable
    if sys.platform == "win32":
        return Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "estimgui")
    if sys.platform == "darwin":
        return Path("/Library/Application Support/estimgui")
    return Path("/etc/estimgui")
