"""`estimgui practice`: the kinds of exercise, as a list, JSON, Moodle XML or a worksheet."""

import argparse
import json
from pathlib import Path

from estimgui.cli.printing import add_json_flag, aligned
from estimgui.cli.qt_libraries import require_qt
from estimgui.lessons.practice.kinds import Exercise, exercises, kinds_named, listed_kinds
from estimgui.panels import REGISTRY
from estimgui.session.atomic import write_whole
from estimgui.text.messages import InputError

_MOST = {".json": 100_000, ".xml": 1_000, ".pdf": 1_000}
"""Exercises in one file. Figures take time."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="a kind, a topic or a panel")
    parser.add_argument("--list", action="store_true", help="list the kinds")
    parser.add_argument("--count", type=int, default=1, metavar="N", help="of each kind (1)")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="picks the numbers (1)")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=".json, .xml or .pdf")
    add_json_flag(parser)


def _list(arguments: argparse.Namespace) -> None:
    rows = [
        {"id": k.id, "title": k.step.title, "panel": k.step.scene.panel, "topic": k.topic.id}
        for k in kinds_named(arguments.kinds or list(listed_kinds()))
    ]
    lines = ((row["id"], f"{row['title']} ({row['topic']})") for row in rows)
    print(json.dumps(rows) if arguments.json else aligned(lines))


def _plain(exercise: Exercise) -> dict[str, object]:
    return {
        "id": exercise.kind.id,
        "prompt": exercise.prompt,
        "answer": exercise.answer,
        "tolerance": exercise.tolerance,
        "mistakes": [
            {"value": value, "name": mistake.name, "feedback": mistake.feedback}
            for mistake, value in exercise.mistakes
        ],
        "hints": exercise.step.hints,
        "solution": exercise.step.solution,
        "values": exercise.rules.values(exercise.kind.step, exercise.variant),
    }


def _encoded(made: list[Exercise], suffix: str) -> bytes:
    if suffix == ".json":
        return json.dumps(list(map(_plain, made)), indent=1, ensure_ascii=False).encode()
    require_qt(display=False)
    from estimgui import app

    return app.practice_file(made, suffix)


def execute(arguments: argparse.Namespace) -> None:
    if arguments.list:
        return _list(arguments)
    path, count = arguments.output, arguments.count
    if not (kinds := kinds_named(arguments.kinds)):
        raise InputError("Name at least one kind of exercise; estimgui practice --list shows them.")
    if not path or (suffix := path.suffix.lower()) not in _MOST:
        raise InputError("Give -o a file name that ends in .json, .xml or .pdf.")
    most = _MOST[suffix] // len(kinds)
    if not 1 <= count <= most:
        raise InputError(f"--count must be from 1 to {most:,} for this file, not {count}.")
    made = [each for kind in kinds for each in exercises(REGISTRY, kind, count, arguments.seed)]
    write_whole(path, _encoded(made, suffix))
    print(f"Wrote {len(made)} {'exercise' if len(made) == 1 else 'exercises'} to {path}.")
    return None
