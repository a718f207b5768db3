import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from estimgui import app
from estimgui.lessons.listing import listed_lessons
from estimgui.model.panel import Registry
from estimgui.panels import REGISTRY, TITLES
from estimgui.ui.home.cards import NextCard, RowCard, ViewCard
from estimgui.ui.home.view_map import main_chart
from estimgui.ui.theme import Theme
from tests.driver import pixels, wait_until
from tests.lessons import student

FIRST_FRAME = """
import os, sys
from estimgui import app
from estimgui.ui.home.home import Home
LATER = "estimgui.panels.", "pyqtgraph", "scipy"
def painted(*_):
    print([name for name in sys.modules if name.startswith(LATER)], flush=True)
    os._exit(0)
Home.paintEvent = painted
app.main(None)
"""


def at_home(user):
    if not user.window.is_home:
        user.keys("Alt+Home")
    QTest.qWait(20)
    wait_until(lambda: user.visible(NextCard) and len(cards(user)) == len(TITLES))
    return user


def cards(user):
    return user.window.shell.home.page.map.cards


def next_step(user):
    (card,) = at_home(user).visible(NextCard)
    return card.accessibleName(), card.accessibleDescription()


@pytest.fixture
def home(new_user):
    return at_home(new_user(None))


def test_the_first_frame_is_home_and_needs_no_panel():
    done = subprocess.run([sys.executable, "-c", FIRST_FRAME], capture_output=True, timeout=60)
    assert done.stdout.strip() == b"[]", done.stderr


def test_the_map_has_every_registered_view_and_marks_the_advanced(home):
    for panel in TITLES:
        model, shown = REGISTRY.panel(panel), cards(home)[panel]
        assert [card.view.id for card in shown] == list(model.view_ids)
        marked = {each.view.id for each in shown if "is advanced" in each.accessibleDescription()}
        assert marked == set(model.advanced)


@pytest.mark.parametrize("panel", TITLES)
def test_every_view_has_a_picture(panel, qtbot):
    for view in REGISTRY.panel(panel).views:
        card = ViewCard(view, False, lambda: None, Theme(), None)
        card.resize(180, card.heightForWidth(180))
        blank = pixels(card)
        card.show_chart(main_chart(view))
        assert (pixels(card) != blank).sum() > 100, view.id


def test_pictures_are_computed_as_they_come_into_sight(home):
    first, *_, last = (each[0] for each in cards(home).values())
    wait_until(lambda: first.chart)
    assert last.chart is None
    last.setFocus()
    wait_until(lambda: last.chart, 20)


def test_the_arrows_and_enter_open_a_view(home):
    home.keys("Tab")
    first, second, *_ = cards(home)
    cards(home)[first][0].setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down):
        QTest.keyClick(QApplication.focusWidget(), key)
    chosen = QApplication.focusWidget()
    assert chosen.y() > cards(home)[first][0].y()
    QTest.keyClick(chosen, Qt.Key.Key_Return)
    assert home.settle().store.session.view is chosen.view
    assert home.window.tabs.currentWidget().objectName() in (first, second)


def test_continue_returns_to_the_last_view_in_this_run_and_the_next(home, new_user):
    assert next_step(home)[0] == "Start the course"
    where = f"Bayes: {home.open('bayes', 'predict').store.session.view.label}"
    assert next_step(home) == ("Continue", where)
    home.window.close()
    again = new_user(None)
    assert next_step(again) == ("Continue", where)
    assert again.press("Continue").window.tabs.currentWidget().objectName() == "bayes"
    assert again.store.session.place == ("bayes", "predict")


def test_the_course_shows_progress_and_continues(home, new_user):
    student.choose(home.press("Start the course").finish_work().keys("PgDown"), 1)
    home.window.close()
    again = new_user(None)
    lesson = at_home(again).visible(RowCard)[0]
    assert lesson.accessibleDescription().startswith("Questions answered: 1 of")
    assert next_step(again) == ("Continue", f"Lesson: {lesson.accessibleName()}")


def test_a_recent_file_opens_from_home(new_user, tmp_path):
    new_user("bayes").type("successes", "3").keys("Ctrl+S").pick_file(tmp_path / "R&D.estim")
    user = at_home(new_user(None)).press("R&D.estim").finish_work()
    assert (user.window.is_home, user.settings.successes) == (False, 3)


def test_a_views_commands_do_nothing_on_home(home):
    before = home.store.session
    for keys in ("Ctrl+R", "Ctrl+E", "F3", "Ctrl+L", "Ctrl+Shift+D", "Esc"):
        assert home.keys(keys).window.is_home
    assert home.store.session is before


@pytest.mark.parametrize("projector", [False, True])
def test_fourteen_tabs_fit(projector, new_user, monkeypatch):
    titles = {"intervals": "Intervals", "mcmc": "MCMC", "groups": "Groups"} | TITLES
    monkeypatch.setattr(app, "REGISTRY", Registry(titles, REGISTRY.load))
    user = new_user()
    user.store.show(theme=replace(user.store.display.theme, projector=projector))
    bar = user.settle().window.tabs.tabBar()
    assert (user.window.width(), bar.count()) == (1280, len(titles) + 1)
    assert bar.tabRect(bar.count() - 1).right() <= user.window.tabs.cornerWidget().x()
    assert not user.visible(QToolButton, within=bar)
    user.window.shell.lessons.take(listed_lessons()[0])
    assert user.finish_work().window.tabs.width() < 1000
    assert not user.visible(QToolButton, within=bar)
