import json
import sys
import threading

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from estimgui.lessons.listing import version1_lessons
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session.work import open_file
from estimgui.tables.table import Column, Table
from estimgui.ui.data.sheet import TableSheet
from estimgui.ui.files.disk import home_folder
from estimgui.ui.lessons.course import Progress
from tests.driver import wait_until
from tests.lessons import student
from tests.lessons.student import room
from tests.lessons.test_homework import LESSON, add_step, fill
from tests.ui.files.copies import copies_on_disk, kill, let_minutes_pass, pause, reply


@pytest.fixture
def start(new_user):
    def started(path=None):
        (user := new_user("bayes")).window.shell.documents.start(path)
        return user.finish_work().finish_work()

    return started


@pytest.fixture
def homework(tmp_path):
    (path := tmp_path / "homework.estim").write_bytes(files.encode(LESSON))
    return path


def crash(user, **how):
    pause(user.window)
    return kill(user.window, **how)


def saved_session(path):
    return open_file(REGISTRY, path).session


def paste(field, text):
    QApplication.clipboard().setText(text)
    QTest.keySequence(field, "Ctrl+V")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_answers_are_offered_to_their_student_with_the_lesson(start, homework, elsewhere):
    ada = student.give_id(start(homework), "Ada")
    fill(ada, "answer", "1")
    ada.keys("Ctrl+S").pick_file(path := homework.with_name("mine.estim"))
    fill(ada, "answer", "0.25")
    crash(ada, elsewhere=elsewhere)
    bo = student.give_id(start(homework), "Bo")
    assert not bo.visible(QMessageBox) and bo.window.close()
    assert reply(start(path), "Not now").window.close()
    again = reply(student.give_id(start(homework), "ada"), "Restore")
    assert again.visible(QLineEdit, "answer")[0].text() == "0.25"
    assert again.window.windowTitle().startswith("mine*")
    again.keys("Ctrl+S").finish_work()
    assert files.read(path).counted_answers()["mean"].text == "0.25"
    wait_until(lambda: not copies_on_disk(), 10)


def test_work_on_a_stick_is_offered_under_another_drive_letter(start, tmp_path):
    (tmp_path / "E").mkdir()
    user = start().keys("Ctrl+S").pick_file(tmp_path / "E/a").type("successes", "3")
    crash(user, elsewhere=True)
    path = (tmp_path / "E").rename(tmp_path / "F") / "a.estim"
    reply(start(path), "Restore").keys("Ctrl+S").finish_work()
    assert saved_session(path).settings.successes == 3


def test_work_from_another_machine_comes_back_once_its_heartbeat_stops(start):
    run = crash(start().type("successes", "3"), elsewhere=True)
    assert start().settings.successes != 3
    let_minutes_pass(run)
    assert start().settings.successes == 3


def test_a_copy_that_cannot_be_read_stays_and_one_from_version_1_is_restored(start, homework):
    (run := home_folder() / "recovery/old").mkdir(parents=True)
    (run / "work.estim").write_text("{")
    user = start()
    assert "Could not restore" in user.message and user.window.close()
    assert (run / "work.estim").read_text() == "{"
    homework.rename(run / "lesson.estim")
    assert room(start()).draft.lesson.is_same_edition(LESSON)
    assert (run / "work.estim").exists()


def test_saving_notices_that_the_file_has_changed(start, tmp_path):
    first = start().keys("Ctrl+S").pick_file(path := tmp_path / "a.estim")
    start(path).type("successes", "2").keys("Ctrl+S").finish_work()
    first.type("successes", "3").keys("Ctrl+S").finish_work()
    assert saved_session(path).settings.successes == 2
    reply(first, "Save under another name…").pick_file(other := tmp_path / "b.estim")
    assert [saved_session(each).settings.successes for each in (path, other)] == [2, 3]


def test_closing_an_idle_copy_keeps_the_progress_of_another(start):
    idle, busy = start(), start()
    for user in (idle, busy):
        room(user).take(version1_lessons()[0])
        user.finish_work()
    student.type_number(busy.keys("PgDown"), "11%")
    assert busy.window.close() and idle.window.close()
    kept = Progress().of(version1_lessons()[0].lesson)
    assert (kept.step, [answer.text for answer in kept.answers.values()]) == (1, ["11%"])


def test_saving_and_quitting_take_what_is_still_being_typed(start, tmp_path):
    user = start()
    (box := user.control(QLineEdit, "successes")).setFocus()
    fill(user, "successes", "3")
    assert not user.window.close()
    reply(user, "Save").pick_file(path := tmp_path / "a.estim")
    assert saved_session(path).settings.successes == 3 and not box.isVisible()

    user = start(path)
    user.store.use_table(Table.from_columns({"x": [1, 2, 3]}))
    (sheet,) = user.keys("Ctrl+D").visible(TableSheet)
    sheet.go_to(0, 0)
    QTest.keyClick(sheet, Qt.Key.Key_F2)
    QTest.keyClicks(user.visible(QLineEdit, within=sheet)[0], "42")
    user.keys("Ctrl+S").finish_work()
    assert saved_session(path).table.to_columns() == {"x": [42, 2, 3]}


