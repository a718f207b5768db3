"""A pinned Python for each system, with the app and PyInstaller installed in it."""

import asyncio
import platform
from pathlib import Path

import rattler  # type: ignore[import-not-found]
from workspace import CACHE, HOST, PINS, TOOLS, cached, run

_APPLE_SILICON = platform.machine() == "arm64"
# How conda-forge and uv name each system. manylinux_2_28 keeps out wheels for a newer glibc.
_PLATFORMS = {
    "linux": ("linux-64", "x86_64-manylinux_2_28"),
    "windows": ("win-64", "x86_64-pc-windows-msvc"),
    "macos": (
        ("osx-arm64", "aarch64-apple-darwin")
        if _APPLE_SILICON
        else ("osx-64", "x86_64-apple-darwin")
    ),
}
_OLDEST_SYSTEMS = {
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
    "windows": {"__win": "10"},
    "macos": {"__unix": "0", "__osx": "12"},
}
UV_SETTINGS = {"UV_CACHE_DIR": str(CACHE / "uv"), "UV_PYTHON": str(TOOLS.parent)}


def python_prefix(system: str) -> Path:
    return CACHE / system / "python"


def site_packages(system: str) -> Path:
    library = "Lib" if system == "windows" else "lib/python3.11"
    return python_prefix(system) / library / "site-packages"


def conda_tool(name: str) -> Path:
    """The folder of programs of a package that is pinned under this name."""
    specs = PINS["conda"][name]
    return cached(CACHE / name, specs, lambda prefix: _install_conda(HOST, specs, prefix)) / "bin"


def prepare_python(system: str, source: Path, wheel: Path) -> None:
    specs = PINS["conda"]["python"] + PINS["conda"][system]
    constraints = source / "constraints.txt"
    recipe = (specs, PINS["pypi"]["freezer"], constraints.read_text(encoding="utf-8"))
    cached(python_prefix(system), recipe, lambda prefix: _install_conda(system, specs, prefix))
    run(
        *(TOOLS / "uv", "pip", "install", "--only-binary=:all:", "--link-mode=copy"),
        *("--python-version=3.11", "--python-platform", _PLATFORMS[system][1]),
        *("--target", site_packages(system), "--reinstall-package=estimgui"),
        *("--constraint", str(constraints), str(wheel), *PINS["pypi"]["freezer"]),
        env=UV_SETTINGS,
    )


def _install_conda(system: str, specs: list[str], prefix: Path) -> None:
    subdir = rattler.Subdir(_PLATFORMS[system][0])
    oldest = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.package.BuildString("0")
        )
        for name, version in _OLDEST_SYSTEMS[system].items()
    ]

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"], specs, platforms=[subdir, "noarch"], virtual_packages=oldest
        )
        await rattler.install(
            records, prefix, cache_dir=CACHE / "conda", platform=subdir, show_progress=False
        )

    asyncio.run(install())
