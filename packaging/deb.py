"""The Debian package."""

import shutil
from pathlib import Path

from contents import LINUX_LIBRARIES
from freeze import Release
from icons import SIZES
from workspace import CACHE, PACKAGING, PUBLISHER, SUMMARY, emptied, files_under, run

_CONTROL = """\
Package: estimgui
Version: {version}
Architecture: amd64
Maintainer: {publisher}
Section: education
Priority: optional
Installed-Size: {kilobytes}
Depends: {depends}
Recommends: fonts-dejavu-core, hicolor-icon-theme, shared-mime-info
Description: {summary}
 An offline desktop app for teaching least squares, likelihood, Bayesian
 estimation, shrinkage and the bootstrap. It brings its own Python and Qt.
"""
_RESOURCES = "usr/lib/estimgui/_internal/estimgui/resources"


def make_deb(bundle: Path, release: Release, glibc: str, output: Path) -> None:
    root = emptied(CACHE / "linux/deb")

    def place(relative: str) -> Path:
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        return root / relative

    shutil.copytree(bundle, place("usr/lib/estimgui"), symlinks=True)
    place("usr/bin/estimgui").symlink_to("../lib/estimgui/estimgui")
    place("usr/share/doc/estimgui/licences").symlink_to(f"/{_RESOURCES}/licences")
    copies = {
        "applications/estimgui.desktop": PACKAGING / "linux/estimgui.desktop",
        "mime/packages/estimgui.xml": PACKAGING / "linux/estimgui.xml",
        "doc/estimgui/copyright": root / _RESOURCES / "licences/NOTICE.md",
        "icons/hicolor/scalable/apps/estimgui.svg": release.icons / "estimgui.svg",
        **{f"icons/hicolor/{n}x{n}/apps/estimgui.png": release.icons / f"{n}.png" for n in SIZES},
    }
    for destination, source in copies.items():
        shutil.copy(source, place(f"usr/share/{destination}"))

    files = files_under(root)
    checksums = run("md5sum", *(path.relative_to(root) for path in files), cwd=root)
    place("DEBIAN/md5sums").write_text(checksums, encoding="utf-8")
    packages = sorted(set(LINUX_LIBRARIES.values()) - {"libc6"})
    control = _CONTROL.format(
        version=release.version,
        publisher=PUBLISHER,
        kilobytes=sum(path.stat().st_size for path in files) // 1024,
        depends=", ".join([f"libc6 (>= {glibc})", *packages]),
        summary=SUMMARY,
    )
    place("DEBIAN/control").write_text(control, encoding="utf-8")
    run("chmod", "-R", "u=rwX,go=rX", root)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", root, output)
