"""Tries the MSI and the portable zip under Wine."""

import json
import shutil
import zipfile
from pathlib import Path

import pefile  # type: ignore[import-not-found]
from msi import make_msi
from screen import EVIDENCE, photograph_window, virtual_screen
from wine import Wine, windows_10, windows_path
from workspace import CACHE, PACKAGING, built, emptied, files_under, require, run, step

_INSTALLED = "Program Files/estimgui"
# Windows puts it in the menu of all users, but Wine in that of whoever installs.
_SHORTCUT = "users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/estimgui.lnk"
_PRODUCTS = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall"
_ASSOCIATION = r"HKLM\Software\Classes\.estim"
_OPEN_COMMAND = r"HKLM\Software\Classes\estimgui.Session\shell\open\command"
_SUBSYSTEMS = {"estimgui.exe": "WINDOWS_GUI", "estimgui-cli.exe": "WINDOWS_CUI"}


def verify_windows() -> None:
    msi = built("*.msi")
    prefix = CACHE / "windows/clean-wine"
    emptied(prefix).rmdir()
    with virtual_screen() as display, windows_10(prefix) as wine:
        missing = wine.drive / "windows/system32/bcryptprimitives.dll"
        run("ld", "-mi386pep", "--shared", "-e0", "-o", missing, PACKAGING / f"{missing.stem}.def")
        portable = _verify_portable(wine)
        _verify_install(wine, msi, portable)
        _verify_uninstall(wine, msi)
        _verify_upgrade(wine, msi, portable)
        _verify_app(wine, display)
        shutil.rmtree(wine.drive / _INSTALLED / "site")
        _verify_uninstall(wine, msi)


def _msiexec(wine: Wine, action: str, msi: Path, status: int | None = 0) -> None:
    wine.run("msiexec", action, windows_path(msi), "/qn", status=status)


def _installed_copies(wine: Wine) -> int:
    products = wine.run("reg", "query", _PRODUCTS, "/s", status=None).splitlines()
    return [line.split() for line in products].count(["DisplayName", "REG_SZ", "estimgui"])


def _require_same_files(wine: Wine, portable: Path, *extra: str) -> None:
    def contents(folder: Path) -> set[tuple[str, int]]:
        return {(str(p.relative_to(folder)), hash(p.read_bytes())) for p in files_under(folder)}

    different = {name for name, _ in contents(wine.drive / _INSTALLED) ^ contents(portable)}
    require(different == set(extra), f"The MSI and the zip differ in {sorted(different)[:10]}.")
    require(_installed_copies(wine) == 1, "Windows does not list exactly one estimgui.")
    require(any(wine.drive.glob(_SHORTCUT)), "There is no Start menu entry.")
    require("estimgui.Session" in wine.run("reg", "query", _ASSOCIATION), "No association.")
    command = r'"C:\Program Files\estimgui\estimgui.exe" "%1"'
    require(command in wine.run("reg", "query", _OPEN_COMMAND), ".estim opens something else.")


def _verify_portable(wine: Wine) -> Path:
    folder = wine.drive / "clé USB de Zoë/estimgui"
    with step("windows: the zip's command line prints, and draws a figure"):
        with zipfile.ZipFile(built("*windows*.zip")) as archive:
            archive.extractall(folder.parent)
        figure = EVIDENCE / "windows-figure.png"
        printed = wine.run(
            folder / "estimgui-cli.exe", "run", "ols", "--json", "--figure", windows_path(figure)
        )
        require(json.loads(printed)["quantities"] and figure.exists(), f"It printed {printed}")
    with step("windows: both programs have an icon and a version; the window has no console"):
        for name, subsystem in _SUBSYSTEMS.items():
            with pefile.PE(folder / name) as image:
                wanted = pefile.SUBSYSTEM_TYPE[f"IMAGE_SUBSYSTEM_{subsystem}"]
                require(image.OPTIONAL_HEADER.Subsystem == wanted, f"{name} is not {subsystem}.")
                kinds = {pefile.RESOURCE_TYPE[e.id] for e in image.DIRECTORY_ENTRY_RESOURCE.entries}
                require({"RT_GROUP_ICON", "RT_VERSION"} <= kinds, f"{name} has only {kinds}.")
    return folder


def _verify_install(wine: Wine, msi: Path, portable: Path) -> None:
    with step("windows: the MSI installs silently, with Start menu entry and association"):
        _msiexec(wine, "/i", msi)
        _require_same_files(wine, portable)


def _verify_upgrade(wine: Wine, msi: Path, portable: Path) -> None:
    with step("windows: the MSI upgrades an older one, keeps site/, and refuses a downgrade"):
        old = emptied(CACHE / "windows/old")
        for name in ("estimgui.exe", "obsolete.dll"):
            (old / name).write_text("from an older release")
        old_msi = old.with_suffix(".msi")
        make_msi(old, "0.0.1", CACHE / "icons/estimgui.ico", old_msi)
        _msiexec(wine, "/i", old_msi)
        require((wine.drive / _INSTALLED / "obsolete.dll").exists(), "The old MSI did nothing.")
        site = emptied(wine.drive / _INSTALLED / "site")
        (site / "preferences.json").write_text('{"theme": "dark", "offer_course": false}')
        _msiexec(wine, "/i", msi)
        _msiexec(wine, "/i", old_msi, status=None)
        _require_same_files(wine, portable, "site/preferences.json")


def _verify_app(wine: Wine, display: str) -> None:
    folder = wine.drive / _INSTALLED
    with step("windows: the installed selftest passes"):
        report = EVIDENCE / "windows-selftest.txt"
        wine.run(folder / "estimgui-cli.exe", "selftest", "--report", windows_path(report))
    with step("windows: the installed window opens through the .estim association"):
        # Wine's desktop keeps the display that it started with, so it has to start again.
        wine.stop()
        # Wine hides QT_ variables unless they begin with WINE. Wine 8 cannot report dark mode.
        settings = {"DISPLAY": f":{display}", "WINEQT_QPA_PLATFORM": "windows:darkmode=0"}
        lesson = min(folder.rglob("*.estim"))
        window = ["wine", "start", "/wait", windows_path(lesson)]
        photograph_window(window, wine.settings | settings, display, "windows-msi")
        wine.stop()
        wine.start()


def _verify_uninstall(wine: Wine, msi: Path) -> None:
    with step("windows: the MSI uninstalls silently and leaves nothing"):
        _msiexec(wine, "/x", msi)
        left = [*wine.drive.glob(_INSTALLED), *wine.drive.glob(_SHORTCUT)]
        require(not left and not _installed_copies(wine), f"Left behind: {left}")
        for key in (_ASSOCIATION, _OPEN_COMMAND):
            require("estimgui" not in wine.run("reg", "query", key, status=None), f"{key} is left.")
