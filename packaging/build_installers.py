"""Build the installers of the last commit into dist/, with checksums."""

import argparse
import hashlib
import platform
import shutil
from pathlib import Path

import wine
from audit import audit_linux, audit_windows
from contents import LINUX_LIBRARIES
from deb import make_deb
from freeze import Release, freeze, snapshot
from msi import make_msi
from workspace import (
    DIST,
    HOST,
    command_words,
    install_debian_packages,
    require,
    run,
    run_side_by_side,
    step,
)

_LARGEST_MSI_BYTES = 100_000_000


def _pack_linux(bundle: Path, release: Release, _signer: list[str]) -> None:
    # Only Python itself: stripping breaks the libraries that come inside wheels.
    internal = bundle / "_internal"
    run("strip", *internal.glob("libpython*"), *internal.glob("python3*/lib-dynload/*.so"))
    glibc = audit_linux(bundle)
    with step(f"linux: .deb and portable archive, for glibc {glibc} and newer"):
        make_deb(bundle, release, glibc, DIST / f"estimgui_{release.version}_amd64.deb")
        run(
            *("tar", "--create", "--xz", "--owner=0", "--group=0", "--mode=u=rwX,go=rX"),
            *("--file", DIST / f"estimgui-{release.version}-linux-x86_64.tar.xz"),
            *("--directory", bundle.parent, bundle.name),
            env={"XZ_OPT": "-2"},
        )


def _pack_windows(bundle: Path, release: Release, signer: list[str]) -> None:
    audit_windows(bundle)
    name = f"estimgui-{release.version}-windows-x64"
    msi = DIST / f"{name}.msi"
    with step("windows: MSI and portable zip"):
        _sign(signer, *bundle.glob("*.exe"))
        make_msi(bundle, release.version, release.icons / "estimgui.ico", msi)
        _sign(signer, msi)
        require(msi.stat().st_size <= _LARGEST_MSI_BYTES, "The MSI has outgrown 100 MB.")
        shutil.make_archive(str(DIST / name), "zip", bundle.parent, bundle.name)


def _pack_macos(bundle: Path, release: Release, signer: list[str]) -> None:
    image = DIST / f"estimgui-{release.version}-macos-{platform.machine()}.dmg"
    with step("macos: disk image"):
        # The licences were added after PyInstaller sealed the app, so it is sealed again.
        _sign(signer or ["codesign", "--force", "--deep", "--sign", "-"], bundle)
        (bundle.parent / "Applications").symlink_to("/Applications")
        run("hdiutil", "create", "-ov", "-volname", "estimgui", "-srcfolder", bundle.parent, image)


def _sign(signer: list[str], *paths: Path) -> None:
    if signer:
        for path in paths:
            run(*signer, path)


def _write_checksums() -> None:
    listing = DIST / "SHA256SUMS"
    lines = []
    for path in sorted(DIST.glob("estimgui[-_]*")):
        lines.append(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")
        print(f"{path.stat().st_size / 1e6:6.1f} MB  {path}")
    listing.write_text("".join(lines), encoding="utf-8", newline="\n")


def main() -> None:
    packers = {"linux": _pack_linux, "windows": _pack_windows, "macos": _pack_macos}
    possible = ["linux", "windows"] if HOST == "linux" else [HOST]
    parser = argparse.ArgumentParser(prog="packaging/build", description=__doc__)
    parser.add_argument("--only", choices=possible, help="build for one system")
    parser.add_argument(
        "--sign",
        metavar="COMMAND",
        type=command_words,
        default=[],
        help="sign each .exe, the MSI or the .app; its path is added to this command",
    )
    options = parser.parse_args()
    systems = [options.only] if options.only else possible

    if HOST == "linux":
        # PyInstaller loads Qt to ask where its plugins are.
        native = ["binutils", "xz-utils", *LINUX_LIBRARIES.values()]
        needs = {"linux": native, "windows": wine.DEBIAN_PACKAGES}
        install_debian_packages(package for system in systems for package in needs[system])
    release = snapshot()
    print(f"estimgui {release.version}, commit {release.commit[:10]}", flush=True)
    DIST.mkdir(exist_ok=True)

    def build(system: str) -> None:
        with step(f"{system}: frozen"):
            bundle = freeze(system, release)
        packers[system](bundle, release, options.sign)

    run_side_by_side(build, systems)
    _write_checksums()


if __name__ == "__main__":
    main()
