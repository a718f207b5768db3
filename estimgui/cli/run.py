"""`estimgui run`: a thin skin on `estimgui.run`."""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

from estimgui import api
from estimgui.cli.printing import add_json_flag, aligned
from estimgui.cli.qt_libraries import require_qt
from estimgui.cli.table import add_read_flags, read_table
from estimgui.model.evaluate import Report
from estimgui.session.arguments import read_pairs, unescaped, with_column_lists


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("panel")
    parser.add_argument("--preset", metavar="ID", help="start from this preset")
    parser.add_argument("--data", type=_data_path, metavar="FILE", help="use this table")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="a list is a,b,c"
    )
    parser.add_argument(
        "--figure", type=Path, metavar="OUT", help="also draw it: .png, .svg or .pdf"
    )
    parser.add_argument(
        "--script", type=Path, metavar="OUT", help="also write the method as code: .py or .R"
    )
    add_json_flag(parser)
    add_read_flags(parser)


def _data_path(text: str) -> Path:
    r"""A copied command escapes special characters, but C:\users\u0012 may be a real folder."""
    path = Path(unescaped(text))
    return path if os.path.exists(path) and not os.path.exists(text) else Path(text)


def execute(arguments: argparse.Namespace) -> None:
    asked = read_pairs(arguments.set)
    table = read_table(arguments.data, arguments).table if arguments.data else None
    view = api.requested_view(arguments.panel, arguments.preset, bool(table), asked)
    asked = with_column_lists(asked, view.settings, table.names if table else ())
    view, settings = api.configure(arguments.panel, arguments.preset, table, asked)
    report = api.run_view(view, settings, table, asked)
    if arguments.script:
        from estimgui.model.evaluate import prepare
        from estimgui.scripts.writing import script_files
        from estimgui.session.atomic import write_together

        filled, sample = prepare(settings, table)
        result = view.compute(filled, sample)
        write_together(script_files(view, filled, sample, result, arguments.script))
    if arguments.figure:
        require_qt(display=False)
        from estimgui import app

        app.save_figure(view, settings, table, arguments.figure)
    if arguments.json:
        print(json.dumps({"panel": arguments.panel, **asdict(report)}, allow_nan=False))
    else:
        print(_report_text(report))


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
