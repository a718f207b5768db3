"""A lesson, and a class that hands it in as Moodle and Canvas would deliver it."""

import csv
import io
import zipfile

from msgspec.structs import replace

from estimgui.cli.main import main
from estimgui.lessons.marking.marks import mark_hand_ins
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session import schema as s
from tests.lessons import test_homework

MEAN, MORE, _, WHY = test_homework.LESSON.steps
ESSAY = replace(WHY, question=s.TextQuestion("Why?", points=2.0), solution="Errors cancel.")
LESSON = replace(test_homework.LESSON, steps=(MEAN, MORE, ESSAY))
RIGHT, WRONG = s.Answer("Steadier", 1), s.Answer("Wider", 0)
MOODLE_HEADER = [
    "Identifier",
    "Full name",
    "ID number",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Grade can be changed",
    "Last modified (submission)",
    "Last modified (grade)",
    "Feedback comments",
]


def hand_in(typed_id, day=1, **answers):
    saved = f"2026-03-{day:02}T10:00:00.000+00:00"
    common = {"format": "estimgui", "version": s.VERSION, "lesson": LESSON}
    return files.encode(s.HandIn(**common, student=typed_id, saved=saved, answers=answers))


def own_mean(typed_id):
    return s.Answer(repr(test_homework.own_mean(typed_id)))


def folder_of(top, contents):
    for name, data in contents.items():
        (top / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (top / "in" / name).write_bytes(data)
    return top / "in"


def zip_of(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return path


def write_csv(path, rows, separator=","):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def read_csv(path, separator=","):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=separator))


def lesson_file(top):
    (path := top / "lesson.estim").write_bytes(files.encode(LESSON))
    return path


def marks_of(source, lesson=LESSON):
    return mark_hand_ins(LessonRules(REGISTRY, lesson), source)


def run(source, *words, output="marks.csv"):
    top = source.parent
    words = lesson_file(top), source, *words, "-o", top / output
    return main(["mark", *map(str, words)])


def marked(source):
    """By file name, the score and the note that the command line writes."""
    assert run(source) == 0
    return {row[1]: (row[2], row[4]) for row in read_csv(source.parent / "marks.csv")[1:]}


def moodle_name(number, file="homework.estim"):
    return f"Student {number:03} Núñez_{500 + number}_assignsubmission_file/{file}"


def moodle_class(top, size, **answers):
    """Student 1 is late, 2's file is damaged, 3 mistyped the id, and 4 handed in nothing."""
    contents, rows = {}, [MOODLE_HEADER]
    for number in range(size):
        typed = f"00{7000 + number}" + "x" * (number == 3)
        data = hand_in(typed, mean=own_mean(typed), more=(RIGHT, WRONG)[number % 2], **answers)
        if number != 4:
            contents[moodle_name(number)] = data[:200] if number == 2 else data
        status = "Submitted for grading" + " - 2 hours 5 mins late" * (number == 1)
        who = [f"Participant {500 + number}", f"Student {number:03} Núñez", f"00{7000 + number}"]
        rows.append([*who, f"s{number}@example.org", status, "", "10.00", "Yes", "-", "-", ""])
    return zip_of(top / "STAT1-Week 3-77.zip", contents), write_csv(top / "Grades.csv", rows)
