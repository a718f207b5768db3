"""`estimgui table`, and the flags that say how any command reads a table."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from estimgui.cli.printing import add_json_flag
from estimgui.session.arguments import unescaped
from estimgui.tables.options import (
    ANSWERS,
    COLUMN_TYPES,
    DECIMALS,
    SEPARATORS,
    ReadOptions,
    name_of,
    understood,
)
from estimgui.tables.preparation import prepared, steps_from
from estimgui.tables.reader import Reading, read_file
from estimgui.tables.table import Column
from estimgui.text.messages import InputError
from estimgui.text.numbers import count, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    add_json_flag(parser)
    add_read_flags(parser)


def add_read_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how the table is read (each is worked out if left out)")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--header-row", type=int, metavar="N", help="the row of names; 0 for none")
    group.add_argument("--separator", help=f"{', '.join(SEPARATORS)}, or one character")
    group.add_argument("--decimal", help="the decimal mark: point or comma")
    group.add_argument("--encoding", help="such as utf-8, utf-16 or cp1252")
    group.add_argument(
        "--type",
        action="append",
        default=[],
        dest="types",
        metavar="COLUMN=TYPE",
        help="read a column as number or text; may be repeated",
    )
    group = parser.add_argument_group("how the table is prepared")
    group.add_argument(
        "--missing",
        action="append",
        default=[],
        metavar="CODE",
        help="read this value as a gap; COLUMN=CODE for one column; may be repeated",
    )
    group.add_argument("--frequency", metavar="COLUMN", help="how often each row occurs")
    for flag, metavar, purpose in (
        ("--compute", "NAME=FORMULA", "add a column"),
        ("--where", "CONDITION", "keep only these rows"),
        ("--reference", "COLUMN=LEVEL", "the reference level; of two words, the one that is 0"),
    ):
        words = f"{purpose}; may be repeated"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=words)
    group = parser.add_argument_group("answers (the command names one when it needs it)")
    group.add_argument("--keep", action="append", default=[], metavar="CODE", help="it is a value")
    for option, values in ANSWERS.items():
        group.add_argument(f"--{option.replace('_', '-')}", metavar="|".join(values))


def read_table(path: Path, args: argparse.Namespace) -> Reading:
    """The file, read and prepared as the flags say."""
    types = {}
    for given in args.types:
        name, _, kind = given.rpartition("=")
        if not name or kind not in COLUMN_TYPES:
            raise InputError(f"--type {given!r} is not understood; use NAME=number or NAME=text.")
        types[name] = kind
    answers = {option: value for option in ANSWERS if (value := getattr(args, option))}
    choices = args.sheet, args.header_row, args.separator, args.decimal, args.encoding
    reading = read_file(path, understood(ReadOptions(*choices, types, answers, tuple(args.keep))))
    compute = [_pair(given, "--compute", "z=ln(x)") for given in args.compute]
    levels = [_pair(given, "--reference", "arm=placebo") for given in args.reference]
    reference = {unescaped(name): unescaped(level) for name, level in levels}
    steps = steps_from(args.missing, args.frequency, compute, args.where, reference)
    return reading.showing(prepared(reading.table, steps))


def _pair(given: str, flag: str, example: str) -> tuple[str, str]:
    name, _, value = given.partition("=")
    if not (name.strip() and value.strip()):
        raise InputError(f"{flag} {given!r} is not understood; write it like {example}.")
    return name, value


def execute(args: argparse.Namespace) -> None:
    reading = read_table(args.file, args)
    reading.table.require_answers(reading.table.names)
    print(json.dumps(_as_json(reading), allow_nan=False) if args.json else _as_text(reading))


def _choices(reading: Reading) -> dict[str, str | int | None]:
    """Each as its flag would take it."""
    used = reading.used
    return {
        "sheet": used.sheet,
        "header_row": used.header_row,
        "separator": None if used.separator is None else name_of(used.separator, SEPARATORS),
        "decimal": name_of(used.decimal or ".", DECIMALS),
        "encoding": used.encoding,
    }


def _counts(column: Column) -> tuple[int, int, float | None]:
    """The cells with numbers, the empty cells, and the mean."""
    numbers = column.values[np.isfinite(column.values)]
    missing = len(column.values) - len(numbers) - len(column.texts)
    if not column.is_numeric:
        return len(numbers), missing, None
    scale = 2.0**64 if np.abs(numbers).max() > 1e300 else 1.0  # the sum must not overflow
    return len(numbers), missing, float(np.mean(numbers / scale)) * scale


def _as_json(reading: Reading) -> dict[str, object]:
    columns = []
    for column in reading.table.columns:
        numeric, missing, mean = _counts(column)
        left_out = reading.lines[column.coded.codes >= 0].tolist() if column.is_numeric else []
        two_valued = not column.is_numeric and column.numbers is not None
        columns.append({
            "name": column.name,
            "type": "number" if column.is_numeric else "text",
            "numeric": numeric,
            "missing": missing,
            "text": len(column.texts),
            "mean": mean,
            "decimal": name_of(reading.marks.get(column.name, ""), DECIMALS) or None,
            "left_out_rows": left_out,
            "zero_and_one": column.levels if two_valued else None,
        })  # fmt: skip
    return {
        "rows": reading.table.rows,
        "columns": columns,
        "notices": [asdict(notice) for notice in reading.table.notices],
        **_choices(reading),
        "sheets": reading.sheets,
    }


def _as_text(reading: Reading) -> str:
    table = reading.table
    choices = (
        f"{key.replace('_', ' ')}: {'none' if value == 0 else value}"
        for key, value in _choices(reading).items()
        if value is not None
    )
    grid = [("column", "type", "numbers", "missing", "text", "mean")]
    for column in table.columns:
        numeric, missing, mean = _counts(column)
        kind = "number" if column.is_numeric else "text"
        if mean is None and column.numbers is not None:
            kind = "{} = 0, {} = 1".format(*column.levels)
        counts = f"{numeric:,}", f"{missing:,}", f"{len(column.texts):,}"
        grid.append((column.name, kind, *counts, "" if mean is None else show(mean, 6)))
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    lines = [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>>>>", widths, strict=True)
        )
        for row in grid
    ]
    title = f"{table.name}: {count(table.rows, 'row')}, {count(len(table.columns), 'column')}"
    notes = [f"Note: {notice.text}" for notice in table.notices_in_brief()]
    return "\n".join([title, ", ".join(choices), "", *map(str.rstrip, lines), *notes])
