"""Set up `.venv` if need be, then start the app or run the tests. It needs only Python 3.11+.

python launch.py start [FILE | COMMAND ...]
python launch.py test [PYTEST ARGUMENTS]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = "constraints.txt"


def set_up(extras: str) -> None:
    """Installs again only when pyproject.toml has changed, so later starts need no network."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{digest[:16]}{extras}"
    if stamp.exists():
        return
    print("Setting up .venv; this takes a minute, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not make .venv; on Debian or Ubuntu, install python3-venv.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-qc", PINS, "-e", f".{extras}"], cwd=ROOT):
        sys.exit("pip could not install the libraries; the first run needs the network.")
    stamp.touch()


def main() -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit("estimgui needs Python 3.11 or newer.")
    action, *rest = sys.argv[1:] or ["start"]
    if action == "start":
        set_up("")
        return subprocess.call([PYTHON, "-m", "estimgui", *rest])
    if action == "test":
        set_up("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *rest], cwd=ROOT)
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main())
