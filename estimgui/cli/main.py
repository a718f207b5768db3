"""Reading the command line, and handing it to the command that it names."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from estimgui import __version__
from estimgui.cli.window import open_window
from estimgui.text.messages import InputError
from estimgui.text.sentences import capitalized

COMMANDS = {
    "run": "compute one view and print its numbers",
    "list": "panels, or one panel's presets and settings",
    "table": "show how a table is read",
    "practice": "list kinds of exercise, or write a worksheet or a Moodle quiz",
    "check": "list the faults of a lesson or another saved file",
    "mark": "mark a folder of hand-ins",
    "selftest": "compute and paint every preset",
}
"""Each is a module here, with `add_arguments(parser)` and `execute(arguments)`."""
_NO_MEMORY = "There is not enough memory; use a smaller table or fewer samples, or close programs."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{capitalized(message)}; see {self.prog} --help.")


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Only the chosen command is imported."""
    parser = _Parser(
        prog="estimgui",
        usage="estimgui [FILE] | estimgui COMMAND ...",
        description="With no command, opens the window on FILE: saved work, a lesson or a table.",
    )
    parser.add_argument("--version", action="version", version=f"estimgui {__version__}")
    commands = parser.add_subparsers(prog="estimgui", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(f"estimgui.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if not words:
            return open_window(None)
        if len(words) == 1 and words[0] not in COMMANDS and not words[0].startswith("-"):
            if not Path(words[0]).is_file():
                known = ", ".join(COMMANDS)
                raise InputError(f"There is no file {words[0]!r}; the commands are {known}.")
            return open_window(Path(words[0]))
        arguments = _parser(words[0]).parse_args(words)
        # Python's last search for garbage would take a tenth of a short command's time.
        atexit.register(gc.freeze)
        status = int(arguments.execute(arguments) or 0)
        print(end="", flush=True)
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except MemoryError:
        print(_NO_MEMORY, file=sys.stderr)
        return 2
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
