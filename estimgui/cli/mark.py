"""`estimgui mark`: mark a folder of hand-ins."""

import argparse
import sys
from pathlib import Path

from estimgui.lessons.marking import mark_folder, open_lesson, output_paths
from estimgui.panels import REGISTRY
from estimgui.session.atomic import write_together
from estimgui.stats.progress import Partial, listening
from estimgui.tables.writer import SPREADSHEET_KINDS
from estimgui.text.messages import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MARKS.xlsx|csv")


def execute(arguments: argparse.Namespace) -> None:
    lesson, folder, output = arguments.lesson, arguments.folder, arguments.output

    def show_progress(fraction: float, _: Partial | None) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"Marking: {fraction:.0%}", end="\r", file=sys.stderr)

    if output.suffix[1:].lower() not in SPREADSHEET_KINDS:
        raise InputError(f"The marks need a name that ends in .xlsx or .csv, not {output.name!r}.")
    rules = open_lesson(REGISTRY, lesson)
    with listening(show_progress):
        skip = [lesson, *output_paths(output)]
        marks = mark_folder(rules, folder, skip)
    outputs = marks.outputs(output)
    write_together(outputs)
    lines = [marks.tally()]
    for name, students, answered, right, wrong, times in marks.by_question()[1]:
        result = f"{answered} answered" if right is None else f"{right} of {students} right"
        lines.append(
            f"{name}: {result}" + (f"; commonest wrong: {wrong} ({times})" if times else "")
        )
    print(*lines, f"Wrote {' and '.join(map(str, outputs))}.", sep="\n")
