import zipfile

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from estimgui.session import schema as s
from estimgui.ui.lessons.marks.dialog import MarksDialog
from estimgui.ui.window.preferences import Preferences
from tests.driver import wait_until
from tests.lessons.marking import classes
from tests.lessons.marking.classes import RIGHT, folder_of, hand_in, marked, read_csv
from tests.lessons.student import room

LEFT = Qt.MouseButton.LeftButton


def open_marks(user, source):
    user.menu("Mark hand-ins…" if source.is_dir() else "Mark a zip from Moodle or Canvas…")
    user.pick_file(classes.lesson_file(source.parent)).pick_file(source)
    return user.dialog(MarksDialog).page


def press_keys(page, *keys):
    """Text is typed, and a list holds one named key."""
    page.activateWindow()
    wait_until(page.isActiveWindow)
    for each in keys:
        if isinstance(each, str):
            QTest.keyClicks(QApplication.focusWidget(), each)
        else:
            QTest.keySequence(QApplication.focusWidget(), *each)


def click_tab(page, place):
    bar = page.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())


def click_student(page, row):
    table = page.students.table
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualItemRect(table.topLevelItem(row)).center()
    )


def test_the_teacher_chooses_the_file_that_counts(user, tmp_path):
    both = {"a.estim": hand_in("ada", 1, more=RIGHT), "b.estim": hand_in("ada", 2)}
    page = open_marks(user, folder := folder_of(tmp_path, both))
    assert page.students.table.topLevelItemCount() == 1
    assert page.students.table.topLevelItem(0).text(2).startswith("Conflict")
    QTest.keyClick(user.visible(QComboBox, within=page)[0], Qt.Key.Key_Down)
    user.press("Count this file", within=page)
    assert page.students.table.topLevelItem(0).text(1) == "0"
    assert marked(folder)["b.estim"] == ("0", "You chose this file instead of a.estim.")


def test_a_file_that_is_no_lesson_is_refused_in_the_main_window(user, tmp_path):
    (notes := tmp_path / "notes.estim").write_text("Week 1: the mean")
    user.menu("Mark hand-ins…")
    user.pick_file(notes).pick_file(folder_of(tmp_path, {"a.estim": hand_in("ada", 1)}))
    wait_until(lambda: user.message)
    assert "notes.estim" in user.message and "JSON" not in user.message
    assert not user.visible(MarksDialog)


def test_from_moodles_zip_to_its_filled_worksheet(user, tmp_path):
    source, roster = classes.moodle_class(tmp_path, 6, why=s.Answer("They <b>cancel</b>."))
    page = open_marks(user, source)
    user.press("Add roster…", within=page).pick_file(roster)
    assert "1 student handed in nothing. No score yet for 4 students" in page.status.text()
    assert {"Steadier", "They <b>cancel</b>."} <= {
        w.text() for w in user.visible(QLabel, within=page)
    }

    click_tab(page, 1)
    press_keys(page, "3", ["Return"])
    assert page.problem.text() == "Type a mark from 0 to 2." and page.problem.isVisible()
    press_keys(page, ["Backspace"], "1,5", ["Tab"], "Say why.", ["Return"])
    press_keys(page, ["Ctrl+1"], ["Return"], "0", ["Return"], "2", ["Return"])
    assert "No score yet" not in page.status.text()

    click_tab(page, 0)
    click_student(page, 2)
    page.students.card.fields[-1].mark.setFocus()
    press_keys(page, "1")
    click_student(page, 3)
    page.students.card.fields[1].mark.setFocus()
    press_keys(page, "0.5")
    user.press("Close", within=page)

    page = open_marks(user, source)
    user.press("Save marks…", within=page).pick_file(tmp_path / "week")
    rows = read_csv(tmp_path / "week-upload.csv")[1:]
    assert [row[5] for row in rows] == ["8.75", "6.25", "2.50", "3.75", "", "7.50"]
    assert rows[1][-1] == "Step 3: Say why."
    assert classes.run(source, "--roster", roster) == 0
    assert read_csv(tmp_path / "marks.csv")[1:] == rows
    with zipfile.ZipFile(tmp_path / "week-feedback.zip") as archive:
        text = archive.read("Student 001 Núñez_501_assignsubmission_file_feedback.txt").decode()
    assert "Mark: 2.5 out of 4" in text and "comment: Say why." in text

    user.press("Open this hand-in", within=page).finish_work()
    assert room(user).attempt.student == "007000" and not page.isVisible()
    assert not Preferences.load().recent
    assert not room(user.press("Back to the marks").finish_work()).is_open() and page.isVisible()


def test_a_file_is_given_to_its_student_whose_feedback_the_sender_does_not_get(user, tmp_path):
    source, roster = classes.moodle_class(tmp_path, 5)
    page = open_marks(user, source)
    user.press("Add roster…", within=page).pick_file(roster)
    for _ in range(4):
        QTest.keyClick(user.visible(QComboBox, within=page)[0], Qt.Key.Key_Down)
    user.press("Give the file to this student", within=page)
    user.press("Save marks…", within=page).pick_file(tmp_path / "m.csv")
    assert [row[5] for row in read_csv(tmp_path / "m.csv")[1:]] == ["", "2.50", "", "2.50", "5.00"]
    with zipfile.ZipFile(tmp_path / "m-feedback.zip") as archive:
        assert not any("_500_" in name for name in archive.namelist())


def test_a_mark_that_cannot_be_saved_is_reported_and_stays_in_its_box(user, tmp_path):
    page = open_marks(user, folder_of(tmp_path, {"a.estim": hand_in("ada", why=s.Answer("So."))}))
    page.marks.decisions_path.mkdir()
    click_tab(page, 1)
    press_keys(page, "2", ["Return"])
    user.press("Close", within=page)
    assert page.isVisible() and "Close again" in page.problem.text()
    page.marks.decisions_path.rmdir()
    user.press("Close", within=page)
    assert marked(tmp_path / "in")["a.estim"][0] == "2"
