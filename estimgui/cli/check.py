"""`estimgui check`: every fault of a lesson, or whether another saved file opens whole."""

import argparse
from pathlib import Path

from estimgui.lessons.checking import check_file
from estimgui.panels import REGISTRY
from estimgui.text.messages import InputError

_SOUND = {
    "work": "{name} is saved work, and it opens whole.",
    "lesson": "{name} is a lesson, and it has no faults.",
    "handin": "{name} is a hand-in, and it opens whole.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="saved work, a lesson or a hand-in")


def execute(arguments: argparse.Namespace) -> int:
    path = arguments.file
    try:
        kind, faults = check_file(REGISTRY, path)
    except InputError as error:
        reason = str(error)
        raise InputError(f"Cannot check {path.name}: {reason[0].lower()}{reason[1:]}") from None
    print("\n".join(faults) or _SOUND[kind].format(name=path.name))
    return 1 if faults else 0
