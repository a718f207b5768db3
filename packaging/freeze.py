"""From the last commit to a frozen folder."""

import hashlib
import io
import os
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

from icons import draw_icons
from licences import add_licences
from toolchain import UV_SETTINGS, prepare_python, python_prefix
from wine import windows_10, windows_path
from workspace import CACHE, HOST, PACKAGING, ROOT, TOOLS, cached, emptied, run

_SCRIPTS = (
    *("contents.py", "estimgui.spec", "freeze.py", "launch.py", "licences.py", "pins.toml"),
    *("toolchain.py", "workspace.py"),
)


@dataclass(frozen=True)
class Release:
    commit: str
    version: str
    source: Path
    wheel: Path
    icons: Path


def snapshot() -> Release:
    """The wheel and icons of the last commit; changes that are not committed stay out."""
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    source = emptied(CACHE / "source")
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(source, filter="data")
    wheels, icons = emptied(CACHE / "wheel"), emptied(CACHE / "icons")
    run(TOOLS / "uv", "build", "--wheel", "--out-dir", wheels, source, env=UV_SETTINGS)
    draw_icons(source / "resources/icons/estimgui.svg", icons)
    (wheel,) = wheels.glob("*.whl")
    return Release(commit, wheel.name.split("-")[1], source, wheel, icons)


def freeze(system: str, release: Release) -> Path:
    """The frozen app with its licences. PyInstaller runs only if an input has changed."""
    name = "estimgui.app" if system == "macos" else "estimgui"

    def make(folder: Path) -> None:
        prepare_python(system, release.source, release.wheel)
        _run_pyinstaller(system, folder, release.icons)
        data = folder / name / ("Contents/Resources" if system == "macos" else "_internal")
        add_licences(system, folder / name, data / "estimgui/resources/licences")

    inputs = [release.wheel, *(PACKAGING / script for script in _SCRIPTS)]
    recipe = [hashlib.sha256(path.read_bytes()).hexdigest() for path in inputs]
    return cached(CACHE / system / "frozen", recipe, make) / name


def _run_pyinstaller(system: str, output: Path, icons: Path) -> None:
    prefix, work = python_prefix(system), emptied(CACHE / system / "work")
    spell = str if system == HOST else windows_path
    arguments = [
        *("-I", "-m", "PyInstaller", "--distpath", spell(output), "--workpath", spell(work)),
        *(spell(PACKAGING / "estimgui.spec"), "--", spell(icons)),
    ]
    # conda keeps Python's own DLLs here, where PyInstaller does not look by itself.
    libraries = spell(prefix / "Library/bin")
    if system != HOST:
        with windows_10(CACHE / system / "wine") as wine:
            log = wine.run(prefix / "python.exe", *arguments, env={"WINEPATH": libraries})
    elif system == "windows":
        # Nothing else is on the path, so no other program's DLL can be collected.
        path = rf"{libraries};{os.environ['SYSTEMROOT']}\System32"
        log = run(prefix / "python.exe", *arguments, env={"PATH": path})
    else:
        log = run(prefix / "bin/python", *arguments, env={"LD_LIBRARY_PATH": str(prefix / "lib")})
    (work / "pyinstaller.log").write_text(log, encoding="utf-8")
