import gc
import logging
import threading
import time
import weakref
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLineEdit, QSlider, QTextBrowser

import estimgui
from estimgui.bundled import bundled
from estimgui.panels import REGISTRY, TITLES
from estimgui.scene.marks import Bars
from estimgui.scene.values import is_answer
from estimgui.stats.progress import report
from estimgui.ui.runner import Runner
from tests.driver import LEFT, MOVE, NONE, PLAIN, PRESS, RELEASE, mouse, wait_until


@pytest.fixture
def bayes(new_user):
    return new_user("bayes")


def test_tabs_carry_the_panel_ids_and_open_on_a_click(user):
    tabs = user.window.tabs
    assert [tabs.widget(index).objectName() for index in range(tabs.count())] == ["home", *TITLES]
    for index, panel in enumerate(TITLES, 1):
        QTest.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(index).center())
        simplest = REGISTRY.panel(panel).views[0].id
        assert user.settle().quantities == estimgui.run(panel, view=simplest).quantities


def test_a_typed_value_may_lie_beyond_the_slider_but_not_beyond_its_limits(bayes):
    assert bayes.type("prior_a", "2,5").type("trials", "2,000").settings.prior_a == 2.5
    assert bayes.quantities["posterior_mean"] == pytest.approx(9.5 / 2004.5)
    for nonsense in ("-1", "many"):
        assert nonsense in bayes.type("prior_a", nonsense).message
        assert bayes.control(QLineEdit, "prior_a").text() == "2.5"


def test_undo_returns_to_where_the_change_was_made(bayes):
    bayes.type("successes", "3").open("descent")
    assert bayes.keys("Ctrl+Z").window.tabs.currentWidget().objectName() == "bayes"
    assert bayes.settings.successes == 7
    assert bayes.keys("Ctrl+Y").settings.successes == 3
    assert bayes.press("Reset").settings.successes == 7


def test_the_preset_chooser_follows_the_settings(bayes):
    assert bayes.choose("preset", "flat-prior").quantities["posterior_mode"] == pytest.approx(0.7)
    assert bayes.slide("prior_a", 0.9).control(QComboBox, "preset").currentIndex() == -1


