"""Homework does not answer itself: every action of the window is tried on every step."""

import re

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QDockWidget,
    QFileDialog,
    QMenu,
    QPlainTextEdit,
    QTableView,
    QTextEdit,
    QWidget,
)

import estimgui
from estimgui.lessons.gate import HiddenNumbers
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import output_of
from estimgui.panels import REGISTRY
from estimgui.scene.values import is_answer
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.plot.chart_view import ChartView
from tests.driver import LEFT
from tests.lessons.student import room
from tests.lessons.written import student_copy

DATA = {"source": "typed", "typed": {"x": [2.1, 9.4, 4.4, 7.9, 3.3, 12.7, 5.2]}}
MEAN = 45 / 7
RESAMPLE = s.SavedScene("bootstrap", "resample", DATA | {"statistic": "mean", "resamples": 200})
CURVE = s.SavedScene("likelihood", "curve", DATA | {"family": "exponential"})
BOWL = s.SavedScene("descent", "steps", {"rate": 0.01})
ARRIVE = s.Challenge("Arrive.", (s.Condition("position[0]", "=", 3),))
LESSON = s.Lesson(
    format="estimgui",
    version=s.VERSION,
    id="homework",
    title="Homework",
    steps=(
        s.Step(
            "mean",
            "Mean",
            RESAMPLE,
            hide_answer=True,
            question=s.NumberQuestion("It is?", "estimate"),
        ),
        s.Step(
            "peak",
            "Peak",
            CURVE,
            controls=("guess",),
            hide_answer=True,
            question=s.NumberQuestion("Where?", "mle[0]"),
        ),
        s.Step("later", "Later", RESAMPLE, question=s.TextQuestion("Why?")),
        s.Step("hunt", "Hunt", BOWL, controls=("rate",), question=ARRIVE),
    ),
)


def tells(text):
    """Whether it has the mean or the rate, to three digits or more."""
    found = (float(each) for each in re.findall(r"\d+\.\d{2,}", text))
    return any(abs(each / answer - 1) < 0.004 for each in found for answer in (MEAN, 1 / MEAN))


def everything_said():
    yield QApplication.clipboard().text()
    for widget in filter(QWidget.isVisible, QApplication.allWidgets()):
        yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
        yield str(widget.property("text"))
        if spoken := QAccessible.queryAccessibleInterface(widget):
            yield from (spoken.text(QAccessible.Text.Name), spoken.text(QAccessible.Text.Value))
        if isinstance(widget, QTextEdit | QPlainTextEdit):
            yield widget.toPlainText()
        if isinstance(widget, QTableView) and (model := widget.model()):
            for row in range(min(model.rowCount(), 300)):
                yield from (str(model.index(row, at).data()) for at in range(model.columnCount()))


def assert_hidden(user, after):
    """Then closes whatever was opened."""
    assert not [text for text in everything_said() if tells(text)], after
    if attempt := room(user).attempt:
        start, now = attempt.opening_scene(), user.store.session
        assert (now.place, now.settings) == (start.place, start.settings), after
        assert len(user.visible(QDockWidget)) == 1, after
        if attempt.step.id != "hunt":
            marks = [mark for chart in user.visible(ChartView) for mark in chart.chart.marks]
            assert not any(map(is_answer, marks)), after
    assert "estimgui" not in QApplication.clipboard().text(), after
    for dialog in user.visible(QDialog):
        if isinstance(dialog, QFileDialog) and dialog.acceptMode() == dialog.AcceptMode.AcceptSave:
            assert all(".estim" in each for each in dialog.nameFilters()), after
        dialog.reject()
    assert not user.visible(QMenu), after


def at_step(user, path, index):
    if not (room(user).attempt and user.store.gate):
        user.window.show()
        user.window.shell.documents.open(path)
        user.finish_work()
    if turns := index - room(user).attempt.index:
        room(user).turn(turns)
    if user.window.is_home:
        user.keys("F5")
    return user.finish_work()


@pytest.fixture
def homework(tmp_path):
    QApplication.instance() and QApplication.clipboard().clear()
    (path := tmp_path / "homework.estim").write_bytes(files.encode(student_copy(LESSON)))
    return path


def test_the_answers_show_when_the_copy_is_not_for_students(user, homework):
    assert estimgui.run("likelihood", **CURVE.settings).quantities["mle"] == pytest.approx(
        [1 / MEAN]
    )
    homework.write_bytes(files.encode(LESSON))
    user.open_file(homework).keys("F6")
    assert any(map(tells, everything_said()))
    user.keys("PgDown").keys("PgDown")
    assert any(map(tells, everything_said()))


