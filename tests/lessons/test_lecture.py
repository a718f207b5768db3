"""A lesson given from the front of the room."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit, QSlider

from estimgui.lessons.listing import listed_lessons
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.files.disk import home_folder
from estimgui.ui.lessons.lecture.slide import blocks_of
from estimgui.ui.prose.markdown import Prose
from tests.driver import wait_until
from tests.lessons.student import room
from tests.lessons.test_homework import BOWL, OPTIONS
from tests.lessons.test_player import LESSON, SQUARE


def present(user, *steps, lesson=LESSON):
    room(user).present(replace(lesson, steps=steps or lesson.steps))
    user.finish_work()
    user.window.showNormal()  # The test's screen is smaller than a projector.
    user.window.resize(1280, 720)
    return user.settle()


def slide(user):
    return room(user).lecture.slide


def words(user):
    return " ".join(each.toPlainText() for each in user.visible(Prose, within=slide(user)))


@pytest.mark.parametrize("listed", listed_lessons()[:1], ids=lambda each: each.lesson.id)
def test_a_whole_lesson_is_given_by_the_clickers_keys(user, listed):
    attempt, seen = room(present(user, lesson=listed.lesson)).attempt, []
    while user.message != "That was the last step.":
        wait_until(lambda: all(each.is_complete for each in slide(user).findChildren(Prose)))
        user.finish_work()
        assert user.window.width() == 1280 and user.window.page.stage.width() >= 960
        assert all(
            slide(user).rect().contains(b.geometry()) for b in slide(user).pages[slide(user).index]
        )
        is_revealed = attempt.step.id in attempt.revealed
        assert user.store.display.hide_answer == (attempt.step.hide_answer and not is_revealed)
        seen.append((attempt.index, is_revealed))
        user.keys("PgDown")
    asked = [n for n, step in enumerate(attempt.steps) if step.question]
    assert seen == sorted(seen) and {(n, told) for n in asked for told in (0, 1)} <= set(seen)
    for _ in range(2 * len(seen)):
        if attempt.index or attempt.revealed:
            user.keys("PgUp")
    assert (attempt.index, attempt.revealed) == (0, set())
    user.press("Leave the lesson").finish_work()
    assert not user.store.display.theme.projector and user.window.tabs.tabBar().isVisible()
    assert not (home_folder() / "progress").exists()


def test_a_lecturer_is_not_asked_for_an_id_and_has_notes(user, tmp_path):
    lesson = replace(
        LESSON, personal=True, steps=(replace(SQUARE, notes="Wait."), *LESSON.steps[1:])
    )
    (path := tmp_path / "week.estim").write_bytes(files.encode(lesson))
    room(user).choose_and_present()
    assert not user.pick_file(path).visible(QInputDialog)
    notes = room(user.keys("Ctrl+Shift+N")).lecture.notes
    assert notes.isVisible() and notes.isWindow()
    assert all(text in notes.prose.toPlainText() for text in ("Wait.", "It is 9.", "Derive"))
    assert "Wait." not in words(user) and "It is 9." not in words(user)
    notes.activateWindow()
    wait_until(notes.isActiveWindow)
    QTest.keyClick(notes.prose, Qt.Key.Key_PageDown)
    assert "It is 9." in words(user.settle())


def test_a_vote_is_shown_against_the_answer(user):
    present(user, s.Step("more", "More", BOWL, question=s.ChoiceQuestion("Then?", OPTIONS)), SQUARE)
    for entry, hands in zip(user.visible(QLineEdit, "votes"), ("30", "10"), strict=True):
        entry.setFocus()
        QTest.keyClicks(entry, hands)
    assert not any(row.is_right for row in slide(user).options)
    rows = slide(user.keys("PgDown")).options
    assert [(row.share.text(), row.is_right) for row in rows] == [("75%", False), ("25%", True)]
    QTest.keyClicks(user.keys("PgDown").control(QLineEdit, "votes"), "6, 9 9,0; 8.5")
    assert not slide(user).tally.text()
    assert slide(user.keys("PgDown")).tally.text() == "Right answers: 2 of 4."


def test_one_key_frees_every_control_and_one_returns(user):
    before = present(user).type("rate", "0.2").settings
    assert len(user.visible(QSlider)) == 1 < len(user.keys("F12").visible(QSlider))
    assert user.type("rate", "0.9").window.page.stage.width() >= 960
    assert user.keys("F5").settings == before and len(user.visible(QSlider)) == 1


def test_typed_data_carry_over_and_an_axis_lock_does_not(user):
    def step(name, values):
        scene = s.SavedScene("bootstrap", "resample", {"source": "typed", "typed": {"x": values}})
        return s.Step(name, name, scene, question=s.NumberQuestion("The mean?", "estimate"))

    present(user, step("a", [1, 2, 3]), step("b", [1, 2, 3]), step("c", [7, 8, 9]))
    user.store.change(typed={"x": [10, 20, 60]})
    assert "The answer is 30" in words(user.keys("F7").keys("PgDown"))
    assert user.keys("PgDown").quantities["estimate"] == 30 and not user.store.display.lock_axes
    assert user.press("Use the lesson's data").quantities["estimate"] == 2
    assert user.keys("PgDown").keys("PgDown").quantities["estimate"] == 8


def test_a_long_paragraph_is_divided_only_between_sentences():
    text = "A word. " * 19 + "So $a. B$ holds. **This is. Bold.** " * 9 + "\n\n$$x\n\ny$$"
    blocks = list(blocks_of(text))
    assert " ".join(blocks).split() == text.split() and max(map(len, blocks)) < 320
    assert not any(each.count("$") % 2 or each.count("**") % 2 for each in blocks)
