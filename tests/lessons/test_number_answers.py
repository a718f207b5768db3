import openpyxl
import pytest
from PySide6.QtWidgets import QLabel, QMessageBox

from estimgui.cli.main import main
from estimgui.lessons.number_answers import judge_number
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.lessons.marks.dialog import MarksDialog
from tests.lessons import student
from tests.lessons.test_homework import LESSON, add_step, fill, hand_in


@pytest.mark.parametrize(
    ("text", "key", "is_right", "note"),
    [
        ("1 1/2", 1.5, True, ""),
        ("1 1/2", 5.5, False, ""),
        ("2.369", 2.369, True, ""),
        ("2.369", 2369, False, "“2.369” was read as 2.369. Check it."),
        ("0, 5", 0.5, True, "“0, 5” was read as 0.5. Check it."),
        ("1,500", 1.5, True, "“1,500” can mean 1500 or 1.5, and was marked right. Check it."),
        ("1,500", 1500, True, "“1,500” can mean 1500 or 1.5, and was marked right. Check it."),
        ("1,500", 15, False, "“1,500” can mean 1500 or 1.5, and both are wrong."),
    ],
)
def test_a_saved_answer_in_doubt_gets_a_note(text, key, is_right, note):
    assert judge_number(text, s.NumberQuestion("?", "x", 0.01), key) == (is_right, note)


@pytest.mark.parametrize(
    ("text", "formula", "key", "is_right", "has_note"),
    [
        ("98.02 %", "100 * r2", 98.02, True, True),
        ("97%", "100 * r2", 98.02, False, False),
        ("98.02%", "r2", 0.9802, True, False),
        ("0.5%", "r2", 0.5, False, True),
        ("98.02%", "", 98.02, False, True),
    ],
)
def test_a_key_may_itself_be_a_percentage(text, formula, key, is_right, has_note):
    found, note = judge_number(text, s.NumberQuestion("?", "x", 0.01, key=formula), key)
    assert (found, bool(note)) == (is_right, has_note)


@pytest.fixture
def lesson(tmp_path):
    (path := tmp_path / "lesson.estim").write_bytes(files.encode(LESSON))
    (folder := tmp_path / "in").mkdir()
    hand_in(folder, "a.estim", "0012345", {"mean": s.Answer("-0.444"), "why": s.Answer("=6*7")})
    hand_in(folder, "b.estim", "Bo", {"mean": s.Answer("1,500")})
    return path


def test_a_student_is_asked_and_nothing_is_counted(user, lesson):
    student.give_id(user.open_file(lesson), "Ada")
    assert "type 1500 or 1.5" in student.type_number(user, "1,500")
    assert not student.room(user).attempt.answers


def test_marks_in_a_workbook(lesson, tmp_path):
    assert main(["mark", str(lesson), str(tmp_path / "in"), "-o", str(tmp_path / "m.xlsx")]) == 0
    book = openpyxl.load_workbook(tmp_path / "m.xlsx")
    header, *rows = book["By student"].values
    first, second = (dict(zip(header, row, strict=True)) for row in rows)
    assert (first["Student"], first["1. Mean: answer"]) == ("0012345", -0.444)
    assert first["4. Why: answer"] == "=6*7" and "can mean 1500 or 1.5" in second["Note"]
    assert book["By question"].max_row == 5


def test_a_failed_run_keeps_the_earlier_marks(lesson, tmp_path):
    (marks := tmp_path / "m.csv").write_text("old")
    (tmp_path / "m-summary.csv").mkdir()
    assert main(["mark", str(lesson), str(tmp_path / "in"), "-o", str(marks)]) == 2
    assert marks.read_text() == "old"


def test_the_window_asks_before_it_replaces_the_summary(user, lesson, tmp_path):
    (summary := tmp_path / "m-summary.csv").write_text("old")
    marks = (
        user.menu("Mark hand-ins…").pick_file(lesson).pick_file(tmp_path / "in").dialog(MarksDialog)
    )
    user.press("Save marks…", within=marks).pick_file(tmp_path / "m")
    assert (tmp_path / "m.xlsx").exists()
    for answer in (QMessageBox.StandardButton.No, QMessageBox.StandardButton.Yes):
        user.press("Save marks…", within=marks).pick_file(tmp_path / "m.csv")
        assert summary.read_text() == "old" and not (tmp_path / "m.csv").exists()
        user.dialog(QMessageBox).button(answer).click()
        user.finish_work()
    assert summary.read_text("utf-8-sig").startswith("Question,")


def test_the_editor_reads_a_tolerance_or_says_why_not(new_user, tmp_path):
    add_step(teacher := new_user("bayes"), "Mean", "number")
    teacher.choose("Right answer", "posterior_mean")
    fill(teacher, "Tolerance", "1,500")
    assert any("type 1500 or 1.5" in label.text() for label in teacher.visible(QLabel))
    fill(teacher, "Tolerance", "+/-5 percent")
    teacher.press("Save").pick_file(tmp_path / "a.estim")
    question = files.read(tmp_path / "a.estim").steps[0].question
    assert (question.tolerance, question.relative) == (0.05, True)
