"""The command line: a thin skin on `estimgui.run`. Only the window and figures import Qt."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

from estimgui import __version__, api, listing
from estimgui.messages import InputError

COMMANDS = ("run", "list", "table", "mark", "selftest")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    from estimgui import table_command

    parser = _Parser(
        prog="estimgui",
        usage="estimgui [FILE] | estimgui COMMAND ...",
        description="With no command, opens the window on FILE: saved work, a lesson or a table.",
    )
    parser.add_argument("--version", action="version", version=f"estimgui {__version__}")
    commands = parser.add_subparsers(prog="estimgui", metavar="COMMAND", required=True)

    run = commands.add_parser("run", help="compute one view and print its numbers")
    run.add_argument("panel")
    run.add_argument("--preset", metavar="ID", help="start from this preset")
    run.add_argument("--data", type=Path, metavar="FILE", help="use this table")
    run.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="lists are JSON"
    )
    run.add_argument("--figure", type=Path, metavar="OUT", help="also draw it: .png, .svg or .pdf")
    run.set_defaults(handle=_run)

    catalogue = commands.add_parser("list", help="panels, or one panel's presets and settings")
    catalogue.add_argument("panel", nargs="?")
    catalogue.set_defaults(handle=_list)

    table = commands.add_parser("table", help="show how a table is read")
    table.add_argument("file", type=Path)
    table.set_defaults(handle=table_command.print_table)

    mark = commands.add_parser("mark", help="mark a folder of hand-ins")
    mark.add_argument("lesson", type=Path)
    mark.add_argument("folder", type=Path)
    mark.add_argument("-o", "--output", type=Path, required=True, metavar="MARKS.csv")
    mark.set_defaults(handle=_mark)

    selftest = commands.add_parser("selftest", help="compute and paint every preset")
    selftest.add_argument("--report", type=Path, metavar="FILE", help="also write the report here")
    selftest.set_defaults(handle=_selftest)

    for command in (run, catalogue, table):
        command.add_argument("--json", action="store_true", help="print strict JSON")
    for command in (run, table):
        table_command.add_read_flags(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if not words or (len(words) == 1 and words[0] not in COMMANDS and words[0][:1] != "-"):
            return _window(Path(words[0]) if words else None)
        arguments = _parser().parse_args(words)
        return int(arguments.handle(arguments) or 0)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


def _window(path: Path | None) -> int:
    if path and not path.is_file():
        raise InputError(f"There is no file {str(path)!r}; the commands are {', '.join(COMMANDS)}.")
    from estimgui.ui.libraries import require_qt

    require_qt(display=True)
    from estimgui import app

    return app.main(path)


def _setting(pair: str) -> tuple[str, object]:
    key, equals, text = pair.partition("=")
    if not equals:
        raise InputError(f"--set needs KEY=VALUE, not {pair!r}.")
    if not (text.startswith(("[", "{")) or text == "null"):
        return key.strip(), text
    try:
        return key.strip(), json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(
            f"""{key} is not valid JSON: {text[:60]}; write a list as '{key}=["a","b"]'."""
        ) from None


def _run(arguments: argparse.Namespace) -> None:
    from estimgui import table_command
    from estimgui.tables.reader import read_file

    asked = dict(map(_setting, arguments.set))
    options = table_command.read_options(arguments)
    table = read_file(arguments.data, options).table if arguments.data else None
    view, settings = api.configure(arguments.panel, arguments.preset, table is not None, asked)
    report = api.run_view(view, settings, table, asked)
    if arguments.figure:
        from estimgui.ui.libraries import require_qt

        require_qt(display=False)
        from estimgui import app

        app.save_figure(arguments.panel, view, settings, table, arguments.figure)
    if arguments.json:
        print(json.dumps({"panel": arguments.panel, **asdict(report)}, allow_nan=False))
    else:
        print(listing.report_text(report))


def _list(arguments: argparse.Namespace) -> None:
    panel = arguments.panel
    if arguments.json:
        print(json.dumps(listing.describe(panel) if panel else listing.panels(), allow_nan=False))
    else:
        print(listing.panel_text(panel) if panel else listing.panels_text())


def _mark(arguments: argparse.Namespace) -> None:
    from estimgui.panels import REGISTRY
    from estimgui.session.marking import mark_to_file

    print(mark_to_file(REGISTRY, arguments.lesson, arguments.folder, arguments.output))


def _selftest(arguments: argparse.Namespace) -> int:
    from estimgui.ui.libraries import require_qt

    require_qt(display=False)
    from estimgui import selftest

    return selftest.main(arguments.report)
