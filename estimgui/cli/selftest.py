"""`estimgui selftest`. Its checks import Qt, so they load only once Qt is known to start."""

import argparse
from pathlib import Path

from estimgui.cli.qt_libraries import require_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write the report here")


def execute(arguments: argparse.Namespace) -> int:
    require_qt(display=False)
    from estimgui.cli import selftest_checks

    return selftest_checks.main(arguments.report)
