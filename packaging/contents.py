"""What a bundle holds, and what it leaves to the system. Needs only the standard library."""

import re
from pathlib import Path, PurePath

# Some module that we use mentions each of these, and never imports it on a path that we take.
_UNUSED_MODULES = [
    *("_hashlib", "_ssl", "ssl", "_uuid", "curses", "readline", "sqlite3", "tkinter", "xmlrpc"),
    *("distutils", "pkg_resources", "setuptools", "packaging", "pydoc_data", "multiprocessing"),
    *("numpy.f2py", "scipy.stats", "scipy.signal", "scipy.ndimage", "scipy.io", "scipy.cluster"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools"),
]

# These import one another, so they stay or go together: they go unless the app names one.
_SCIPY_SOLVERS = ("constants", "fft", "integrate", "interpolate", "optimize", "sparse", "spatial")

# Lists of what may stay, so that no GPL-only part of Qt can slip in. All of these are LGPL.
_QT_LIBRARIES = {
    *("Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "SvgWidgets", "Test", "Widgets"),
    "XcbQpa",
}
_QT_PLUGINS = {
    *("qoffscreen", "qxcb", "qwindows", "qcocoa", "qsvg", "qsvgicon", "qmacstyle"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
}

# On every Linux desktop, and tied to its drivers and settings, so never bundled.
# Each comes with the Debian package that holds it.
LINUX_LIBRARIES = {
    "ld-linux-x86-64.so.2": "libc6",
    "libc.so.6": "libc6",
    "libdl.so.2": "libc6",
    "libm.so.6": "libc6",
    "libpthread.so.0": "libc6",
    "librt.so.1": "libc6",
    "libutil.so.1": "libc6",
    "libgcc_s.so.1": "libgcc-s1",
    "libstdc++.so.6": "libstdc++6",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|pyqtgraph/(colors/maps|examples)/"
    r"|\.(pyi|pxd|lib|a)$|^lib(Xau|Xdmcp|xcb-glx)\.so"
    # Windows 10 has its own C runtime and ignores a bundled one.
    r"|^ucrtbase\.dll|^api-ms-win-"
)


def unused_modules(package: Path) -> list[str]:
    source = "".join(path.read_text(encoding="utf-8") for path in package.rglob("*.py"))
    if re.search(rf"scipy(\.| import .*)({'|'.join(_SCIPY_SOLVERS)})\b", source):
        return _UNUSED_MODULES
    return [*_UNUSED_MODULES, *(f"scipy.{name}" for name in _SCIPY_SOLVERS)]


def is_wanted(destination: str) -> bool:
    """Whether a file that PyInstaller proposes belongs in the bundle."""
    path = PurePath(destination)
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    if library := re.match(r"(?:lib)?Qt6?([A-Z]\w+)(\.so|\.dll|$)", path.name):
        return library[1] in _QT_LIBRARIES
    return path.name not in LINUX_LIBRARIES and not _UNUSED_FILES.search(path.as_posix())
