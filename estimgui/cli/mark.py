"""`estimgui mark`: mark a folder or a zip of hand-ins."""

import argparse
import os
import sys
from pathlib import Path

from estimgui.lessons.marking.judging import open_lesson
from estimgui.lessons.marking.marks import Marks, mark_hand_ins
from estimgui.lessons.marking.outputs import output_paths, outputs
from estimgui.lessons.marking.roster import Roster, read_roster
from estimgui.lessons.marking.sheets import by_question
from estimgui.panels import REGISTRY
from estimgui.session.atomic import write_together
from estimgui.stats.progress import Partial, listening
from estimgui.tables.writer import SPREADSHEET_KINDS
from estimgui.text.messages import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path)
    parser.add_argument("source", type=Path, metavar="folder_or_zip")
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="SHEET",
        help="Moodle's grading worksheet or Canvas's gradebook, to fill in",
    )
    parser.add_argument("--assignment", help="the column of Canvas's gradebook to fill")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MARKS.xlsx|csv")


def execute(arguments: argparse.Namespace) -> None:
    lesson, source, output = arguments.lesson, arguments.source, arguments.output

    def show_progress(fraction: float, _: Partial | None) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"Marking: {fraction:.0%}", end="\r", file=sys.stderr)

    if output.suffix[1:].lower() not in SPREADSHEET_KINDS:
        raise InputError(f"The marks need a name that ends in .xlsx or .csv, not {output.name!r}.")
    rules = open_lesson(REGISTRY, lesson)
    roster = _roster(arguments.roster, arguments.assignment, rules.lesson.title)
    paths = output_paths(output, bool(roster))
    inputs = [source, arguments.roster] if roster else [source]
    for path in paths.values():
        if os.path.realpath(path) in map(os.path.realpath, inputs):
            raise InputError(f"The marks would replace {path.name}; give -o another name.")
    with listening(show_progress):
        marks = mark_hand_ins(rules, source, lesson, [*paths.values(), *inputs])
    marks.use_roster(roster)
    write_together(outputs(marks, output))
    print(*_report(marks), f"Wrote {', '.join(map(str, paths.values()))}.", sep="\n")
    if roster and roster.column is not None:
        column = roster.columns[roster.column]
        print(f"Upload {paths['upload']} to {roster.system}. The grades are in “{column}”.")


def _roster(path: Path | None, assignment: str | None, title: str) -> Roster | None:
    if path is None:
        if assignment:
            raise InputError("--assignment names a column of the roster; add --roster.")
        return None
    roster = read_roster(path, title)
    roster = roster.with_column(assignment) if assignment else roster
    if roster.column is None:
        names = ", ".join(map(repr, roster.columns.values()))
        raise InputError(f"Name the column that takes the marks with --assignment: {names}.")
    return roster


def _report(marks: Marks) -> list[str]:
    lines = [marks.tally()]
    for name, students, answered, right, wrong, times, mistakes in by_question(marks)[1]:
        result = f"{answered} answered" if right is None else f"{right} of {students} right"
        commonest = f"; commonest wrong: {wrong} ({times})" if times else ""
        lines.append(f"{name}: {result}" + (f"; mistakes: {mistakes}" if mistakes else commonest))
    for student in marks.students:
        if flags := marks.flags(student):
            line = f"Check {student.name}: {' '.join(flags)}"
            # A name or an id could otherwise move the terminal's cursor.
            lines.append("".join(each if each.isprintable() else " " for each in line))
    return lines