def test_the_wheel_changes_nothing(bayes):
    for widget in (*bayes.visible(QSlider), *bayes.visible(QComboBox)):
        at, turn = QPointF(5, 5), QPoint(0, -120)
        wheel = QWheelEvent(at, at, turn, turn, NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(widget, wheel)
    assert not bayes.store.history.can_undo


def test_axes_hold_during_a_drag_and_refit_after_it(bayes):
    slider = bayes.control(QSlider, "trials")
    bayes.open("bayes", successes=5, trials=80)
    before = bayes.pane().frame.y.shown
    mouse(slider, PRESS, slider.pixel_of(slider.value()), 8)
    mouse(slider, MOVE, slider.pixel_of(slider.value() // 2), 8)
    assert bayes.settle().settings.trials < 60
    assert bayes.pane().frame.y.shown == before
    mouse(slider, RELEASE, 0, 8)
    assert bayes.settle().pane().frame.y.shown[1] < before[1]


def test_lock_ghost_and_hidden_answer(bayes):
    frame, count = bayes.pane().frame.y.shown, len(bayes.pane().chart.marks)
    bayes.keys("F7").keys("F3").type("trials", "900")
    assert bayes.pane().frame.y.shown == frame
    assert len(bayes.pane().chart.marks) > count
    assert "Pinned" not in bayes.keys("F3").pane().accessibleDescription()
    assert any(map(is_answer, bayes.pane().chart.marks))
    assert {headline.value for headline in bayes.keys("F6").scene.headlines} == {"?"}
    assert not any(map(is_answer, bayes.pane().chart.marks))
    assert "?" not in {headline.value for headline in bayes.keys("F6").scene.headlines}


def test_a_pinned_histogram_of_as_many_values_has_the_same_area(new_user):
    user = new_user("estimators").open("estimators", samples=2000).keys("F3").type("n", "160")
    ghost, live = (mark for mark in user.pane(2).chart.marks if isinstance(mark, Bars))
    assert ghost.bin_width > 2 * live.bin_width
    areas = [(bars.top * (bars.right - bars.left)).sum() for bars in (ghost, live)]
    assert areas[0] == pytest.approx(areas[1], rel=0.01)


def test_a_sweep_is_one_undo_step(bayes):
    slider = bayes.control(QSlider, "prior_a")
    start = slider.value()
    bayes.press(f"Sweep {slider.accessibleName()}")
    wait_until(lambda: slider.value() > start + 3)
    bayes.keys("Esc")
    assert not bayes.store.in_gesture
    assert bayes.keys("Ctrl+Z").settings.prior_a == 2


def test_projector_and_dark_keep_the_work_and_dark_is_remembered(bayes, new_user):
    numbers = bayes.type("successes", "3").quantities
    bayes.keys("Ctrl+Shift+D").keys("F11")
    assert bayes.window.isFullScreen() and not bayes.visible(QSlider)
    assert bayes.keys("F9").control(QLineEdit, "trials").font().pixelSize() == 18
    assert bayes.keys("F11").quantities == numbers
    assert new_user().store.display.theme.dark


def test_a_try_this_link_applies_its_preset(bayes):
    guide = bayes.window.page.guide
    guide.setFocus()
    QTest.keyClick(guide, Qt.Key.Key_Tab)
    QTest.keyClick(guide, Qt.Key.Key_Return)
    assert bayes.settle().store.history.can_undo


def test_an_unexpected_exception_is_logged_and_shown_and_the_app_goes_on(
    bayes, monkeypatch, caplog
):
    with monkeypatch.context() as patch:
        patch.setattr("estimgui.scene.output.draw_of", lambda view: lambda *_: 1 / 0)
        assert "ZeroDivisionError" in bayes.type("successes", "3").message
    assert [record.levelno for record in caplog.records] == [logging.ERROR]
    caplog.clear()
    assert bayes.scene is None
    assert bayes.type("successes", "4").quantities["mle"] == 0.4


def test_the_latest_request_wins_and_overtaken_work_is_stopped(bayes):
    runner, results, started = Runner(bayes.window), [], threading.Event()

    def endless():
        started.set()
        while True:
            report(0.5)
            time.sleep(0.001)

    runner.submit(endless, results.append, results.append)
    started.wait()
    assert not gc.isenabled()
    for number in (1, 2):
        runner.submit(lambda number=number: number, results.append, results.append)
    bayes.finish_work()
    assert results == [2]
    wait_until(gc.isenabled)


def test_work_that_turns_out_long_leaves_the_ui_thread(bayes):
    runner, threads = Runner(bayes.window), []

    def work(rounds):
        for _ in range(rounds):
            time.sleep(0.002)
            report(0)
        return threading.current_thread() is threading.main_thread()

    runner._last_seconds = 0
    for rounds in (0, 30):
        runner.submit(partial(work, rounds), threads.append, wait=0.01, like_last=True)
        bayes.finish_work()
    assert threads == [True, False]


def test_long_work_shows_progress_and_can_be_cancelled(new_user):
    user = new_user("bootstrap")
    long = user.settings.changed({"source": "simulated", "n": 10_000, "resamples": 1_000_000})
    user.store.go(user.store.session.with_settings(long))
    wait_until(lambda: user.window.page.output.request.settings == long)
    assert not user.window.is_settled()
    assert "Stopped at" in user.press("Cancel").window.page.stage.notices.text()
    assert user.keys("Ctrl+Z").quantities == estimgui.run("bootstrap").quantities


def test_help_opens_offline(user):
    manual = user.keys("Shift+F1").dialog(QDialog).findChild(QTextBrowser)
    assert "Brier" in manual.toPlainText()
    assert all(bundled(f"docs/tabs/{panel}.md").is_file() for panel in TITLES)
    for item in ("Keyboard shortcuts", "About and licences"):
        user.dialog(QDialog).close()
        assert user.menu(item).dialog(QDialog).windowTitle()[:5] == item[:5]


def test_a_lesson_is_never_given_the_scene_of_a_view_that_was_left(user):
    left, seen = user.open("scoreboard", "honesty").scene.sentence, []
    user.open("ols")
    user.store.show(overlay=lambda scene: seen.append(scene.sentence) or scene)
    user.open("scoreboard", "forecasts")
    assert user.scene.sentence in seen and left not in seen


def test_a_discarded_chart_is_freed_after_the_tab_key_was_used(new_user):
    user = new_user("ols")
    chart = weakref.ref(user.pane())
    user.keys("Tab")
    for _ in range(2):
        user.keys("Ctrl+Shift+D")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert chart() is None
