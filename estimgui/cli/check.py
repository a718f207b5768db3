"""`estimgui check`: every fault of a lesson, or whether another saved file opens whole."""

import argparse
from pathlib import Path

from estimgui.lessons.checking import check_file
from estimgui.lessons.lint.lesson import STUDENTS
from estimgui.panels import REGISTRY
from estimgui.text.messages import InputError

_MOST_STUDENTS = 10_000
_USABLE = "{name} can be taken and marked, but it has these warnings."
_SOUND = {
    "work": "{name} is saved work, and it opens whole.",
    "lesson": "{name} is a lesson, and it has no faults.",
    "handin": "{name} is a hand-in, and it opens whole.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="saved work, a lesson or a hand-in")
    parser.add_argument(
        "--students",
        type=int,
        default=STUDENTS,
        metavar="N",
        help=f"how many variants of each step to try ({STUDENTS})",
    )


def execute(arguments: argparse.Namespace) -> int:
    path = arguments.file
    if not 1 <= arguments.students <= _MOST_STUDENTS:
        raise InputError(
            f"--students must be from 1 to {_MOST_STUDENTS:,}, not {arguments.students}."
        )
    try:
        kind, faults, warnings = check_file(REGISTRY, path, arguments.students)
    except InputError as error:
        reason = str(error)
        raise InputError(f"Cannot check {path.name}: {reason[0].lower()}{reason[1:]}") from None
    lines = [*faults, *[_USABLE.format(name=path.name)] * bool(warnings), *warnings]
    print("\n".join(lines) or _SOUND[kind].format(name=path.name))
    return 1 if lines else 0
