"""A lecturer's week in the window, from a workbook to Moodle's filled worksheet."""

import re
import zipfile

import numpy as np
import openpyxl
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit, QRadioButton, QSlider, QTableView
from scipy import stats

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.lessons.marks.dialog import MarksDialog
from tests.driver import LEFT
from tests.lessons import student
from tests.lessons.marking import classes
from tests.lessons.marking.test_window import click_student, click_tab, press_keys
from tests.lessons.student import room
from tests.lessons.test_editor import preview, steps, tick_first_kind
from tests.lessons.test_homework import add_step, fill

STUDENTS, ROWS, OUT_OF = 12, 10, 7
LATE, DAMAGED, MISTYPED, MISSING, OVERRIDDEN = 1, 2, 3, 4, 7


def fill_all(user, texts):
    for name, text in texts.items():
        fill(user, name, text)


def write_lesson(user, top):
    book = openpyxl.Workbook()
    book.active.append(["Sleep"])
    for row, hours in enumerate(np.random.default_rng(3).normal(7, 1.2, 60).round(1)):
        book.active.append([float(hours) if row % 6 else -99])
    book.save(top / "survey.xlsx")
    user.open("intervals", "formula").open_file(top / "survey.xlsx")
    user.press("Read -99 as missing").finish_work()
    for dialog in user.visible(QDialog):
        user.press("Use this table", within=dialog).finish_work()
    in_sight = len(user.window.page.stage.panes)

    add_step(user, "More confidence", "choice")
    fill_all(user, {"Lesson goal": "Use t.", "Answer 1": "Wider", "Answer 2": "Narrower"})
    user.press("Answer 1 is right").press("Give each student their own sample")
    user.type("level", "0.99").press("Reveal this scene").finish_work().keys("F5")
    add_step(user, "Upper end", "number")
    user.choose("Right answer", "t_interval[1]").press("Hide the answer at first").press("Hints")
    user.press("Named mistakes and limits").press("Personal samples and random values")
    fill_all(user, {"Mistake 1": "Used z", "Mistake 1 formula": "z_interval[1]", "Points": "3"})
    fill_all(user, {"Tolerance": "0.01", "Hint 1": "Use t.", "Rows drawn from the data": f"{ROWS}"})
    assert not preview(user)[1]
    add_step(user, "Meaning", "text")
    fill(user, "Points", "2")
    tick_first_kind(user.press("Add exercises…")).press("Add").finish_work()
    user.press("Save").pick_file(top / "week.estim")
    assert files.read(top / "week.estim").goal == "Use t."
    return in_sight


def present(user):
    user.keys("Shift+F5").finish_work()
    attempt = room(user).attempt
    for _ in steps(user):
        user.keys("PgUp")
    assert user.keys("F12").type("level", "0.8").keys("F5").settings.level == 0.95
    assert user.keys("PgDown").settings.level == 0.99
    for _ in range(12):
        user.keys("PgDown")
    assert len(attempt.revealed) == 4 and user.message == "That was the last step."
    user.press("Leave the lesson").finish_work()


def upper_ends(values):
    """With t, and with z."""
    error = stats.sem(values)
    return np.mean(values) + error * np.array([stats.t.ppf(0.975, len(values) - 1), 1.959964])


def mean_absolute_error(text):
    lists = (line.partition(":")[2] for line in text.splitlines() if ":" in line)
    actual, predicted = (np.array(re.findall(r"\d+", each), float) for each in lists)
    return np.abs(actual - predicted).mean()


def take_in_the_window(user, top, in_sight):
    """Every answer is right, and worked out from what is on screen."""

    def answer(number):
        QTest.keyClicks(user.visible(QLineEdit, "answer")[0], f"{number:.2f}")

    student.give_id(user.open_file(top / "homework.estim"), "s0")
    assert len(user.window.page.stage.panes) == in_sight
    assert not user.visible(QSlider, "level") and not user.store.change(level=0.99)
    QTest.mouseClick(user.visible(QRadioButton)[0], LEFT, pos=QPoint(8, 8))
    for keys in ("PgDown", "Shift+F5", "F12", "F6", "Ctrl+Shift+N"):
        assert {each.value for each in user.keys(keys).finish_work().scene.headlines} == {"?"}
    listed = user.press("Show the data").dialog(QDialog)
    model = listed.findChild(QTableView).model()
    values = [float(model.index(row, 0).data()) for row in range(model.rowCount())]
    listed.reject()
    answer(upper_ends(values)[0])
    assert not user.keys("PgDown").visible(QSlider, "level")
    answer(mean_absolute_error(room(user.keys("PgDown")).playback.card.text.toPlainText()))
    user.press("Save hand-in").pick_file(top / "mine.estim")
    return (top / "mine.estim").read_bytes()


