"""What the copy for students holds of the teacher's own table."""

import msgspec
import pytest

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.marking.judging import judge_files
from estimgui.lessons.rules import sound_rules
from estimgui.lessons.student_copy import for_students
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session.schema import Answer
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.preparation import prepared
from estimgui.tables.steps import Compute, LeaveOutRows, MissingCode, Reference, Sort, Where
from estimgui.tables.table import Table
from tests.lessons.written import written

CLASS = {
    "Student ID": [20270100 + 7 * row for row in range(12)],
    "Name": [f"Pupil {letter}" for letter in "LKJIHGFEDCBA"],
    "Group": list("abc" * 4),
    "Hours": [3, 9, 4, -99, 7, 1, 8, 2, 6, 5, 11, 4],
    "Exam": [41, 70, "abs", 55, 62, 30, 66, 45, 52, 58, 80, 12345],
}
STEPS = (
    MissingCode("-99"),
    Compute("Half", "Exam / 2"),
    LeaveOutRows((11,)),
    Reference("Group", "c"),
    Sort("Name"),
)


def homework(step=None, **settings):
    settings = {"source": "table", "x": ["Hours", "Group"], "y": "Half"} | settings
    scene = {"panel": "ols", "view": "columns", "settings": settings, "table": "t"}
    question = {"kind": "number", "prompt": "Intercept?", "quantity": "coefficients[0]"}
    table = {"name": "class", "columns": CLASS, "steps": msgspec.to_builtins(STEPS)}
    step = {"scene": scene, "question": question} | (step or {})
    return written(step, tables={"t": table, "unused": table})


@pytest.mark.parametrize("step", [{}, {"subsample": 7, "personal": True}])
def test_it_names_nobody_and_gives_the_teachers_numbers(step, tmp_path):
    teacher, original = homework(step)
    data = files.encode(for_students(teacher))
    assert not any(word in data for word in (b"Pupil", b"202701", b"12345"))
    attempt = Attempt(rules := sound_rules(REGISTRY, files.decode(data)), "ann")
    seen = rules.quantities(attempt.step, rules.start(attempt.step, "ann"))["coefficients"]
    own = teacher.quantities(original, teacher.start(original, "ann"))["coefficients"]
    assert list(seen) == list(own)
    attempt.record(attempt.step, Answer(str(seen[0])), None)
    (tmp_path / "ann.estim").write_bytes(files.encode(attempt.snapshot()()))
    (marked,) = judge_files(teacher, tmp_path)
    assert not marked.note and marked.answers["a"].judgement.is_right


@pytest.mark.parametrize(
    ("step", "settings"),
    [({}, {"x": ["Student ID"]}), ({"controls": ["y"]}, {}), ({"reveal": {"y": "Student ID"}}, {})],
)
def test_an_identifier_stays_if_a_step_needs_it(step, settings):
    teacher, _ = homework(step, **settings)
    assert set(CLASS) - set(for_students(teacher).tables["t"].columns) == {"Name"}


def test_groups_are_no_identifiers_because_of_rows_that_were_left_out():
    towns = Table.from_columns({"town": [*"aaabbbccc", *"defghijk"], "x": range(17)})
    assert not is_identifier(prepared(towns, (Where("x < 9"),)).column("town"))
