"""Every fixture here was written by release 1.0, and every expected value computed by it."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.listing import version1_lessons
from estimgui.lessons.marking.judging import open_lesson
from estimgui.lessons.marking.marks import mark_hand_ins
from estimgui.lessons.marking.sheets import by_student
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.scope import look_up
from estimgui.model import column_choice
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.session.migrations import MIGRATIONS
from estimgui.session.migrations.version1.panes import pane_ids
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.lessons.course import Progress
from tests.lessons.student import give_id

COURSE = Path(__file__).with_name("version1_course")
HOMEWORK = Path(__file__).with_name("version1_homework")
KEYS = json.loads((COURSE / "keys.json").read_bytes())
MARKS = json.loads((HOMEWORK / "marks.json").read_bytes())
LESSONS = {each.lesson.id: each.lesson for each in version1_lessons()}


def marks(lesson=HOMEWORK / "lesson.estim", folder=HOMEWORK / "handins"):
    return by_student(mark_hand_ins(open_lesson(REGISTRY, lesson), folder))[1]


def test_every_released_version_has_a_migration():
    assert list(MIGRATIONS) == list(range(1, s.VERSION))


def test_personal_hand_ins_get_the_same_marks():
    assert marks() == MARKS


def test_the_marks_outlive_new_defaults_and_a_new_rule_for_columns(monkeypatch):
    monkeypatch.setattr(column_choice, "is_identifier", lambda column: column.name != "hours")
    declared = REGISTRY.panel("bayes").view("posterior").settings.declared
    monkeypatch.setattr(declared["prior_mean"], "default", 1.25)
    assert marks() == MARKS


def test_saving_again_in_the_new_format_makes_no_new_edition(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "__version__", "7.1.0")
    path = tmp_path / "lesson.estim"
    path.write_bytes(files.encode(files.read(HOMEWORK / path.name)))
    assert (files.read(path).version, files.read(path).app_version) == (2, "7.1.0")
    assert marks(path) == MARKS


def test_positions_become_ids_and_picked_columns_are_named():
    _, guess, reveal, *_ = files.read(HOMEWORK / "lesson.estim").steps
    assert (guess.covered, guess.question.chart) == (("sample", "distribution"), "distribution")
    assert guess.scene.columns == {"x": "student"}
    assert (reveal.scene.columns, reveal.reveal_columns) == ({"x": "passed"}, {"x": "student"})


def test_a_challenge_cannot_be_met_with_a_column_of_ones_own():
    hand_in = files.read(HOMEWORK / "handins/ada.estim")
    rules, answer = LessonRules(REGISTRY, hand_in.lesson), hand_in.answers["family"]
    with pytest.raises(InputError, match="has to stay as it was"):
        rules.judge(hand_in.lesson.steps[3], "ada", replace(answer, columns={"x": "hours"}))


@pytest.mark.parametrize(("rows", "first"), [(20, "errors"), (21, "calibration")])
def test_the_order_of_panes_may_depend_on_the_complete_rows(rows, first):
    table = Table.from_columns({"a": [1] * 22, "p": [0.5] * rows + [None] * (22 - rows)})
    values = {"source": "table", "actual": "a", "predicted": "p"}
    assert pane_ids("scoreboard/forecasts", values, table) == [first, "costs", "table"]


@pytest.mark.parametrize("lesson_id", KEYS)
def test_the_course_keeps_its_keys(lesson_id):
    rules = LessonRules(REGISTRY, LESSONS[lesson_id])
    steps = {step.id: step for step in rules.lesson.steps}
    for step_id, key in KEYS[lesson_id].items():
        step = steps[step_id]
        match step.question:
            case s.ChoiceQuestion(options=options):
                found = [place for place, option in enumerate(options) if option.right]
            case s.Challenge():
                at_first = rules.quantities(step, rules.start(step, ""))
                found = {name: look_up(at_first, name) for name in key}
            case _:
                found = rules.right_number(step, step.question, "")
        assert found == pytest.approx(key), step_id


def test_progress_in_the_course_is_kept():
    earlier = files.read(COURSE / "progress.estim")
    Progress().keep(earlier)
    lesson = LESSONS[earlier.lesson.id]
    attempt = Attempt(LessonRules(REGISTRY, lesson), earlier=Progress().of(lesson))
    assert (attempt.step.id, attempt.revealed) == ("brier", {"brier"})
    assert attempt.rules.judge(attempt.step, "", attempt.answers["brier"]).is_right


def with_another_sample(source, target, scene_of):
    saved = json.loads(source.read_bytes())
    next(iter(scene_of(saved)["sample"].values()))[0] += 1
    target.write_text(json.dumps(saved))
    return target


def test_no_one_is_scored_if_the_lessons_seed_gives_another_sample(tmp_path, user):
    path = tmp_path / "lesson.estim"
    with_another_sample(HOMEWORK / path.name, path, lambda saved: saved["steps"][0]["scene"])
    for row in marks(path):
        assert row[2:4] == [None, None] and "cannot be made for step 1" in row[4]
    assert "cannot be marked" in give_id(user.open_file(path), "ada").message


def test_a_student_whose_sample_cannot_be_made_again_is_not_scored(tmp_path):
    folder = HOMEWORK / "handins"
    with_another_sample(folder / "ada.estim", tmp_path / "ada.estim", lambda h: h["scenes"]["own"])
    (tmp_path / "bo.estim").write_bytes((folder / "bo.estim").read_bytes())
    bo, ada = marks(folder=tmp_path)
    assert bo == MARKS[1]
    assert ada[2] is None and "sample in step 1 cannot be made again" in ada[4]


def test_a_student_who_was_shown_the_lecturers_sample_is_not_scored(tmp_path):
    saved = json.loads((HOMEWORK / "handins/ada.estim").read_bytes())
    scene, lecturers = saved["scenes"]["own"], saved["lesson"]["steps"][0]["scene"]["sample"]
    del scene["sample"]
    scene["settings"] |= {"source": "typed", "typed": lecturers}
    (tmp_path / "ada.estim").write_text(json.dumps(saved))
    assert marks(folder=tmp_path)[0][2] is None