def hand_in(rules, typed_id, number):
    """The file, and the points that it should get once its free text has 1.5."""
    choice, end, essay, exercise = rules.lesson.steps
    values = rules.start(end, typed_id).table.to_columns()["Sleep"]
    assert len(values) == ROWS and np.isfinite(np.array(values, float)).all()
    is_narrower, used_z, slipped = number % 2, int(number % 3 == 1), number % 5 == 0
    error = mean_absolute_error(rules.filled(exercise, typed_id).text) + slipped
    attempt = Attempt(rules, typed_id)
    attempt.answers = {
        choice.id: s.Answer(("Wider", "Narrower")[is_narrower], is_narrower),
        end.id: s.Answer(f"{upper_ends(values)[used_z]:.2f}"),
        essay.id: s.Answer("Most intervals cover it."),
        exercise.id: s.Answer(f"{error:.2f}"),
    }
    return files.encode(attempt.snapshot()()), 6.5 - is_narrower - 3 * used_z - slipped


def moodle_class(top, first):
    rules = LessonRules(REGISTRY, files.read(top / "homework.estim"))
    contents, points, rows = {classes.moodle_name(0): first}, {0: 5}, [classes.MOODLE_HEADER]
    for number in range(STUDENTS):
        if number not in (0, MISSING):
            data, points[number] = hand_in(rules, f"s{number}{'x' * (number == MISTYPED)}", number)
            contents[classes.moodle_name(number)] = data[:300] if number == DAMAGED else data
        status = "Submitted for grading" + " - 2 hours late" * (number == LATE)
        who = [f"Participant {500 + number}", f"Student {number:03} Núñez", f"s{number}", ""]
        rows.append([*who, status, "", "100.00", "Yes", "-", "-", ""])
    classes.zip_of(top / "moodle.zip", contents)
    classes.write_csv(top / "Grades.csv", rows)
    del points[DAMAGED]
    return points


def open_marks(user, top):
    user.menu("Mark a zip from Moodle or Canvas…").pick_file(top / "week.estim")
    return user.pick_file(top / "moodle.zip").dialog(MarksDialog).page


def test_the_week(new_user, tmp_path):
    teacher = new_user("intervals", details=False)
    in_sight = write_lesson(teacher, tmp_path)
    present(teacher)
    teacher.menu("Export for students…").pick_file(tmp_path / "homework.estim")
    points = moodle_class(tmp_path, take_in_the_window(new_user(None), tmp_path, in_sight))

    page = open_marks(teacher, tmp_path)
    teacher.press("Add roster…", within=page).pick_file(tmp_path / "Grades.csv")
    flagged = [n for n, each in enumerate(page.marks.students) if page.marks.flags(each)]
    assert flagged == [LATE, DAMAGED, MISTYPED, MISSING]
    click_tab(page, 1)
    press_keys(page, "1.5", ["Tab"], "Say more.", ["Return"])
    press_keys(page, *[["Ctrl+1"], ["Return"]] * (len(points) - 2))
    click_tab(page, 0)
    click_student(page, OVERRIDDEN)
    page.students.card.fields[1].mark.setFocus()
    press_keys(page, "2", ["Return"])
    points[OVERRIDDEN] += 2
    teacher.press("Close", within=page)

    page = open_marks(teacher, tmp_path)
    teacher.press("Save marks…", within=page).pick_file(tmp_path / "marks.csv")
    grades = [f"{100 * points[n] / OUT_OF:.2f}" if n in points else "" for n in range(STUDENTS)]
    assert [row[5] for row in classes.read_csv(tmp_path / "marks.csv")[1:]] == grades
    used_z = sum(number % 3 == 1 for number in points)
    assert classes.read_csv(tmp_path / "marks-summary.csv")[2][4:] == ["", "", f"Used z ({used_z})"]
    with zipfile.ZipFile(tmp_path / "marks-feedback.zip") as archive:
        feedback = archive.read(archive.namelist()[LATE]).decode()
    assert "Feedback: Used z" in feedback and "Actual values: " in feedback
    assert "<<" not in feedback
