"""Tries the Linux builds as a student, in a bare Debian 11: older than any system we support."""

import shutil
from pathlib import Path

from screen import EVIDENCE, photograph_window, virtual_screen
from workspace import CACHE, built, cached, emptied, require, run, step

DEBIAN_PACKAGES = ["debootstrap", "desktop-file-utils"]
_ROOT = CACHE / "linux/debian-11"
_STICK = "/media/clé USB de Zoë"
_PATH = "PATH=/usr/sbin:/usr/bin:/sbin:/bin"
_AS_ROOT = ("chroot", _ROOT, "env", "-i", _PATH, "DEBIAN_FRONTEND=noninteractive")
_APT = (*_AS_ROOT, "apt-get", "--yes", "--no-install-recommends")


def verify_linux(cases: Path | None) -> None:
    deb, archive = built("*.deb"), built("*linux*.tar.xz")
    with step("linux: a bare Debian 11"):
        # Remade when the dependencies change, so that it holds those and no more.
        cached(_ROOT, run("dpkg-deb", "--field", deb, "Depends"), _bootstrap)
    with virtual_screen() as display:
        _verify_deb(deb, display)
        _verify_portable(archive, display)
    if cases:
        with step("linux: the reference cases agree"):
            folder = emptied(CACHE / "linux/unpacked")
            run("tar", "--extract", "--file", archive, "--directory", folder)
            print(run(cases.resolve(), "--command", folder / "estimgui/estimgui").strip())


def _bootstrap(root: Path) -> None:
    run("debootstrap", "--variant=minbase", "--include=shared-mime-info", "bullseye", root)
    run(*_AS_ROOT, "useradd", "--uid", "1000", "--user-group", "student")
    (root / "home/student").mkdir(mode=0o555)
    (root / "tmp/.X11-unix").mkdir()


def _as_student(display: str, *command: str) -> list[str | Path]:
    """A command for a user without rights, a network or a home that can be written."""
    socket = f"/tmp/.X11-unix/X{display}"
    enter = f'touch "$0{socket}" && mount --bind {socket} "$0{socket}" && "$@"; exit $?'
    return [
        *("unshare", "--net", "--pid", "--kill-child", f"--mount-proc={_ROOT}/proc"),
        # The shell stays as root, because a change of user would cancel --kill-child.
        *("sh", "-c", enter, _ROOT),
        *("chroot", "--userspec=student:student", _ROOT),
        *("env", "-i", _PATH, "HOME=/home/student", "LANG=C.UTF-8", *command),
    ]


def _verify_deb(deb: Path, display: str) -> None:
    globs = _ROOT / "usr/share/mime/globs2"
    with step("linux: the .deb installs, with its desktop entry and MIME type"):
        run(*_AS_ROOT, "dpkg", "--purge", "estimgui")
        shutil.copy(deb, _ROOT / "tmp/package.deb")
        run(*_APT, "install", "/tmp/package.deb")
        require(not run(*_AS_ROOT, "dpkg", "--verify", "estimgui"), "Installed files differ.")
        run("desktop-file-validate", _ROOT / "usr/share/applications/estimgui.desktop")
        require("*.estim" in globs.read_text(), "The MIME type was not registered.")
    with step("linux: the installed window opens"):
        window = _as_student(display, f"DISPLAY=:{display}", "estimgui")
        photograph_window(window, {}, display, "linux-deb")
    with step("linux: the .deb is removed and leaves nothing"):
        run(*_APT, "remove", "estimgui")
        left = run(*_AS_ROOT, "find", "/etc", "/usr", "/var/lib", "-name", "*estimgui*")
        require(not left and "*.estim" not in globs.read_text(), f"Left behind:\n{left}")


def _verify_portable(archive: Path, display: str) -> None:
    program = f"{_STICK}/estimgui/estimgui"
    run("tar", "--extract", "--file", archive, "--directory", emptied(Path(f"{_ROOT}{_STICK}")))
    with step("linux: the student has no Python, no network and a read-only home"):
        run(*_as_student(display, "sh", "-c", "! command -v python3 && ! test -w $HOME"))
        devices = run(*_as_student(display, "grep", "--count", ":", "/proc/net/dev"))
        require(devices.strip() == "1", "The student has a network device besides loopback.")
    with step(f"linux: selftest passes from {_STICK}"):
        report = run(*_as_student(display, program, "selftest"))
        (EVIDENCE / "linux-selftest.txt").write_text(report, encoding="utf-8")
    with step("linux: a site folder beside the program is found"):
        data = emptied(Path(f"{_ROOT}{_STICK}/estimgui/site/data"))
        (data / "heights.csv").write_text("cm\n170\n182\n165\n")
        listing = run(*_as_student(display, program, "list", "bootstrap"))
        require("heights" in listing, "The site's data set is not offered.")
    with step("linux: the portable window opens"):
        window = _as_student(display, f"DISPLAY=:{display}", program)
        photograph_window(window, {}, display, "linux-portable")
