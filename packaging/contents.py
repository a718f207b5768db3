"""What a bundle holds, and what it leaves to the system. Needs only the standard library."""

import ast
import re
from pathlib import Path, PurePath

# Some module that we use mentions each of these, and never imports it on a path that we take.
_UNUSED_MODULES = [
    *("_hashlib", "_ssl", "ssl", "_uuid", "curses", "readline", "sqlite3", "tkinter", "xmlrpc"),
    *("distutils", "pkg_resources", "setuptools", "packaging", "pydoc_data"),
    *("scipy.stats", "scipy.signal", "scipy.ndimage", "scipy.io", "scipy.cluster"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools"),
]

# These import one another, so they stay or go together: they go unless the app imports one.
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


def imported_modules(package: Path, search_path: list[Path]) -> list[str]:
    """Every module from outside a package that it imports, inside functions too."""

    def is_module(name: str) -> bool:
        pattern = name.replace(".", "/")
        found = (path for root in search_path for path in root.glob(f"{pattern}*"))
        return any(path.name.split(".")[0] == name.split(".")[-1] for path in found)

    names: set[str] = set()
    members: set[str] = set()
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
                members.update(f"{node.module}.{alias.name}" for alias in node.names)
    names.update(filter(is_module, members))
    return sorted(name for name in names if name.split(".")[0] != package.name)


def unused_modules(imported: list[str]) -> list[str]:
    def is_used(module: str) -> bool:
        return any(f"{name}.".startswith(f"{module}.") for name in imported)

    solvers = [f"scipy.{name}" for name in _SCIPY_SOLVERS]
    needs_solvers = any(map(is_used, [*solvers, "scipy.io"]))  # It imports scipy.sparse.
    candidates = _UNUSED_MODULES if needs_solvers else [*_UNUSED_MODULES, *solvers]
    return [module for module in candidates if not is_used(module)]


def is_wanted(destination: str) -> bool:
    """Whether a file that PyInstaller proposes belongs in the bundle."""
    path = PurePath(destination)
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    if library := re.match(r"(?:lib)?Qt6?([A-Z]\w+)(\.so|\.dll|$)", path.name):
        return library[1] in _QT_LIBRARIES
    return path.name not in LINUX_LIBRARIES and not _UNUSED_FILES.search(path.as_posix())
