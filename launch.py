"""Set up `.venv` if need be, then start the app or run the tests. It needs only Python.

python launch.py start [FILE | COMMAND ...]
python launch.py test [PYTEST ARGUMENTS]
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The folders of the libraries that were last installed, one on each line.
INVENTORY = VENV / "libraries.txt"
# The Pythons for which every version in constraints.txt has a wheel.
OLDEST, NEWEST = (3, 11), (3, 14)

# The first that matches is the cause: with no network, pip also says that it found no version.
PIP_FAILURES = {
    r"No space left|not enough space|Disk quota": "The disk is full; free 1 GB and try again.",
    r"Permission denied|Access is denied|Read-only file": (
        "pip may not write a file; copy this folder to a place of your own and try again."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust the package server's certificate; ask your network's administrator."
    ),
    r"NewConnectionError|ProxyError|TimeoutError|ConnectionResetError": (
        "pip could not reach the package server; the first start needs the network."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "pip found no suitable version of the library named above for this Python and this "
        "system; try another Python, or use an installer."
    ),
}


def require_supported_python() -> None:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            "This is Python {}.{}, but the libraries that estimgui pins need Python {}.{} to "
            "{}.{}; run launch.py with one of those.".format(
                *sys.version_info[:2], *OLDEST, *NEWEST
            )
        )


def is_sound() -> bool:
    """Whether `.venv` runs, has pip, was made by this version of Python, and has lost nothing."""
    probe = (
        "import importlib.util, sys; "
        f"assert sys.version_info[:2] == {sys.version_info[:2]} and sys.prefix != sys.base_prefix; "
        "assert importlib.util.find_spec('pip')"
    )
    try:
        subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return False
    folders = INVENTORY.read_text(encoding="utf-8").splitlines() if INVENTORY.exists() else []
    return all(map(os.path.exists, folders))


def rebuild() -> None:
    try:
        if VENV.is_symlink() or VENV.is_file():
            VENV.unlink()
        elif VENV.exists():
            shutil.rmtree(VENV)
        venv.create(VENV, symlinks=os.name != "nt", with_pip=True)
    except OSError as error:
        sys.exit(f"Python could not make .venv: {error}.")
    except subprocess.CalledProcessError:
        sys.exit("Python could not put pip in .venv; on Debian or Ubuntu, install python3-venv.")


def explain_failure(pip_output: str) -> str:
    for pattern, sentence in PIP_FAILURES.items():
        if re.search(pattern, pip_output):
            return sentence
    return "pip could not install the libraries; its reason is printed above."


def install(extras: str) -> None:
    print("Installing the libraries in .venv; this takes a minute, once.", file=sys.stderr)
    pip = subprocess.run(
        [PYTHON, "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".{extras}"],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        errors="replace",
    )
    if pip.returncode:
        sys.exit(pip.stderr + "\n" + explain_failure(pip.stderr))


def set_up(extras: str) -> None:
    """Installs again only when the list of libraries changes, so later starts need no network."""
    if not is_sound():
        rebuild()
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = f"installed-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:16]}"
    if (VENV / f"{stamp}{extras}").exists() or (VENV / f"{stamp}[dev]").exists():
        return
    for outdated in VENV.glob("installed-*"):
        outdated.unlink()
    install(extras)
    site = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    folders = (str(path.resolve().parent) for path in VENV.glob(f"{site}/*/__init__.py"))
    INVENTORY.write_text("\n".join(folders), encoding="utf-8")
    (VENV / f"{stamp}{extras}").touch()


def main() -> int:
    require_supported_python()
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
