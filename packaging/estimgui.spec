# The PyInstaller spec for all three systems: one folder, no UPX.
# It freezes Python and the libraries. packaging/build runs it and then adds the app's own package,
# so that a change to the app needs no new analysis.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
from contents import is_wanted, unused_modules
from workspace import PUBLISHER, SUMMARY

ICONS, VERSION, IMPORTED = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]

analysis = Analysis(
    ["entry.py"],
    # chardet and pyreadstat are compiled, which hides their imports.
    hiddenimports=IMPORTED + collect_submodules("chardet") + collect_submodules("pyreadstat"),
    datas=[
        entry
        for package in ("latex2mathml", "ziafont", "ziamath")
        for entry in collect_data_files(package)
    ],
    excludes=["estimgui", *unused_modules(IMPORTED)],
    # Windows has two programs. They share loose modules, where each would hold its own archive.
    noarchive=sys.platform == "win32",
)
modules = PYZ(analysis.pure)


def executable(name, **options):
    # UTF-8 mode, so that text and file names do not depend on the machine's locale.
    utf8 = [("X utf8", None, "OPTION")]
    return EXE(modules, analysis.scripts, utf8, name=name, exclude_binaries=True, upx=False, **options)


def windows_executable(name, console):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    strings = {
        "CompanyName": PUBLISHER,
        "Comments": SUMMARY,
        "FileDescription": name,
        "FileVersion": VERSION,
        "InternalName": name,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "estimgui",
        "ProductVersion": VERSION,
    }
    english = info.StringTable("040904B0", [info.StringStruct(*item) for item in strings.items()])
    resource = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [
            info.StringFileInfo([english]),
            info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])]),
        ],
    )
    return executable(name, console=console, icon=str(ICONS / "estimgui.ico"), version=resource)


if sys.platform == "win32":
    executables = [windows_executable("estimgui", False), windows_executable("estimgui-cli", True)]
elif sys.platform == "darwin":
    # Finder sends a double-clicked file as an event; this turns it into an argument.
    executables = [executable("estimgui", console=False, argv_emulation=True)]
else:
    executables = [executable("estimgui")]

files = [
    (destination, source, kind)
    for destination, source, kind in analysis.binaries + analysis.datas
    # A library from outside the pinned Python belongs to the build machine, and may be too new.
    if is_wanted(destination) and (kind != "BINARY" or Path(source).is_relative_to(sys.prefix))
]
folder = COLLECT(*executables, files, name="estimgui", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="estimgui.app",
        icon=str(ICONS / "estimgui.icns"),
        bundle_identifier="org.estimgui.estimgui",
        version=VERSION,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "estimgui session or lesson",
                    "CFBundleTypeExtensions": ["estim"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
