from pathlib import Path

import pytest
from msgspec.structs import replace

from estimgui.bundled import bundled
from estimgui.lessons.checking import check_file
from estimgui.lessons.lint.lesson import step_warnings
from estimgui.lessons.rules import sound_rules
from estimgui.panels import REGISTRY
from estimgui.session import files
from tests.lessons.written import DESCENT, VARIANCE, written

SHIPPED = [p for name in ("lessons", "practice") for p in bundled(f"resources/{name}").iterdir()]


@pytest.mark.parametrize("path", sorted(SHIPPED), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_what_ships_passes(path):
    _, faults, warnings = check_file(REGISTRY, path, students=25)
    assert not faults
    assert not warnings


@pytest.mark.parametrize(
    ("number", "fault", "sentence_in_version_1"),
    [
        ("4.1", "answer_printed", ""),
        ("3.7", "answer_marked", ""),
        ("12.2", "answer_drawn", ""),
        ("5.6", "answer_in_middle", ""),
        ("8.6", "answer_in_middle", ""),
        ("10.2", "control_missing", ""),
        # The views no longer say these, so the step's text does.
        ("1.2", "control_missing", "Drag a forecast"),
        ("6.5", "control_missing", "Move right to climb."),
        ("11.2", "control_missing", "Click to see a resample"),
        ("8.4", "data_replaced", ""),
        ("9.1", "data_replaced", ""),
        ("11.5", "goal_differs", ""),
        ("1.6", "impossible_accepted", ""),
    ],
)
def test_the_faults_of_the_first_course_are_caught(number, fault, sentence_in_version_1):
    lesson = files.read(Path(__file__).parent / "version1_faults.estim")
    step = next(each for each in lesson.steps if each.id == number)
    step = replace(step, text=f"{step.text} {sentence_in_version_1}")
    rules = sound_rules(REGISTRY, replace(lesson, steps=(step,)))
    assert fault in {each.id for each in step_warnings(rules, step)}


def asking(**changes):
    return VARIANCE | {"question": VARIANCE["question"] | changes}


def challenge(**changes):
    goal = {"quantity": "steps_to_converge", "test": "<=", "value": 5, "label": "the count"}
    question = {"kind": "challenge", "prompt": "Converge.", "conditions": [goal]}
    return {"scene": DESCENT, "controls": ["rate"], "question": question | changes}


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (VARIANCE, set()),
        (asking(tolerance=0.12, relative=True), {"mistake_like_key"}),
        (asking(highest=6), {"key_refused"}),
        (asking(prompt="Is <<nothing>> big?"), {"slot_unfilled"}),
        (asking(mistakes=[{"name": "A", "formula": "1 / (n - 5)"}]), {"mistake_undefined"}),
        (asking(key="estimate", mistakes=[]) | {"hide_answer": False}, {"answer_printed"}),
        (VARIANCE | {"text": "Now set *Resamples B* to 50."}, {"control_missing"}),
        (challenge(solved_by={"rate": 0.5}), set()),
        (challenge(solved_by={"rate": 0.01}), {"unsolvable"}),
        (challenge(solved_by={"start": [3]}), {"unsolvable"}),
        (challenge(), {"unsolvable"}),
    ],
)
def test_each_warning(step, expected):
    assert {each.id for each in step_warnings(*written(step), students=15)} == expected
