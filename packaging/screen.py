"""A virtual screen on which to open the real window and take its picture."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab
from workspace import DIST, Failure, require, run

DEBIAN_PACKAGES = ["xdotool", "xvfb"]
EVIDENCE = DIST / "verified"
_PATIENCE_SECONDS = 180
# A blank or half-drawn window has a handful of colours; smoothed text and plots have hundreds.
_FEWEST_COLOURS = 200


@contextmanager
def virtual_screen() -> Iterator[str]:
    """Start Xvfb on a free display, and give that display's number."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def photograph_window(
    command: Sequence[str | Path], env: Mapping[str, str], display: str, name: str
) -> None:
    """Start the app, wait until its window is painted and still, and save a screenshot."""
    log = EVIDENCE / f"{name}.log"
    with log.open("wb") as output:
        app = subprocess.Popen(
            command,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        _still_picture(app, display, log).save(EVIDENCE / f"{name}.png")
    finally:
        app.kill()
        app.wait()
    require("Traceback" not in log.read_text(errors="replace"), f"The window raised; see {log}.")


def _still_picture(app: subprocess.Popen[bytes], display: str, log: Path) -> Image.Image:
    search = ("xdotool", "search", "--onlyvisible", "--name", "estimgui")
    deadline = time.monotonic() + _PATIENCE_SECONDS
    previous = None
    while time.monotonic() < deadline:
        time.sleep(2)
        require(app.poll() is None, f"The app ended early:\n{log.read_text(errors='replace')}")
        picture = ImageGrab.grab(xdisplay=f":{display}")
        painted = picture.getcolors(_FEWEST_COLOURS) is None
        if (
            painted
            and picture == previous
            and run(*search, env={"DISPLAY": f":{display}"}, status=None)
        ):
            return picture
        previous = picture
    raise Failure(f"No finished window appeared; see {log}.")
