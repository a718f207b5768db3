"""A 1366x768 screen at 150% leaves the window 911x512."""

import pytest
from PySide6.QtWidgets import QComboBox, QPushButton, QToolButton

from estimgui.ui.theme import Theme, projector_scale_for


@pytest.fixture
def small(new_user):
    user = new_user(details=False)
    user.window.resize(911, 512)
    return user.settle()


def test_every_tab_is_in_sight(small):
    assert not small.visible(QToolButton, within=small.window.tabs.tabBar())


def test_the_views_take_no_row_of_their_own(small):
    assert small.open("estimators").visible(QComboBox, "view")


def test_a_full_bar_of_buttons_cuts_no_label(small):
    bar = small.open("bayes", "sequence").settle().window.page.stage.bar
    buttons = small.visible(QPushButton, within=bar)
    assert len(buttons) == 6
    for each in buttons:
        assert each.fontMetrics().horizontalAdvance(each.text()) + 8 <= each.width()


def test_the_named_rows_of_a_chart_do_not_overlap(small):
    rows = small.open("intervals", "tests").pane(1).frame.y
    assert abs(rows.pixel(1) - rows.pixel(0)) >= 11


def test_every_tab_is_in_sight_beside_the_code(user):
    user.menu("Code in Python or R").finish_work()
    assert user.window.tabs.width() < 1000
    assert not user.visible(QToolButton, within=user.window.tabs.tabBar())


@pytest.mark.parametrize(
    ("height", "pixels"), [(480, 10), (512, 10), (614, 12), (720, 14), (1080, 14)]
)
def test_the_projector_enlarges_only_as_far_as_the_screen_has_room(height, pixels):
    assert Theme(projector=True, projector_scale=projector_scale_for(height)).px(10) == pixels
