"""Running Windows programs on Linux."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from toolchain import python_prefix
from workspace import PINS, cached, run

DEBIAN_PACKAGES = ["binutils", "wine", "wine64"]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Wine:
    prefix: Path

    @property
    def drive(self) -> Path:
        return self.prefix / "drive_c"

    @property
    def settings(self) -> dict[str, str]:
        return {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            # No offer to download Mono or Gecko, and no entries in the Linux desktop's menu.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",
            "DISPLAY": "",
        }

    def run(
        self, *command: str | Path, env: Mapping[str, str] | None = None, status: int | None = 0
    ) -> str:
        # Python under Wine cannot print to a plain file.
        piped = ("bash", "-o", "pipefail", "-c", 'wine "$@" 2>&1 | cat', "wine")
        return run(*piped, *command, env={**self.settings, **(env or {})}, status=status)

    def start(self) -> None:
        """Boot once, or every command would, and its pipe would stay open in Wine's services."""
        run("wineserver", "--persistent", env=self.settings)
        run("wine", "wineboot", env=self.settings)

    def stop(self) -> None:
        """End this prefix's programs, and wait until its registry is on disk."""
        run("wineserver", "--kill", env=self.settings, status=None)
        run("wineserver", "--wait", env=self.settings)


@contextmanager
def windows_10(prefix: Path) -> Iterator[Wine]:
    wine = Wine(prefix)

    def create(_: Path) -> None:
        wine.start()
        wine.run("winecfg", "-v", "win10")
        wine.stop()
        # Windows has this C runtime built in. Wine's copy lacks functions that numpy calls.
        shutil.copy(python_prefix("windows") / "ucrtbase.dll", wine.drive / "windows/system32")

    cached(prefix, PINS["conda"]["windows"], create)
    wine.start()
    try:
        yield wine
    finally:
        wine.stop()
