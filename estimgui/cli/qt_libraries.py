"""Before Qt starts: choose its platform, and name what Linux lacks instead of aborting."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from estimgui.text.messages import InputError

# Library: its package on Debian and Ubuntu, and on Fedora and RHEL.
_ALWAYS = {
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def require_qt(*, display: bool) -> None:
    if not display:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # On Windows that platform finds no fonts by itself.
        if (spec := find_spec("ziafont")) and spec.origin:
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(spec.origin).with_name("fonts")))
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    wanted = _ALWAYS | (_FOR_X11 if uses_x11 else {})
    if missing := [packages for library, packages in wanted.items() if not _loads(library)]:
        debian, fedora = (" ".join(names) for names in zip(*missing, strict=True))
        raise InputError(
            f"Qt needs libraries that are missing here; run `sudo apt install {debian}` "
            f"(on Fedora or RHEL, `sudo dnf install {fedora}`)."
        )
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise InputError("There is no display for the window; `estimgui run` works without one.")