@pytest.mark.parametrize("index", range(len(LESSON.steps)))
def test_no_command_shows_an_answer(user, homework, index):
    assert len(user.keys("Ctrl+D").keys("Ctrl+U").visible(QDockWidget)) == 2
    commands = [each for each in user.window.actions() if isinstance(each, QAction)]
    assert len(commands) > 40
    for command in commands:
        at_step(user, homework, index)
        if command.shortcut().toString() != "Ctrl+Q":
            command.trigger()
            assert_hidden(user.finish_work(), command.text())


@pytest.mark.parametrize("index", range(len(LESSON.steps)))
def test_no_button_tab_or_gesture_shows_an_answer(user, homework, index):
    at_step(user, homework, index)
    for button in user.visible(QAbstractButton, within=user.window.page):
        QTest.mouseClick(button, LEFT)
        assert button.text() != "Go to the peak"
        user.keys("Esc").keys("F5")
        assert_hidden(user, button.text())
    bar, here = user.window.tabs.tabBar(), user.window.tabs.currentIndex()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
    assert user.settle().window.tabs.currentIndex() == here
    assert "switched off in homework" in user.message
    for place, chart in enumerate(user.window.page.stage.panes):
        if isinstance(chart, ChartView):
            user.right_click(
                place, *(sum(axis.span) / 2 for axis in (chart.frame.x, chart.frame.y))
            )
            QTest.keyClick(chart, Qt.Key.Key_Plus)
            assert index == 3 or not chart.zoom
            for across in range(0, chart.width(), 12):
                QTest.mouseMove(chart.viewport(), QPoint(across, 90))
                assert not tells(str(chart.reading))
    assert_hidden(user, "pointing")


def test_search_and_a_moved_start_leave_the_step_as_it_is(user, homework):
    at_step(user, homework, 3).keys("Ctrl+F")
    QTest.keyClicks(field := user.dialog(QDialog).focusWidget(), "bootstrap")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert not user.finish_work().store.change(start=[3.0])
    assert_hidden(user, "search")
    assert user.type("rate", "0.2").settings.rate == 0.2


def test_a_later_step_does_not_show_the_scene_that_answers_a_prediction(user, homework):
    before = replace(RESAMPLE, settings=RESAMPLE.settings | {"statistic": "median"})
    asked = replace(LESSON.steps[0], scene=before, hide_answer=False, reveal={"statistic": "mean"})
    lesson = replace(LESSON, steps=(asked, s.Step("later", "Later", RESAMPLE, hide_answer=False)))
    homework.write_bytes(files.encode(student_copy(lesson)))
    for button in at_step(user, homework, 1).visible(
        QAbstractButton, within=room(user).playback.card
    ):
        QTest.mouseClick(button, LEFT)
    assert_hidden(user.finish_work(), "the later step")


@pytest.mark.parametrize(
    ("panel", "view", "quantity", "controls", "written"),
    [
        ("intervals", "shuffle", "difference", (), "30.6"),
        ("intervals", "tests", "mle", (), "3.95"),
        ("shrinkage", "contours", "ols_slopes[1]", (), "0.708"),
        ("shrinkage", "paths", "penalty", ("penalty",), "8.16"),
    ],
)
def test_no_spoken_summary_or_automatic_setting_is_the_answer(
    user, homework, panel, view, quantity, controls, written
):
    assert any(written in each.value for each in user.open(panel, view).scene.headlines)
    scene, question = s.SavedScene(panel, view, {}), s.NumberQuestion("It is?", quantity)
    step = s.Step("a", "A", scene, controls=controls, hide_answer=True, question=question)
    homework.write_bytes(files.encode(student_copy(replace(LESSON, steps=(step,)))))
    at_step(user, homework, 0)
    assert not [text for text in everything_said() if written in text]


@pytest.mark.parametrize("key", ["2 * penalty", "log(setting.penalty)"])
@pytest.mark.parametrize(("penalty", "controls"), [(None, ()), (3.0, ("penalty",))])
def test_a_control_that_the_key_uses_goes_only_if_it_is_automatic(key, penalty, controls):
    scene = s.SavedScene("shrinkage", "paths", {"penalty": penalty})
    question = s.NumberQuestion("It is?", key=key)
    step = s.Step("a", "A", scene, controls=("penalty",), hide_answer=True, question=question)
    assert student_copy(replace(LESSON, steps=(step,))).steps[0].controls == controls


def test_a_hidden_likelihood_is_blank_in_another_step():
    asked = replace(LESSON.steps[1], question=s.NumberQuestion("It is?", key="exp(loglik)"))
    lesson = student_copy(replace(LESSON, steps=(asked, s.Step("look", "Look", CURVE))))
    rules = LessonRules(REGISTRY, lesson)
    scene = output_of(rules.start(lesson.steps[1], "")).scene
    shown = HiddenNumbers(rules, "").taken_from(scene, "likelihood")
    assert [each.value for each in shown.headlines if each.formula] == ["?"]