def test_text_that_is_refused_is_not_called_saved(start, tmp_path):
    user = start().keys("Ctrl+S").pick_file(tmp_path / "a.estim")
    user.control(QLineEdit, "successes").setFocus()
    fill(user, "successes", "many")
    assert "many" in user.keys("Ctrl+S").finish_work().message


def test_save_as_makes_another_lesson_and_save_does_not(start, tmp_path):
    add_step(user := start(), "Mean", "text")
    user.keys("Ctrl+S").pick_file(week3 := tmp_path / "week3.estim")
    user.visible(QLineEdit, "Lesson title")[0].setFocus()
    fill(user, "Lesson title", "Week 4")
    user.keys("Ctrl+Shift+S").pick_file(week4 := tmp_path / "week4.estim")
    assert (new := files.read(week4)).id != files.read(week3).id
    user.keys("Ctrl+Z").keys("Ctrl+S").finish_work()
    assert (files.read(week4).id, files.read(week4).title) == (new.id, "My lesson")


def test_every_edit_of_a_lesson_is_undone_and_redone(start, homework):
    homework.write_bytes(files.encode(replace(LESSON, personal=False)))
    user = start(homework).menu("Edit this lesson").finish_work()

    def retitle():
        user.visible(QLineEdit, "Step title")[0].setFocus()
        fill(user, "Step title", "Another title")

    seen = [room(user).draft.lesson]
    for edit in (
        lambda: user.press("Delete"),
        lambda: user.press("Down"),
        lambda: user.press("Give each student their own sample"),
        lambda: user.choose("Kind of question", "text"),
        lambda: user.keys("Ctrl+L"),
        retitle,
    ):
        edit()
        seen.append(room(user.finish_work()).draft.lesson)
        assert seen[-1] != seen[-2]
    for keys, lessons in ("Ctrl+Z", seen[-2::-1]), ("Ctrl+Y", seen[1:]):
        for lesson in lessons:
            assert room(user.keys(keys).finish_work()).draft.lesson == lesson
    assert user.visible(QLineEdit, "Step title")[0].text() == "Another title"


@pytest.mark.parametrize(
    ("kind", "chooser", "field"),
    [("number", "Right answer", "Tolerance"), ("challenge", "Goal 1", "Value 1")],
)
def test_an_unreadable_number_is_kept_as_typed_and_stops_the_lesson(
    start, tmp_path, kind, chooser, field
):
    add_step(user := start(), "Mean", kind)
    fill(user.choose(chooser, "posterior_mean"), field, "about half")
    user.keys("Ctrl+S").pick_file(path := tmp_path / "a.estim")
    assert "about half" in user.message
    again = start(path)
    assert again.visible(QLineEdit, field)[0].text() == "about half"
    fill(again, field, "0.01")
    assert room(again.press("Try as a student").finish_work()).attempt


def test_long_text_is_kept_whole_or_refused_aloud(start, homework):
    user = student.give_id(start(homework), "Ada").keys("PgDown").keys("PgDown").keys("PgDown")
    paste(student.essay(user), text := "word " * 6000)
    assert room(user).attempt.answers["why"].text == text
    paste(student.essay(user), text)
    assert "50,000" in user.message
    assert student.essay(user).toPlainText() == room(user).attempt.answers["why"].text == text


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_a_failed_autosave_is_told(start):
    import resource

    user = start().type("successes", "3")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        pause(user.window)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "Autosave cannot write" in user.message


def test_a_save_runs_beside_the_window_and_tells_a_lack_of_memory(start, tmp_path, monkeypatch):
    threads = []

    def encode(*_):
        threads.append(threading.current_thread())
        raise MemoryError

    user = start().keys("Ctrl+S").pick_file(tmp_path / "a.estim").type("successes", "3")
    pause(user.window)
    monkeypatch.setattr(files, "encode", encode)
    assert "not enough memory" in user.keys("Ctrl+S").finish_work().message
    assert threading.main_thread() not in threads and "*" in user.window.windowTitle()


def test_a_change_does_not_write_the_table_again(start):
    def written():
        paths = filter(lambda path: path.is_file(), home_folder().glob("recovery/**/*"))
        return {(path, path.stat().st_mtime_ns): path.stat().st_size for path in paths}

    numbers = np.random.default_rng(1).normal(size=(40, 2000))
    table = Table.from_columns({f"x{i}": each for i, each in enumerate(numbers)})
    (user := start()).store.use_table(table)
    pause(user.settle().window)
    before = written()
    words = Column.from_cells("x39", ["é", None, 1.5, "b"] * 500)
    user.store.edit_table(edited := Table((*table.columns[:-1], words)))
    crash(user.settle().open("descent", rate=0.3))
    assert sum(size for key, size in written().items() if key not in before) < 60_000
    again = start()
    assert json.dumps(again.store.session.table.to_columns()) == json.dumps(edited.to_columns())
