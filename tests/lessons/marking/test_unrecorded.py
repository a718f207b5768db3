"""Answers that a student leaves without pressing a button."""

import pytest
from msgspec.structs import replace

from estimgui.lessons.marking.sheets import by_question
from estimgui.session import files
from estimgui.session import schema as s
from tests.lessons import student, test_homework
from tests.lessons.marking import classes
from tests.lessons.test_homework import fill
from tests.lessons.written import student_copy

MEAN, _, HUNT, _ = test_homework.LESSON.steps


def hand_in_of(user, folder, lesson, work):
    (folder / "copy.estim").write_bytes(files.encode(student_copy(lesson)))
    (folder / "in").mkdir()
    work(student.give_id(user.open_file(folder / "copy.estim"), "Eve"))
    user.keys("Ctrl+S").pick_file(folder / "in" / "eve")
    return classes.marks_of(folder / "in", lesson)


@pytest.mark.parametrize(
    ("recorded", "left", "score"),
    [("", "0.5", 1), ("0.001", "0.5", 1), ("0.5", "0.001", 1), ("", "0.001", 0)],
)
def test_a_challenge_counts_as_recorded_or_as_left(user, tmp_path, recorded, left, score):
    def work(user):
        if recorded:
            user.type("rate", recorded).press("Record my answer").finish_work()
        user.type("rate", left)

    marks = hand_in_of(user, tmp_path, replace(classes.LESSON, steps=(HUNT,)), work)
    assert user.message == "Saved eve.estim."
    assert marks.score(marks.students[0]) == score
    assert marks.students[0].counted.given


def test_student_and_teacher_are_told_of_an_answer_that_cannot_be_read(user, tmp_path):
    lesson = replace(classes.LESSON, steps=(MEAN,))
    marks = hand_in_of(user, tmp_path, lesson, lambda user: fill(user, "answer", "2.5 cm"))
    assert "Correct your answer to step 1, and save again. “2.5 cm” cannot" in user.message
    (eve,) = marks.students
    assert marks.flags(eve)[0].startswith("Step 1: “2.5 cm” cannot be read")
    marks.decide(eve, marks.questions[0], 1, "")
    assert not marks.flags(eve) and "“2.5 cm” cannot be read" in marks.note(eve)


def test_free_text_has_no_count_of_right_answers_until_it_is_marked(tmp_path):
    lesson = replace(classes.LESSON, steps=(classes.ESSAY,))
    test_homework.hand_in(tmp_path, "eve.estim", "Eve", {"why": s.Answer("Because")}, lesson)
    marks = classes.marks_of(tmp_path, lesson)
    assert by_question(marks)[1][0][1:4] == [1, 1, None]
    marks.decide(marks.students[0], marks.questions[0], 2, "")
    assert by_question(marks)[1][0][1:4] == [1, 1, 1]
