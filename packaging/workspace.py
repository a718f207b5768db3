"""Where the build keeps things, and how it runs commands. Needs only the standard library."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import venv
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
DIST = ROOT / "dist"
# Outside the project, because a Wine prefix and a Debian root confuse whatever walks the tree.
CACHE = Path(os.environ.get("ESTIMGUI_BUILD_CACHE", "~/.cache/estimgui-build")).expanduser()
PINS = tomllib.loads((PACKAGING / "pins.toml").read_text(encoding="utf-8"))
HOST = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
TOOLS = CACHE / "tools" / ("Scripts" if HOST == "windows" else "bin")
SUMMARY = "Learn parameter estimation by dragging sliders and points"
PUBLISHER = "The estimgui project"
_PATIENCE_SECONDS = 3600


class Failure(Exception):
    """A step or a check went wrong; the message says which."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def command_words(command: str) -> list[str]:
    """Quotes group words, and a backslash is part of a Windows path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    return list(lexer)


def run(
    *command: str | Path,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    status: int | None = 0,
) -> str:
    """Run a command quietly and return all that it printed. A `status` of None accepts any."""
    # A file, not a pipe, which a server that the command leaves running would hold open.
    with tempfile.TemporaryFile() as log:
        code = subprocess.call(
            command,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            timeout=_PATIENCE_SECONDS,
        )
        log.seek(0)
        output = log.read().decode(errors="replace")
    described = shlex.join(map(str, command))
    require(status in (None, code), f"{described} exited with {code}:\n{output[-6000:]}")
    return output


@contextmanager
def step(title: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    print(f"ok {time.monotonic() - started:4.0f} s  {title}", flush=True)


def run_side_by_side(job: Callable[[str], None], systems: Iterable[str]) -> None:
    """Do a job for each system at once, and exit with every failure once all have ended."""
    with ThreadPoolExecutor() as pool:
        jobs = {system: pool.submit(job, system) for system in systems}
    failures = []
    for system, finished in jobs.items():
        try:
            finished.result()
        except Failure as failure:
            failures.append(f"FAILED {system}: {failure}")
    if failures:
        sys.exit("\n".join(failures))


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def built(pattern: str) -> Path:
    """The one file in dist/ that matches."""
    found = list(DIST.glob(pattern))
    require(len(found) == 1, f"dist/ should hold one {pattern}, not {len(found)}.")
    return found[0]


def cached(folder: Path, recipe: object, make: Callable[[Path], object]) -> Path:
    """Fill a folder with `make`, unless it was last filled from the same recipe."""
    stamp = folder.with_name(folder.name + ".recipe")
    if not (folder.exists() and stamp.exists() and stamp.read_text("utf-8") == repr(recipe)):
        stamp.unlink(missing_ok=True)
        make(emptied(folder))
        stamp.write_text(repr(recipe), "utf-8")
    return folder


def install_debian_packages(packages: Iterable[str]) -> None:
    """Install those that are missing. Other distributions are left to their owners."""
    if not shutil.which("apt-get"):
        return
    wanted = sorted(set(packages))
    plan = run("apt-get", "--simulate", "--no-upgrade", "install", *wanted, status=None)
    if "\nInst " in plan or "\nE: " in plan:
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        run(*sudo, "apt-get", "update")
        run(*sudo, "apt-get", "install", "-y", "--no-upgrade", "--no-install-recommends", *wanted)


def run_with_tools(script: str) -> NoReturn:
    """Hand the command line to a script, in an environment that holds the pinned tools."""
    tools, constraints = PINS["pypi"]["tools"], ROOT / "constraints.txt"

    def install(folder: Path) -> None:
        venv.create(folder, with_pip=True)
        run(TOOLS / "python", "-m", "pip", "install", "--constraint", constraints, *tools)

    cached(TOOLS.parent, (sys.version, tools, constraints.read_text("utf-8")), install)
    sys.exit(subprocess.call([TOOLS / "python", PACKAGING / script, *sys.argv[1:]]))
