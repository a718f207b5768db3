"""`estimgui run`: a thin skin on `estimgui.run`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from estimgui import api
from estimgui.cli.printing import add_json_flag, aligned
from estimgui.cli.qt_libraries import require_qt
from estimgui.cli.table import add_read_flags, read_options
from estimgui.model.evaluate import Report
from estimgui.tables.reader import read_file
from estimgui.text.messages import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("panel")
    parser.add_argument("--preset", metavar="ID", help="start from this preset")
    parser.add_argument("--data", type=Path, metavar="FILE", help="use this table")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="lists are JSON"
    )
    parser.add_argument(
        "--figure", type=Path, metavar="OUT", help="also draw it: .png, .svg or .pdf"
    )
    add_json_flag(parser)
    add_read_flags(parser)


def execute(arguments: argparse.Namespace) -> None:
    asked = dict(map(_setting, arguments.set))
    options = read_options(arguments)
    table = read_file(arguments.data, options).table if arguments.data else None
    view, settings = api.configure(arguments.panel, arguments.preset, table, asked)
    report = api.run_view(view, settings, table, asked)
    if arguments.figure:
        require_qt(display=False)
        from estimgui import app

        app.save_figure(view, settings, table, arguments.figure)
    if arguments.json:
        print(json.dumps({"panel": arguments.panel, **asdict(report)}, allow_nan=False))
    else:
        print(_report_text(report))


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


def _value_text(value: object) -> str:
    if isinstance(value, list):
        shown = ", ".join(map(_value_text, value[:20]))
        return f"[{shown}{', …' * (len(value) > 20)}]"
    if isinstance(value, float):
        return f"{value:.7g}"
    return "undefined" if value is None else str(value)


def _report_text(report: Report) -> str:
    settings = (f"{k}={_value_text(v)}" for k, v in report.settings.items() if v not in ("", None))
    numbers = aligned((name, _value_text(value)) for name, value in report.quantities.items())
    notes = "".join(f"\nNote: {notice.text}" for notice in report.notices)
    return f"{' '.join(settings)}\n\n{numbers}{notes and chr(10)}{notes}"
