"""Install, run and remove what is in dist/. Needs root on Debian or Ubuntu."""

import argparse
import os
from pathlib import Path

import screen
import verify_linux
import verify_windows
import wine
from toolchain import conda_tool
from workspace import DIST, ROOT, emptied, install_debian_packages, run, run_side_by_side, step


def main() -> None:
    parser = argparse.ArgumentParser(prog="packaging/verify", description=__doc__)
    parser.add_argument("--only", choices=["linux", "windows"], help="verify one system")
    parser.add_argument(
        "--cases",
        type=Path,
        metavar="CHECKER",
        help="also run `CHECKER --command PROGRAM` on the frozen Linux program",
    )
    options = parser.parse_args()
    if os.geteuid() != 0:
        parser.error("run this as root: it makes a small Debian system to install into")
    systems = [options.only] if options.only else ["linux", "windows"]
    needs = {"linux": verify_linux.DEBIAN_PACKAGES, "windows": wine.DEBIAN_PACKAGES}
    install_debian_packages(
        [*screen.DEBIAN_PACKAGES, *(package for system in systems for package in needs[system])]
    )
    emptied(screen.EVIDENCE)

    def verify_release() -> None:
        with step("release: the checksums match, and the workflows pass actionlint"):
            run("sha256sum", "--check", "SHA256SUMS", cwd=DIST)
            run(conda_tool("actionlint") / "actionlint", cwd=ROOT)

    checks = {
        "release": verify_release,
        "linux": lambda: verify_linux.verify_linux(options.cases),
        "windows": verify_windows.verify_windows,
    }
    run_side_by_side(lambda name: checks[name](), ["release", *systems])
    print(f"Everything passed. Look at the screenshots in {screen.EVIDENCE}.")


if __name__ == "__main__":
    main()
