"""From the last commit to a frozen folder."""

import hashlib
import io
import os
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

from contents import imported_modules
from icons import draw_icons
from licences import add_licences
from toolchain import UV_SETTINGS, prepare_python, python_prefix, site_packages
from wine import windows_10, windows_path
from workspace import CACHE, HOST, PACKAGING, ROOT, TOOLS, cached, emptied, run

_SCRIPTS = ("contents.py", "entry.py", "estimgui.spec", "pins.toml")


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
    """A fresh frozen app with its licences, free to be signed or stripped."""
    prepare_python(system, release.source, release.wheel)
    libraries = _frozen_libraries(system, release)
    bundle = emptied(CACHE / system / "stage") / libraries.name
    shutil.copytree(libraries, bundle, symlinks=True)
    package = bundle / ("Contents/Resources" if system == "macos" else "_internal") / "estimgui"
    shutil.copytree(site_packages(system) / "estimgui", package)
    if system == "macos":
        (bundle / "Contents/Frameworks/estimgui").symlink_to("../Resources/estimgui")
    # Students cannot write bytecode here, and installers do not keep the times that it checks.
    options = ("-q", "--invalidation-mode=unchecked-hash", "-d", "estimgui")
    _python(system, "compileall", *options, package)
    add_licences(system, bundle, package / "resources/licences")
    return bundle


def _frozen_libraries(system: str, release: Release) -> Path:
    """PyInstaller takes minutes, so it runs only if the app needs something new."""
    site = site_packages(system)
    imported = imported_modules(site / "estimgui", [site, site.parent])

    def make(folder: Path) -> None:
        work = emptied(CACHE / system / "work")
        spec = PACKAGING / "estimgui.spec"
        for_spec = (release.version, *imported)
        folders = ("--distpath", folder, "--workpath", work)
        log = _python(system, "PyInstaller", *folders, spec, "--", release.icons, *for_spec)
        (work / "pyinstaller.log").write_text(log, encoding="utf-8")

    inputs = [release.icons / "estimgui.svg", *(PACKAGING / script for script in _SCRIPTS)]
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in inputs]
    installed = sorted(path.name for path in site.glob("*.dist-info"))
    folder = cached(CACHE / system / "frozen", (digests, installed, imported), make)
    return folder / ("estimgui.app" if system == "macos" else "estimgui")


def _python(system: str, module: str, *arguments: str | Path) -> str:
    """Run a module in the Python that is frozen for a system."""
    prefix, command = python_prefix(system), ("-I", "-m", module)
    # conda keeps Python's own DLLs here, where PyInstaller does not look by itself.
    dlls = prefix / "Library/bin"
    if system != HOST:
        words = [windows_path(word) if isinstance(word, Path) else word for word in arguments]
        with windows_10(CACHE / system / "wine") as wine:
            env = {"WINEPATH": windows_path(dlls)}
            return wine.run(prefix / "python.exe", *command, *words, env=env)
    if system == "windows":
        # Nothing else is on the path, so no other program's DLL can be collected.
        env = {"PATH": rf"{dlls};{os.environ['SYSTEMROOT']}\System32"}
        return run(prefix / "python.exe", *command, *arguments, env=env)
    env = {"LD_LIBRARY_PATH": str(prefix / "lib")}
    return run(prefix / "bin/python", *command, *arguments, env=env)
