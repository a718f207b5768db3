"""What Qt hands to a screen reader. docs/access.md says what was heard with Orca itself."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QRadioButton, QSlider, QWidget

from estimgui.bundled import bundled
from estimgui.ui import screen_reader
from estimgui.ui.page import narrator
from estimgui.ui.prose.formulas import speech_of
from estimgui.ui.prose.markdown import Prose
from estimgui.ui.theme import Theme
from tests.catalogue import PANELS, REGISTRY
from tests.driver import wait_until
from tests.ui.test_access import tab_round


def spoken(widget):
    interface = QAccessible.queryAccessibleInterface(widget)
    if isinstance(widget, QComboBox):  # On Linux its name is only the chosen option.
        labels = interface.relations(QAccessible.RelationFlag.Label)
        return " ".join(label.text(QAccessible.Text.Name) for label, _ in labels)
    return interface.text(QAccessible.Text.Name)


@pytest.fixture(params=[True, False], ids=["notifications", "announcements"])
def heard(request, monkeypatch):
    said = []

    class Listening(QAccessible):
        @staticmethod
        def isActive():
            return True

        @staticmethod
        def updateAccessibility(event):
            assert event.accessibleInterface(), "Qt drops an event that has no interface."
            if event.type() == QAccessible.Event.Announcement:
                said.append(event.message())

    def appear(widget, event):
        interface = QAccessible.queryAccessibleInterface(widget)
        assert interface.role() == QAccessible.Role.Notification
        said.append(spoken(widget))

    monkeypatch.setattr(screen_reader, "QAccessible", Listening)
    monkeypatch.setattr(screen_reader, "USES_NOTIFICATIONS", request.param)
    monkeypatch.setattr(screen_reader._Notification, "showEvent", appear)
    monkeypatch.setattr(narrator, "PAUSE_MILLISECONDS", 1)
    return said


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)
    return QApplication.focusWidget()


@pytest.mark.parametrize("panel", PANELS)
def test_everything_that_tab_reaches_is_spoken_with_all_the_numbers_and_text(new_user, panel):
    user = new_user(panel)
    user.store.show(details=True, guide=True)
    for view in REGISTRY.panel(panel).views:
        reached = tab_round(user.open(panel, view.id))
        assert not [each for each in reached if not spoken(each).strip()], view.id
        speech = " ".join(map(spoken, reached))
        assert user.scene.sentence in speech
        for headline in user.scene.headlines:
            assert f"{headline.label}: {headline.value}" in speech, view.id
        guide = spoken(user.window.page.guide)
        assert len(guide) > 100 and not {"\ufffc", "\\", "$"} & set(guide), view.id


def test_everything_on_home_is_spoken(new_user):
    assert all(spoken(each) for each in tab_round(new_user(None)))


def test_a_slider_says_its_value_and_not_its_stop(new_user):
    user = new_user("estimators").open("estimators", "sampling", n=37)
    slider = user.control(QSlider, "n")
    assert spoken(slider) == f"{slider.accessibleName()}: 37"
    assert QAccessible.queryAccessibleInterface(slider).valueInterface() is None
    QTest.keyClick(slider, Qt.Key.Key_Right)
    assert spoken(slider).endswith(f": {user.settle().settings.n}") and user.settings.n > 37


def test_the_sentence_is_read_when_it_changes(new_user, heard):
    user = new_user("likelihood").open("likelihood", "curve").keys("Shift")
    user.type("guess", "0.1")
    wait_until(lambda: user.scene.sentence in heard, 5)


def test_a_lesson_is_read_from_its_step_to_its_feedback(user, heard):
    user.open_file(bundled("resources/version1_lessons/05-estimators.estim")).keys("PgDown")
    step = spoken(QApplication.focusWidget())
    assert step.startswith("Step 2 of 7: ") and "This population is skewed" in step
    assert "many sample means" in spoken(press(Qt.Key.Key_Tab))
    assert isinstance(press(Qt.Key.Key_Tab), QRadioButton)
    assert spoken(press(Qt.Key.Key_Down)).startswith("At 2")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Tab, Qt.Key.Key_Space):
        press(key)
    wait_until(lambda: any(each.startswith("Right.") for each in heard), 5)


def test_prose_is_read_with_formulas_in_place_and_by_paragraph(qtbot, heard):
    qtbot.addWidget(window := QWidget())
    prose = Prose(Theme(), window)
    prose.show_markdown("The **mean** is $\\bar x$ here.\n\n[Try it](preset:a)")
    window.show()
    prose.setFocus()
    wait_until(prose.hasFocus, 5)
    assert spoken(prose) == "The mean is x bar here. Try it."
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Tab):
        press(key)
    assert heard == ["The mean is x bar here.", "Try it", "The mean is x bar here.", "Link: Try it"]


def test_an_upright_word_is_not_spelled_out():
    assert speech_of(r"\mathrm{Beta}(ab)") == "Beta open bracket a b close bracket"


def test_a_long_number_is_not_cut_short(new_user):
    user = new_user("likelihood").open("likelihood", "curve")
    assert user.type("guess", "3" + "0" * 44 + "e-45").settings.guess == 0.3
    assert all(each.maxLength() > 30_000 for each in user.window.findChildren(QLineEdit))
